# Makes an installation stand alone: a private copy of every linked library, Qt's plugins and a font.

# conda's compilers add the environment to every search path, which INSTALL_RPATH would leave there.
function(halocline_search_only file path)
  install(CODE "file(RPATH_SET FILE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${file}\" NEW_RPATH \"\$ORIGIN${path}\")")
endfunction()
halocline_search_only(lib/libhalocline.so.0 /halocline)
foreach(program IN LISTS programs)
  halocline_search_only(bin/${program} /../${private_libraries})
endforeach()
foreach(module IN LISTS modules)
  halocline_search_only(${private_libraries}/lib${module}.so "")
endforeach()

if(HALOCLINE_APP)
  install(FILES resources/fonts.conf DESTINATION share/halocline)

  # At the depth at which they look for Qt's own libraries.
  find_package(Qt6 REQUIRED COMPONENTS Gui)
  install(IMPORTED_RUNTIME_ARTIFACTS Qt6::QOffscreenIntegrationPlugin Qt6::QXcbIntegrationPlugin
    RUNTIME_DEPENDENCY_SET linked LIBRARY DESTINATION ${private_libraries}/qt6/plugins/platforms)
  install(IMPORTED_RUNTIME_ARTIFACTS Qt6::QXcbGlxIntegrationPlugin
    RUNTIME_DEPENDENCY_SET linked LIBRARY DESTINATION ${private_libraries}/qt6/plugins/xcbglintegrations)
  find_file(HALOCLINE_FONT DejaVuSans.ttf PATH_SUFFIXES fonts share/fonts/truetype/dejavu REQUIRED)
  install(FILES "${HALOCLINE_FONT}" DESTINATION share/halocline/fonts)
endif()

install(CODE "if(POLICY CMP0207)\n  cmake_policy(SET CMP0207 NEW)\nendif()")
list(TRANSFORM CMAKE_PREFIX_PATH APPEND /lib OUTPUT_VARIABLE library_folders)
install(RUNTIME_DEPENDENCY_SET linked DESTINATION ${private_libraries} DIRECTORIES ${library_folders}
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|m|pthread|resolv|rt|util)\\.so"
  POST_EXCLUDE_REGEXES "^/(usr/)?lib")

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME "halocline-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
include(CPack)
