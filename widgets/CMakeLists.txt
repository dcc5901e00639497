find_package(Eigen3 CONFIG REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Widgets Svg GLOBAL)

# Qwt's pkg-config file wrongly asks for Qt 5.
find_library(QWT_LIBRARY qwt REQUIRED)
find_path(QWT_INCLUDE_DIR qwt_plot.h PATH_SUFFIXES qwt REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
list(FILTER sources EXCLUDE REGEX "/widgets/view3d/[a-z_.]+$")
add_library(halocline_widgets STATIC ${sources})
set_target_properties(halocline_widgets PROPERTIES AUTOMOC ON)
target_include_directories(halocline_widgets SYSTEM PUBLIC "${QWT_INCLUDE_DIR}")
target_link_libraries(halocline_widgets PUBLIC halocline_compute Qt6::Widgets Qt6::Svg "${QWT_LIBRARY}" PRIVATE Eigen3::Eigen)
target_precompile_headers(halocline_widgets PRIVATE <QtWidgets> <complex> <deque> <filesystem> <fstream> <ranges> <fmt/format.h>)
halocline_compile_by_folder(halocline_widgets)

# A module, loaded when a 3D pane is first shown.
find_package(VTK 9.4 REQUIRED COMPONENTS CommonCore CommonDataModel FiltersCore FiltersSources GUISupportQt
  InteractionStyle RenderingCore RenderingFreeType RenderingOpenGL2 RenderingVolumeOpenGL2)
add_library(halocline_view3d MODULE view3d/scene_geometry.cpp view3d/vtk_scene_view.cpp)
set_target_properties(halocline_view3d PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/halocline")
target_include_directories(halocline_view3d PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(halocline_view3d PRIVATE ${VTK_LIBRARIES} Qt6::Widgets)
vtk_module_autoinit(TARGETS halocline_view3d MODULES ${VTK_LIBRARIES})
add_dependencies(halocline_widgets halocline_view3d)
