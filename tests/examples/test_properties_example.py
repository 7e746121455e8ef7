"""Runs examples/properties.c."""

import math
import os
import subprocess
import unittest
from pathlib import Path


class PropertiesExample(unittest.TestCase):
    def test_the_door_unlocks_swings_and_keeps_what_is_not_animated(self):
        program = Path(os.environ["ULNA_BUILD_DIR"]) / "examples" / "properties"
        lines = subprocess.check_output([program], text=True).splitlines()
        expected = []
        for half_seconds in range(5):
            lamp = max(half_seconds - 1, 0)
            lock = "unlocked" if half_seconds else "locked"
            hinge = math.sin(math.radians(30 * lamp) / 2)
            expected.append(f"{half_seconds / 2:.1f} s: {lock}, hinge y {hinge:.3f}, "
                            f"lamps {lamp:.1f} 9.0 {lamp:.1f}, creak")
        self.assertEqual(lines, expected)


if __name__ == "__main__":
    unittest.main()
