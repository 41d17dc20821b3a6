"""Checks the bindings against hiz.h: a parser lists its names, and the compiler checks them."""

import ctypes
import dataclasses
import os
import re
import shlex
import subprocess
from enum import EnumMeta

import pytest
from pycparser import c_ast, c_generator, c_parser

import hiz
from hiz import _abi, _enums, _library, _struct
from support import ROOT

HEADER = ROOT / "include/hiz.h"
SCALARS = {
    None: "void",
    ctypes.c_int32: "int32_t",
    ctypes.c_uint32: "uint32_t",
    ctypes.c_uint64: "uint64_t",
    ctypes.c_float: "float",
    ctypes.c_double: "double",
    ctypes.c_char_p: "char *",
    ctypes.c_void_p: "void *",
}
STRUCTS = {
    value.__name__: value
    for value in vars(_abi).values()
    if isinstance(value, type) and issubclass(value, ctypes.Structure)
}


def compiler(*arguments, source):
    command = [*shlex.split(os.environ.get("CC", "cc")), "-std=c11", *arguments, "-xc", "-"]
    done = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def assert_in_c(*claims, prelude=None):
    prelude = prelude or f'#include <stddef.h>\n#include "{HEADER}"\n'
    checks = "".join(f'_Static_assert({claim}, "{claim}");\n' for claim in claims)
    compiler("-fsyntax-only", source=prelude + checks)


def nodes(node, kind):
    if isinstance(node, kind):
        yield node
    for child in node:
        yield from nodes(child, kind)


@pytest.fixture(scope="module")
def header():
    integers = "".join(f"typedef int {name};" for name in ("int32_t", "uint32_t", "uint64_t"))
    text = compiler("-E", "-P", source=HEADER.read_text().replace("#include <stdint.h>", integers))
    return c_parser.CParser().parse(text)


@pytest.fixture(scope="module")
def as_ctypes_sees_it(header):
    """The header without const, and with void for opaque handles, since ctypes models neither."""
    complete = {struct.name for struct in nodes(header, c_ast.Struct) if struct.decls}
    text = c_generator.CGenerator().visit(c_ast.FileAST(header.ext[3:]))
    for name in {struct.name for struct in nodes(header, c_ast.Struct)} - complete:
        text = text.replace(f"typedef struct {name} ", "typedef void ")
    return "#include <stdint.h>\n" + re.sub(r"\bconst\b", "", text)


def spell(declared):
    if declared in SCALARS:
        return SCALARS[declared]
    if issubclass(declared, ctypes.Structure):
        return declared.__name__
    if issubclass(declared, ctypes.Array):
        return f"__typeof__({spell(declared._type_)}[{declared._length_}])"
    if hasattr(declared, "_restype_"):
        return spell_function(declared._restype_, declared._argtypes_) + " *"
    return spell(declared._type_) + " *"


def spell_function(result, arguments):
    return f"__typeof__({spell(result)} ({', '.join(map(spell, arguments)) or 'void'}))"


def has_type(expression, spelling):
    return f"__builtin_types_compatible_p(__typeof__({expression}), {spelling})"


def constants():
    found = {f"HIZ_{name}": value for name, value in vars(_enums).items() if type(value) is int}
    found |= {f"HIZ_REPORT_{name.upper()}": word for word, name in enumerate(hiz.Report._fields)}
    for enum in vars(_enums).values():
        if isinstance(enum, EnumMeta):
            prefix = "" if enum is hiz.Status else enum.__name__.removesuffix("Flag").upper() + "_"
            for name, value in enum.__members__.items():
                size_first = re.sub(r"(.*)_(\dX\d)", r"\2_\1", name)
                found[f"HIZ_{prefix}{size_first}"] = int(value)
    return found


def test_every_struct_has_the_same_fields(header):
    declared = {s.name: [d.name for d in s.decls] for s in nodes(header, c_ast.Struct) if s.decls}
    assert {name: list(dict(s._fields_)) for name, s in STRUCTS.items()} == declared


@pytest.mark.parametrize("name", STRUCTS)
def test_struct_has_the_same_layout_and_types(name, as_ctypes_sees_it):
    struct = STRUCTS[name]
    offsets = [f"offsetof({name}, {f}) == {getattr(struct, f).offset}" for f, _ in struct._fields_]
    assert_in_c(f"sizeof({name}) == {ctypes.sizeof(struct)}", *offsets)
    types = [has_type(f"(({name} *)0)->{field}", spell(t)) for field, t in struct._fields_]
    assert_in_c(*types, prelude=as_ctypes_sees_it)


def test_every_constant_has_the_same_value(header):
    names = {constant.name for constant in nodes(header, c_ast.Enumerator)}
    defaults = {name for name in names if name.endswith("_DEFAULT")}  # None, in Python
    assert set(constants()) == names - defaults | {"HIZ_FREE_SLOT"}
    assert_in_c(*(f"{name} == {value}" for name, value in constants().items()))
    assert_in_c(*(f"{name} == 0" for name in defaults))


def test_every_function_has_the_same_signature(header, as_ctypes_sees_it):
    declarations = [node for node in header.ext if isinstance(node, c_ast.Decl)]
    assert set(_abi.FUNCTIONS) == {d.name for d in declarations if type(d.type) is c_ast.FuncDecl}
    claims = [
        has_type(name, spell_function(result, map(_struct.c_type, arguments)))
        for name, (result, *arguments) in _abi.FUNCTIONS.items()
    ]
    assert_in_c(*claims, prelude=as_ctypes_sees_it)


def test_a_wrong_type_of_the_same_size_is_noticed(as_ctypes_sees_it):
    claim = has_type("((hiz_objects *)0)->second_offset", spell(ctypes.c_uint32))
    with pytest.raises(AssertionError, match=r"static.assert"):
        assert_in_c(claim, prelude=as_ctypes_sees_it)


def test_the_library_exports_every_function():
    assert all(_library.function(name) for name in _abi.FUNCTIONS)
    assert_in_c(f"HIZ_VERSION == HIZ_MAKE_VERSION{hiz.version()}")
    for status in hiz.Status:
        assert _library.function("hiz_status_name")(status).decode() == f"HIZ_{status.name}"


@pytest.mark.parametrize("name", ["Capabilities", "PyramidInfo"])
def test_dataclasses_have_their_structs_fields(name):
    fields = [field.name for field in dataclasses.fields(getattr(hiz, name))]
    assert fields == list(getattr(_abi, name).field_types)
