"""Large floors and attached props in the preview, against rays and poses worked out here."""
import json
import math
import unittest

from pictures import Picture, read_png, write_png
from ps1_scenes import SceneTest, actor
from ulna_cli import ROOT

WIDTH, HEIGHT = 320, 240
FOCAL = HEIGHT / 2 / math.tan(math.radians(20))
RED, GREEN, BLUE = range(3)
SQUARES = 16
FLOOR = """mtllib floor.mtl
usemtl squares
v -.5 0 .5\nv .5 0 .5\nv .5 0 -.5\nv -.5 0 -.5
vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1
f 1/1 2/2 3/3 4/4
"""
UNLIT = {"lit": False}


def level_camera(x, y, z):
    return {"position": [x, y, z], "target": [x, y, z - 1]}


def strongest(pixel):
    return max(range(3), key=lambda channel: pixel[channel])


class PlacingTest(SceneTest):
    def setUp(self):
        super().setUp()
        colors = b"\xff\0\0\xff", b"\0\xff\0\xff"
        write_png(self.folder / "squares.png", Picture(256, 256, b"".join(
            colors[(x * SQUARES // 256 + y * SQUARES // 256) % 2]
            for y in range(256) for x in range(256))))
        self.write("floor.mtl", "newmtl squares\nmap_Kd squares.png\n")
        self.ulna("ps1", "import", self.write("floor.obj", FLOOR), "-o", "floor.msh")

    def import_character(self):
        self.ulna("ps1", "import", ROOT / "assets" / "character.glb", "--clip", "wave",
                  "-o", "panda.skn")

    def pixels(self, *objects, camera, time=0):
        scene = self.scene(*objects, camera=camera, background="#0000f8", dither=False)
        self.ulna("ps1", "preview", scene, "--time", time, "-o", "out.png")
        rgba = read_png(self.folder / "out.png").rgba
        return {(i % WIDTH, i // WIDTH): rgba[4 * i:4 * i + 3] for i in range(WIDTH * HEIGHT)}


class Floors(PlacingTest):
    def floor(self, size):
        return {"name": "floor", "mesh": "floor.msh", "scale": size, "renderer": UNLIT}

    def test_a_floor_that_passes_under_the_camera_is_whole_and_straight(self):
        for size, eye in (8, (0.3, 0.4, 3)), (30, (-2, 1.6, 5)), (100, (7, 3, 11)):
            wanted = {}
            pixels = self.pixels(self.floor(size), camera=level_camera(*eye))
            for column, row in pixels:
                along = eye[1] / (row + 0.5 - HEIGHT / 2)
                u = (eye[0] + along * (column + 0.5 - WIDTH / 2)) / size + 0.5
                v = (eye[2] - along * FOCAL) / size + 0.5
                if along > 0 and 0.05 < min(u, v) and max(u, v) < 0.95:
                    wanted[column, row] = (int(u * SQUARES) + int(v * SQUARES)) % 2
            self.assertGreater(len(wanted), 15000)
            self.assertNotIn(BLUE, {strongest(pixels[at]) for at in wanted}, "there are holes")
            right = sum(strongest(pixels[at]) == color for at, color in wanted.items())
            self.assertGreater(right / len(wanted), 0.8, size)

    def test_a_floor_neither_hides_nor_coarsens_who_stands_on_it(self):
        self.import_character()
        panda, camera = actor(animator={"skin": "panda.skn"}), level_camera(0, 1, 4)
        alone = self.pixels(panda, camera=camera)
        outline = {at for at, pixel in alone.items() if pixel != alone[0, 0]}
        for size in 3, 20, 100:
            empty = self.pixels(self.floor(size), camera=camera)
            both = self.pixels(self.floor(size), panda, camera=camera)
            shown = {at for at in both if both[at] != empty[at]}
            self.assertLess(len(shown ^ outline), 0.06 * len(outline), size)
            self.assertAlmostEqual(max(y for _, y in shown), max(y for _, y in outline), delta=1)


class Attachments(PlacingTest):
    def prop(self, bone="Root", holder="hero", **fields):
        return {"name": "prop", "mesh": "floor.msh", "attach": {"object": holder, "bone": bone},
                "renderer": {"texture": False, "color": "#00ff00", "double_sided": True, **UNLIT},
                **fields}

    def test_a_prop_is_where_the_desktops_pose_puts_it(self):
        """The holder is moved, turned and scaled, and the prop is too, unevenly."""
        self.import_character()
        panda = actor(animator={"skin": "panda.skn"}, position=[0.4, 0, 0], rotation=[0, 180, 0],
                      scale=1.5, renderer={"texture": False, "color": "#000000"})
        prop = self.prop("RightHand", position=[-0.5, 0, 0], rotation=[90, 0, 0],
                         scale=[0.4, 1, 0.2])
        for time in 0, 0.8, 1.5:
            pose = json.loads(self.ulna("pose", ROOT / "assets" / "character.glb", "--clip", "wave",
                                        "--time", time, "--json").stdout)
            (hand,) = (each["matrix"] for each in pose["joints"] if each["name"] == "RightHand")
            corners = []
            for local in ((x, y, 0, 1) for x in (-0.7, -0.3) for y in (-0.1, 0.1)):
                x, y, z = (1.5 * sum(a * b for a, b in zip(hand[row:], local)) for row in (0, 4, 8))
                corners.append((WIDTH / 2 + FOCAL * (0.4 - x) / (7 + z),
                                HEIGHT / 2 - FOCAL * (y - 1.5) / (7 + z)))
            pixels = self.pixels(prop, panda, camera=level_camera(0, 1.5, 7), time=time)
            green = [at for at, pixel in pixels.items() if strongest(pixel) == GREEN]
            for got, wanted in zip(zip(*green), zip(*corners), strict=True):
                self.assertAlmostEqual(min(got), min(wanted), delta=2.5)
                self.assertAlmostEqual(max(got) + 1, max(wanted), delta=2.5)

    def test_a_prop_is_framed_and_hidden_with_its_holder(self):
        prop = self.prop(position=[0, 5, 0], rotation=[90, 0, 0])
        for visible in True, False:
            pixels = self.pixels(actor(visible=visible), prop, camera={})
            self.assertEqual(GREEN in map(strongest, pixels.values()), visible)

    def test_mistakes(self):
        self.assert_refused(self.scene(actor(), self.prop("Rot")), '"attach"', "--keep", '"Root"')
        self.assert_refused(self.scene(actor(), self.prop(holder="herb")), 'mean "hero"')
        self.assert_refused(self.scene(self.prop(holder="prop")), "has no animator")
        self.assert_refused(self.scene(self.prop(attach={"object": "hero"})), 'needs "bone"')
        for fields in {"scale": 1e5}, {"position": [1e5, 0, 0]}:
            self.assert_refused(self.scene(actor(), self.prop(**fields)), "thousands of times")
        rider = actor("rider", attach={"object": "hero", "bone": "Root"})
        for objects in ([actor(), rider, self.prop(holder="rider")],
                        [self.prop(holder="rider"), actor(), rider],
                        [actor(attach=rider["attach"])]):
            self.assert_refused(self.scene(*objects), "cannot both hold one and be attached")


if __name__ == "__main__":
    unittest.main()
