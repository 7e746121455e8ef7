"""Everything that the manual shows is run or checked: code, commands, names and links."""
import functools
import json
import re
import shlex
import shutil
import subprocess
import unittest

from pages import PAGES, anchors, blocks, links, prose
from stand_ins import person, provide
from ulna_cli import ROOT, ULNA, CommandTest

OPTION = re.compile(r"(?<![\w-])--?[a-z][a-z-]*")
COMMAND = re.compile(r"^(?:build/release/)?(ulna(?:-bench)? .*)", re.M)
INPUT = re.compile(r"\w+\.(fbx|glb|gltf|bvh|ulna|graph\.json)")

# These take long or need a window, so only their options are checked.
NOT_RUN = {"ulna-bench", "ulna demo", "ulna render", "ulna view"}


@functools.cache
def help_of(command):
    program, *words = command.split()
    return subprocess.check_output([ULNA.parent / program, *words, "--help"], text=True)


def commands(group="ulna"):
    members = re.findall(r"^  ([a-z]\w*) +[A-Z]", help_of(group), re.M)
    return [each for name in members for each in commands(f"{group} {name}")] or [group]


def options_of(command):
    listed = re.findall(r"^ +((?:-\w, )?--[a-z-]+)", help_of(command), re.M)
    return set(OPTION.findall(" ".join(listed)))


def command_lines():
    """Each one's block, command and words."""
    known = [*commands(), "ulna-bench"]
    for block in blocks("sh", "indented"):
        for line in COMMAND.findall(block.text.replace("\\\n", " ")):
            words = shlex.split(line, comments=True)
            yield block, max((each for each in known if words[:len(each.split())] == each.split()),
                             default=None), words


def tokens(code, comment):
    return " " + " ".join(re.findall(r"\w+|\S", re.sub(comment, " ", code))) + " "


def shape(value, path=""):
    """The path of each key in some JSON."""
    if isinstance(value, list):
        return {each for item in value for each in shape(item, path)}
    if isinstance(value, dict):
        return {each for key, item in value.items() for each in shape(item, f"{path}/{key}")}
    return {path}


