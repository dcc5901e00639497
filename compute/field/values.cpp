#include "compute/field/values.h"

#include <iterator>

namespace halocline {

bool isInOrder(const std::vector<Walk>& walks)
{
    Index stride = 1;
    for (auto walk = walks.rbegin(); walk != walks.rend(); stride *= walk++->size())
        if (walk->at(0) != 0 || (walk->size() > 1 && walk->runs()[0].step != stride))
            return false;
    return true;
}

Values gathered(Values values, const std::vector<Walk>& walks)
{
    Index count = 1;
    for (const Walk& walk : walks)
        count *= walk.size();
    if (isInOrder(walks)) {
        values.resize(count);
        return values;
    }
    Values result;
    result.reserve(count);
    gather(values.data(), walks, std::back_inserter(result));
    return result;
}

} // namespace halocline
