#include "compute/request/runs.h"

#include "compute/core/files.h"
#include "compute/io/formats/open.h"

#include <glob.h>

namespace halocline {

Names filesOfRun(const std::string& path)
{
    namespace fs = std::filesystem;
    std::error_code unreachable;
    Names files;
    if (fs::is_directory(path, unreachable) && !isOfKnownFormat(path)) {
        for (const fs::directory_entry& entry : fs::directory_iterator(path, unreachable))
            if (!entry.path().filename().string().starts_with('.') && isOfKnownFormat(entry.path()))
                files.push_back(entry.path().string());
    } else if (!fs::exists(path, unreachable)) {
        glob_t found{};
        if (glob(path.c_str(), 0, nullptr, &found) == 0)
            files.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
        globfree(&found);
    }
    std::ranges::sort(files, naturallyBefore);
    return files.empty() ? Names{path} : files;
}

std::vector<RunRequest> runsOf(const Request& request)
{
    Request blank = request;
    blank.runs.clear();
    blank.minus.clear();
    std::vector<RunRequest> runs;
    if (!request.runs.empty() && !request.files.empty())
        runs.push_back({(std::filesystem::path(request.files[0]) / "").parent_path().stem().string(), blank});
    blank.files.clear();
    Names named;
    for (const Setting<RunFiles>& entry : request.runs) {
        auto run = std::ranges::find(runs, entry->name, &RunRequest::name);
        if (run != runs.end() && !contains(named, entry->name))
            throw UsageError("--run {} has the name that the run of {} takes. Choose another.", entry.text(),
                             request.files[0]);
        run = run == runs.end() ? runs.insert(run, {entry->name, blank}) : run;
        std::ranges::copy(filesOfRun(entry->path), std::back_inserter(run->request.files));
        addOnce(named, entry->name);
    }
    if (request.minus.empty())
        return runs;
    named.clear();
    std::ranges::transform(runs, std::back_inserter(named), &RunRequest::name);
    if (!contains(named, request.minus) || named.size() < 2)
        throw UsageError("--minus {} must name one of several runs. The runs are: {}.", request.minus, join(named));
    return runs;
}

} // namespace halocline
