#pragma once

#include "compute/request/option.h"
#include "compute/request/setting.h"

namespace halocline {

/// How each type of member is seen as texts.
template <class Member>
struct Texts;

struct Unchecked {
    static Names choices() { return {}; }
    static std::string fault(const auto&) { return {}; }
};

template <>
struct Texts<bool> : Unchecked {
    static constexpr auto form = Option::Form::Flag;

    static Names of(bool flag) { return flag ? Names{"on"} : Names(); }
    static bool read(const Names& texts) { return !texts.empty() && !texts[0].empty(); }
};

template <>
struct Texts<std::string> : Unchecked {
    static constexpr auto form = Option::Form::Text;

    static Names of(const std::string& text) { return text.empty() ? Names() : Names{text}; }
    static std::string read(const Names& texts) { return texts.empty() ? "" : texts[0]; }
};

template <>
struct Texts<Names> : Unchecked {
    static constexpr auto form = Option::Form::List;

    static Names of(const Names& texts) { return texts; }
    static Names read(const Names& texts) { return texts; }
};

template <class OfKind>
struct Texts<Setting<OfKind>> {
    static constexpr auto form = OfKind::takesSeveral ? Option::Form::Ticks : Option::Form::Text;

    static Names choices() { return OfKind::choices(); }
    static std::string fault(const Setting<OfKind>& setting) { return setting.fault(); }
    static Names of(const Setting<OfKind>& setting) { return Texts<std::string>::of(setting.text()); }
    static Setting<OfKind> read(const Names& texts) { return Texts<std::string>::read(texts); }
};

template <class OfKind>
struct Texts<Repeated<OfKind>> : Unchecked {
    static constexpr auto form = Option::Form::List;

    static Repeated<OfKind> read(const Names& texts) { return texts; }

    static Names of(const Repeated<OfKind>& settings)
    {
        Names texts;
        for (const Setting<OfKind>& setting : settings)
            texts.push_back(setting.text());
        return texts;
    }

    static std::string fault(const Repeated<OfKind>& settings)
    {
        for (const Setting<OfKind>& setting : settings)
            if (!setting.isGiven() || !setting.fault().empty())
                return setting.isGiven() ? setting.fault() : "needs a value.";
        return {};
    }
};

/// Completes an entry of a list of options from the type of its member.
template <class Owner, class Member, Member Owner::* member>
OptionOf<Owner> optionAt(Option option)
{
    option.choices = Texts<Member>::choices();
    option.form = Texts<Member>::form;
    if (option.form == Option::Form::Text && !option.choices.empty())
        option.form = Option::Form::Choice;
    return {std::move(option), [](const Owner& owner) { return Texts<Member>::of(owner.*member); },
            [](Owner& owner, const Names& texts) { owner.*member = Texts<Member>::read(texts); },
            [](const Owner& owner) { return Texts<Member>::fault(owner.*member); }};
}

/// Throws UsageError if the option's text was not understood.
template <class Owner>
void requireUnderstood(const OptionOf<Owner>& option, const Owner& owner)
{
    if (const std::string fault = option.faultIn(owner); !fault.empty())
        throw UsageError("--{} {}", option.name, fault);
}

} // namespace halocline
