"""Scale and axes, stripping, and picking, renaming and cutting clips."""
import random
import unittest

from gltf_builder import Gltf, rotation, translation_matrix
from rigs import build_rig, nearest, walk_pose
from ulna_cli import CommandTest, positions, properties


class Converting(CommandTest):
    def test_mesh_skeleton_and_clip_follow_the_scale(self):
        gltf = Gltf()
        armature = gltf.node("Armature", scale=[0.01] * 3, rotation=rotation("x", 90))
        hips = gltf.node("Hips", armature, translation=[0, 0, -100])
        inverse_bind = [100, 0, 0, 0, 0, 0, -100, 0, 0, 100, 0, 0, 0, 0, 100, 1]
        gltf.node("Body", mesh=gltf.point_mesh([0, 1.5, 0], {0: 1}),
                  skin=gltf.skin([hips], [inverse_bind]))
        gltf.animation("Step", [gltf.channel(hips, "translation", [0, 1],
                                             [[0, 0, -100], [50, 0, -100]])])
        for scale in (1, 2):
            asset = self.import_asset(gltf.save(self.folder / "hero.glb"), "--scale", scale)
            pose = self.pose(asset, "--clip", "Step", "--time", 1, "--mesh")
            self.assert_near(positions(pose)["Hips"], [0.5 * scale, scale, 0])
            vertex = [0.5 * scale, 1.5 * scale, 0]
            self.assert_near(nearest(pose["vertices"], vertex), vertex)

    def test_axes(self):
        hero = build_rig("Walk").save(self.folder / "hero.glb")
        x, y, z = walk_pose(1)["Hand"][0]
        for flags, want in [(["--up", "z"], [x, z, -y]), (["--up", "-Z"], [x, -z, y]),
                            (["--up", "+x"], [-y, x, z]), (["--forward", "x"], [-z, y, x]),
                            (["--up", "z", "--forward", "y"], [-x, z, y])]:
            asset = self.import_asset(hero, "--lossless", *flags)
            self.assert_near(positions(self.pose(asset, "--clip", "Walk", "--time", 1))["Hand"],
                             want)

    def test_morphs_cameras_lights_and_shared_keys(self):
        gltf = Gltf()
        gltf.add("cameras", name="Eye", type="perspective", perspective={"yfov": 1, "znear": 0.5})
        gltf.json["extensions"] = {"KHR_lights_punctual": {
            "lights": [{"name": "Lamp", "type": "point", "range": 3}]}}
        face = gltf.node("Face", mesh=gltf.point_mesh([1, 0, 0], morph=[0, 1, 0]), weights=[1],
                         camera=0, extensions={"KHR_lights_punctual": {"light": 0}})
        pointers = ["/cameras/0/perspective/znear", "/cameras/0/perspective/yfov",
                    "/extensions/KHR_lights_punctual/lights/0/range"]
        gltf.animation("Grow", [gltf.channel(None, path, [0, 1], [1, 2]) for path in pointers]
                       + [gltf.channel(face, path, [0], [[2, 2, 2]])
                          for path in ("translation", "scale")])
        for channel, sampler in zip(gltf.json["animations"][0]["channels"], (0, 0, 0, 3, 3)):
            channel["sampler"] = sampler
        asset = self.import_asset(gltf.save(self.folder / "scene.glb"), "--scale", 10, "--lossless")
        for choice, numbers, vertex in (([], [5, 1, 30], [10, 10, 0]),
                                        (["--clip", "Grow", "--time", 1], [20, 2, 20],
                                         [40, 40, 20])):
            pose = self.pose(asset, *choice, "--mesh")
            found = {key[2]: values[0] for key, values in properties(pose).items()}
            self.assertEqual([found["znear"], found["yfov"], found["range"]], numbers)
            self.assertIn(vertex, pose["vertices"])


