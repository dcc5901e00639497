find_package(Boost 1.85 CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C HL)
find_package(hwy CONFIG REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(netCDF CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
foreach(name IN ITEMS blosc bz2 deflate lzf matio zip zstd)
  find_library(HALOCLINE_${name}_LIBRARY ${name} REQUIRED)
  list(APPEND format_libraries "${HALOCLINE_${name}_LIBRARY}")
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB toolkit_sources CONFIGURE_DEPENDS gpu/cuda/cuda_libraries.cpp gpu/cuda/nvrtc_compiler.cpp gpu/cuda/runtime_*.cpp)
list(FILTER sources EXCLUDE REGEX "/compute/(public|modules)/[a-z_]+\\.cpp$")
list(REMOVE_ITEM sources ${toolkit_sources} "${CMAKE_CURRENT_SOURCE_DIR}/gpu/cuda/no_toolkit.cpp")

add_library(halocline_compute STATIC ${sources})
target_include_directories(halocline_compute PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(halocline_compute
  PUBLIC Boost::headers fmt::fmt
  PRIVATE Eigen3::Eigen hdf5::hdf5 hdf5::hdf5_hl hwy::hwy ICU::uc ${format_libraries} netCDF::netcdf
          nlohmann_json::nlohmann_json TBB::tbb ZLIB::ZLIB)
target_precompile_headers(halocline_compute PRIVATE
  <algorithm> <chrono> <complex> <deque> <filesystem> <fstream> <functional> <map> <memory> <mutex> <numeric> <optional>
  <span> <stop_token> <string> <vector> <fmt/format.h>)

file(GLOB kernels CONFIGURE_DEPENDS gpu/kernels/*.cuh device/*.cuh)
halocline_embed(halocline_compute ${kernels} "${PROJECT_SOURCE_DIR}/resources/quantities.txt")

if(HALOCLINE_CUDA)
  # NVRTC and cuFFT are loaded when first needed. Kernels are compiled then, for the card at hand.
  find_package(CUDAToolkit 13 REQUIRED)
  target_sources(halocline_compute PRIVATE ${toolkit_sources})
  target_link_libraries(halocline_compute PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
else()
  target_sources(halocline_compute PRIVATE gpu/cuda/no_toolkit.cpp)
endif()
halocline_compile_by_folder(halocline_compute)

if(HALOCLINE_MODULES)
  add_subdirectory(modules)
endif()

# The public library. It is shared and shows only its headers' names, so that its users need none of the above.
file(GLOB public_sources CONFIGURE_DEPENDS public/*.cpp)
add_library(halocline_profiler SHARED ${public_sources})
halocline_compile_by_folder(halocline_profiler)
add_library(Halocline::compute ALIAS halocline_profiler)
target_sources(halocline_profiler PUBLIC FILE_SET HEADERS BASE_DIRS public
  FILES public/halocline/analyser.h public/halocline/profiler.h)
target_compile_features(halocline_profiler PUBLIC cxx_std_20)
target_link_libraries(halocline_profiler PRIVATE halocline_compute)
target_link_options(halocline_profiler PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
set_target_properties(halocline_profiler PROPERTIES
  OUTPUT_NAME halocline EXPORT_NAME compute SOVERSION 0 CXX_VISIBILITY_PRESET hidden)

# netCDF keeps global state with no lock, and Python's netCDF4 may be calling it on another thread. So the library takes
# a copy under another name, which has state of its own. HDF5 has a lock, and is shared.
if(HALOCLINE_PYTHON)
  find_program(HALOCLINE_PATCHELF patchelf REQUIRED)
  set(own_netcdf "${PROJECT_BINARY_DIR}/lib/halocline/libhalocline_netcdf.so")
  add_custom_command(OUTPUT "${own_netcdf}" DEPENDS "$<TARGET_FILE:netCDF::netcdf>"
    COMMAND "${HALOCLINE_PATCHELF}" --set-soname libhalocline_netcdf.so --output "${own_netcdf}" "$<TARGET_FILE:netCDF::netcdf>")
  add_custom_target(halocline_netcdf DEPENDS "${own_netcdf}")
  add_dependencies(halocline_profiler halocline_netcdf)
  target_link_libraries(halocline_profiler PRIVATE "${own_netcdf}")
  set_target_properties(halocline_profiler PROPERTIES INSTALL_RPATH "$ORIGIN/halocline")
endif()
