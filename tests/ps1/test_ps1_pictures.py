"""From a model file to Mednafen's framebuffer, which must match the preview. -v gives figures."""
import json
import random
import shutil
import sys
import unittest

import ps1_emulator
from pictures import Picture, console_pixels, read_film, write_png
from ulna_cli import ROOT, SHARED, ULNA, CommandTest

CORPUS = SHARED / "corpus"
LUA_MODULE = ULNA.parent / "src" / "lua" / "libulna_lua.a"
FRAME_RATES = {"ntsc": 59.826, "pal": 49.761}
STEP = 17

FLOOR = """mtllib floor.mtl
usemtl noise
v -2 0 2\nv 2 0 2\nv 2 0 -2\nv -2 0 -2
vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1
f 1/1 2/2 3/3 4/4
"""


@unittest.skipIf(ps1_emulator.MISSING, ps1_emulator.MISSING)
class Pictures(CommandTest):
    def assert_alike(self, console, preview, name):
        """Counts only the pixels that either drew, so that the background cannot carry it."""
        background = console[0]
        drawn = [pair for pair in zip(console, preview, strict=True)
                 if pair != (background, background)]
        alike = sum(left == right for left, right in drawn)
        if "-v" in sys.argv:
            print(f"{name}: {len(drawn) - alike} of {len(drawn)} drawn pixels differ")
        self.assertGreater(len(drawn), 0.03 * len(console), f"{name} is all but blank")
        self.assertGreater(len(set(console)), 20, f"{name} is not shaded")
        self.assertGreaterEqual(alike, 0.99 * len(drawn), name)

    def assert_console_matches_preview(self, video, *subject):
        self.ulna("ps1", "pack", *subject, "-o", "scene.exe")
        self.ulna("ps1", "preview", *subject, "-o", "scene.webp", "--step", STEP,
                  "--duration", 2 * STEP / FRAME_RATES[video])
        frames = ps1_emulator.trace(self.folder / "scene.exe", count=2, step=STEP)
        self.assertAlmostEqual(frames[1].time, STEP / FRAME_RATES[video], places=3)
        self.assertTrue(frames[0].pixels != frames[1].pixels, "nothing moved")
        film = read_film(self.folder / "scene.webp")
        for frame, (_, picture) in zip(frames, film, strict=True):
            self.assert_alike(frame.pixels, console_pixels(picture), f"{video} {frame.blanks}")

    def check_model(self, model, clip, *flags):
        if not model.exists():
            self.skipTest(f"needs {model}")
        self.ulna("ps1", "import", model, *flags, "-o", "model.skn")
        self.assert_console_matches_preview("ntsc", "model.skn", "--clip", clip)
        self.assert_console_matches_preview("pal", "model.skn", "--clip", clip, "--pal")

    def test_the_built_in_character(self):
        self.check_model(ROOT / "assets" / "character.glb", "run")

    def test_the_fox(self):
        self.check_model(CORPUS / "gltf" / "Fox.glb", "Run")

    def test_the_pug(self):
        self.check_model(CORPUS / "fbx" / "quaternius_pug.fbx", "Armature|Jump",
                         "--single-material")

    def test_a_scene_on_a_floor_of_noise(self):
        """Large triangles that run off the screen, where any texel one off would show."""
        noise = bytearray(random.Random(1).randbytes(4 * 128 * 128))
        noise[3::4] = b"\xff" * (128 * 128)
        write_png(self.folder / "noise.png", Picture(128, 128, noise))
        (self.folder / "floor.mtl").write_text("newmtl noise\nKd 1 1 1\nmap_Kd noise.png\n")
        (self.folder / "floor.obj").write_text(FLOOR)
        self.ulna("ps1", "import", "floor.obj", "-o", "floor.msh")
        self.ulna("ps1", "import", ROOT / "assets" / "character.glb", "-o", "hero.skn")
        objects = [
            {"name": "floor", "mesh": "floor.msh", "position": [0, 0, -1.5]},
            {"name": "hero", "position": [-0.6, 0, 0], "animator": {"skin": "hero.skn"}},
            {"name": "statue", "position": [0.6, 0, 0], "animator": {"skin": "hero.skn"},
             "renderer": {"texture": False, "color": "#e0c080"}}]
        tracks = [{"object": "hero", "property": "play", "keys": [[0.1, "jump"]]},
                  {"object": "floor", "property": "rotation",
                   "keys": [[0, [0, 0, 0]], [1, [0, 60, 0]]]}]
        for video in FRAME_RATES:
            (self.folder / "scene.json").write_text(json.dumps({
                "video": video, "dither": video == "ntsc", "background": "#3b1f57",
                "camera": {"position": [0.3, 2.2, 3], "target": [0, 0.7, 0]},
                "objects": objects, "timelines": [{"tracks": tracks}]}))
            self.assert_console_matches_preview(video, "scene.json")

    def test_the_example_with_a_sword_and_a_floor_that_passes_the_camera(self):
        example = ROOT / "examples" / "ps1"
        self.ulna("ps1", "import", ROOT / "assets" / "character.glb", "-o", "hero.skn")
        for name in "floor", "sword":
            self.ulna("ps1", "import", example / f"{name}.obj", "-o", f"{name}.msh")
        shutil.copy(example / "scene.json", self.folder)
        self.assert_console_matches_preview("ntsc", "scene.json")

    @unittest.skipUnless(LUA_MODULE.exists(), "needs liblua5.4-dev")
    def test_a_recorded_script_draws_as_the_live_one(self):
        self.ulna("ps1", "import", ROOT / "assets" / "character.glb", "-o", "hero.skn")
        (self.folder / "hero.lua").write_text(
            "function Update(frame) if frame == 5 then Animator.Play(self, 'wave') end end")
        (self.folder / "scene.json").write_text(json.dumps({
            "camera": {"position": [0, 1, 3], "target": [0, 0.8, 0]},
            "objects": [{"name": "hero", "script": "hero.lua",
                         "animator": {"skin": "hero.skn", "play_on_start": False}}]}))
        packing = self.ulna("ps1", "pack", "scene.json", "-o", "scene.exe")
        self.assertIn("1 call was recorded", packing.stderr)
        self.assert_console_matches_preview("ntsc", "scene.json")


if __name__ == "__main__":
    unittest.main()
