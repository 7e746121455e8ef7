"""Faults that importers are known for, each as a small glTF file and its right pose."""
import array
import base64
import math
import re
import unittest

from gltf_builder import Gltf, rotation, translation_matrix
from ulna_cli import CommandTest, positions

HALF = math.sqrt(0.5)
PIXEL = base64.b64decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR42mP4DwABAQEA"
                         "HLCMmQAAAABJRU5ErkJggg==")


class Faults(CommandTest):
    def setUp(self):
        super().setUp()
        self.gltf = Gltf()

    def build(self, *flags):
        model = self.gltf.save(self.folder / "model.glb")
        return self.import_asset(model, "--error", "0.01mm", *flags)

    def at(self, asset, time, clip=0):
        return self.pose(asset, "--clip-index", clip, "--time", time, "--mesh")

    def hold(self, node, path, value):
        return self.gltf.channel(node, path, [0, 1], [value, value])

    def skinned_point(self, point, influences, joints, inverse_binds=None, **fields):
        self.gltf.node("Body", mesh=self.gltf.point_mesh(point, influences, **fields),
                       skin=self.gltf.skin(joints, inverse_binds))

    def assert_vertex(self, pose, want):
        self.assert_near(min(pose["vertices"], key=lambda got: math.dist(got, want)), want)

    def assert_xs(self, asset, joint, xs_by_time):
        for time, x in xs_by_time.items():
            self.assert_near(positions(self.at(asset, time))[joint], [x, 0, 0])

    def test_scaled_armature(self):
        armature = self.gltf.node("Armature", scale=[0.01] * 3, rotation=rotation("x", 90))
        hips = self.gltf.node("Hips", armature, translation=[0, 0, -100])
        inverse_bind = [100, 0, 0, 0, 0, 0, -100, 0, 0, 100, 0, 0, 0, 0, 100, 1]
        self.skinned_point([0, 1.5, 0], {0: 1}, [hips], [inverse_bind])
        self.gltf.animation("Move", [self.hold(hips, "translation", [50, 0, -100])])
        for scale in (1, 2):
            pose = self.at(self.build("--scale", scale), 1)
            self.assert_near(positions(pose)["Hips"], [0.5 * scale, scale, 0])
            self.assert_vertex(pose, [0.5 * scale, 1.5 * scale, 0])

    def test_plain_node_between_joints(self):
        a = self.gltf.node("A")
        n = self.gltf.node("N", a, translation=[0, 1, 0], rotation=rotation("z", 90))
        b = self.gltf.node("B", n, translation=[1, 0, 0])
        inverse_bind = [0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, -2, 0, 0, 1]
        self.skinned_point([0, 3, 0], {1: 1}, [a, b], [translation_matrix(0, 0, 0), inverse_bind])
        self.gltf.animation("A", [self.hold(a, "rotation", rotation("z", 90))])
        self.gltf.animation("N", [self.hold(n, "rotation", [0, 0, 0, 1])])
        asset = self.build()
        self.assert_near(positions(self.pose(asset))["B"], [0, 2, 0])
        for clip, joint, vertex in ((0, [-2, 0, 0], [-3, 0, 0]), (1, [1, 1, 0], [2, 1, 0])):
            pose = self.at(asset, 0.5, clip)
            self.assert_near(positions(pose)["B"], joint)
            self.assert_vertex(pose, vertex)

    def test_bind_pose_is_not_the_rest_pose(self):
        joint = self.gltf.node("Joint", translation=[0, 2, 0])
        self.skinned_point([1, 1, 0], {0: 1}, [joint], [translation_matrix(0, -1, 0)])
        self.gltf.animation("Down", [self.hold(joint, "translation", [0, 1, 0])])
        asset = self.build()
        self.assert_vertex(self.pose(asset, "--mesh"), [1, 2, 0])
        self.assert_vertex(self.at(asset, 0), [1, 1, 0])

    def test_repeated_and_missing_names(self):
        for name in ("Bone", None):
            self.gltf = Gltf()
            root = self.gltf.node(name)
            self.gltf.node(name, root, translation=[1, 0, 0])
            second = self.gltf.node(name, root, translation=[-1, 0, 0])
            self.gltf.animation("Lift", [self.hold(second, "translation", [-1, 2, 0])])
            joints = self.at(self.build(), 1)["joints"]
            self.assertEqual([joint["name"] for joint in joints], [name or ""] * 3)
            self.assert_near(joints[1]["matrix"][3::4], [1, 0, 0])
            self.assert_near(joints[2]["matrix"][3::4], [-1, 2, 0])

    def test_six_weights_and_weights_short_of_one(self):
        joints = [self.gltf.node(f"J{i}") for i in range(6)]
        self.skinned_point([0, 0, 0], dict(enumerate([0.05, 0.05, 0.1, 0.2, 0.3, 0.3])), joints)
        self.skinned_point([0, 1, 0], {1: 0.4, 3: 0.4}, joints)
        self.gltf.animation("Spread", [self.hold(i, "translation", [i, 0, 0]) for i in joints])
        pose = self.at(self.build(), 0)
        self.assert_vertex(pose, [3.55, 0, 0])
        self.assert_vertex(pose, [2, 1, 0])

    def test_more_than_256_joints(self):
        for count in (256, 257, 300):
            self.gltf = Gltf()
            joints = [self.gltf.node("J0")]
            for i in range(1, count):
                joints.append(self.gltf.node(f"J{i}", i - 1, translation=[0, 0.01, 0]))
            top = 0.01 * (count - 1)
            self.skinned_point([0, top, 0], {count - 1: 1}, joints,
                               [translation_matrix(0, -0.01 * i, 0) for i in joints])
            self.gltf.animation("Tip", [self.hold(count - 1, "translation", [1, 0.01, 0])])
            self.assert_vertex(self.at(self.build(), 0), [1, top, 0])

    def test_negative_and_zero_scale(self):
        joint = self.gltf.node("Joint", scale=[1, -1, 1])
        self.gltf.node("Child", joint, translation=[0, 1, 0], mesh=self.gltf.point_mesh([0, 0, 0]))
        self.gltf.animation("Same", [self.hold(joint, "scale", [1, -1, 1])])
        self.gltf.animation("Vanish", [
            self.gltf.channel(joint, "scale", [0, 1], [[1, -1, 1], [0, 0, 0]])])
        asset = self.build()
        for pose in (self.pose(asset), self.at(asset, 0.5)):
            self.assert_near(positions(pose)["Child"], [0, -1, 0])
        gone = self.at(asset, 1, clip=1)
        self.assert_near(gone["joints"][1]["matrix"], [0] * 12)
        for vertex in gone["vertices"]:
            self.assert_near(vertex, [0, 0, 0])

    def test_missing_texture(self):
        texture = self.gltf.add("textures", source=self.gltf.add("images", uri="gone.png"))
        material = self.gltf.add("materials",
                                 pbrMetallicRoughness={"baseColorTexture": {"index": texture}})
        joint = self.gltf.node("Joint")
        self.skinned_point([0, 1, 0], {0: 1}, [joint], material=material)
        self.gltf.animation("Move", [self.hold(joint, "translation", [1, 0, 0])])
        without = self.at(self.build(), 0)
        (warning,) = self.report["warnings"]
        self.assertIn("gone.png", warning)
        self.assertEqual(len(without["vertices"]), 3)
        (self.folder / "gone.png").write_bytes(PIXEL)
        self.assertEqual(self.at(self.build(), 0), without)
        self.assertEqual(self.report["warnings"], [])

    def slide(self, name, times, xs, interpolation="LINEAR"):
        return self.gltf.channel(self.gltf.node(name), "translation", times,
                                 [[x, 0, 0] for x in xs], interpolation)

    def test_times_outside_the_keys(self):
        self.gltf.animation("Late", [self.slide("Joint", [1.5, 2, 2.5], [1, 5, 2])])
        asset = self.build()
        self.assertEqual(self.info(asset)["clips"][0]["duration"], 2.5)
        self.assert_xs(asset, "Joint", {0: 1, 1: 1, 1.75: 3, 2.5: 2, 9: 2})

    def test_quaternion_sign_flip(self):
        joint = self.gltf.node("Joint")
        self.gltf.node("Child", joint, translation=[1, 0, 0])
        for first in ([0, 0, 0, 1], [0, 0, HALF, HALF]):
            self.gltf.animation("Turn", [
                self.gltf.channel(joint, "rotation", [0, 1], [first, [0, 0, -0.7071, -0.7071]])])
        asset = self.build()
        self.assert_near(positions(self.at(asset, 0.5))["Child"], [HALF, HALF, 0])
        self.assert_near(positions(self.at(asset, 0.5, clip=1))["Child"], [0, 1, 0])

    def test_steps_stay_steps(self):
        self.gltf.animation("Jump", [self.slide("Joint", [0, 0.51, 1], [0, 10, 20], "STEP")])
        asset = self.build()
        self.assert_xs(asset, "Joint", {0.505: 0, 0.51: 10, 0.515: 10, 0.999: 10, 1: 20})
        poses = self.poses(asset, "--clip", "Jump", "--fps", 997)
        seen = {round(positions(pose)["Joint"][0], 4) for pose in poses}
        self.assertEqual(seen, {0, 10, 20})

    def test_a_step_has_happened_on_its_frame_and_at_its_stated_time(self):
        for rate, digits in ((30, 17), (17, 17), (24, 4), (50, 17)):
            self.gltf = Gltf()
            frames = [frame / rate for frame in range(40)]
            stated = array.array("f", [round(time, digits) for time in frames]).tolist()
            self.gltf.animation("Tick", [self.slide("Joint", stated, range(40), "STEP")])
            self.ulna("export", self.build(), "-o", "again.glb")
            exported = (self.folder / "again.glb").read_bytes()
            self.assertEqual(re.findall(rb'"count":(\d+)', exported), [b"40", b"40"])
            for asset in ("out.ulna", "again.glb"):
                for times in (frames, stated):
                    poses = self.poses(asset, "--clip", "Tick", *(f"--time={t}" for t in times))
                    self.assertEqual([positions(pose)["Joint"][0] for pose in poses], [*range(40)])

    def test_morphed_vertices_are_held_to_the_bound(self):
        joint = self.gltf.node("Joint", mesh=self.gltf.point_mesh([0, 0, 0], morph=[3, 0, 0]),
                               weights=[1])
        angles = [40 * math.sin(frame / 7) for frame in range(91)]
        self.gltf.animation("Lash", [self.gltf.channel(
            joint, "rotation", [i / 30 for i in range(91)], [rotation("z", a) for a in angles])])
        asset = self.build("--error", "0.1mm")
        self.assertGreater(self.report["max_error"], 0)
        for pose, angle in zip(self.poses(asset, "--clip", "Lash", "--fps", 30, "--mesh"),
                               map(math.radians, angles), strict=True):
            self.assert_vertex(pose, [3 * math.cos(angle), 3 * math.sin(angle), 0])

    def test_weights_without_a_mesh_are_not_lost_in_silence(self):
        self.gltf.animation("Talk", [self.hold(self.gltf.node("Face"), "weights", 1)])
        self.build()
        (warning,) = self.report["warnings"]
        self.assertIn('weights of node "Face"', warning)

    def test_clip_of_no_length(self):
        self.gltf.animation("Still", [self.slide("A", [0], [3]), self.slide("B", [0], [4])])
        asset = self.build()
        self.assertEqual(self.info(asset)["clips"][0]["duration"], 0)
        self.assert_xs(asset, "A", {0: 3, 5: 3})
        self.assert_xs(asset, "B", {0: 4, 5: 4})

    def test_morphs_come_before_skinning(self):
        joint = self.gltf.node("Joint")
        self.skinned_point([1, 0, 0], {0: 1}, [joint], morph=[1, 0, 0])
        self.gltf.animation("Both", [self.hold(joint, "rotation", rotation("z", 90)),
                                     self.hold(joint + 1, "weights", 0.5)])
        self.assert_vertex(self.at(self.build(), 0.5), [0, 1.5, 0])


if __name__ == "__main__":
    unittest.main()
