cmake_minimum_required(VERSION 3.28)
project(TimeLoop LANGUAGES C CXX)

if(HALOCLINE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(Halocline GIT_REPOSITORY "${HALOCLINE_GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(Halocline)
else()
  find_package(Halocline 0.1 REQUIRED)
endif()

add_executable(time_loop time_loop.cpp)
target_link_libraries(time_loop PRIVATE Halocline::compute)
