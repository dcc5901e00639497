# Designated initialisers leave members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wnon-virtual-dtor -Wno-missing-field-initializers)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${HALOCLINE_WARNINGS_AS_ERRORS})

if(HALOCLINE_SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=${HALOCLINE_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${HALOCLINE_SANITIZE})
endif()

find_program(HALOCLINE_CCACHE ccache)
if(HALOCLINE_CCACHE AND PROJECT_IS_TOP_LEVEL)
  # Without these settings, ccache passes over every file that uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER
    "${CMAKE_COMMAND}" -E env CCACHE_SLOPPINESS=pch_defines,time_macros "${HALOCLINE_CCACHE}")
endif()
