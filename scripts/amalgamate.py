#!/usr/bin/env python3
"""Writes the runtime as two files, ulna.h and ulna.c: scripts/amalgamate.py FOLDER

The sources are joined into one translation unit, with the kernels once for each instruction set.
So that they can share it, a file's own names get its name as a prefix, and a kernel's get the
instruction set as a suffix.
"""
import re
import sys
from collections import Counter
from functools import cache
from pathlib import Path

from c_names import Argument, file_scope_names, find_member_arguments, rename

ROOT = Path(__file__).resolve().parent.parent
PUBLIC = ROOT / "include"
RUNTIME = ROOT / "src/runtime"
INCLUDE = re.compile(r'^#include "(.+)"\n', re.M)
GUARD = re.compile(r"^#ifndef (\w+_H)\n#define \1\n(.*)#endif\n\Z", re.M | re.S)

# Each instruction set: the macro of kernel.h that asks for it, and the features that it needs.
ISAS = {
    "scalar": (None, None),
    "sse2": ("ULNA_HAS_SSE2", None),
    "avx2": ("ULNA_HAS_AVX", "avx2,bmi2"),
    "avx512": ("ULNA_HAS_AVX", "avx512f,avx512dq,avx512bw,avx512vl,bmi2"),
    "neon": ("ULNA_HAS_NEON", None),
    "wasm": ("ULNA_HAS_WASM", None),
}
BACK_ENDS = {RUNTIME / f"simd/wide_{isa}.h": isa for isa in ISAS}

PREAMBLE = """#include "ulna.h"

/* For AVX, MinGW's GCC and clang-cl need flags that a source cannot give. */
#if defined(_WIN32) && (defined(__clang__) ? defined(_MSC_VER) : defined(__GNUC__))
#define ULNA_NO_AVX
#endif

#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic ignored "-Wunused-function"
#endif
"""

WITH_FEATURES = """#include <immintrin.h>
#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("{features}"))), apply_to = function)
#elif defined(__GNUC__)
#pragma GCC push_options
#pragma GCC target("{features}")
#endif
{code}
#if defined(__clang__)
#pragma clang attribute pop
#elif defined(__GNUC__)
#pragma GCC pop_options
#endif
"""


@cache
def text_of(path: Path) -> str:
    return GUARD.sub(r"\2", path.read_text())


def find(name: str) -> Path:
    return PUBLIC / name if name.startswith("ulna/") else RUNTIME.parent / name


@cache
def seen_from(path: Path) -> frozenset[Path]:
    """The file and all that it includes, in any branch."""
    return frozenset({path}).union(*map(seen_from, map(find, INCLUDE.findall(text_of(path)))))


def is_wide(path: Path) -> bool:
    return not seen_from(path).isdisjoint(BACK_ENDS)


def undefine(code: str) -> str:
    macros = sorted(set(re.findall(r"^#define (\w+)", code, re.M)))
    return "".join(f"#undef {name}\n" for name in macros)


class Joiner:
    """Joins files for one instruction set, or for none, putting in each header once."""

    def __init__(self, done: set[Path], isa: str = "") -> None:
        self.isa = isa
        self.others = {path for path, owner in BACK_ENDS.items() if owner != isa}
        self.done = done | self.others
        self.macros = ""
        headers = {*RUNTIME.rglob("*.h"), *PUBLIC.rglob("*.h")} - self.others
        self.uses = Counter(name for path in headers for name in file_scope_names(text_of(path)))

    def new_name(self, path: Path, name: str) -> str:
        if path.suffix == ".c" or self.uses[name] > 1:
            name = "_".join(path.relative_to(RUNTIME).with_suffix("").parts) + "_" + name
        return f"{name}_{self.isa}" if is_wide(path) else name

    def join(self, path: Path) -> str:
        owners = sorted(file for file in seen_from(path) - self.others if RUNTIME in file.parents)
        names = {name: self.new_name(owner, name)
                 for owner in owners for name in file_scope_names(text_of(owner))}
        return self.expand(path, names, find_member_arguments("".join(map(text_of, owners))))

    def expand(self, path: Path, names: dict[str, str], members: set[Argument]) -> str:
        if path in self.done:
            return ""
        self.done.add(path)
        code = rename(text_of(path), names, members)
        if path.suffix == ".c":
            code += undefine(code)
        else:
            self.macros += undefine(code)
        code = INCLUDE.sub(lambda match: self.expand(find(match[1]), names, members), code)
        return f"\n/* ---- {path.relative_to(ROOT)} */\n{code}"


def kernels(isa: str, sources: list[Path], done: set[Path]) -> str:
    joiner = Joiner(done, isa)
    code = "".join(joiner.join(path) for path in sources
                   if path.name.endswith("_kernel.c") or isa == "scalar")
    switch = f"ULNA_WIDE_{isa.upper()}"
    code = f"#define {switch}\n{code}{joiner.macros}#undef {switch}\n"
    condition, features = ISAS[isa]
    if features:
        code = WITH_FEATURES.format(features=features, code=code)
    return f"\n#ifdef {condition}\n{code}#endif\n" if condition else code


def amalgamate() -> tuple[str, str]:
    sources = sorted(RUNTIME.rglob("*.c"))
    used = sorted(frozenset().union(*map(seen_from, sources)) - set(sources))
    joiner = Joiner(set())
    public = [PUBLIC / "ulna/ulna.h"] + [path for path in used if PUBLIC in path.parents]
    header = "#ifndef ULNA_H\n#define ULNA_H\n" + "".join(map(joiner.join, public)) + "\n#endif\n"

    plain = [RUNTIME / "base/strict_float.h"] + [path for path in used + sources
                                                 if not is_wide(path)]
    source = PREAMBLE + "".join(map(joiner.join, plain))
    wide = [path for path in sources if is_wide(path)]
    done = joiner.done - set(BACK_ENDS)
    return header, source + "".join(kernels(isa, wide, done) for isa in ISAS)


def main() -> None:
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit("usage: scripts/amalgamate.py FOLDER")
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    notice = ("/*\nThe ulna runtime, generated by scripts/amalgamate.py. Compile ulna.c as C17.\n\n"
              + (ROOT / "LICENSE").read_text() + "*/\n")
    for name, code in zip(("ulna.h", "ulna.c"), amalgamate()):
        (folder / name).write_text(notice + re.sub(r"\n{3,}", "\n\n", code))


if __name__ == "__main__":
    main()
