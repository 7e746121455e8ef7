"""`ulna render` on the meshlet path, under the validation layer."""
import json
import unittest

from pictures import read_png
from ulna_cli import ROOT, CommandTest


def share_alike(one, other):
    """Of the pixels, those that differ by at most 2 of 255 in every channel."""
    apart = {i // 4 for i, (a, b) in enumerate(zip(one.rgba, other.rgba)) if abs(a - b) > 2}
    return 1 - len(apart) / (one.width * one.height)


class MeshletRender(CommandTest):
    def setUp(self):
        super().setUp()
        self.asset = self.import_asset(ROOT / "assets" / "character.glb", "--lossless")

    def render(self, *arguments):
        done = self.ulna("render", self.asset, "--clip-index", 1, "--time", 0.3, "--size", "120x90",
                         "--validate", "--json", "-o", "out.png", *arguments)
        return json.loads(done.stdout), read_png(self.folder / "out.png")

    def test_the_three_paths_agree_at_full_detail(self):
        for view in ("color", "shadow"):
            report, picture = self.render("--pass", view, "--path", "meshlet")
            self.assertEqual((report["skinned"], report["virtualized"]), (1, 1))
            self.assertLess(report["clusters_drawn"], report["clusters"])
            for path in ("classic", "cpu"):
                other_report, other = self.render("--pass", view, "--path", path)
                self.assertEqual((other_report["virtualized"], other_report["clusters"]), (0, 0))
                self.assertGreaterEqual(share_alike(picture, other), 0.99)

    def test_a_crowd_is_simplified_unless_told_not_to_be(self):
        coarse, _ = self.render("--crowd", 50, "--path", "meshlet")
        full, picture = self.render("--crowd", 50, "--lod", 0, "--no-cull")
        self.assertEqual(full["triangles"], 50 * self.report["triangles"])
        self.assertLess(coarse["triangles"], full["triangles"] / 5)
        self.assertLess(share_alike(picture, self.render("--crowd", 50, "--clusters")[1]), 0.95)
        self.refusal("render", self.asset, "--lod", -1, "-o", "out.png", status=2)


if __name__ == "__main__":
    unittest.main()