class Text(unittest.TestCase):
    def test_links_resolve(self):
        for page in PAGES:
            for path, name in links(page, prose(page)):
                with self.subTest(f"{page.name} links to {path.name}#{name}"):
                    self.assertTrue(path.exists())
                    self.assertTrue(not name or name in anchors(path))

    def test_every_page_is_linked_from_another(self):
        linked = {path for page in PAGES for path, _ in links(page, prose(page)) if path != page}
        self.assertEqual(set(PAGES[2:]) - linked, set())

    def test_names_and_paths_exist(self):
        sources = [path for pattern in ("include/**/*.h", "src/**/*.[ch]", "shaders/*", "cmake/*.*",
                                        "CMakeLists.txt", "assets/CMakeLists.txt", "bench/*.h")
                   for path in ROOT.glob(pattern)]
        names = {name for path in sources for name in re.findall(r"(?i)ulna_\w+", path.read_text())}
        for page in PAGES:
            for code in re.findall(r"`([^`]+)`", prose(page)):
                with self.subTest(f"{page.name}: {code}"):
                    if name := re.match(r"(?i)ulna_\w+[a-z0-9]\b", code):
                        self.assertTrue(name[0] in names)
                    elif path := re.match(r"(src|tests|scripts|bench|examples|shaders)/\S*", code):
                        self.assertTrue("TARGET" in code or any(ROOT.glob(path[0])))
                    elif re.fullmatch(r"ulna/\w+\.h", code):
                        self.assertTrue((ROOT / "include" / code).exists())

    def test_every_block_is_of_a_kind_that_is_checked(self):
        kinds = {"c", "cmake", "glsl", "json", "lua", "sh", "indented", "text"}
        for block in blocks():
            # ozz's side of the comparison cannot be built without ozz.
            if (block.page.name, block.language) != ("from-ozz.md", "cpp"):
                self.assertIn(block.language, kinds, block.place)
            if block.language == "indented":
                self.assertNotRegex(block.text, r'\A\{"|;\n', f"{block.place} needs a fence")

    def assert_quoted(self, language, comment, *patterns):
        """A block is an excerpt, token for token. A comment in it may stand for a gap."""
        sources = [tokens(path.read_text(), comment)
                   for pattern in patterns for path in ROOT.glob(pattern)]
        for block in blocks(language):
            pieces = [tokens(piece, comment).strip() for piece in re.split(comment, block.text)]
            excerpt = re.compile(".*?".join(re.escape(f" {piece}") + "(?= )"
                                            for piece in pieces if piece))
            with self.subTest(block.place):
                self.assertTrue(any(map(excerpt.search, sources)), f"not in {patterns}")

    def test_c_is_quoted_from_programs_that_the_tests_run(self):
        self.assert_quoted("c", r"/\*[\s\S]*?\*/", "examples/**/*.[ch]", "tests/**/test_*.c")

    def test_cmake_is_quoted_from_projects_that_the_tests_build(self):
        self.assert_quoted("cmake", r"#.*", "examples/*/CMakeLists.txt", "tests/install/*.py")

    def test_commands_have_the_options_shown(self):
        for block, command, words in command_lines():
            with self.subTest(f"{block.place}: {shlex.join(words)}"):
                self.assertIsNotNone(command)
                self.assertEqual(set(OPTION.findall(" ".join(words))) - options_of(command), set())

    def test_every_command_and_option_is_described(self):
        page = ROOT / "docs" / "command-line.md"
        for command in commands():
            with self.subTest(command):
                (row,) = re.findall(rf"^\| `{command[5:]}` \|.*", page.read_text(), re.M)
                text = " ".join(path.read_text() for path, _ in [(page, ""), *links(page, row)])
                self.assertEqual(options_of(command) - {"-h", *OPTION.findall(text)}, set())


