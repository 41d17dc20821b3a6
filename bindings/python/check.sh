#!/bin/sh
# Checks the Python package with the pinned tools, which it keeps in BUILD/venv.
#   check.sh test BUILD [PYTEST-ARGUMENT...]   the tests and the hosts, against BUILD's library
#   check.sh lint BUILD                        ruff and mypy
#   check.sh install BUILD                     the manylinux wheel, the sdist and HEAD install and cull
set -eu

[ $# -ge 2 ] || { sed -n '3,5s/^#  /usage:/p' "$0" >&2; exit 2; }
task=$1
build=$(cd "$2" && pwd)
shift 2
cd "$(dirname "$0")/../.."
source=$PWD
system_python=${PYTHON:-/usr/bin/python3}
venv=$build/venv
export PIP_DISABLE_PIP_VERSION_CHECK=1

prepare_venv() {
    requirements=bindings/python/requirements-dev.txt
    cmp -s $requirements "$venv/requirements.txt" && return
    "$system_python" -m venv --clear "$venv"
    "$venv/bin/pip" install --quiet --no-compile --requirement $requirements
    cp $requirements "$venv/requirements.txt"
}

install_and_cull() {
    echo "pip install $*"
    "$system_python" -m venv --clear --without-pip clean
    "$venv/bin/pip" --python clean/bin/python install --quiet --no-compile "$@"
    clean/bin/python -I "$source/bindings/python/tests/smoke.py" "$PWD/clean"
}

# Every other program stays on the PATH.
check_missing_tools() {
    mkdir tools
    ln -s /usr/bin/* tools
    rm tools/libtoolize
    if PATH=$PWD/tools "$venv/bin/pip" --python clean/bin/python install "$source" >pip.log 2>&1; then
        echo "pip built hiz without libtool" >&2
        exit 1
    fi
    grep 'first install: libtool$' pip.log || { cat pip.log; exit 1; }
}

check_installs() {
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    cd "$scratch"
    unset HIZ_LIBRARY PYTHONPATH
    "$venv/bin/python" -m build --sdist --wheel "$source" --outdir dist >build.log 2>&1 ||
        { cat build.log; exit 1; }
    # The library needs only libc and libm, so the wheel gets a tag and nothing is patched.
    "$venv/bin/auditwheel" repair --patcher none dist/*.whl >repair.log 2>&1 ||
        { cat repair.log; exit 1; }
    for archive in "$scratch"/wheelhouse/*manylinux*.whl "$scratch"/dist/*.tar.gz; do
        install_and_cull "${archive}[headless]"
    done
    install_and_cull "git+file://$source" moderngl
    check_missing_tools
}

prepare_venv
case $task in
test)
    export GALLIVM_PERF=nopt # as in `make check`
    HIZ_LIBRARY=$build/.libs/libhiz.so.0 build-aux/with-display.sh "$venv/bin/pytest" "$@"
    ;;
lint)
    "$venv/bin/ruff" check
    "$venv/bin/ruff" format --check
    "$venv/bin/mypy"
    ;;
install)
    check_installs
    ;;
*)
    echo "$0: unknown task '$task': use test, lint or install" >&2
    exit 2
    ;;
esac
