"""The .deb, unpacked, and `cmake --install` into a prefix that is then moved."""
import re
import shlex
import shutil
import unittest

from outside import OutsideTest, build, run
from ulna_cli import ROOT, ULNA

BUILD = ULNA.parent


def defined(library):
    table = "--dynamic" if ".so" in library.suffixes else "--extern-only"
    listing = run("nm", table, "--defined-only", "--portability", library)
    return {line.split()[0] for line in listing.splitlines() if not line.endswith(":")}


class Installed(OutsideTest):
    def pkg_config(self, *arguments):
        (folder,) = self.prefix.rglob("pkgconfig")
        return shlex.split(run("pkg-config", *arguments, PKG_CONFIG_LIBDIR=str(folder)))

    def compile(self, source, package):
        program = self.folder / package
        run("cc", source, *self.pkg_config("--cflags", "--libs", package), "-o", program)
        return program


class MovedPrefix(Installed):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run("cmake", "--install", BUILD, "--prefix", cls.folder / "first place")
        cls.prefix = shutil.move(cls.folder / "first place", cls.folder / "second place")

    def test_ulna_pc_alone_builds_the_player(self):
        self.assertEqual(self.pkg_config("--print-requires", "ulna"), [])
        self.assert_play_skins(self.compile(self.examples / "play.c", "ulna"),
                               self.prefix / "bin/ulna")

    def test_the_importer_links_through_pkg_config(self):
        self.assert_first_plays(self.compile(self.examples / "first/main.c", "ulna-import"))

    def test_the_shared_libraries_link_through_pkg_config(self):
        program = self.compile(self.examples / "first/main.c", "ulna-import-shared")
        needed = re.findall(r"NEEDED +(libulna\w*)\.so\.\d+\.\d+", run("objdump", "-p", program))
        self.assertEqual(sorted(needed), ["libulna", "libulna_import"])
        (folder,) = self.pkg_config("--variable=libdir", "ulna")
        self.assert_first_plays(program, LD_LIBRARY_PATH=folder)

    def test_every_library_links_whole_through_both_packages(self):
        project = self.folder / "whole"
        project.mkdir()
        (project / "main.c").write_text("int main(void) { return 0; }\n")
        lines = ["cmake_minimum_required(VERSION 3.21)", "project(whole C)",
                 "find_package(ulna REQUIRED)"]
        for archive in self.prefix.rglob("libulna_*.a"):
            name = archive.stem.removeprefix("libulna_")
            wanted = [f"-Wl,-u,{symbol}" for symbol in sorted(defined(archive))]
            flags = self.pkg_config("--libs", "ulna-" + name.replace("_", "-"))
            run("cc", project / "main.c", *wanted, *flags, "-o", project / name)
            lines += [f"add_executable({name} main.c)",
                      f"target_link_libraries({name} ulna::{name} {' '.join(wanted)})"]
        (project / "CMakeLists.txt").write_text("\n".join(lines))
        build(project, project / "build", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.assertIn("ulna_model_read", defined(project / "build/import"))

    def test_no_text_names_a_place_on_the_building_machine(self):
        for pattern in ("*.pc", "*.cmake"):
            for file in self.prefix.rglob(pattern):
                for place in (ROOT, self.folder, "/usr/local"):
                    self.assertNotIn(str(place), file.read_text(), file)


class Debian(Installed):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run("cpack", "-B", cls.folder / "package", cwd=BUILD)
        (cls.package,) = (cls.folder / "package").glob("ulna_*.deb")
        run("dpkg-deb", "--extract", cls.package, cls.folder / "root")
        cls.prefix = cls.folder / "root/usr"
        cls.ulna = cls.prefix / "bin/ulna"

    def test_it_depends_on_what_the_command_loads(self):
        self.assertRegex(run("dpkg-deb", "--field", self.package, "Depends"), "libjansson4")

    def test_a_project_finds_it_then_imports_and_plays(self):
        build(self.examples / "first", self.folder / "first", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.assert_first_plays(self.folder / "first/first")

    def test_the_command_carries_its_character_and_its_player(self):
        self.assertIn("26 joints", run(self.ulna, "demo", cwd=self.folder))
        run(self.ulna, "ps1", "import", self.prefix / "share/ulna/character.glb",
            "-o", "hero.skn", cwd=self.folder)
        run(self.ulna, "ps1", "pack", "hero.skn", "-o", "hero", cwd=self.folder)
        self.assertEqual((self.folder / "hero.exe").read_bytes()[:8], b"PS-X EXE")

    def test_the_command_carries_its_shaders(self):
        run(self.ulna, "render", self.prefix / "share/ulna/character.glb", "--size", "64x64",
            "-o", "hero.png", cwd=self.folder)
        self.assertEqual((self.folder / "hero.png").read_bytes()[1:4], b"PNG")
        self.assertTrue((self.prefix / "share/ulna/shaders/ulna_skinning.h").is_file())

    def test_libraries_define_only_prefixed_names(self):
        libraries = [*self.prefix.rglob("libulna*.a"), *self.prefix.rglob("libulna*.so")]
        self.assertGreaterEqual(len(libraries), 4)
        for library in libraries:
            self.assertEqual({name for name in defined(library) if not name.startswith("ulna_")},
                             set(), library)

    def test_shared_libraries_export_just_their_part_of_the_headers(self):
        headers = "".join(path.read_text() for path in self.prefix.glob("include/ulna/*.h"))
        public = set(re.findall(r"ULNA_API[^;(]*\b(ulna_\w+)\(", headers))
        for shared in self.prefix.rglob("libulna*.so"):
            self.assertEqual(defined(shared), defined(shared.with_suffix(".a")) & public)

    def test_each_header_stands_alone_in_c_and_cpp(self):
        headers = sorted(self.prefix.glob("include/ulna/*.h"))
        for language in (["-xc", "-std=c99"], ["-xc++", "-std=c++11"]):
            run("clang", "-fsyntax-only", *language, "-Wall", "-Wextra", "-Wpedantic", "-Werror",
                "-Wno-unused-function", "-I", self.prefix / "include", *headers)

    def helps(self, *group):
        """The help of each command, by its words."""
        text = run(self.ulna, *group, "--help")
        if "COMMAND" not in text.splitlines()[0]:
            return {group: text}
        return {words: text for name in re.findall(r"^  (\w+) ", text, re.M)
                for words, text in self.helps(*group, name).items()}

    def complete(self, *words):
        script = ('source "$0"; COMP_WORDS=(ulna "$@"); COMP_CWORD=$#; '
                  '_ulna ulna "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}"')
        return run("bash", "-c", script, self.prefix / "share/bash-completion/completions/ulna",
                   *words).split()

    def test_the_manual_and_the_completion_know_every_option(self):
        page = self.prefix / "share/man/man1/ulna.1"
        self.assertEqual(run("sh", "-c", 'groff -man -ww -z "$0" 2>&1', page), "")
        sections = run("groff", "-man", "-Tascii", "-P-cbou", page).split("\n   ulna ")
        manual = {tuple(text.split("\n")[0].split()): text for text in sections[1:]}
        helps = self.helps()
        self.assertIn(("ps1", "pack"), helps)
        for words, text in helps.items():
            options = re.findall(r"^  (?:-\w, |    )(--[\w-]+)", text, re.M)
            self.assertEqual(self.complete(*words, "model.glb", "--"), options)
            for option in set(options) - {"--isa", "--help"}:
                self.assertRegex(manual[words], rf"\n +(-\w, )?{option}\b")

    def test_completion_offers_commands_and_values_and_leaves_files_to_the_shell(self):
        self.assertEqual(self.complete("imp"), ["import"])
        self.assertEqual(self.complete("ps1", "bu"), ["budget"])
        self.assertEqual(self.complete("info", "--isa", "avx"), ["avx2", "avx512"])
        self.assertEqual(self.complete("import", "her"), [])


if __name__ == "__main__":
    unittest.main()
