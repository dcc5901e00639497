#include "app/inputs.h"

#include "compute/demo/demo.h"
#include "compute/formats/open.h"
#include "compute/formats/stack.h"

namespace halocline {

Dataset openInputs(const Request& request)
{
    if (request.files.size() < 2)
        return request.files.empty() ? makeDemo() : openFile(request.files[0]);
    std::vector<Dataset> files;
    for (const std::string& path : request.files)
        if (!files.emplace_back(openFile(path)).geometry && request.analysis != Analysis::Fmap)
            throw UsageError("Several files are joined only as the samples of an F map, or if they are NIfTI images. "
                             "Give one file.");
    return stackSamples(files);
}

} // namespace halocline
