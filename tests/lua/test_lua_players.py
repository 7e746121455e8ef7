"""The Lua module over desktop animators, through examples/lua/scripted.c."""
import subprocess
import unittest

from ps1_scenes import LUA_CONTRACT, hero_model
from ulna_cli import ENVIRONMENT, ROOT, ULNA, CommandTest


class DesktopPlayers(CommandTest):
    def setUp(self):
        super().setUp()
        self.asset = self.import_asset(hero_model().save(self.folder / "hero.glb"))

    def run_script(self, script, frames, status=0):
        if isinstance(script, str):
            (self.folder / "test.lua").write_text(script)
            script = self.folder / "test.lua"
        done = subprocess.run([ULNA.parent / "examples" / "scripted", self.asset, script,
                               str(frames)], env=ENVIRONMENT, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout + done.stderr

    def test_the_contract_that_the_console_keeps_too(self):
        self.assertIn("contract kept", self.run_script(LUA_CONTRACT, 400, status=1))

    def test_the_example_script(self):
        self.assertEqual(self.run_script(ROOT / "examples" / "lua" / "scripted.lua", 300),
                         "frame 120: Idle has ended\nframe 180: Walk has ended\n"
                         "the first joint ends at 0.000 0.300 0.000\n")

    def test_a_script_moves_the_pose(self):
        """Walk lifts by 0.2 m in a second, and loops: 1.25 s of it leave a quarter of that."""
        script = 'Animator.Play("hero", "Walk") Animator.SetSpeed("hero", 5, 2)'
        self.assertIn("ends at 0.000 0.050 0.000", self.run_script(script, 30))

    def test_a_wrong_name_lists_the_valid_ones(self):
        self.assertIn("the valid ones are Idle, Walk, Wave",
                      self.run_script('Animator.Play("hero", "Run")', 1, status=1))


if __name__ == "__main__":
    unittest.main()
