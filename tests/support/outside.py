"""For tests that use ulna as another project does, from a folder outside the checkout."""
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from gltf_builder import Gltf
from ulna_cli import ROOT


def run(*command, cwd=None, **environment):
    """The output of a command that must succeed."""
    done = subprocess.run(list(map(str, command)), cwd=cwd, env={**os.environ, **environment},
                          capture_output=True, text=True)
    if done.returncode:
        raise AssertionError(f"{command}:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout


def numbers(text):
    return [list(map(float, line.split())) for line in text.splitlines()]


def build(source, folder, *options):
    run("cmake", "-S", source, "-B", folder, "-G", "Ninja", *options)
    run("cmake", "--build", folder)


class OutsideTest(unittest.TestCase):
    """`self.folder` holds a copy of examples/, and a model whose "Hand" rises at 3 m/s."""

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        cls.examples = shutil.copytree(ROOT / "examples", cls.folder / "examples")
        gltf = Gltf()
        hand = gltf.node("Hand")
        gltf.node("Body", mesh=gltf.point_mesh([1, 0, 0], {0: 1}), skin=gltf.skin([hand]))
        gltf.animation("Lift", [gltf.channel(hand, "translation", [0, 1], [[0, 0, 0], [0, 3, 0]])])
        cls.model = gltf.save(cls.folder / "hand.glb")

    def assert_first_plays(self, program, **environment):
        places = numbers(run(program, self.model, "Lift", "Hand", **environment))
        self.assertEqual(len(places), 15)
        for frame, place in enumerate(places, 1):
            self.assertAlmostEqual(place[1], frame / 10, delta=1e-3)

    def assert_play_skins(self, program, ulna, **environment):
        asset = self.folder / "hand.ulna"
        run(ulna, "import", self.model, "-o", asset)
        vertices = numbers(run(program, asset, "Lift", 0.5, **environment))
        self.assertAlmostEqual(min(y for x, y, z in vertices), 1.5, delta=1e-3)
