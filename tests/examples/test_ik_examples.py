"""Runs examples/ik.c, springs.c and retarget.c."""
import math
import os
import re
import subprocess
import unittest
from pathlib import Path


def run(name):
    """The numbers on each line, by the words before them."""
    program = Path(os.environ["ULNA_BUILD_DIR"]) / "examples" / name
    text = subprocess.check_output([program], text=True)
    return {label: [float(number) for number in numbers.split()]
            for label, numbers in re.findall(r"^([a-z ]+) (.*)$", text, re.MULTILINE)}


class Examples(unittest.TestCase):
    def test_every_solver_meets_its_target(self):
        lines = run("ik")
        to_handle = [0.3, 1 - 1.4, 0.4]
        expected = {"foot": [0, -0.1, 0], "hand": [0.3, 1, 0.4], "tail tip": [0.2, 1.1, -0.3],
                    "gaze": [each / math.hypot(*to_handle) for each in to_handle]}
        for label, point in expected.items():
            self.assertLess(math.dist(lines[label], point), 1e-3, label)

    def test_the_aerial_leans_back_then_forward_and_repeats(self):
        lines = run("springs")
        self.assertLess(lines["starting"][0], -0.05)
        self.assertGreater(lines["stopping"][0], 0.05)
        self.assertEqual(lines["again"], lines["stopping"])

    def test_the_small_rig_raises_its_arm(self):
        self.assertEqual(run("retarget"), {"hand": [0.1, 1.4, 0]})


if __name__ == "__main__":
    unittest.main()
