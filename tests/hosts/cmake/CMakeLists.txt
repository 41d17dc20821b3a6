# A host's project. It adds the folder -DSUBDIRECTORY, or fetches the tarball -DURL, or else finds
# the installed package, as the version -DWANTED.
cmake_minimum_required(VERSION 3.24)
project(host LANGUAGES C)

if(SUBDIRECTORY)
  add_subdirectory("${SUBDIRECTORY}" hiz)
elseif(URL)
  include(FetchContent)
  FetchContent_Declare(hiz URL "${URL}")
  FetchContent_MakeAvailable(hiz)
else()
  find_package(hiz ${WANTED} CONFIG REQUIRED)
endif()

file(STRINGS "${hiz_GLSL_FILE}" glsl_version REGEX "^#define HIZ_GLSL_VERSION ")
if(NOT glsl_version)
  message(FATAL_ERROR "hiz_GLSL_FILE does not name hiz.glsl")
endif()

add_executable(host host.c tools/headless.c)
target_include_directories(host PRIVATE .)
target_link_libraries(host PRIVATE hiz::hiz epoxy)
