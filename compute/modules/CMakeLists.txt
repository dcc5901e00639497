# Each holds a library that would slow every start, and is loaded when a file first needs it.
function(halocline_module name)
  add_library(halocline_${name} MODULE ${name}.cpp)
  set_target_properties(halocline_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/halocline")
  target_include_directories(halocline_${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(halocline_${name} PRIVATE ${ARGN})
  target_link_options(halocline_${name} PRIVATE LINKER:--as-needed)
  add_dependencies(halocline_compute halocline_${name})
endfunction()

find_library(HALOCLINE_ECCODES_LIBRARY eccodes REQUIRED)
find_library(HALOCLINE_PROJ_LIBRARY proj REQUIRED)
find_package(VTK 9.4 REQUIRED COMPONENTS CommonCore CommonDataModel IOXML IOXMLParser)

# Coastlines, in three degrees of detail.
foreach(resolution IN ITEMS c l i)
  find_file(HALOCLINE_SHORES_${resolution} binned_GSHHS_${resolution}.nc PATH_SUFFIXES share/gshhg-gmt REQUIRED)
  file(COPY "${HALOCLINE_SHORES_${resolution}}" DESTINATION "${PROJECT_BINARY_DIR}/share/halocline")
endforeach()

halocline_module(grib "${HALOCLINE_ECCODES_LIBRARY}")
halocline_module(proj "${HALOCLINE_PROJ_LIBRARY}")
halocline_module(vtk ${VTK_LIBRARIES})
