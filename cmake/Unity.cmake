# Compiles the sources of each folder as one unit. Most of a file's time goes on templates that its neighbours need too.
# So a name that is local to a file must be unique in its folder.
function(halocline_compile_by_folder target)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
    string(MAKE_C_IDENTIFIER "${folder}" group)
    # A file that Highway compiles once for each instruction set includes itself, and must stand alone.
    file(STRINGS "${source}" includes_itself REGEX "^#define HWY_TARGET_INCLUDE")
    if(NOT includes_itself)
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()
