"""BVH files as capture software and people write them."""
import itertools
import json
import unittest

from gltf_builder import rotation
from rigs import IDENTITY, added, multiply, turned
from ulna_cli import SHARED, CommandTest, positions

SAMPLE = """HIERARCHY
ROOT Hips
{
\tOFFSET 1 90 3
\tCHANNELS 5 Xposition Yposition Zrotation Xrotation Yrotation
\tJOINT Left Arm
\t{
\t\tOFFSET 20 10 5
\t\tCHANNELS 2 Yscale Zposition
\t\tEnd Site
\t\t{
\t\t\tOFFSET 0 5 0
\t\t}
\t}
}
MOTION
Frames: 3
Frame Time: .0083333
0 100 0 0 0 1 5
10 100 30 -50 790 1 5
2E1 1.0e+2 90 0 0 2 -7
"""


class Bvh(CommandTest):
    def save(self, text):
        (self.folder / "dance.bvh").write_bytes(text.encode())
        return "dance.bvh"

    def test_joints_frames_and_channels(self):
        asset = self.import_asset(self.save(SAMPLE), "--lossless")
        (clip,) = self.report["clips"]
        self.assertEqual(clip["name"], "dance")
        self.assertAlmostEqual(clip["duration"], 2 / 120, 12)
        self.assert_near(positions(self.pose(asset))["Left Arm"], [0.21, 1, 0.08])
        hips, arm = self.pose(asset, "--clip", "dance", "--time", 1)["joints"]
        self.assert_near(hips["matrix"][3::4], [0.2, 1, 0.03])
        self.assert_near(arm["matrix"], [0, -2, 0, 0.1, 1, 0, 0, 1.2, 0, 0, 1, -0.04])
        asset = self.import_asset("dance.bvh", "--no-unit-scale")
        self.assertEqual(positions(self.pose(asset))["Hips"], [1, 90, 3])

    def test_every_order_of_rotations(self):
        for order in [*itertools.permutations("XYZ"), "ZXZ"]:
            names = " ".join(axis + "rotation" for axis in order)
            asset = self.import_asset(self.save(SAMPLE.replace("Zrotation Xrotation Yrotation",
                                                               names)),
                                      "--lossless")
            turn = IDENTITY
            for axis, degrees in zip(order, (30, -50, 790)):
                turn = multiply(turn, rotation(axis.lower(), degrees))
            pose = self.pose(asset, "--clip", "dance", "--time", 1 / 120)
            self.assert_near(positions(pose)["Left Arm"],
                             added([0.1, 1, 0.03], turned(turn, [0.2, 0.1, 0.05])), 1e-6)

    def test_other_spellings_give_the_same_bytes(self):
        expected = self.import_asset(self.save(SAMPLE)).read_bytes()
        for old, new in [("\n", "\r\n"), ("\n", "\r"), ("\n", " \t\n\n"), ("\t", ""), ("\n{", " {"),
                         ("HIERARCHY", "\ufeff\n# exported today\nhierarchy"), ("-7\n", "-7"),
                         ("-7\n", "-7\n\x1a"), ("rotation", "ROTATION"), ("End Site", "End site"),
                         ("Frames: ", "Frames :\t"), (": .", ":0."), (" 100 ", " 100\n"),
                         ("Time: .0083333", "Time: 8.33333e-3")]:
            with self.subTest(new):
                asset = self.import_asset(self.save(SAMPLE.replace(old, new)))
                self.assertEqual(asset.read_bytes(), expected)

    def test_a_rough_frame_time_is_taken_as_written(self):
        self.import_asset(self.save(SAMPLE.replace(".0083333", "0.033")))
        self.assertAlmostEqual(self.report["clips"][0]["duration"], 0.066)

    def test_frames_beyond_the_count_are_reported(self):
        self.import_asset(self.save(SAMPLE.replace("Frames: 3", "Frames: 2")))
        self.assertIn("line 21", self.report["warnings"][0])

    def test_faults_name_their_line(self):
        for old, new, message in [
                ("1 90 3", "1 90", 'line 5: .*number.*"CHANNELS"'),
                ("Yscale", "Ywobble", "line 9: "),
                ("CHANNELS 2", "CHANNELS 99", "line 9: 99 channels"),
                ("790", "7,9", 'line 20: .*"7,9"'),
                ("790", "nan", "line 20: "), ("790", "1e99", "line 20: "),
                ("\t}\n}", "\t}", "line 15: "),
                (" 790", "", "line 20: this frame has 6 numbers"),
                (" 790", " 7 9", "line 20: this frame has 8 numbers"),
                ("Frames: 3", "Frames: 4", "line 21: .*after 3 of its 4 frames"),
                ("Frames: 3", "Frames: 9999999", "line 17: .*too short"),
                ("Frames: 3", "Frames: 1e12", "line 17: .*limit"),
                (".0083333", "0", "line 18: a Frame Time"),
                (".0083333", "1e30", "line 18: .*7 days")]:
            for line_end in ("\n", "\r\n"):
                with self.subTest(new):
                    text = SAMPLE.replace(old, new).replace("\n", line_end)
                    self.assertRegex(self.refusal("info", self.save(text)), "dance.bvh: " + message)

    def test_deep_nesting_meets_the_limit_of_joints(self):
        self.assertIn("65535",
                      self.refusal("info", self.save("HIERARCHY ROOT a {" + "JOINT a { " * 70000)))

    @unittest.skipUnless((SHARED / "corpus" / "bvh").exists(), "needs the shared corpus")
    def test_real_captures(self):
        for path in sorted((SHARED / "corpus" / "bvh").glob("*.bvh")):
            expected = json.loads(path.with_suffix(".bvh.expect.json").read_text())
            want = expected["clips"][-1]["poses"][-1]
            pose = self.pose(self.import_asset(path, "--lossless"), "--clip-index", 0,
                             "--time", want["time"])
            for name, place in want["joints"].items():
                self.assert_near(positions(pose)[name], place, expected["size"] / 5000)


if __name__ == "__main__":
    unittest.main()
