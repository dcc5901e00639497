# Writes the C++ examples of the manual to OUT/examples.cpp, beside a list of analyses that has the example's own.
file(READ "${ROOT}/docs/architecture.md" manual)
string(REGEX MATCHALL "```cpp\n[^`]+" blocks "${manual}")
if(NOT blocks)
  message(FATAL_ERROR "docs/architecture.md has no C++ example.")
endif()
string(REGEX REPLACE ";?```cpp\n" "" code "${blocks}")
file(WRITE "${OUT}/examples.cpp" "${code}")

file(READ "${ROOT}/compute/field/analysis.h" analyses)
string(REPLACE "EACH(Field)" "EACH(Field) EACH(Rms)" analyses "${analyses}")
file(WRITE "${OUT}/compute/field/analysis.h" "${analyses}")
