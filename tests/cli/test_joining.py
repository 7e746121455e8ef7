"""Clip files joined to a model by name, however each was exported."""
import math
import random
import unittest

from gltf_builder import Gltf, rotation
from rigs import JOINTS, added, build_rig, nearest, turned, walk_fingertip, walk_pose
from ulna_cli import SHARED, CommandTest, positions, properties

Y_TO_Z = rotation("x", -90)
ARMATURE = {"name": "Armature", "scale": [0.01] * 3, "rotation": rotation("x", 90)}


def random_frames(seed):
    chance = random.Random(seed)
    turns = {name: [chance.gauss(0, 1) for _ in range(4)] for name, _, _ in JOINTS}
    return {name: [x / math.hypot(*turn) for x in turn] for name, turn in turns.items()}


# Ways to write one character. Each looks the same in a viewer.
SAME_LOOK = {
    "plain": {},
    "under a scaled and turned armature": {"holder": ARMATURE, "unit": 100, "space": Y_TO_Z},
    "under an applied armature": {"holder": {"name": "Armature"}},
    "under a unit node": {"holder": {"name": "Root", "scale": [100] * 3}, "unit": 0.01},
    "with other bone axes": {"frames": {name: rotation("z", 90) for name, _, _ in JOINTS}},
}

# These show another size or lie on their back, and nothing in them says why.
OTHER_LOOK = {
    "in centimetres": {"unit": 100},
    "in inches, Z up": {"unit": 39.37, "space": rotation("x", 90)},
    "without its armature": {"unit": 100, "space": Y_TO_Z},
    "with each bone's own axes": {"frames": random_frames(1)},
}


def mixamo_fbx(prefix, centimetres, z_up, speed):
    """The rig as ASCII FBX in a unit of so many centimetres, gliding forward for a second."""
    ids = {None: 0, **{name: 10 + index for index, (name, _, _) in enumerate(JOINTS)}}
    models = links = ""
    for name, parent, (x, y, z) in JOINTS:
        offset = ",".join(str(100 / centimetres * n) for n in ((x, -z, y) if z_up else (x, y, z)))
        models += (f'Model: {ids[name]}, "Model::{prefix}{name}", "LimbNode" {{\nProperties70: {{\n'
                   f'P: "Lcl Translation", "Lcl Translation", "", "A",{offset}\n}}\n}}\n')
        links += f'C: "OO",{ids[name]},{ids[parent]}\n'
    sign, second = -1 if z_up else 1, 46186158000
    return f"""; FBX 7.4.0 project file
FBXHeaderExtension: {{\nFBXVersion: 7400\n}}
GlobalSettings: {{\nProperties70: {{
P: "UpAxis", "int", "Integer", "",{1 + z_up}
P: "FrontAxis", "int", "Integer", "",{2 - z_up}
P: "FrontAxisSign", "int", "Integer", "",{sign}
P: "UnitScaleFactor", "double", "Number", "",{centimetres}\n}}\n}}
Objects: {{\n{models}
AnimationStack: 1, "AnimStack::mixamo.com", "" {{\nProperties70: {{
P: "LocalStop", "KTime", "Time", "",{second}\n}}\n}}
AnimationLayer: 2, "AnimLayer::Layer0", "" {{\n}}
AnimationCurveNode: 3, "AnimCurveNode::T", "" {{\n}}
AnimationCurve: 4, "AnimCurve::", "" {{
KeyTime: *2 {{\na: 0,{second}\n}}
KeyValueFloat: *2 {{\na: 0,{sign * speed * 100 / centimetres}\n}}
KeyAttrFlags: *1 {{\na: 4\n}}
KeyAttrDataFloat: *4 {{\na: 0,0,0,0\n}}
KeyAttrRefCount: *1 {{\na: 2\n}}\n}}\n}}
Connections: {{\n{links}C: "OO",2,1\nC: "OO",3,2
C: "OP",3,10, "Lcl Translation"
C: "OP",4,3, "d|{"Y" if z_up else "Z"}"\n}}
"""


def stretching_fbx(factor):
    """A skinned arm that grows along X for a second, with a hand that does not inherit that."""
    return f"""; FBX 7.4.0 project file
Objects: {{
Model: 1, "Model::Arm", "LimbNode" {{ }}
Model: 2, "Model::Hand", "LimbNode" {{ Properties70: {{ P: "InheritType", "enum", "", "",2
    P: "Lcl Translation", "Lcl Translation", "", "A",100,0,0 }} }}
Model: 3, "Model::Body", "Mesh" {{ }}
Geometry: 4, "", "Mesh" {{ Vertices: 0,0,0,50,10,0,0,10,0 PolygonVertexIndex: 0,1,-3 }}
Deformer: 5, "", "Skin" {{ }}
Deformer: 6, "", "Cluster" {{ Indexes: 0,1,2 Weights: 1,1,1 }}
AnimationStack: 7, "AnimStack::Take 001", "" {{ }}
AnimationLayer: 8, "", "" {{ }}
AnimationCurveNode: 9, "", "" {{ }}
AnimationCurve: 10, "", "" {{ KeyTime: 0,46186158000 KeyValueFloat: 1,{factor} }} }}
Connections: {{ C: "OO",2,1 C: "OO",4,3 C: "OO",5,4 C: "OO",6,5 C: "OO",1,6 C: "OO",8,7 C: "OO",9,8
C: "OP",9,1,"Lcl Scaling" C: "OP",10,9,"d|X" }}
"""


