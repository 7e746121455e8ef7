"""Runs examples/opengl on Mesa's software driver, and holds its pixels against CPU skinning."""
import math
import subprocess
import unittest

from gltf_builder import Gltf, rotation
from pictures import read_png
from ulna_cli import ROOT, ULNA, CommandTest
from x_screen import Screen

PROGRAM = ULNA.parent / "examples" / "opengl" / "opengl"
SIDE, SKY = 320, bytes([51, 102, 153])


def camera(rest):
    """The example's: from a point in space to a pixel of one character's square."""
    low, high = ([pick(axis) for axis in zip(*rest)] for pick in (min, max))
    scale = SIDE / math.dist(low, high)
    return lambda point: (SIDE / 2 + scale * (point[0] - (low[0] + high[0]) / 2),
                          SIDE / 2 - scale * (point[1] - (low[1] + high[1]) / 2))


def box(points):
    return [pick(axis) for axis in zip(*points) for pick in (min, max)]


class OpenGlExample(CommandTest):
    def draw(self, asset, clip, frames):
        """For each character, the centres of the pixels that it covers, and their colours."""
        environment = {**Screen(self, 3 * SIDE, SIDE).environment, "LIBGL_ALWAYS_SOFTWARE": "1"}
        subprocess.run([PROGRAM, asset, clip, str(frames), self.folder / "out.png"],
                       env=environment, check=True, timeout=120)
        picture = read_png(self.folder / "out.png")
        squares = [{}, {}, {}]
        for index in range(picture.width * picture.height):
            y, x = divmod(index, picture.width)
            if (color := picture.rgba[4 * index:4 * index + 3]) != SKY:
                squares[x // SIDE][x % SIDE + 0.5, y + 0.5] = color
        return squares

    def test_each_character_covers_its_own_pose(self):
        hero = self.import_asset(ROOT / "assets" / "character.glb")
        to_pixel = camera(self.pose(hero, "--mesh")["vertices"])
        boxes = []
        for index, covered in enumerate(self.draw(hero, "jump", 18)):
            pose = self.pose(hero, "--clip", "jump", "--time", 0.3 + index / 4, "--mesh")
            points = [(x, y) for x, y in map(to_pixel, pose["vertices"]) if 0 < y < SIDE]
            near = {(int(x) + dx, int(y) + dy)
                    for x, y in covered for dx in range(-2, 3) for dy in range(-2, 3)}
            self.assertEqual([(x, y) for x, y in points if (int(x), int(y)) not in near], [])
            self.assert_near(box(covered), box(points), 3)
            self.assertTrue(any(red > 1.5 * blue for red, _, blue in covered.values()), "no fur")
            boxes.append(box(covered))
        self.assertGreater(math.dist(boxes[0], boxes[1]), 10)

    def test_a_morph_comes_before_the_joint(self):
        gltf = Gltf()
        joint = gltf.node("Joint")
        corners = [[1, 0, 0], [1.5, 0, 0], [1, 0.25, 0]]
        # Edge on to the camera, so that they only widen its view.
        stakes = [[-2, -2, -1], [-2, -2, 1], [2, 2, 0]], [[-2, 2, -1], [-2, 2, 1], [2, -2, 0]]
        for stake in stakes:
            gltf.node(mesh=gltf.mesh(gltf.primitive(stake)))
        mesh = gltf.mesh(gltf.primitive(corners, [{0: 1}] * 3, [[[0, 9, 0]] * 3, [[1, 0, 0]] * 3]))
        body = gltf.node("Body", mesh=mesh, skin=gltf.skin([joint]))
        gltf.animation("turn", [gltf.channel(joint, "rotation", [0, 1], [rotation("z", 90)] * 2),
                                gltf.channel(body, "weights", [0, 1], [0, 0.5, 0, 0.5])])
        asset = self.import_asset(gltf.save(self.folder / "flag.glb"))
        to_pixel = camera(stakes[0] + stakes[1])
        expected = box(map(to_pixel, [[0, 1.5], [0, 2], [-0.25, 1.5]]))
        for covered in self.draw(asset, "turn", 4):
            self.assert_near(box(covered), expected, 2.5)


if __name__ == "__main__":
    unittest.main()
