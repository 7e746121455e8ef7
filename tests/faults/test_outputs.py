"""No command spoils a file: not on a full disk, in a read-only folder, if killed, or by mistake."""
import json
import os
import shutil
import signal
import subprocess
import unittest

from fuzz_seeds import INPUTS, floor_model
from pictures import Picture, write_png
from ps1_scenes import SceneTest, actor, hero_model
from ulna_cli import ENVIRONMENT, ULNA, has_address_sanitizer

NOBODY = 65534

# Each command that writes, and its files. The first of them is the one that -o names.
WRITERS = [(["import", "hero.gltf", "--depfile", "out/rule.d"], ["a.ulna", "rule.d"]),
           (["export", "hero.gltf"], ["a.glb"]),
           (["retarget", "person.bvh", "--to", "other.bvh", "--map", "map.json"], ["a.ulna"]),
           (["ps1", "import", "hero.gltf"], ["a.skn"]),
           (["ps1", "optimize", "floor.glb"], ["a.msh"]),
           (["ps1", "preview", "scene.json"], ["a.png"]),
           (["ps1", "pack", "scene.json"], ["a.cue", "a.bin"])]
RENDERS = b"--size" in subprocess.run([ULNA, "render", "--help"], capture_output=True).stdout
if RENDERS and not has_address_sanitizer():  # Vulkan's drivers leak, and start slowly under it.
    WRITERS.append((["render", "hero.gltf", "--size", "16x16"], ["a.png"]))
GLTF_FILES = ["hero.gltf", "hero.bin", "skin.png", "hero.gltf.ulna.json", "moves.glb"]
READ = {"hero.gltf": GLTF_FILES, "person.bvh": ["person.bvh", "other.bvh", "map.json"],
        "floor.glb": ["floor.glb"], "scene.json": ["scene.json", "hero.skn", "skin.png"]}


