# The library, the program with every library that it links, and an archive of both.
include(CMakePackageConfigHelpers)
set(private_libraries lib/halocline)

# conda's compilers add the environment to every search path, which INSTALL_RPATH would leave there.
function(halocline_search_only file path)
  install(CODE "file(RPATH_SET FILE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${file}\" NEW_RPATH \"\$ORIGIN${path}\")")
endfunction()
install(TARGETS halocline_profiler EXPORT Halocline RUNTIME_DEPENDENCY_SET linked
  LIBRARY DESTINATION lib FILE_SET HEADERS DESTINATION include)
halocline_search_only(lib/libhalocline.so.0 /halocline)
install(EXPORT Halocline FILE HaloclineConfig.cmake NAMESPACE Halocline:: DESTINATION lib/cmake/Halocline)
write_basic_package_version_file(HaloclineConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/HaloclineConfigVersion.cmake" DESTINATION lib/cmake/Halocline)
install(FILES LICENSE README.md DESTINATION share/doc/halocline)
install(DIRECTORY docs DESTINATION share/doc/halocline)

if(HALOCLINE_APP)
  set(programs halocline)
  if(HALOCLINE_MPI)
    list(APPEND programs halocline-mpi)
  endif()
  install(TARGETS ${programs} halocline_view3d RUNTIME_DEPENDENCY_SET linked
    RUNTIME DESTINATION bin LIBRARY DESTINATION ${private_libraries})
  halocline_search_only(${private_libraries}/libhalocline_view3d.so "")
  foreach(program IN LISTS programs)
    halocline_search_only(bin/${program} /../${private_libraries})
  endforeach()
  foreach(module IN ITEMS grib proj vtk)
    if(HALOCLINE_MODULES)
      install(TARGETS halocline_${module} RUNTIME_DEPENDENCY_SET linked LIBRARY DESTINATION ${private_libraries})
      halocline_search_only(${private_libraries}/libhalocline_${module}.so "")
    endif()
  endforeach()
  if(HALOCLINE_MODULES)
    install(FILES "${HALOCLINE_SHORES_c}" "${HALOCLINE_SHORES_l}" "${HALOCLINE_SHORES_i}" DESTINATION share/halocline)
  endif()
  install(FILES resources/halocline.desktop DESTINATION share/applications)
  install(FILES resources/halocline.svg DESTINATION share/icons/hicolor/scalable/apps)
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
