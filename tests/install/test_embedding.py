"""ulna inside another project, fetched from a git URL. One build grows from step to step."""
import re
import shutil
import subprocess
import unittest

from outside import OutsideTest, build, run
from ulna_cli import ROOT, ULNA

RUNTIME_ALONE = """
cmake_minimum_required(VERSION 3.21)
project(first C)
include(FetchContent)
FetchContent_Declare(ulna GIT_REPOSITORY ${ULNA_URL} GIT_TAG main)
FetchContent_MakeAvailable(ulna)
add_executable(play ../play.c)
target_link_libraries(play PRIVATE ulna::runtime)
"""

OPTIONAL_PARTS = re.findall(r"^option\(ULNA_BUILD_(\w+) .* ON\)$",
                            (ROOT / "CMakeLists.txt").read_text(), re.M)


class Embedding(OutsideTest):
    def publish(self):
        """A repository of the working tree as it is now."""
        repository = shutil.copytree(
            ROOT, self.folder / "ulna",
            ignore=lambda folder, names: [".git", "build"] if folder == str(ROOT) else [])
        for command in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "Snapshot"]):
            run("git", "-c", "user.name=test", "-c", "user.email=test", *command, cwd=repository,
                GIT_CONFIG_GLOBAL="/dev/null")
        return repository.as_uri()

    def libraries(self):
        return {path.name for path in self.build.rglob("libulna*")}

    def test_the_runtime_alone_then_the_tools_then_each_optional_part(self):
        self.build = self.folder / "build"
        project = self.examples / "first"
        lists = project / "CMakeLists.txt"
        with_tools = lists.read_text()

        lists.write_text(RUNTIME_ALONE)
        build(project, self.build, f"-DULNA_URL={self.publish()}")
        self.assertEqual(self.libraries(), {"libulna.a"})
        cache = (self.build / "CMakeCache.txt").read_text()
        self.assertNotRegex(cache, "PKG_CONFIG|Python|PTHREAD|CXX_COMPILER")
        self.assert_play_skins(self.build / "play", ULNA)
        run("cmake", "--install", self.build, "--prefix", self.folder / "prefix")
        self.assertFalse((self.folder / "prefix").exists())

        lists.write_text(with_tools)
        self.assertIn("PS1", OPTIONAL_PARTS)
        off = [f"-DULNA_BUILD_{part}=OFF" for part in OPTIONAL_PARTS]
        build(project, self.build, "-UULNA_BUILD_TOOLS", *off)
        self.assert_first_plays(self.build / "first")
        refusal = subprocess.run([self.build / "_deps/ulna-build/ulna", "ps1", "import"],
                                 capture_output=True, text=True)
        self.assertIn("-DULNA_BUILD_PS1=ON", refusal.stderr)

        for part in OPTIONAL_PARTS:
            with self.subTest(part):
                self.assertNotIn(f"libulna_{part.lower()}.a", self.libraries())
                build(project, self.build, *off, f"-DULNA_BUILD_{part}=ON")
                self.assertIn(f"libulna_{part.lower()}.a", self.libraries())


if __name__ == "__main__":
    unittest.main()
