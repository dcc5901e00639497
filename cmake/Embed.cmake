# Makes each text file available to a target as halocline::embedded::NAME, in "embedded/NAME.h".
function(halocline_embed target)
  foreach(file IN LISTS ARGN)
    cmake_path(GET file STEM name)
    file(READ "${file}" content)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/embedded/${name}.h" @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace halocline::embedded {
constexpr std::string_view @name@ = R"embedded(@content@)embedded";
}
]])
  endforeach()
  target_include_directories(${target} PRIVATE "${PROJECT_BINARY_DIR}/generated")
endfunction()
