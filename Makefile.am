ACLOCAL_AMFLAGS = -I m4
AM_DISTCHECK_CONFIGURE_FLAGS = --enable-tests GLAD=false GLSLANG=false
AM_CPPFLAGS = -I$(srcdir)/include -I$(srcdir)
AM_CFLAGS = -std=c11 -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla

include_HEADERS = include/hiz.h include/hiz.hpp include/hiz_loader.h include/hiz_vulkan.h
pkgconfig_DATA = hiz.pc
EXTRA_DIST = CHANGELOG.md CONTRIBUTING.md LICENSE bootstrap .ci .clang-format .clang-tidy \
	build-aux/check-layers.sh build-aux/install-packages.sh build-aux/run-tests.sh docs \
	build-aux/check-spills.sh build-aux/compile-shader.c build-aux/unpack-backports.sh \
	build-aux/private-apt.sh build-aux/variants.sh build-aux/variants.txt build-aux/with-display.sh
bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
noinst_LTLIBRARIES =
check_LTLIBRARIES =
TESTS =
BUILT_SOURCES =
CLEANFILES =

TEST_EXTENSIONS = .sh
# On llvmpipe, the tests would spend two fifths of their time in LLVM's optimiser.
AM_TESTS_ENVIRONMENT = export GALLIVM_PERF=nopt CC='$(CC)' CXX='$(CXX)' CFLAGS='$(CFLAGS)' MAKE='$(MAKE)' \
	HIZ_LIBRARY='$(abs_builddir)/.libs/libhiz.so.0';

include lib/local.am
include shaders/local.am
include cmake/local.am
include tools/local.am
include tools/vulkan/local.am
include examples/local.am
include examples/hosts/local.am
include bench/local.am
include tests/local.am
include bindings/local.am
include reference/local.am
include debian/local.am
