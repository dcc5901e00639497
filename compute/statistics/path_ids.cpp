#include "compute/statistics/path_ids.h"

#include <algorithm>
#include <map>
#include <set>

namespace halocline {
namespace {

bool isDigit(char letter)
{
    return letter >= '0' && letter <= '9';
}

bool isLetter(char letter)
{
    return (letter >= 'a' && letter <= 'z') || static_cast<unsigned char>(letter) > 127;
}

/// A part of every path: what follows some word, what stands so many words from the start or the end, or all of it.
struct PathPart {
    enum class By { WordBefore, PlaceFromStart, PlaceFromEnd, Anywhere };

    By by = By::Anywhere;
    Index place = 0;
    std::string word;

    auto operator<=>(const PathPart&) const = default;
};

/// The longest ID that starts at a word. Tools put letters in front of a name, so one that goes on to a number may
/// start inside the word.
Names idAt(const Names& words, Index first, const std::set<Names>& ids, Index longest)
{
    for (Index length = std::min(longest, std::ssize(words) - first); length > 0; --length) {
        Names id(words.begin() + first, words.begin() + first + length);
        const bool mayStartInside = length > 1 && !isDigit(id[0][0]);
        while (!ids.contains(id) && mayStartInside && id[0].size() > 1)
            id[0].erase(0, 1);
        if (ids.contains(id))
            return id;
    }
    return {};
}

/// For each part and path, the IDs that are found there.
using Findings = std::map<PathPart, std::map<std::size_t, std::set<Names>>>;

Findings findingsIn(const Names& paths, const std::set<Names>& ids)
{
    using enum PathPart::By;
    const Index longest = std::ssize(std::ranges::max(ids, {}, &Names::size));
    Findings findings;
    for (std::size_t path = 0; path < paths.size(); ++path) {
        const Names words = wordsOf(paths[path]);
        for (Index first = 0; first < std::ssize(words); ++first) {
            const Names id = idAt(words, first, ids, longest);
            if (id.empty())
                continue;
            for (const PathPart& part :
                 {PathPart{WordBefore, 0, first > 0 ? words[first - 1] : ""}, PathPart{PlaceFromStart, first},
                  PathPart{PlaceFromEnd, std::ssize(words) - first}, PathPart{Anywhere}})
                findings[part][path].insert(id);
        }
    }
    return findings;
}

IdMatch matchOf(const std::map<std::size_t, std::set<Names>>& found, std::size_t paths)
{
    IdMatch match{std::vector<Names>(paths)};
    std::set<Names> distinct;
    for (const auto& [path, ids] : found) {
        if (ids.size() > 1)
            continue;
        distinct.insert(match.ofPath[path] = *ids.begin());
        ++match.paths;
    }
    match.distinct = std::ssize(distinct);
    return match;
}

} // namespace

bool namesIds(const std::string& heading)
{
    const std::string name = lowerCase(heading);
    return contains({"id", "iid", "subject", "participant", "sample", "file", "filename", "image", "name"}, name)
           || name.ends_with("_id") || name.ends_with(" id");
}

bool mayNameIds(const std::string& heading)
{
    std::string name = join(wordsOf(heading), "");
    for (const std::string_view ending : {"id", "no", "nr", "number", "code"})
        if (name.ends_with(ending))
            name.resize(name.size() - ending.size());
    return namesIds(heading) || contains({"sub", "subj", "subject", "participant", "pt", "e", "scan"}, name)
           || lowerCase(heading) == "patientid";
}

Names wordsOf(const std::string& text)
{
    const std::string lower = lowerCase(composed(text));
    Names words;
    for (auto next = lower.begin(); next != lower.end();) {
        const auto end = std::find_if_not(next, lower.end(), isDigit(*next) ? isDigit : isLetter);
        while (next + 1 < end && *next == '0')
            ++next;
        if (end != next)
            words.emplace_back(next, end);
        next = std::max(end, next + 1);
    }
    return words;
}

IdMatch findIds(const std::string& heading, const Names& cells, const Names& paths)
{
    std::set<Names> ids{{}};
    for (const std::string& cell : cells)
        ids.insert(wordsOf(cell));
    IdMatch best{std::vector<Names>(paths.size())};
    bool bestIsNamed = false;
    for (const auto& [part, found] : findingsIn(paths, ids)) {
        IdMatch match = matchOf(found, paths.size());
        // As "ses" names the part for a column "session".
        const bool isNamed = part.word.size() > 1 && lowerCase(heading).starts_with(part.word);
        const auto order
            = std::tie(match.distinct, match.paths, isNamed) <=> std::tie(best.distinct, best.paths, bestIsNamed);
        if (order > 0) {
            best = std::move(match);
            bestIsNamed = isNamed;
        } else if (order == 0 && match.ofPath != best.ofPath) {
            best.isDoubtful = true;
        }
    }
    return best;
}

} // namespace halocline
