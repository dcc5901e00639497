find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(halocline_app STATIC ${sources})
set_target_properties(halocline_app PROPERTIES AUTOMOC ON)
target_link_libraries(halocline_app PUBLIC halocline_widgets PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_precompile_headers(halocline_app REUSE_FROM halocline_widgets)
set_source_files_properties(command_line.cpp PROPERTIES
  COMPILE_DEFINITIONS HALOCLINE_VERSION="${PROJECT_VERSION}" SKIP_PRECOMPILE_HEADERS ON)

add_executable(halocline main.cpp)
target_link_libraries(halocline PRIVATE halocline_app)
