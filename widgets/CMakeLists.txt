find_package(Qt6 REQUIRED COMPONENTS Widgets Svg GLOBAL)

# Qwt's pkg-config file wrongly asks for Qt 5.
find_library(QWT_LIBRARY qwt REQUIRED)
find_path(QWT_INCLUDE_DIR qwt_plot.h PATH_SUFFIXES qwt REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(halocline_widgets STATIC ${sources})
set_target_properties(halocline_widgets PROPERTIES AUTOMOC ON)
target_include_directories(halocline_widgets SYSTEM PUBLIC "${QWT_INCLUDE_DIR}")
target_link_libraries(halocline_widgets PUBLIC halocline_compute Qt6::Widgets Qt6::Svg "${QWT_LIBRARY}")
target_precompile_headers(halocline_widgets PRIVATE <QtWidgets> <complex> <deque> <filesystem> <fstream> <ranges> <fmt/format.h>)
