AC_PREREQ([2.69])
AC_INIT([libhiz], m4_esyscmd_s([sed -n 's/^#define HIZ_VERSION_[A-Z]* //p' include/hiz.h | paste -sd. -]))
AC_CONFIG_SRCDIR([include/hiz.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

dnl Autoconf would take this machine's own compiler in place of a missing cross compiler.
AC_CANONICAL_HOST
AS_IF([test "$host" != "$build"],
  [AC_CHECK_PROGS([CC], [$host_alias-gcc $host_alias-cc $host_alias-clang])
   AS_IF([test -z "$CC"],
     [AC_MSG_ERROR([--host=$host_alias needs the cross compiler $host_alias-gcc. Install it, or name one in CC.])])])
AC_PROG_CC

AS_CASE([$host_os], [mingw*], [windows=yes egl= DL_LIBS=], [windows=no egl=egl DL_LIBS=-ldl])
AS_IF([test "$windows" = yes],
  [AC_CHECK_DECL([_WIN32], [], [AC_MSG_ERROR([CC is `$CC', which does not compile for $host])])])
AM_CONDITIONAL([WINDOWS], [test "$windows" = yes])
AC_SUBST([DL_LIBS])

AC_CHECK_TOOL([CXX], [c++], [c++]) dnl only to test the headers
AC_PROG_AWK
AM_PROG_AR
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

AC_ARG_VAR([GLAD], [the glad 2 generator; a release tarball does not need it])
AS_IF([test -z "$GLAD"], [GLAD="/usr/bin/python3 -m glad"])
AS_IF([test ! -f "$srcdir/glad/src/gl.c" && ! $GLAD --help 2>/dev/null | grep -q -e --merge],
  [AC_MSG_ERROR([`$GLAD' is not glad 2, which a checkout needs. Install python3-glad 2, or
`pip install glad2' and set GLAD=glad.])])

AC_ARG_VAR([GLSLANG], [glslangValidator, which compiles the shaders for Vulkan; a release tarball does not need it])
AS_IF([test -z "$GLSLANG"], [GLSLANG=glslangValidator])
AS_IF([$GLSLANG --version >/dev/null 2>&1], [spirv=compiled],
  [test -f "$srcdir/shaders/shipped_spirv.c"], [spirv=shipped],
  [spirv="none, so OpenGL only (Vulkan needs glslang-tools)"])
AM_CONDITIONAL([HAVE_GLSLANG], [test "$spirv" = compiled])
AM_CONDITIONAL([SHIPPED_SPIRV], [test "$spirv" = shipped])

dnl meshoptimizer has no pkg-config file.
AS_IF([test "$enable_tools" != no],
  [AC_CHECK_LIB([meshoptimizer], [meshopt_buildMeshlets], [:],
    [AS_IF([test "$enable_tools" = yes],
      [AC_MSG_ERROR([the tools need meshoptimizer 0.18 or later. Install libmeshoptimizer-dev.])],
      [enable_tools=no])])])

dnl HIZ_OPTIONAL(name, VARIABLE, modules, help): a part that is built when its libraries are found.
AC_DEFUN([HIZ_OPTIONAL], [
  AC_ARG_ENABLE([$1], [AS_HELP_STRING([--enable-$1], [$4 (default: if possible)])], [], [enable_$1=auto])
  AS_CASE([$enable_$1],
    [yes], [PKG_CHECK_MODULES([$2], [$3])],
    [auto], [PKG_CHECK_MODULES([$2], [$3], [enable_$1=yes], [enable_$1=no])])
  AM_CONDITIONAL([$2], [test "$enable_$1" = yes])
])
HIZ_OPTIONAL([tools], [TOOLS], [epoxy egl cglm assimp stb glfw3], [build the demo, examples and benchmark])
HIZ_OPTIONAL([tests], [CHECKS], [epoxy $egl cglm cmocka], [build the tests])
AS_IF([test "$enable_tools" = yes || test "$enable_tests" = yes],
  [PKG_CHECK_MODULES([EPOXY], [epoxy])])

dnl hiz-vulkan has a shader of its own, which the tarball does not carry as SPIR-V.
vulkan_tools=no
AS_IF([test "$enable_tools" = yes && test "$spirv" = compiled],
  [PKG_CHECK_MODULES([VULKAN_LOADER], [vulkan], [vulkan_tools=yes], [:])])
AS_IF([test "$enable_tools" = yes && test "$vulkan_tools" = no],
  [AC_MSG_NOTICE([the tools leave out Vulkan, which needs glslang-tools and libvulkan-dev])])
AM_CONDITIONAL([VULKAN_TOOLS], [test "$vulkan_tools" = yes])

AC_CONFIG_FILES([Makefile hiz.pc])
AC_OUTPUT
AC_MSG_NOTICE([libhiz $VERSION: tools $enable_tools, tests $enable_tests, SPIR-V $spirv])
