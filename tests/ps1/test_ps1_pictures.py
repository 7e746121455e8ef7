"""From a model file to Mednafen's framebuffer, which must match the preview. -v gives figures."""
import sys
import unittest
from collections import Counter

import ps1_emulator
from pictures import console_pixels, read_film
from ulna_cli import ROOT, SHARED, CommandTest

CORPUS = SHARED / "corpus"
FRAME_RATES = {"ntsc": 59.826, "pal": 49.761}
STEP = 17


@unittest.skipIf(ps1_emulator.MISSING, ps1_emulator.MISSING)
class Pictures(CommandTest):
    def assert_alike(self, console, preview, name):
        """Counts only the pixels that either drew, so that the background cannot carry it."""
        ((background, _),) = Counter(console).most_common(1)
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


if __name__ == "__main__":
    unittest.main()
