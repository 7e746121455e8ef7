"""Every seed, and every input that once found a fault, goes through its fuzz target again."""
import subprocess
import unittest

from fuzz_seeds import lay_out
from ulna_cli import ENVIRONMENT, ULNA, CommandTest

TARGETS = ["bvh", "fbx-ascii", "fbx-binary", "gltf", "graph", "scene", "skn", "ulna"]


class Replay(CommandTest):
    def test_nothing_faults_and_every_seed_opens(self):
        seeds = lay_out(self.folder)
        self.assertEqual(sorted(each.name for each in seeds.iterdir()), TARGETS)
        for target in TARGETS:
            with self.subTest(target):
                inputs = sorted((seeds / target).iterdir())
                done = subprocess.run([ULNA.parent / "tests" / "replay", target, *inputs],
                                      cwd=self.folder, env=ENVIRONMENT, capture_output=True,
                                      text=True, timeout=300)
                self.assertEqual(done.returncode, 0, done.stderr)
                sound = {str(path) for path in inputs if not path.name.startswith("fault-")}
                self.assertTrue(sound)
                self.assertEqual(sound - set(done.stdout.split("\n")), set())


if __name__ == "__main__":
    unittest.main()