class Joining(CommandTest):
    def join(self, model, clips, *flags):
        return self.import_asset(model.save(self.folder / "hero.glb"),
                                 clips.save(self.folder / "walk.glb"), "--lossless", *flags)

    def assert_walks(self, asset, move=lambda point, time: point):
        for pose in self.poses(asset, "--clip", "Walk", "--fps", 2, "--mesh"):
            time = pose["time"]
            for name, (place, _) in walk_pose(time).items():
                self.assert_near(positions(pose)[name], move(place, time))
            tip = move(walk_fingertip(time), time)
            self.assert_near(nearest(pose["vertices"], tip), tip)

    def test_prefixes_and_an_unknown_joint(self):
        for prefix in ("mixamorig:", "mixamorig1:", "mixamorig_"):
            model, clips = Gltf(), Gltf()
            model.node("Hips", translation=[0, 1, 0])
            hips = clips.node(prefix + "Hips")
            clips.animation("Walk", [
                clips.channel(hips, "translation", [0, 1], [[0, 1, 0], [0, 1, 2]]),
                clips.channel(clips.node("Tail", hips), "scale", [0, 1], [[1] * 3, [2] * 3])])
            pose = self.pose(self.join(model, clips), "--clip", "Walk", "--time", 0.5)
            self.assertEqual(positions(pose), {"Hips": [0, 1, 1]})
            (warning,) = self.report["warnings"]
            self.assertRegex(warning, 'walk.glb.*"Tail"')

    def test_separators_may_differ_but_exact_names_come_first(self):
        model, clips = Gltf(), Gltf()
        for name in ("hand.L", "hand_L", "foot.L"):
            model.node(name)
        clips.animation("Walk", [clips.channel(clips.node(name), "translation", [0], [[x, 0, 0]])
                                 for name, x in (("hand_L", 1), ("rig:foot L", 2))])
        self.assertEqual(positions(self.pose(self.join(model, clips), "--clip", "Walk")),
                         {"hand.L": [0, 0, 0], "hand_L": [1, 0, 0], "foot.L": [2, 0, 0]})

    def test_the_mixamo_way(self):
        (self.folder / "hero.fbx").write_text(mixamo_fbx("mixamorig:", 1, False, 0))
        (self.folder / "walk.fbx").write_text(mixamo_fbx("mixamorig1:", 2.54, False, 1))
        (self.folder / "run.fbx").write_text(mixamo_fbx("", 100, True, 3))
        build_rig(mesh=True, **SAME_LOOK["under a scaled and turned armature"]).save(
            self.folder / "hero.glb")
        for model in ("hero.fbx", "hero.glb"):
            asset = self.import_asset(model, "walk.fbx", "run.fbx")
            self.assertEqual(self.report["warnings"], [])
            for clip, speed in (("walk", 1), ("run", 3)):
                pose = self.pose(asset, "--clip", clip, "--time", 0.5)
                places = {name.split(":")[-1]: place for name, place in positions(pose).items()}
                for name, (place, _) in walk_pose(0).items():
                    self.assert_near(places[name], added(place, [0, 0, speed / 2]), 1e-3)

    def test_nodes_without_names_pair_only_in_the_same_hierarchy(self):
        model, clips = build_rig(), build_rig("Walk")
        for node in model.json["nodes"] + clips.json["nodes"]:
            del node["name"]
        pose = self.pose(self.join(model, clips), "--clip", "Walk", "--time", 1)
        self.assert_near(pose["joints"][4]["matrix"][3::4], walk_pose(1)["Hand"][0])
        model.node(None, 0)
        model.save(self.folder / "hero.glb")
        self.assertIn("no name", self.refusal("import", "hero.glb", "walk.glb", "-o", "out.ulna"))

    def test_no_match_and_no_clip_are_errors(self):
        build_rig(mesh=True).save(self.folder / "hero.glb")
        build_rig("Walk", prefix="Other").save(self.folder / "walk.glb")
        self.assertRegex(self.refusal("import", "hero.glb", "walk.glb", "-o", "out.ulna"),
                         'walk.glb.*matches no joint.*"OtherHips".*"Hips"')
        self.assertIn("no clip", self.refusal("import", "walk.glb", "hero.glb", "-o", "out.ulna"))

    def test_any_export_plays_on_any_other(self):
        for model_name, model in SAME_LOOK.items():
            for clip_name, clips in {**SAME_LOOK, **OTHER_LOOK}.items():
                with self.subTest(model=model_name, clips=clip_name):
                    self.assert_walks(self.join(build_rig(mesh=True, **model),
                                                build_rig("Walk", prefix="rig:", **clips)))
                    self.assertEqual(self.report["warnings"], [])

    def test_a_clip_file_that_rests_in_another_pose(self):
        for name, style in SAME_LOOK.items():
            with self.subTest(name):
                self.assert_walks(self.join(build_rig(mesh=True, **style),
                                            build_rig("Walk", rest_time=1)))

    def test_a_lone_joint_under_an_armature(self):
        for rest, end in (([0, 0, -100], [50, 0, -100]), ([0, 1, 0], [0.5, 1, 0])):
            model, clips = Gltf(), Gltf()
            model.node("Hips", model.node(**ARMATURE), translation=[0, 0, -100])
            hips = clips.node("Hips", translation=rest)
            clips.animation("Walk", [clips.channel(hips, "translation", [0, 1], [rest, end])])
            pose = self.pose(self.join(model, clips), "--clip", "Walk", "--time", 1)
            self.assert_near(positions(pose)["Hips"], [0.5, 1, 0])

    def test_motion_of_a_node_that_the_model_lacks_is_kept(self):
        clips = build_rig("Walk", holder={"name": "Mover"})
        target, sampler = clips.channel(0, "rotation", [0, 1], [[0, 0, 0, 1], rotation("y", 90)])
        walk = clips.json["animations"][0]
        walk["channels"].append({"target": target, "sampler": len(walk["samplers"])})
        walk["samplers"].append(sampler)
        self.assert_walks(self.join(build_rig(mesh=True), clips),
                          lambda point, time: turned(rotation("y", 90 * time), point))

    def carried(self, *channels):
        """Hips that a node carries which the model lacks. Channels are (node, times, xs, kind)."""
        model, clips = Gltf(), Gltf()
        model.node("Hips")
        clips.node("Hips", clips.node("Mover"))
        clips.animation("Go", [
            clips.channel(node, "translation", times, [[x, 0, 0] for x in xs], kind)
            for node, times, xs, kind in channels])
        return self.import_asset(model.save(self.folder / "hero.glb"),
                                 clips.save(self.folder / "go.glb"))

    def assert_travels(self, asset, places):
        for time, x in places.items():
            pose = self.pose(asset, "--clip", "Go", "--time", time)
            self.assert_near(positions(pose)["Hips"], [x, 0, 0], 5e-4)

    def test_steps_of_a_sampled_joint_stay_steps(self):
        steps = (0, [0, 0.50390625, 1], [0, 2, 5], "STEP")
        self.assert_travels(self.carried(steps), {0.25: 0, 0.5039: 0, 0.504: 2, 0.999: 2, 1: 5})
        self.assert_travels(self.carried(steps, (1, [0, 1], [0, 1], "LINEAR")),
                            {0.25: 0.25, 0.5039: 0.5039, 0.504: 2.504, 0.999: 2.999, 1: 6})

    def test_a_sampled_joint_keeps_keys_between_frames(self):
        peak = 0.3141592
        spike = (0, [0, 0.31, peak, 0.3177, 1], [0, 0, 1, 0, 0], "LINEAR")
        self.assert_travels(self.carried(spike), {0.31: 0, peak: 1, 0.3177: 0})

    def test_only_one_file_needs_a_scale_helper(self):
        (self.folder / "hero.fbx").write_text(stretching_fbx(1))
        (self.folder / "stretch.fbx").write_text(stretching_fbx(3))
        for files in (("hero.fbx", "stretch.fbx"), ("stretch.fbx", "hero.fbx")):
            asset = self.import_asset(*files)
            self.assertEqual(self.report["warnings"], [])
            for clip, factor in (("hero", 1), ("stretch", 3)):
                pose = self.pose(asset, "--clip", clip, "--time", 1, "--mesh")
                self.assert_near(positions(pose)["Hand"], [factor, 0, 0])
                self.assert_near(max(pose["vertices"]), [factor / 2, 0.1, 0])

    def test_a_joint_that_hangs_elsewhere_goes_where_it_went(self):
        model, clips = build_rig(mesh=True), build_rig("Walk")
        model.node("Sword", 0)
        clips.node("Sword", 4, translation=[0.1, 0, 0])
        pose = self.pose(self.join(model, clips), "--clip", "Walk", "--time", 1)
        self.assert_near(positions(pose)["Sword"], walk_fingertip(1))

    def test_a_rotation_left_as_the_rest_pose_is_kept(self):
        clips = build_rig("Walk", rest_time=1)
        clips.json["animations"][0]["channels"][1:] = []
        pose = self.pose(self.join(build_rig(), clips), "--clip", "Walk", "--time", 1)
        self.assert_near(positions(pose)["Hand"], walk_pose(1)["Hand"][0])

    def test_other_proportions_are_reported(self):
        model = build_rig(mesh=True)
        for index, node in enumerate(model.json["nodes"][:len(JOINTS)]):
            node["translation"] = [x * (1 + index / 20) for x in node["translation"]]
        self.assert_walks(self.join(model, build_rig("Walk")))
        self.assertIn("bones differ", self.report["warnings"][0])

    def test_cubic_keys_keep_their_curve(self):
        model, clips = Gltf(), Gltf()
        model.node("Hips", model.node(**ARMATURE, translation=[1, 0, 0]),
                   translation=[-100, 0, -100])
        hips = clips.node("Hips", translation=[0, 1, 0])
        keys = [[0, 0, 0], [0, 1, 0], [0, 4, 0], [0, -4, 0], [0, 1, 0], [0, 0, 0]]
        clips.animation("Hop", [clips.channel(hips, "translation", [0, 1], keys, "CUBICSPLINE")])
        pose = self.pose(self.join(model, clips), "--clip", "Hop", "--time", 0.5)
        self.assert_near(positions(pose)["Hips"], [0, 2, 0])

    def test_morphs_go_by_name_and_events_stay(self):
        def face(node, names):
            gltf = Gltf()
            shape = gltf.primitive([[0, 0, 0], [1, 0, 0], [0, 1, 0]],
                                   morphs=[[[0, 0, 1]] * 3] * len(names))
            gltf.node(node, mesh=gltf.mesh(shape, extras={"targetNames": names}))
            return gltf
        for node in ("Face", "Head"):
            clips = face(node, ["smile", "pout", "frown", "blink"])
            events = [{"time": 0.5, "name": "wink", "payload": [1]}]
            clips.animation("Talk", [clips.channel(0, "weights", [0, 1], [0] * 4 + [1, 2, 3, 4])],
                            extras={"events": events, "markers": [{"time": 1, "name": "end"}]})
            asset = self.join(face("Face", ["frown", "blink", "yawn", "smile"]), clips)
            pose = self.pose(asset, "--clip", "Talk", "--time", 0.5)
            self.assertEqual(properties(pose)["Face", "morph", "weights"], [1.5, 2, 0, 0.5])
            self.assertIn('"pout"', self.report["warnings"][0])
            (clip,) = self.info(asset)["clips"]
            self.assertEqual(clip["events"], [{**events[0], "payload_bytes": 3}])
            self.assertEqual(clip["markers"], [{"time": 1, "name": "end"}])

    def test_clips_are_named_after_their_files_when_takes_say_nothing(self):
        takes = {"hero": "mixamo.com", "walk": "Take 001", "run.v2": "Armature|mixamo.com|Layer0",
                 "hop": "", "fall": "Tumble", "trip": "Tumble", "kick": "\u8e74\u308a"}
        files = [build_rig(take).save(self.folder / f"{name}.glb") for name, take in takes.items()]
        self.import_asset(*files, files[1])
        self.assertEqual([clip["name"] for clip in self.report["clips"]],
                         ["hero", "walk", "run.v2", "hop", "Tumble", "trip", "\u8e74\u308a",
                          "walk_2"])
        self.assertEqual(self.info(files[1])["clips"][0]["name"], "Take 001")

    def test_settings_act_on_every_file(self):
        asset = self.join(build_rig(mesh=True), build_rig("Walk"), "--scale", 2, "--forward=-z")
        self.assert_walks(asset, lambda p, _: added([0] * 3, turned(rotation("y", 180), p), 2))

    @unittest.skipUnless((SHARED / "corpus").exists(), "needs the shared corpus")
    def test_real_files_play_as_they_do_alone(self):
        for model in ("fbx/quaternius_robot.fbx", "gltf/CesiumMan.glb", "bvh/fair_dab.bvh"):
            path = SHARED / "corpus" / model
            self.ulna("export", self.import_asset(path, "--lossless"), "-o", "again.glb")
            asset = self.import_asset("again.glb", path, "--lossless")
            own, joined = (self.pose(asset, "--clip-index", index, "--time", 0.4)
                           for index in (0, len(self.report["clips"]) // 2))
            for name, place in positions(own).items():
                self.assert_near(positions(joined)[name], place)


if __name__ == "__main__":
    unittest.main()
