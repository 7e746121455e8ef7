"""The stored files of version 1 play as they did. Fix the reader, never the files."""
import json
import struct
import unittest

import ps1_emulator
from ps1_scenes import FRAME
from readings import read_asset, read_steps
from ulna_cli import ROOT, CommandTest

STORED = ROOT / "tests" / "formats" / "v1"
ASSET = STORED / "everything.ulna"
EXPECTED = json.loads((STORED / "everything.expected.json").read_text())
NO_PLAYER = not (ps1_emulator.PROGRAMS / "player.exe").exists()


class Version1(CommandTest):
    def output(self, *arguments):
        return self.ulna(*arguments).stdout

    def assert_holds(self, got, want, place=""):
        """Reports may gain keys, and arithmetic may round otherwise."""
        if isinstance(want, dict):
            for key in want:
                self.assert_holds(got[key], want[key], f"{place}/{key}")
        elif isinstance(want, list):
            self.assertEqual(len(got), len(want), place)
            for index, pair in enumerate(zip(got, want)):
                self.assert_holds(*pair, f"{place}/{index}")
        elif isinstance(want, float):
            self.assertAlmostEqual(got, want, delta=1e-5, msg=place)
        else:
            self.assertEqual(got, want, place)

    def assert_newer_is_refused(self, stored, *command):
        newer = bytearray(stored.read_bytes())
        self.assertEqual(struct.unpack_from("<I", newer, 4), (1,))
        struct.pack_into("<I", newer, 4, 1000)
        (self.folder / stored.name).write_bytes(newer)
        self.assertRegex(self.refusal(*command, stored.name),
                         r"format version 1000, and ulna \S+ reads version \d.*use a newer ulna")

    def test_the_asset(self):
        self.assert_holds(read_asset(self.output, ASSET, self.folder), EXPECTED)
        self.assert_newer_is_refused(ASSET, "info")

    def test_it_has_every_kind_of_track(self):
        channels = [each for clip in self.info(ASSET)["clips"] for each in clip["channels"]]
        kinds = {(each["schema"], each["storage"], each["interpolation"]) for each in channels}
        self.assertLessEqual({("node", "packed", "linear"), ("node", "constant", "linear"),
                              ("node", "keys", "step"), ("node", "keys", "cubic"),
                              ("morph", "packed", "linear"), ("morph", "keys", "linear")}, kinds)

    def test_the_graph_file(self):
        steps = read_steps(self.output, ASSET, "--graph", STORED / "graph.json")
        self.assert_holds(steps, EXPECTED["steps"])

    @unittest.skipIf(NO_PLAYER, "needs gcc-mipsel-linux-gnu")
    def test_the_scene_and_its_models(self):
        self.ulna("ps1", "pack", STORED / "scene.json", "-o", "scene.exe")
        _, bending, lifting = ps1_emulator.host_trace(self.folder / "scene.exe", 3, 30)
        step = 30 * FRAME["pal"]
        for frame, clip, time in (bending, 0, step / 2), (lifting, 1, step - 0.5):
            self.assertEqual(frame.animators[0].clip, clip)
            self.assertAlmostEqual(frame.animators[0].time, time, delta=0.001)
            self.assertTrue(frame.packets)
        for name in "strip.skn", "strip.msh":
            self.assert_newer_is_refused(STORED / name, "ps1", "preview", "-o", "o.png")


if __name__ == "__main__":
    unittest.main()
