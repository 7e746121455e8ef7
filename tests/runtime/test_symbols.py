"""The runtime library refers to no allocator, file, thread or platform-dependent mathematics."""
import os
import re
import subprocess
import unittest
from pathlib import Path

BUILD = Path(os.environ["ULNA_BUILD_DIR"])
IMPORTER = Path(__file__).resolve().parents[2] / "src/import"

# Each touches only the memory that it is given, and the mathematical ones are exactly rounded.
ALLOWED = {
    "memchr", "memcmp", "memcpy", "memmove", "memset", "bcmp",
    "strchr", "strcmp", "strlen", "strncmp", "strrchr", "strspn", "strstr",
    "snprintf", "vsnprintf",
    "ceil", "ceilf", "copysignf", "floor", "floorf", "fmax", "fmaxf", "fmin", "fminf", "llround",
    "ldexpf", "lround", "sqrt", "sqrtf",
}

# What compilers add: arithmetic, hardening, asserts and the sanitizers.
COMPILER = re.compile(r"_GLOBAL_OFFSET_TABLE_|__(popcount\w+|stack_chk_\w+|assert_fail"
                      r"|asan_\w+|ubsan_\w+|(mem|str|v?sn)\w+_chk)")


def symbols(library, option):
    listing = subprocess.run(["nm", "--portability", "--extern-only", option, library],
                             capture_output=True, text=True, check=True).stdout
    return {line.split()[0] for line in listing.splitlines() if line and not line.endswith(":")}


def foreign_symbols(library):
    needed = symbols(library, "--undefined-only") - symbols(library, "--defined-only")
    return {name for name in needed - ALLOWED if not COMPILER.fullmatch(name)}


class Symbols(unittest.TestCase):
    def test_the_runtime_needs_only_allowed_symbols(self):
        self.assertEqual(foreign_symbols(BUILD / "src/runtime/libulna.a"), set())

    def test_the_runtime_defines_only_its_own_names(self):
        names = symbols(BUILD / "src/runtime/libulna.a", "--defined-only")
        self.assertIn("ulna_asset_open", names)
        self.assertEqual({name for name in names if not re.match("ulna_|__odr_asan", name)}, set())

    def test_the_check_would_see_an_allocator(self):
        self.assertIn("calloc", foreign_symbols(BUILD / "src/import/libulna_import.a"))

    def test_one_file_of_the_importer_goes_beyond_standard_c(self):
        """Without a feature macro, the standard headers declare nothing of POSIX."""
        system = re.compile(r"#include <(sys/\w+|unistd|fcntl|dirent|dlfcn|fnmatch|glob|libgen"
                            r"|pthread|sched|strings)\.h>|#define _\w+_SOURCE")
        users = [path.name for path in IMPORTER.rglob("*.[ch]") if system.search(path.read_text())]
        self.assertEqual(users, ["system.c"])
        self.assertNotIn("_SOURCE=", (IMPORTER / "CMakeLists.txt").read_text())


if __name__ == "__main__":
    unittest.main()
