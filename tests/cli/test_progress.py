"""The progress bar: shown on a terminal once work has taken a while, and nowhere else."""
import os
import pty
import subprocess
import time
import unittest

from rigs import build_rig
from ulna_cli import ENVIRONMENT, ULNA, CommandTest

LONGER_THAN_THE_QUIET_START = 0.5


class Progress(CommandTest):
    def slow_import(self, stderr):
        """The model comes late through a pipe, so the work is long on any machine."""
        os.mkfifo(self.folder / "slow.glb")
        with subprocess.Popen([ULNA, "import", "slow.glb", "-o", "out.ulna"], cwd=self.folder,
                              env=ENVIRONMENT, stdout=subprocess.PIPE, stderr=stderr) as process:
            with open(self.folder / "slow.glb", "wb") as model:
                time.sleep(LONGER_THAN_THE_QUIET_START)
                model.write(build_rig("Walk").glb())
            report, messages = process.communicate(timeout=60)
        self.assertEqual(process.returncode, 0)
        self.assertNotIn(b"\r", report)
        return messages

    def test_a_terminal_sees_a_bar_that_is_then_erased(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.slow_import(terminal)
        os.close(terminal)
        self.assertRegex(os.read(screen, 4096),
                         rb"\A(\rCompressing \[[# ]{30}\] +\d+%)+\r\x1b\[K\Z")

    def test_a_pipe_sees_none(self):
        self.assertEqual(self.slow_import(subprocess.PIPE), b"")


if __name__ == "__main__":
    unittest.main()
