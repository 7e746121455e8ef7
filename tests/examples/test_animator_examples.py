"""Runs examples/animate_*.c on the built-in character."""
import subprocess
import unittest

from ulna_cli import ROOT, ULNA, CommandTest, properties

EXPECTED = {
    "player": ["walk at 0.25 s, weight 1.0", "jump at 0.20 s, weight 0.5",
               "jump at 1.50 s, weight 1.0, finished", "jump at 1.00 s, weight 1.0",
               "jump at 0.50 s, weight 1.0"],
    "states": ["move + free", "move + wave", "jump + wave", "move + free", "move + free"],
    "events": ['0.2 s: step {"foot":"left"}', '0.7 s: step {"foot":"right"}',
               '1.2 s: step {"foot":"left"}', "and 17 more"],
    "root_motion": ["travelled 5.95 m; Root is at 0.00"],
    "rollback": ["480 bytes differ", "480 bytes agree"],
    "mirror": ["the right hand is up", "the left hand is up"],
    "ragdoll": ["root at -0.750", "root at -0.188"],
    "detail": ["23 of 26 joints, sampled in 10 of 60 frames"],
}


class AnimatorExamples(CommandTest):
    def test_each_prints_what_the_character_does(self):
        assets = ROOT / "assets"
        hero = self.import_asset(assets / "character.glb",
                                 "--graph", assets / "character.graph.json")
        smile = properties(self.pose(hero, "--clip", "run"))["Body", "morph", "weights"][1]
        self.assertGreater(smile, 0.1)
        blend = [f"cycle {1 - share / 3:.3f} s, smile {smile * share:.3f}" for share in (0, 0.5, 1)]
        for name, lines in {**EXPECTED, "blend": blend}.items():
            with self.subTest(name):
                program = ULNA.parent / "examples" / f"animate_{name}"
                self.assertEqual(subprocess.check_output([program, hero], text=True).splitlines(),
                                 lines)


if __name__ == "__main__":
    unittest.main()