class Outputs(SceneTest):
    def setUp(self):
        super().setUp()
        hero = hero_model()
        texture = hero.add("textures", source=hero.add("images", uri="skin.png"))
        hero.json["meshes"][0]["primitives"][0]["material"] = hero.add(
            "materials", pbrMetallicRoughness={"baseColorTexture": {"index": texture}})
        (self.folder / "hero.gltf").write_bytes(hero.text(uri="hero.bin"))
        (self.folder / "hero.bin").write_bytes(hero.buffer)
        write_png(self.folder / "skin.png", Picture(1, 1, b"\xff" * 4))
        hero_model().save(self.folder / "moves.glb")
        self.write("hero.gltf.ulna.json", {"clip_files": ["moves.glb"]})
        floor_model().save(self.folder / "floor.glb")
        for name in "person.bvh", "other.bvh":
            shutil.copy(INPUTS / "bvh" / "seed-person.bvh", self.folder / name)
        self.write("map.json", {})
        self.scene(actor(renderer={"texture": "skin.png"}))
        self.out = self.folder / "out"

    def contents(self, folder):
        return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}

    def each_writer(self):
        """Yields a whole command line, whose outputs all hold b"old"."""
        for command, files in WRITERS:
            shutil.rmtree(self.out, ignore_errors=True)
            self.out.mkdir()
            for name in files:
                (self.out / name).write_bytes(b"old")
            yield [*command, "-o", f"out/{files[0]}"], dict.fromkeys(files, b"old")

    def on_bad_disk(self, command, fault, room):
        variables = {"LD_PRELOAD": str(ULNA.parent / "tests" / "libbad_disk.so"),
                     "ASAN_OPTIONS": ENVIRONMENT["ASAN_OPTIONS"] + ":verify_asan_link_order=0",
                     "ULNA_DISK_FAULT": fault, "ULNA_DISK_ROOM": str(room),
                     "MESA_SHADER_CACHE_DISABLE": "true"}
        return subprocess.run([ULNA, *command], cwd=self.folder, env={**ENVIRONMENT, **variables},
                              capture_output=True, text=True, timeout=120)

    def has_unnamed_files(self):
        try:
            os.close(os.open(self.folder, os.O_TMPFILE | os.O_WRONLY))
        except OSError:
            return False
        return os.path.isdir("/proc/self/fd")

    def test_a_full_disk_and_a_kill(self):
        for command, old in self.each_writer():
            self.ulna(*command)
            whole = sum(map(len, self.contents(self.out).values()))
            for name in old:
                (self.out / name).write_bytes(b"old")
            for room in 10, whole - 1:
                with self.subTest(command=command, room=room):
                    done = self.on_bad_disk(command, "full", room)
                    self.assertEqual(done.returncode, 1, done.stderr)
                    self.assertRegex(done.stderr, "out/.*: cannot write: No space left")
                    self.assertEqual(self.contents(self.out), old)

                    done = self.on_bad_disk(command, "kill", room)
                    self.assertEqual(done.returncode, -signal.SIGKILL, done.stderr)
                    if not self.has_unnamed_files():
                        for litter in self.out.glob(".ulna-*.tmp"):
                            litter.unlink()
                    self.assertEqual(self.contents(self.out), old)

    def test_a_read_only_folder(self):
        # No folder is read-only to root, and another user may not reach the build.
        program = shutil.copy(ULNA, self.folder)
        self.folder.chmod(0o755)
        for command, old in self.each_writer():
            with self.subTest(command):
                for name in old:
                    (self.out / name).chmod(0o666)
                self.out.chmod(0o555)
                done = subprocess.run([program, *command], cwd=self.folder, env=ENVIRONMENT,
                                      user=NOBODY if os.geteuid() == 0 else None,
                                      capture_output=True, text=True, timeout=120)
                self.out.chmod(0o755)
                self.assertEqual(done.returncode, 1, done.stderr)
                self.assertRegex(done.stderr, "out/.*: cannot write: Permission denied")
                self.assertEqual(self.contents(self.out), old)

    def test_no_input_is_written_over(self):
        self.out.mkdir()
        before = self.contents(self.folder)
        for command, files in WRITERS:
            inputs = next(READ[word] for word in command if word in READ)
            for index, name in enumerate(inputs):
                with self.subTest(command=command, input=name):
                    link = self.out / files[0]
                    (os.link if index % 2 else os.symlink)(self.folder / name, link)
                    self.assertIn("would destroy the input", self.refusal(*command, "-o", link))
                    self.assertEqual(os.listdir(self.out), [files[0]])
                    link.unlink()
        (self.out / "up").symlink_to("..")
        for path in "hero.bin", "./out/../skin.png", "out/up/hero.gltf", self.folder / "moves.glb":
            for outputs in ["-o", path], ["-o", "out/a.ulna", "--depfile", path]:
                self.assertIn("would destroy", self.refusal("import", "hero.gltf", *outputs))
        self.assertEqual(self.contents(self.folder), before)

    def test_nor_is_a_side_file_that_the_import_has_no_need_of(self):
        document = json.loads((self.folder / "hero.gltf").read_text())
        document["buffers"].append({"uri": "spare.bin", "byteLength": 3})
        self.write("spare.gltf", document)
        self.write("spare.bin", "abc")
        for command in (["spare.gltf", "-o", "spare.bin"],
                        ["hero.gltf", "--clips-only", "-o", "skin.png"],
                        ["moves.glb", "hero.gltf", "-o", "skin.png"]):
            with self.subTest(command):
                self.assertIn("would destroy", self.refusal("import", *command))

    def test_a_newer_format_is_refused_by_name(self):
        self.import_asset("hero.gltf", output="hero.ulna")
        for name, commands in (("hero.ulna", [["info"], ["pose"], ["export", "-o", "a.glb"]]),
                               ("hero.skn", [["ps1", "budget"], ["ps1", "optimize", "-o", "a"]])):
            stored = (self.folder / name).read_bytes()
            (self.folder / name).write_bytes(stored[:4] + (77).to_bytes(4, "little") + stored[8:])
            for command in commands:
                self.assertRegex(self.refusal(*command, name),
                                 f"{name}: .*format version 77, .*reads version 1; use a newer")


if __name__ == "__main__":
    unittest.main()
