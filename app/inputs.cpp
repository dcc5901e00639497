#include "app/inputs.h"

#include "compute/demo/demo.h"
#include "compute/request/open_inputs.h"

namespace halocline {

Dataset openInputs(const Request& request)
{
    return request.files.empty() ? makeDemo() : openFiles(request);
}

} // namespace halocline
