# libhiz is built with autotools. This only leads add_subdirectory() and FetchContent to the library
# as one file, which a release tarball includes.
cmake_minimum_required(VERSION 3.14...3.25)
project(libhiz LANGUAGES C)

if(NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/single-file/hiz.c")
  message(FATAL_ERROR
    "CMake cannot build a checkout of libhiz, which lacks the generated sources. Give it a release "
    "tarball, or the folder that `make single-file` writes. Or run `make install`, and use "
    "find_package(hiz CONFIG). See docs/installing.md.")
endif()
add_subdirectory(single-file)
