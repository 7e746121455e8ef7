"""The settings file beside a model, and depfiles as Make and Ninja read them."""
import json
import os
import shutil
import subprocess
import time
import unittest

from gltf_builder import rotation
from rigs import build_rig, walk_pose
from ulna_cli import ULNA, CommandTest, positions


class Settings(CommandTest):
    def setUp(self):
        super().setUp()
        (self.folder / "art" / "moves").mkdir(parents=True)
        self.hero = build_rig("Walk", mesh=True).save(self.folder / "art" / "hero.glb")
        self.run_file = build_rig("Take 001").save(self.folder / "art" / "moves" / "run.glb")
        self.file = self.folder / "art" / "hero.glb.ulna.json"

    def write(self, **settings):
        self.file.write_text(json.dumps(settings, indent=2))

    def test_a_file_gives_the_bytes_that_flags_do(self):
        expected = self.import_asset(
            self.hero, self.run_file, "--error", "1mm", "--shell", "3cm", "--scale", 2, "--up", "z",
            "--forward", "y", "--no-unit-scale", "--strip", "--keep", "Head", "--clips-only",
            "--cut", "Half=run@0:15", "--frame-rate", 30, "--clip", "H*").read_bytes()
        self.write(error="1mm", shell="3cm", scale=2, up="z", forward="y", unit_scale=False,
                   strip=True, keep=["Head"], clips_only=True, clip_files=["moves/run.glb"],
                   clips=[{"name": "Half", "from": "run", "frames": [0, 15]}], frame_rate=30,
                   pick=["H*"], threads=2, lossless=False, comment="for the tutorial")
        self.assertEqual(self.import_asset("art/hero.glb").read_bytes(), expected)
        self.assertEqual(self.import_asset(self.hero, self.run_file).read_bytes(), expected)
        self.file.write_bytes(b"\xef\xbb\xbf" + self.file.read_bytes().replace(b"\n", b"\r\n"))
        other = self.file.rename(self.file.with_name("other.json"))
        self.assertEqual(self.import_asset(self.hero, "--settings", other).read_bytes(), expected)

    def test_meshlets_can_be_left_out(self):
        def meshlets(*options):
            return self.info(self.import_asset(self.hero, *options))["meshes"][0]["meshlets"]

        self.assertIsNotNone(meshlets())
        self.assertIsNone(meshlets("--no-meshlets"))
        self.write(meshlets=False)
        self.assertIsNone(meshlets())

    def test_flags_override_the_file(self):
        self.write(scale=2, lossless=True, meshes_only=True, pick=["Walk"],
                   clip_files=["moves/run.glb"])
        self.assertEqual(positions(self.pose(self.hero))["Hips"], [0, 2, 0])
        asset = self.import_asset(self.hero, "--scale", 3, "--clips-only", "--clip", "run",
                                  "--error", "5mm")
        self.assertEqual(positions(self.pose(asset))["Hips"], [0, 3, 0])
        self.assertEqual([clip["name"] for clip in self.report["clips"]], ["run"])
        self.assertGreater(self.report["max_error"], 0)
        asset = self.import_asset(self.hero, "--no-settings")
        self.assertEqual(positions(self.pose(asset))["Hips"], [0, 1, 0])

    def test_events_and_markers(self):
        self.write(clips=[{"name": "Walk", "markers": [{"time": 1.0004, "name": "left"}],
                           "events": [{"time": 0.5, "name": "step", "payload": {"volume": 0.1}}]}])
        (clip,) = self.info(self.import_asset(self.hero, "--rename", "Walk=Stroll"))["clips"]
        self.assertEqual(clip["name"], "Stroll")
        self.assertEqual(clip["markers"], [{"time": 1, "name": "left"}])
        self.assertEqual(clip["events"][0]["payload"], {"volume": 0.1})

    def test_a_clip_file_with_axes_of_its_own(self):
        build_rig("Run", unit=1.25, space=rotation("x", 90), rest_time=1).save(self.run_file)
        self.write(lossless=True, clip_files=[{"path": "moves/run.glb", "up": "z", "scale": 0.8}])
        pose = self.pose(self.hero, "--clip", "Run", "--time", 1)
        self.assert_near(positions(pose)["Hand"], walk_pose(1)["Hand"][0])

    def test_mistakes_are_named(self):
        for text, cure in [
                ('{"eror": "1mm"}', '"eror"; did you mean "error"'), ('{"error": 0.1}', "its unit"),
                ('{"strip": "yes"}', "true or false"), ('{"keep": "Head"}', "a list"),
                ('{"keep": [1]}', "entry 1"),
                ('{"clips": [{"name": "A", "frame": 1}]}', '"frames"'),
                ('{"clips": [{"from": "Walk"}]}', '"name"'), ('{"clip_files": [{}]}', '"path"'),
                ('{"clips": [{"name": "A", "frames": [3]}]}', "[10, 42]"), ("[]", "an object"),
                ('{"clips": [{"name": "A", "events": [{"tmie": 1}]}]}', '"time"'),
                ('{"up": "z",\n"up": "y"}', "line 2"), ('{\n\n"up": "z",}', "line 3"),
                ('{"forward": "y"}', "one axis"), ("", "not valid JSON")]:
            with self.subTest(text):
                self.file.write_text(text)
                message = self.refusal("import", self.hero, "-o", "out.ulna")
                self.assertIn("hero.glb.ulna.json: ", message)
                self.assertIn(cure, message)
        self.write(clips=[{"name": "Walk", "events": [{"time": 2, "name": "late"}]}])
        self.assertIn("past the end", self.refusal("info", self.hero))
        self.assertIn("gone.json",
                      self.refusal("import", self.hero, "-o", "x", "--settings", "gone.json"))

    def test_no_file_that_was_read_is_overwritten(self):
        self.write(clip_files=["moves/run.glb"])
        for path in (self.file, self.run_file):
            self.assertIn("input", self.refusal("import", self.hero, "-o", path))

    def test_allowed_folders(self):
        gltf = build_rig("Walk")
        (self.folder / "keys.bin").write_bytes(gltf.buffer)
        self.hero.write_bytes(gltf.text(uri="../keys.bin"))
        importing = ["import", self.hero, "-o", "out.ulna"]
        self.ulna(*importing, cwd=self.hero.parent, status=1)
        self.ulna(*importing, "--allow-folder", "..", cwd=self.hero.parent)
        self.write(allow_folders=[".."])
        self.ulna(*importing, cwd=self.run_file.parent)


