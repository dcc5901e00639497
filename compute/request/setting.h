#pragma once

#include "compute/core/error.h"
#include "compute/core/text.h"

namespace halocline {

/// What a kind of setting has unless it says otherwise. Each adds `static Value parse(const std::string&)`, which
/// throws a UsageError that continues the text, such as "must be a whole number."
template <class Type>
struct Kind {
    using Value = Type;

    /// Whether several of the choices may be given, between commas.
    static constexpr bool takesSeveral = false;

    static Value usual() { return {}; }

    /// If not empty, nothing else is taken.
    static Names choices() { return {}; }
};

/// The value of an option, parsed once. It keeps its text for recipes, and any fault for `checkOptions`, since the
/// window holds text that is still being typed. An empty text means the default.
template <class OfKind>
class Setting {
public:
    using Value = OfKind::Value;

    Setting() = default;
    Setting(const char* text)
        : Setting(std::string(text))
    {
    }
    Setting(std::string text)
        : m_text(std::move(text))
    {
        try {
            if (!m_text.empty())
                m_value = OfKind::parse(m_text);
        } catch (const UsageError& complaint) {
            m_fault = m_text + " " + complaint.what();
        }
    }

    [[nodiscard]] bool isGiven() const { return !m_text.empty(); }
    [[nodiscard]] const std::string& text() const { return m_text; }

    /// Empty if the text was understood.
    [[nodiscard]] const std::string& fault() const { return m_fault; }

    /// Throws UsageError if it was not.
    const Value& operator*() const { return m_fault.empty() ? m_value : throw UsageError("{}", m_fault); }
    const Value* operator->() const { return &**this; }

    bool operator==(const Setting& other) const { return m_text == other.m_text; }

private:
    std::string m_text;
    std::string m_fault;
    Value m_value = OfKind::usual();
};

/// An option that may be given many times.
template <class OfKind>
struct Repeated : std::vector<Setting<OfKind>> {
    Repeated() = default;

    Repeated(const Names& texts)
        : std::vector<Setting<OfKind>>(texts.begin(), texts.end())
    {
    }

    Repeated(std::initializer_list<std::string> texts)
        : Repeated(Names(texts))
    {
    }
};

} // namespace halocline
