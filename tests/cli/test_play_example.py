"""examples/play.c, from an imported file to printed vertices."""
import subprocess
import unittest

from gltf_builder import Gltf, rotation
from ulna_cli import ENVIRONMENT, ULNA, CommandTest


class PlayExample(CommandTest):
    def setUp(self):
        super().setUp()
        gltf = Gltf()
        arm = gltf.node("Arm")
        body = gltf.node("Body", mesh=gltf.point_mesh([1, 0, 0], {0: 1}, morph=[2, 0, 0]),
                         skin=gltf.skin([arm]))
        gltf.animation("Lift", [
            gltf.channel(arm, "rotation", [0, 1, 2], [rotation("z", 90 * i) for i in range(3)]),
            gltf.channel(body, "weights", [0, 2], [0, 1])])
        self.asset = self.import_asset(gltf.save(self.folder / "arm.glb"))

    def play(self, *arguments):
        return subprocess.run([ULNA.parent / "examples" / "play", *arguments], env=ENVIRONMENT,
                              capture_output=True, text=True)

    def test_it_prints_morphed_and_skinned_vertices(self):
        done = self.play(self.asset, "Lift", "1")
        self.assertEqual(done.returncode, 0, done.stderr)
        vertices = [list(map(float, line.split())) for line in done.stdout.splitlines()]
        vertices.sort(key=lambda vertex: vertex[1] + 2 * vertex[2])
        for got, want in zip(vertices, [[0, 2, 0], [0, 2.1, 0], [0, 2, 0.1]], strict=True):
            self.assert_near(got, want, 1e-3)

    def test_it_says_what_is_wrong(self):
        cut = self.folder / "cut.ulna"
        cut.write_bytes(self.asset.read_bytes()[:-1])
        for arguments, cause in [([], "usage"), ([self.asset, "Drop", "0"], "no clip"),
                                 ([cut, "Lift", "0"], "cut short")]:
            done = self.play(*arguments)
            self.assertEqual((done.returncode, done.stdout), (1, ""))
            self.assertIn(cause, done.stderr)


if __name__ == "__main__":
    unittest.main()
