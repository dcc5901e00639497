#include "tests/audit/audit.h"
namespace halocline::test {
Names overruns(const AuditRow&)
{
    return {};
}
} // namespace halocline::test