class Depfiles(CommandTest):
    def setUp(self):
        super().setUp()
        gltf = build_rig(mesh=True)
        self.inputs = [self.folder / name for name in (
            "hero.gltf", "a #1 $HOME.bin", "hero.gltf.ulna.json", "run: (fast) \u00e9 100%.glb")]
        self.inputs[0].write_bytes(gltf.text(uri="a%20%231%20$HOME.bin"))
        self.inputs[1].write_bytes(gltf.buffer)
        self.inputs[2].write_text(json.dumps({"clip_files": [self.inputs[3].name]}))
        build_rig("Run").save(self.inputs[3])
        self.command = f"'{ULNA}' import hero.gltf -o 'my hero.ulna' --depfile hero.d"

    def builds(self, tool):
        done = subprocess.run([tool], cwd=self.folder, capture_output=True, text=True, check=True,
                              env={"PATH": os.environ["PATH"]})
        return "joints" in done.stdout

    def check_rebuilds(self, tool):
        self.assertTrue(self.builds(tool))
        self.assertFalse(self.builds(tool))
        for path in self.inputs:
            os.utime(path, (time.time() + 100,) * 2)
            self.assertTrue(self.builds(tool), path)
            os.utime(path, (time.time() - 100,) * 2)
            self.assertFalse(self.builds(tool), path)
        self.inputs[2].unlink()
        self.assertTrue(self.builds(tool))

    @unittest.skipUnless(shutil.which("ninja"), "needs ninja")
    def test_ninja(self):
        (self.folder / "build.ninja").write_text(
            f"rule ulna\n  command = {self.command}\n  depfile = hero.d\n"
            "build my$ hero.ulna: ulna\n")
        self.check_rebuilds("ninja")

    @unittest.skipUnless(shutil.which("make"), "needs make")
    def test_make(self):
        (self.folder / "Makefile").write_text(
            f"my\\ hero.ulna:\n\t{self.command}\n-include hero.d\n")
        self.check_rebuilds("make")

    def test_a_path_that_would_become_a_command_is_refused(self):
        for name in ("a;b.glb", "a\nb.glb"):
            build_rig("Run").save(self.folder / name)
            self.assertIn("depfile", self.refusal("import", name, "-o", "x", "--depfile", "x.d"))
            self.assertFalse((self.folder / "x").exists())


if __name__ == "__main__":
    unittest.main()
