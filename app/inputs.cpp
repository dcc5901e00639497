#include "app/inputs.h"

#include "compute/demo/demo.h"
#include "compute/formats/open.h"

namespace halocline {

Dataset openInputs(const Request& request)
{
    if (request.files.size() > 1)
        throw UsageError("This analysis reads one file at a time, and {} were given.", request.files.size());
    return request.files.empty() ? makeDemo() : openFile(request.files[0]);
}

} // namespace halocline
