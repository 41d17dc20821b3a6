# For add_subdirectory() and FetchContent: gives the target hiz::hiz, and the path of hiz.glsl as
# hiz_GLSL_FILE. The library is static unless BUILD_SHARED_LIBS is on.
cmake_minimum_required(VERSION 3.14...3.25)
project(hiz LANGUAGES C)

add_library(hiz hiz.c)
add_library(hiz::hiz ALIAS hiz)
target_include_directories(hiz PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
set_target_properties(hiz PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
set(hiz_GLSL_FILE "${CMAKE_CURRENT_SOURCE_DIR}/hiz.glsl" CACHE INTERNAL "")

# An engine's fast maths would take out the tests for NaN and infinity.
if(MSVC)
  target_compile_options(hiz PRIVATE /fp:precise)
elseif(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  target_compile_options(hiz PRIVATE -fno-fast-math)
endif()
if(NOT WIN32)
  target_link_libraries(hiz PRIVATE m)
endif()

# A shared library gets the name that hiz_loader.h looks for.
if(BUILD_SHARED_LIBS AND WIN32)
  target_sources(hiz PRIVATE hiz.def)
  set_target_properties(hiz PROPERTIES PREFIX lib RUNTIME_OUTPUT_NAME hiz-0)
elseif(BUILD_SHARED_LIBS)
  set_target_properties(hiz PROPERTIES SOVERSION 0 C_VISIBILITY_PRESET default)
endif()
