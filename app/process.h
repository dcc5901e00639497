#pragma once

namespace halocline {

/// Before any thread starts: Ctrl-C will leave no half-written file, and thousands of files may be open.
void prepareProcess();

} // namespace halocline
