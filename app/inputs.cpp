#include "app/inputs.h"

#include "compute/analysis/open_inputs.h"
#include "compute/demo/demo.h"

namespace halocline {

Dataset openInputs(const Request& request)
{
    return request.files.empty() ? makeDemo() : openFiles(request);
}

} // namespace halocline
