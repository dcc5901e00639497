# The library, the program with every library that it links, and an archive of both.
include(CMakePackageConfigHelpers)
set(private_libraries lib/halocline)

set_target_properties(halocline_profiler PROPERTIES INSTALL_RPATH "$ORIGIN/halocline")
install(TARGETS halocline_profiler EXPORT Halocline RUNTIME_DEPENDENCY_SET linked
  LIBRARY DESTINATION lib FILE_SET HEADERS DESTINATION include)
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
  set_target_properties(${programs} PROPERTIES INSTALL_RPATH "$ORIGIN/../${private_libraries}")
  set_target_properties(halocline_view3d PROPERTIES INSTALL_RPATH "$ORIGIN")
  install(TARGETS ${programs} halocline_view3d RUNTIME_DEPENDENCY_SET linked
    RUNTIME DESTINATION bin LIBRARY DESTINATION ${private_libraries})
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

list(TRANSFORM CMAKE_PREFIX_PATH APPEND /lib OUTPUT_VARIABLE library_folders)
install(RUNTIME_DEPENDENCY_SET linked DESTINATION ${private_libraries} DIRECTORIES ${library_folders}
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|m|pthread|resolv|rt|util)\\.so"
  POST_EXCLUDE_REGEXES "^/(usr/)?lib")

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME "halocline-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
include(CPack)
