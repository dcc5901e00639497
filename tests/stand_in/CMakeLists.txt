find_package(CUDAToolkit 13 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET GLOBAL fftw3 fftw3f)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(halocline_stand_in STATIC ${sources})
target_link_libraries(halocline_stand_in PUBLIC halocline_compute CUDA::cudart_static PRIVATE PkgConfig::FFTW Qt6::Core)
cmake_path(GET PROJECT_BINARY_DIR PARENT_PATH builds)
target_compile_definitions(halocline_stand_in PUBLIC HALOCLINE_KERNEL_CACHE="${builds}/test-kernels")

# The interpreter makes its own checks, and sets the tests' pace. It must round each instruction as written.
set(interpreter_flags -O3 -fno-sanitize=all -U_GLIBCXX_ASSERTIONS -ffp-contract=off -fno-math-errno -fno-trapping-math)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  list(APPEND interpreter_flags -march=x86-64-v3)
endif()
set_source_files_properties(ptx_arithmetic.cpp ptx_machine.cpp tensor_core.cpp PROPERTIES
  COMPILE_OPTIONS "${interpreter_flags}")
halocline_compile_by_folder(halocline_stand_in)
