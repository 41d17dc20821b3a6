"""Compares a built libhiz with the ABI baseline in this folder, or renews that baseline."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

HERE = Path(__file__).resolve().parent
TYPES = "libhiz.abi"
CONSTANTS = "constants.txt"


def describe(library: Path, header: Path) -> str:
    """The library's functions and public types, in libabigail's XML."""
    options = [
        "--drop-private-types",
        "--drop-undefined-syms",
        "--exported-interfaces-only",
        "--no-architecture",
        "--no-comp-dir-path",
        "--no-corpus-path",
        "--no-elf-needed",
        "--no-show-locs",
        "--short-locs",
        *("--type-id-style", "hash"),
    ]
    command = ["abidw", *options, "--headers-dir", str(header.parent), str(library)]
    description = subprocess.check_output(command, text=True)
    if "struct_size" not in description:
        sys.exit(f"{library} has no debug information: build it with -g")
    return description


def constants(header: Path) -> list[str]:
    """The header's enumerators and numeric macros, which abidiff cannot see."""
    source = subprocess.check_output(["cc", "-E", "-P", "-dD", str(header)], text=True)
    enumerators = re.findall(r"HIZ_\w+ = [^,}\n]*[^,}\s]", source)
    macros = re.findall(r"#define (HIZ_(?!VERSION)\w+) (\d\w*)", source)
    return sorted(enumerators + [f"{name} = {value}" for name, value in macros])


def descriptors(corpus: ElementTree.Element) -> list[ElementTree.Element]:
    first_field = "data-member/var-decl[@name='struct_size']"
    return [struct for struct in corpus.iter("class-decl") if struct.find(first_field) is not None]


def cut_off_new_tails(corpus: ElementTree.Element, baseline: ElementTree.Element) -> None:
    """Leaves what an old host sees of each descriptor.

    abidiff's own rule for members inserted at the end would also excuse any other change to a
    struct that grew.
    """
    sizes = {old.attrib["name"]: int(old.attrib["size-in-bits"]) for old in descriptors(baseline)}
    for struct in descriptors(corpus):
        size = sizes.get(struct.attrib["name"])
        if size is None or int(struct.attrib["size-in-bits"]) <= size:
            continue
        struct.set("size-in-bits", str(size))
        for member in struct.findall("data-member"):
            if int(member.attrib["layout-offset-in-bits"]) >= size:
                struct.remove(member)


def is_compatible(library: Path, header: Path, baseline: Path) -> bool:
    """Prints whatever would break a host that was built against the baseline."""
    kept = set(constants(header))
    lost = [old for old in (baseline / CONSTANTS).read_text().splitlines() if old not in kept]
    for constant in lost:
        print(f"changed or removed: {constant}")

    corpus = ElementTree.fromstring(describe(library, header))
    cut_off_new_tails(corpus, ElementTree.parse(baseline / TYPES).getroot())
    with tempfile.NamedTemporaryFile("w") as current:
        # libabigail recognises its files by their first bytes, quotes included.
        current.write(ElementTree.tostring(corpus, encoding="unicode").replace('"', "'"))
        current.flush()
        command = ["abidiff", "--no-added-syms", "--no-default-suppression"]
        status = subprocess.call([*command, str(baseline / TYPES), current.name])
    return status == 0 and not lost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["check", "renew"])
    parser.add_argument("library", type=Path, help="libhiz.so.0, built with -g")
    parser.add_argument("--header", type=Path, default=HERE.parents[1] / "include" / "hiz.h")
    parser.add_argument("--baseline", type=Path, default=HERE, help="the baseline's folder")
    args = parser.parse_args()

    if args.action == "renew":
        types, names = describe(args.library, args.header), constants(args.header)
        (args.baseline / TYPES).write_text(types)
        (args.baseline / CONSTANTS).write_text("\n".join(names) + "\n")
    elif not is_compatible(args.library, args.header, args.baseline):
        sys.exit("This breaks hosts built against the ABI baseline.")


if __name__ == "__main__":
    main()
