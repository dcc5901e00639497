find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

set(site "${PROJECT_BINARY_DIR}/python")
nanobind_add_module(halocline_python NB_SUPPRESS_WARNINGS core.cpp)
set_target_properties(nanobind-static PROPERTIES COMPILE_WARNING_AS_ERROR OFF)
set_target_properties(halocline_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${site}/halocline")
target_link_libraries(halocline_python PRIVATE Halocline::compute)

# The build folder holds the package as an installer would leave it, so that xarray finds the backend there too.
file(GLOB modules CONFIGURE_DEPENDS halocline/*.py halocline/*.pyi halocline/py.typed)
file(MAKE_DIRECTORY "${site}/halocline")
foreach(module IN LISTS modules)
  configure_file("${module}" "${site}/halocline/" COPYONLY)
endforeach()
set(metadata "${site}/halocline-${PROJECT_VERSION}.dist-info")
file(WRITE "${metadata}/METADATA" "Metadata-Version: 2.1\nName: halocline\nVersion: ${PROJECT_VERSION}\n")
file(WRITE "${metadata}/entry_points.txt" "[xarray.backends]\nhalocline = halocline.backend:HaloclineBackend\n")

# A wheel holds the program and the library inside the package, and its builder adds the rest.
if(SKBUILD)
  install(TARGETS halocline_python LIBRARY DESTINATION .)
  set_target_properties(halocline_python PROPERTIES INSTALL_RPATH "$ORIGIN/lib")
elseif(NOT HALOCLINE_BUNDLE)
  set(packages "lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages")
  install(TARGETS halocline_python LIBRARY DESTINATION ${packages}/halocline)
  install(FILES ${modules} DESTINATION ${packages}/halocline)
  install(DIRECTORY "${metadata}" DESTINATION ${packages})
  set_target_properties(halocline_python PROPERTIES INSTALL_RPATH "$ORIGIN/../../..")
endif()
