#pragma once

#include <deque>

namespace halocline {

/// The states that undo and redo go through.
template <class State>
class History {
public:
    void startAt(State state)
    {
        m_states = {std::move(state)};
        m_present = 0;
    }

    /// Unless nothing has changed. What was undone is then forgotten.
    void record(State state)
    {
        constexpr std::size_t mostStates = 200;
        if (m_states.empty() || state == present())
            return;
        m_states.resize(m_present + 1);
        m_states.push_back(std::move(state));
        if (m_states.size() > mostStates)
            m_states.pop_front();
        m_present = m_states.size() - 1;
    }

    /// For what follows from the last step by itself.
    void amend(State state)
    {
        if (!m_states.empty())
            m_states[m_present] = std::move(state);
    }

    [[nodiscard]] bool isEmpty() const { return m_states.empty(); }
    [[nodiscard]] const State& present() const { return m_states[m_present]; }
    [[nodiscard]] bool canUndo() const { return m_present > 0; }
    [[nodiscard]] bool canRedo() const { return m_present + 1 < m_states.size(); }
    const State& undo() { return m_states.at(--m_present); }
    const State& redo() { return m_states.at(++m_present); }

private:
    std::deque<State> m_states;
    std::size_t m_present = 0;
};

} // namespace halocline
