#pragma once

namespace halocline {

/// Call it before any thread starts. Ctrl-C will leave no half-written file, and thousands of files may be open.
void prepareProcess();

} // namespace halocline
