"""Runs examples/frame.c on the built-in character."""
import re
import subprocess
import unittest

from ulna_cli import ROOT, ULNA, CommandTest


class FrameExample(CommandTest):
    def test_the_crowd_is_skinned_into_the_ring(self):
        hero = self.import_asset(ROOT / "assets" / "character.glb")
        counters, last = subprocess.check_output([ULNA.parent / "examples" / "frame", hero],
                                                 text=True).splitlines()
        self.assertEqual(counters, "99 skinned, 1 joined to nothing")
        handle, slots, palette, previous = map(int, re.findall(r"\d+", last))
        stride = slots + 1  # One more matrix holds the morph weights.
        buffer = -(-100 * stride // 16) * 16
        # The 60th frame is in the last of three buffers.
        self.assertEqual((handle, palette, previous),
                         (99, 2 * buffer + 98 * stride, buffer + 98 * stride))


if __name__ == "__main__":
    unittest.main()
