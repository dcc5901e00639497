find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h cli/*.cpp cli/*.h window/*.cpp window/*.h)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(halocline_app STATIC ${sources})
set_target_properties(halocline_app PROPERTIES AUTOMOC ON)
target_link_libraries(halocline_app PUBLIC halocline_widgets PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
halocline_embed(halocline_app "${PROJECT_SOURCE_DIR}/resources/halocline.svg")
target_precompile_headers(halocline_app REUSE_FROM halocline_widgets)
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/embedded/version.h" CONTENT
  "#pragma once\n#define HALOCLINE_VERSION \"${PROJECT_VERSION}\"\n")
halocline_compile_by_folder(halocline_app)

add_executable(halocline main.cpp)
target_link_libraries(halocline PRIVATE halocline_app)
add_custom_command(TARGET halocline POST_BUILD
  COMMAND halocline completion bash > completion.bash COMMAND halocline completion fish > completion.fish)

# A program of its own, because MPI takes longer to start than a small analysis takes to run.
if(HALOCLINE_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI REQUIRED COMPONENTS CXX)
  add_executable(halocline-mpi mpi/mpi_main.cpp)
  target_link_libraries(halocline-mpi PRIVATE halocline_app MPI::MPI_CXX)
endif()
add_custom_target(programs DEPENDS halocline $<TARGET_NAME_IF_EXISTS:halocline-mpi>)
