find_package(HDF5 REQUIRED COMPONENTS C HL)
find_package(hwy CONFIG REQUIRED)
find_package(netCDF CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(ZLIB REQUIRED)

if(HALOCLINE_CUDA)
  add_subdirectory(stand_in)
  if(NOT HALOCLINE_SANITIZE)
    add_subdirectory(audit)
  endif()
endif()

if(HALOCLINE_SANITIZE)
  # Optimising instrumented tests takes longer than running them.
  add_compile_options(-O0)
endif()

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(halocline_test_support OBJECT ${support})
target_link_libraries(halocline_test_support
  PUBLIC halocline_compute Qt6::Test hdf5::hdf5 hdf5::hdf5_hl hwy::hwy netCDF::netcdf nlohmann_json::nlohmann_json
  ZLIB::ZLIB $<TARGET_NAME_IF_EXISTS:halocline_stand_in>)
target_compile_definitions(halocline_test_support PUBLIC
  HALOCLINE_CUDA=$<BOOL:${HALOCLINE_CUDA}>
  HALOCLINE_BUILD_DIR="${PROJECT_BINARY_DIR}"
  HALOCLINE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_precompile_headers(halocline_test_support PRIVATE <QTest> <complex> <deque> <filesystem> <fstream> <fmt/format.h>)
halocline_compile_by_folder(halocline_test_support)

# Few programs, because each costs a link. Every tst_NAME.cpp holds one suite, which runs as a test of its own.
function(halocline_test_program program)
  list(TRANSFORM ARGN APPEND /tst_*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB suites CONFIGURE_DEPENDS ${patterns})
  add_executable(${program} ${suites})
  set_target_properties(${program} PROPERTIES AUTOMOC ON)
  target_link_libraries(${program} PRIVATE halocline_test_support)
  halocline_compile_by_folder(${program})
  foreach(suite IN LISTS suites)
    cmake_path(GET suite STEM name)
    string(REPLACE tst_ "" name ${name})
    add_test(NAME ${name} COMMAND ${program} ${name})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
    # Windows on one display take each other's focus and close each other's menus.
    if(name MATCHES "window$")
      set_tests_properties(${name} PROPERTIES RESOURCE_LOCK display)
    endif()
  endforeach()
endfunction()

# The suites in cuda/ and gpu_window/ need the stand-in, and so the toolkit.
if(HALOCLINE_CUDA)
  set(cuda cuda)
  set(gpu_window gpu_window)
endif()
halocline_test_program(compute_tests analysis ${cuda} engine formats formula grids models service)
target_precompile_headers(compute_tests REUSE_FROM halocline_test_support)

# A processor picks its widest kernels, so the narrower ones need runs of their own.
if(NOT HALOCLINE_SANITIZE)
  foreach(vectors IN ITEMS avx2 baseline)
    foreach(name IN ITEMS columns fmap formula_properties fourier_properties line_fft modes primitives profile_properties shuffles)
      add_test(NAME ${name}_${vectors} COMMAND compute_tests ${name})
      set_tests_properties(${name}_${vectors} PROPERTIES ENVIRONMENT HALOCLINE_TEST_VECTORS=${vectors} SKIP_RETURN_CODE 77)
    endforeach()
  endforeach()
endif()

# The name of every kernel, so that no test can leave one out.
file(GLOB kernel_files "${PROJECT_SOURCE_DIR}/compute/gpu/kernels/*.cuh")
foreach(file IN LISTS kernel_files)
  file(READ "${file}" text)
  string(REGEX MATCHALL "\nKERNEL\\([A-Za-z0-9]+" found "${text}")
  list(APPEND kernel_names ${found})
endforeach()
list(TRANSFORM kernel_names REPLACE "\nKERNEL\\(" "")
list(JOIN kernel_names "," kernel_names)
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/embedded/kernel_names.h" CONTENT
  "#pragma once\n#define HALOCLINE_KERNELS \"${kernel_names}\"\n")
target_include_directories(compute_tests PRIVATE "${PROJECT_BINARY_DIR}/generated")

if(HALOCLINE_APP)
  halocline_test_program(app_tests app ${gpu_window})
  target_sources(app_tests PRIVATE app/bench_responsiveness.cpp app/window_driver.cpp)
  target_compile_definitions(app_tests PRIVATE HALOCLINE_MPIEXEC="$<$<BOOL:${HALOCLINE_MPI}>:${MPIEXEC_EXECUTABLE}>")
  target_link_libraries(app_tests PRIVATE halocline_app)
  target_precompile_headers(app_tests PRIVATE <QTest> <QtWidgets> <complex> <filesystem> <fmt/format.h>)
  add_dependencies(app_tests programs)
endif()

if(NOT HALOCLINE_SANITIZE)
  add_executable(time_loop example/time_loop.cpp)
  add_executable(any_analysis example/any_analysis.cpp)
  add_executable(profiler_allocations programs/profiler_allocations.cpp)
  add_executable(worker_races programs/worker_races.cpp ../compute/service/worker.cpp)
  target_link_libraries(time_loop PRIVATE Halocline::compute)
  target_link_libraries(any_analysis PRIVATE Halocline::compute)
  target_link_libraries(profiler_allocations PRIVATE Halocline::compute)
  target_include_directories(worker_races PRIVATE "${PROJECT_SOURCE_DIR}")
  target_compile_options(worker_races PRIVATE -fsanitize=thread -g1)
  target_link_options(worker_races PRIVATE -fsanitize=thread)
  foreach(program IN ITEMS time_loop any_analysis profiler_allocations worker_races)
    add_test(NAME ${program} COMMAND ${program})
  endforeach()
  set_tests_properties(time_loop PROPERTIES PASS_REGULAR_EXPRESSION "mean 31, variance 4\n.*mean 31, variance 9\n")
  set_tests_properties(any_analysis PROPERTIES PASS_REGULAR_EXPRESSION "bin 4: variance 0.5\nrefused: .*q")
endif()

if(HALOCLINE_PYTHON AND HALOCLINE_APP)
  add_test(NAME python COMMAND python -m pytest -q -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}/python")
  set_tests_properties(python PROPERTIES ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python" RESOURCE_LOCK display)
endif()

# The examples of docs/architecture.md must compile, with the line that the first asks for.
if(NOT HALOCLINE_SANITIZE)
  set(examples "${CMAKE_CURRENT_BINARY_DIR}/examples")
  set(inputs "${PROJECT_SOURCE_DIR}/docs/architecture.md" "${PROJECT_SOURCE_DIR}/compute/field/analysis.h")
  add_custom_command(OUTPUT "${examples}/examples.cpp" DEPENDS ${inputs} extract_examples.cmake
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DOUT=${examples}" -P "${CMAKE_CURRENT_SOURCE_DIR}/extract_examples.cmake")
  add_library(manual_examples OBJECT "${examples}/examples.cpp")
  target_include_directories(manual_examples BEFORE PRIVATE "${examples}")
  target_compile_options(manual_examples PRIVATE -O0)
  target_link_libraries(manual_examples PRIVATE halocline_compute)
endif()
