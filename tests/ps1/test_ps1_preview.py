"""`ulna ps1 preview`. test_ps1_pictures.py compares its pictures with an emulator's."""
import json
import unittest

from pictures import read_film, read_png
from ulna_cli import ROOT, CommandTest

SECONDS_PER_FRAME = {"ntsc": 1 / 59.826, "pal": 1 / 49.761}


class Preview(CommandTest):
    def setUp(self):
        super().setUp()
        self.ulna("ps1", "import", ROOT / "assets" / "character.glb", "-o", "hero.skn", "--fps", 5)

    def preview(self, *arguments):
        return json.loads(self.ulna("ps1", "preview", *arguments, "--json").stdout)

    def still(self, *arguments):
        self.preview(*arguments, "-o", "still.PNG")
        return read_png(self.folder / "still.PNG")

    def scene(self, count=1, **animator):
        objects = [{"name": f"hero{i}", "animator": {"skin": "hero.skn", **animator}}
                   for i in range(count)]
        (self.folder / "scene.json").write_text(json.dumps({"objects": objects}))
        return "scene.json"

    def test_a_film_holds_the_stills_at_their_times(self):
        for video, frame in SECONDS_PER_FRAME.items():
            model = ["hero.skn", "--clip", "run"] + ["--pal"] * (video == "pal")
            report = self.preview(*model, "--time", 10 * frame, "--duration", 21 * frame,
                                  "--step", 7, "-o", "film.webp")
            self.assertEqual((report["first_frame"], report["pictures"]), (10, 3))
            ends, pictures = zip(*read_film(self.folder / "film.webp"))
            self.assertEqual(ends, tuple(round(7000 * frame * count) for count in (1, 2, 3)))
            self.assertEqual(len(set(pictures)), 3)
            self.assertTrue(pictures[2] == self.still(*model, "--time", 24 * frame))

    def test_a_film_lasts_as_long_as_the_clip(self):
        self.preview("hero.skn", "--clip", "walk", "--step", 10, "-o", "film.webp")
        self.assertAlmostEqual(read_film(self.folder / "film.webp")[-1][0], 1000, delta=20)

    def test_zoom_repeats_pixels(self):
        plain, large = self.still("hero.skn"), self.still("hero.skn", "--zoom", 2)
        self.assertEqual((plain[:2], large[:2]), ((320, 240), (640, 480)))
        pixels, larger = (memoryview(each.rgba).cast("I") for each in (plain, large))
        self.assertTrue(all(larger[i] == pixels[i // 1280 * 320 + i % 640 // 2]
                            for i in range(len(larger))))

    def test_an_empty_picture_draws_a_warning(self):
        for enabled in (True, False):
            done = self.ulna("ps1", "preview", self.scene(enabled=enabled), "-o", "out.png")
            self.assertEqual("no triangle is in view" in done.stderr, not enabled)

    def test_refusals_leave_the_output_alone(self):
        (self.folder / "out.webp").write_text("previous")
        (self.folder / "cut.skn").write_bytes((self.folder / "hero.skn").read_bytes()[:999])
        for arguments, status, words in [
            (["hero.skn", "--clip", "wlak"], 1, "walk"),
            (["cut.skn"], 1, "cut.skn"),
            (["missing.json"], 1, "missing.json"),
            ([self.scene(count=17)], 1, "17"),
            (["hero.skn", "--duration", 400], 1, "10000"),
            (["hero.skn", "--time", 3600, "--duration", 1], 1, "3600"),
            (["hero.skn", "--time", -1], 2, "--time"),
            (["hero.skn", "--time", "nan"], 2, "--time"),
            (["hero.skn", "--zoom", 9], 2, "1 to 8"),
            (["hero.skn", "--step", 1.5], 2, "whole"),
            (["scene.json", "--pal"], 2, "video"),
        ]:
            with self.subTest(arguments):
                self.assertIn(words, self.refusal("ps1", "preview", *arguments, "-o", "out.webp",
                                                  status=status))
        self.assertIn(".png", self.refusal("ps1", "preview", "hero.skn", "-o", "a.gif", status=2))
        self.assertEqual((self.folder / "out.webp").read_text(), "previous")


if __name__ == "__main__":
    unittest.main()