class Stripping(CommandTest):
    def setUp(self):
        super().setUp()
        gltf = build_rig("Walk", prefix="rig:")
        gltf.add("cameras", type="perspective", perspective={"yfov": 1, "znear": 0.1})
        gltf.node("Eye", 2, camera=0)
        gltf.node("Socket[1]", 4)
        gltf.node("Body", mesh=gltf.point_mesh([1, 0, 0], {1: 1, 0: 0}),
                  skin=gltf.skin([6, 4], [translation_matrix(0, 0, 0)] * 2))
        self.hero = gltf.save(self.folder / "hero.glb")

    def stripped(self, *flags):
        asset = self.import_asset(self.hero, "--strip", "--lossless", *flags)
        return self.pose(asset, "--clip", "Walk", "--time", 0.7, "--mesh")

    def test_what_stays_keeps_its_pose(self):
        whole = self.pose(self.import_asset(self.hero, "--lossless"), "--clip", "Walk",
                          "--time", 0.7, "--mesh")
        pose = self.stripped()
        dropped = {"rig:Leg", "rig:Foot", "Socket[1]"}
        self.assertEqual(pose["joints"], [j for j in whole["joints"] if j["name"] not in dropped])
        self.assertEqual(pose["vertices"], whole["vertices"])
        self.assertEqual(positions(self.stripped("--clips-only")), positions(pose))

    def test_keeping(self):
        least = set(positions(self.stripped()))
        for pattern, kept in (("Foot", {"rig:Leg", "rig:Foot"}), ("rig:L*", {"rig:Leg"}),
                              ("Socket[1]", {"Socket[1]"})):
            self.assertEqual(set(positions(self.stripped("--keep", pattern))) - least, kept)
        self.assertIn('"Foot"',
                      self.refusal("import", self.hero, "-o", "x", "--strip", "--keep", "Fot"))

    def test_a_model_without_meshes_keeps_its_skeleton(self):
        self.import_asset(build_rig("Walk").save(self.hero), "--strip", "--keep", "Head")
        self.assertEqual(self.report["joints"], 7)
        self.assertIn("stripped", self.report["warnings"][0])


class Clips(CommandTest):
    def setUp(self):
        super().setUp()
        chance, gltf = random.Random(2), Gltf()
        channels = []
        for curve in ("STEP", "LINEAR", "CUBICSPLINE"):
            for frames in ([0, 7, 20, 31, 60], [15, 25], [40]):
                node = gltf.node(f"{curve} {frames}")
                count = len(frames) * (3 if curve == "CUBICSPLINE" else 1)
                times = [frame / 30 for frame in frames]
                for path, values in (
                        ("translation", [[chance.random() for _ in "xyz"] for _ in range(count)]),
                        ("rotation", [rotation(chance.choice("xyz"), chance.uniform(-80, 80))
                                      for _ in range(count)])):
                    channels.append(gltf.channel(node, path, times, values, curve))
        moments = [{"time": frame / 30, "name": str(frame)} for frame in (3, 10, 22, 23)]
        gltf.animation("Take", channels, extras={"events": moments, "markers": moments})
        gltf.animation("Idle A", channels[:1])
        gltf.animation("Idle B", channels[:1])
        self.takes = gltf.save(self.folder / "takes.glb")

    def names(self, *flags):
        self.import_asset(self.takes, *flags)
        return [clip["name"] for clip in self.report["clips"]]

    def test_picking_and_renaming(self):
        self.assertEqual(self.names("--clip", "Idle*"), ["Idle A", "Idle B"])
        self.assertEqual(self.names("--rename", "Idle A=Rest", "--clip", "Rest", "--clip", "Take"),
                         ["Take", "Rest"])
        self.assertEqual(self.names("--cut", "B=Take@5:9", "--cut", "A=Take@0:5"),
                         ["B", "A", "Idle A", "Idle B"])

    def test_a_cut_moves_as_the_whole_did(self):
        whole = self.import_asset(self.takes, "--lossless", output="whole.ulna")
        expected = self.poses(whole, "--clip", "Take", "--fps", 60)
        spans = [(0, 60), (10, 22), (7, 31), (3, 5), (26, 55), (21, 21), (60, 60)]
        asset = self.import_asset(self.takes, "--lossless",
                                  *(f"--cut={a}-{b}=Take@{a}:{b}" for a, b in spans))
        for first, last in spans:
            poses = self.poses(asset, "--clip", f"{first}-{last}", "--fps", 60)
            for got, want in zip(poses, expected[2 * first:2 * last + 1], strict=True):
                for a, b in zip(got["joints"], want["joints"]):
                    self.assert_near(a["matrix"], b["matrix"], 2e-5)
        clip = self.info(asset)["clips"][1]
        for moments in (clip["events"], clip["markers"]):
            self.assertEqual(moments, [{"time": 0, "name": "10"}, {"time": 0.4, "name": "22"}])

    def test_frames_at_another_rate(self):
        self.import_asset(self.takes, "--cut", "A=Take@12:36", "--frame-rate", 24)
        self.assertEqual(self.report["clips"][0]["duration"], 1)

    def test_refusals(self):
        for flags, cure in [(["--cut", "A=Take@50:61"], "frames 0 to 60"),
                            (["--cut", "A=Take@-1e999:1e999"], "frames 0 to 60"),
                            (["--cut", "A=0:9"], "TAKE@"), (["--cut", "A=Tkae@0:9"], '"Take"'),
                            (["--rename", "Take=Idle A"], "its own name"),
                            (["--clip", "idle a"], '"Idle A"')]:
            self.assertIn(cure, self.refusal("import", self.takes, "-o", "x", *flags))


if __name__ == "__main__":
    unittest.main()