class Running(CommandTest):
    def enter(self, name):
        """A folder that is both the checkout's root and examples/ps1, for relative paths."""
        top = getattr(self, "top", self.folder)
        self.top, self.folder = top, shutil.copytree(ROOT / "examples/ps1", top / name / "a/b")
        for place in self.folder, top / name:
            (place / "assets").symlink_to(ROOT / "assets")

    def run_line(self, line):
        """Returns what it printed. Inputs that are missing get stand-ins."""
        words = shlex.split(line)[1:]
        for before, word in zip(words, words[1:]):
            if before != "-o" and INPUT.fullmatch(word):
                provide(self.folder / word)
            elif before != "-o" and word == "hero.skn" and not (self.folder / word).exists():
                self.run_line("ulna ps1 import hero.glb -o hero.skn")
        return self.ulna(*words).stdout

    def test_commands_run(self):
        page = None
        for block, command, words in command_lines():
            is_synopsis = any(re.match(r"\[|[A-Z]{3}|[|>$]", word) for word in words)
            if command not in NOT_RUN and not is_synopsis:
                if block.page != page:
                    page = block.page
                    self.enter(page.stem)
                with self.subTest(f"{block.place}: {shlex.join(words)}"):
                    self.run_line(shlex.join(words))

    def read_graph(self, text):
        (self.folder / "g.json").write_text(text)
        steps = self.run_line("ulna play hero.glb --graph g.json --set jump --dt 0.1 --steps 1")
        self.assertIn("jump", steps)

    def read_settings(self, text):
        for name in "moves/run.fbx", "capture/take3.bvh":
            provide(self.folder / name)
        (self.folder / "hero.fbx.ulna.json").write_text(text)
        person(["idle"]).save(self.folder / "hero.fbx")
        clips = json.loads(self.run_line("ulna info hero.fbx --json"))["clips"]
        self.assertEqual([clip["name"] for clip in clips], ["idle", "Run", "Bow"])

    def read_extras(self, text):
        model = person(["walk"], extras=json.loads(text)).save(self.folder / "extras.glb")
        (clip,) = self.info(model)["clips"]
        self.assertEqual((len(clip["events"]), len(clip["markers"])), (1, 1))

    def read_map(self, text):
        (self.folder / "map.json").write_text(text)
        person(["walk"], hips="bassin").save(self.folder / "marche.glb")
        report = self.run_line("ulna retarget marche.glb --to hero.glb --map map.json -o o --json")
        self.assertEqual(json.loads(report)["map"]["target"]["left_hand"], "claw.L")

    def read_scene(self, text):
        (self.folder / "scene.json").write_text(text)
        self.run_line("ulna ps1 import hero.glb -o hero.skn")
        self.run_line("ulna ps1 import floor.obj -o floor.msh")
        self.run_line("ulna ps1 budget scene.json")

    def test_json_is_read_or_written_by_the_commands(self):
        inputs = {"graphs.md#graphs": self.read_graph,
                  "importing.md#the-settings-file": self.read_settings,
                  "gltf.md#events-and-markers": self.read_extras,
                  "retargeting.md#a-map": self.read_map,
                  "ps1-scenes.md#playstation-scenes": self.read_scene}
        reports = {
            "command-line.md#import": "ulna import hero.glb -o o",
            "command-line.md#pose": "ulna pose assets/character.glb --mesh",
            "command-line.md#play": "ulna play assets/character.glb --clip walk --dt 1 --steps 1",
            "command-line.md#retarget": "ulna retarget walk.bvh --to hero.glb -o o",
            "rendering.md#options": "ulna render hero.glb --size 16x16 -o o.png",
            "benchmarks.md#benchmarks": "ulna-bench --only crowd/1000 --seconds 0.001"}
        for index, block in enumerate(blocks("json")):
            with self.subTest(block.place):
                self.enter(str(index))
                if block.place in inputs:
                    inputs[block.place](block.text)
                    continue
                program, *words = f"{reports[block.place]} --json".split()
                report = (self.run_line(f"{reports[block.place]} --json") if program == "ulna"
                          else subprocess.check_output([ULNA.parent / program, *words]))
                shown = {path for path in shape(json.loads(block.text)) if "/ozz" not in path}
                self.assertEqual(shown - shape(json.loads(report)), set())

    def test_lua_steers_a_scene(self):
        self.run_line("ulna ps1 import hero.glb -o hero.skn")
        check = ('\nlocal update = Update\nfunction Update(frame, time) update(frame, time)\n'
                 'print(Animator.GetClip("hero")) end')
        (self.folder / "scene.json").write_text(json.dumps(
            {"objects": [{"name": "hero", "animator": {"skin": "hero.skn"}, "script": "s.lua"}]}))
        for block in blocks("lua"):
            (self.folder / "s.lua").write_text(block.text + check)
            played = self.ulna("ps1", "preview", "scene.json", "--time", 3, "-o", "o.png").stderr
            self.assertRegex(played, r"(?s)Wave.*Idle")

    def test_glsl_compiles(self):
        inputs = ("vec3 position, normal, position_delta, normal_delta, tangent_delta;\n"
                  "vec4 tangent, weights; uvec4 slots; float weight;\n"
                  "uint palette, previous_palette;\n")
        for block in blocks("glsl"):
            head, _, body = block.text.partition("\n\n")
            (self.folder / "s.vert").write_text(
                "#version 450\n#extension GL_GOOGLE_include_directive : require\n"
                f"{head}\n{inputs}void main() {{\n{body}}}\n")
            subprocess.run(["glslangValidator", "-V", "--quiet", f"-I{ROOT / 'shaders'}", "s.vert"],
                           cwd=self.folder, check=True)


if __name__ == "__main__":
    unittest.main()
