"""`ulna render` on the meshlet path, under the validation layer."""
import json
import subprocess
import unittest

from pictures import read_png
from test_render import CHARACTER, agreement
from ulna_cli import ULNA, CommandTest


class MeshletRender(CommandTest):
    def setUp(self):
        super().setUp()
        self.asset = self.import_asset(CHARACTER, "--lossless")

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
                self.assertGreaterEqual(agreement(picture, other), 0.99)

    def test_it_says_when_there_are_no_meshlets_to_draw(self):
        self.ulna("import", CHARACTER, "--lossless", "--no-meshlets", "-o", "plain.ulna")
        for asset, virtualized in (self.asset, 1), ("plain.ulna", 0):
            done = self.ulna("render", asset, "--path", "meshlet", "--size", "8x8", "--json",
                             "-o", "out.png")
            self.assertEqual(json.loads(done.stdout)["virtualized"], virtualized)
            self.assertEqual("no meshlets: 1 of 1 mesh" in done.stderr, not virtualized)

    def test_a_crowd_is_simplified_unless_told_not_to_be(self):
        coarse, _ = self.render("--crowd", 300, "--path", "meshlet")
        full, picture = self.render("--crowd", 300, "--lod", 0, "--no-cull")
        self.assertEqual(full["triangles"], 300 * self.report["triangles"])
        self.assertLess(coarse["triangles"], full["triangles"] / 3)
        self.assertLess(agreement(picture, self.render("--crowd", 300, "--clusters")[1]), 0.95)
        self.refusal("render", self.asset, "--lod", -1, "-o", "out.png", status=2)

    def test_the_benchmark_counts_triangles_and_measures_bounds(self):
        done = subprocess.run([ULNA.with_name("ulna-bench"), "--seconds", "0", "--json", "--only",
                               "render/meshlets/near", "--only", "meshlets/bounds"],
                              stdout=subprocess.PIPE, check=True)
        bounds, near = json.loads(done.stdout)["rows"]
        self.assertTrue(1 <= bounds["radius_over_exact"] <= 2)
        self.assertEqual(near["classic_triangles"], self.report["triangles"])
        self.assertTrue(0 < near["triangles"] <= near["classic_triangles"])


if __name__ == "__main__":
    unittest.main()
