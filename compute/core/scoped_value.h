#pragma once

#include <utility>

namespace halocline {

/// Gives a variable a value until the end of a scope.
template <class T>
class ScopedValue {
public:
    ScopedValue(T& variable, T value)
        : m_variable(variable)
        , m_outer(std::exchange(variable, std::move(value)))
    {
    }

    ScopedValue(const ScopedValue&) = delete;
    ScopedValue& operator=(const ScopedValue&) = delete;
    ~ScopedValue() { m_variable = std::move(m_outer); }

private:
    T& m_variable;
    T m_outer;
};

} // namespace halocline
