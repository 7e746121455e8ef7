"""`ulna retarget`, on rigs made here and, where it is there, on the corpus."""
import json
import math
import unittest

from gltf_builder import Gltf, rotation
from ulna_cli import ROOT, SHARED, CommandTest, positions

CHARACTER = ROOT / "assets" / "character.glb"
CORPUS = SHARED / "corpus"
WALK = "--clip", "Walk", "--fps", 25

# The two sides, then the joints from the shoulder to the wrist and from the hip to the ankle.
WORDS, LETTERS = ("Left", "Right"), ("L", "R")
OURS = WORDS, "%UpperArm %LowerArm %Hand %UpperLeg %LowerLeg %Foot"
MIXAMO = WORDS, "%Arm %ForeArm %Hand %UpLeg %Leg %Foot"
BY_JOINT = WORDS, "%Shoulder %Elbow %Wrist %Hip %Knee %Ankle"
KAYKIT = ("l", "r"), "upperarm.% lowerarm.% wrist.% upperleg.% lowerleg.% foot.%"
DAZ = ("l", "r"), "%Shldr %ForeArm %Hand %Thigh %Shin %Foot"
NUMBERED = LETTERS, "%1 %2 %3 %4 %5 %6"


def loose_feet(hand):
    return LETTERS, f"UpperArm.% LowerArm.% {hand}.% UpperLeg.% LowerLeg.% Foot.%"


# Neighbours differ in kind, since each is tried on the next.
RIGS = {
    "bvh/cmu_12_01_walk.bvh": MIXAMO,
    "gltf/KayKit_Knight.glb": KAYKIT,
    "fbx/quaternius_male_casual.fbx": loose_feet("Palm"),
    "fbx/ozz_crackhead.fbx": MIXAMO,
    "bvh/cmu_daz_05_20.bvh": DAZ,
    "gltf/Quaternius_Platformer.glb": loose_feet("Fist"),
    "fbx/maya_kenney_character_7700_binary.fbx": MIXAMO,
    "bvh/pybvh_yxz_crlf.bvh": BY_JOINT,
    "gltf/Quaternius_Knight.glb": loose_feet("Palm"),
    "bvh/rokoko_dance.bvh": MIXAMO,
    "fbx/quaternius_banana.fbx": MIXAMO,
    "bvh/blender_kaykit_jump.bvh": KAYKIT,
    "fbx/ozz_locomotions.fbx": MIXAMO,
    "gltf/RobotExpressive.glb": loose_feet("Palm2"),
}


def bones(pose, scheme):
    """The directions of the upper arms, forearms, thighs and shins."""
    places = {joint["name"].lower(): joint["matrix"][3::4] for joint in reversed(pose["joints"])}
    for side in scheme[0]:
        joints = [places[name] for name in scheme[1].replace("%", side).lower().split()]
        for first in (0, 1, 3, 4):
            start, end = joints[first:first + 2]
            yield [(b - a) / math.dist(start, end) for a, b in zip(start, end)]


def walker(scheme, clip=None, turn=0, **fields):
    """A T pose on legs of 0.9. In the clip it goes 2 forward, and swings an arm and a leg."""
    gltf = Gltf()
    hips = gltf.node("Hips", gltf.node("Rig", rotation=rotation("y", turn)), translation=[0, 1, 0])
    chest = gltf.node("Chest", hips, translation=[0, 0.4, 0])
    channels = [gltf.channel(hips, "translation", [0, 1], [[0, 1, 0], [0, 1, 2]])]
    for side, x in zip(scheme[0], (1, -1)):
        offsets = [[0.2 * x, 0, 0], [0.3 * x, 0, 0], [0.3 * x, 0, 0],
                   [0.1 * x, 0, 0], [0, -0.45, 0], [0, -0.45, 0]]
        node = None
        for i, name in enumerate(scheme[1].replace("%", side).split()):
            node = gltf.node(name, {0: chest, 3: hips}.get(i, node), translation=offsets[i])
            if x > 0 and i in (0, 1, 4):
                keys = [rotation("x", 0), rotation("zy..x"[i], (-80, -70, 0, 0, 60)[i])]
                channels.append(gltf.channel(node, "rotation", [0, 1], keys))
    if clip:
        gltf.animation(clip, channels, **fields)
    return gltf


class RetargetTest(CommandTest):
    def retarget(self, source, target, *flags):
        done = self.ulna("retarget", source, "--to", target, "-o", "out.ulna", "--json", *flags)
        return json.loads(done.stdout)

    def worst_angle(self, source, source_scheme, target_scheme, *times):
        """In degrees, over all eight bones, between the source and out.ulna."""
        poses = [self.poses(asset, *times) for asset in (source, "out.ulna")]
        self.assertEqual(len(poses[0]), len(poses[1]))
        return max(math.degrees(2 * math.asin(min(1, math.dist(a, b) / 2)))
                   for ours, theirs in zip(*poses)
                   for a, b in zip(bones(ours, source_scheme), bones(theirs, target_scheme)))


class MadeRigs(RetargetTest):
    def setUp(self):
        super().setUp()
        extras = {"events": [{"time": 0.5, "name": "step", "payload": {"foot": "left"}}],
                  "markers": [{"time": 0.25, "name": "left"}]}
        self.source = walker(MIXAMO, "Walk", extras=extras).save(self.folder / "walk.glb")
        self.target = walker(DAZ, "Old").save(self.folder / "hero.glb")

    def map_file(self, text):
        (self.folder / "map.json").write_bytes(text.encode())
        return "--map", "map.json"

    def test_the_graph_of_the_target_goes_with_its_clips(self):
        (self.folder / "g.json").write_text(
            '{"layers": [{"name": "base", "states": [{"clip": "Old"}]}]}')
        (self.folder / "hero.glb.ulna.json").write_text('{"graph": "g.json"}')
        (warning,) = self.retarget(self.source, self.target)["warnings"]
        self.assertIn("g.json: this graph is left out", warning)

    def test_limbs_of_one_bone_swing_and_stand_on_the_ground(self):
        gltf = Gltf()
        root = gltf.node("root")
        torso = gltf.node("torso", root, translation=[0, 0.2, 0])
        for side, x in (("left", 0.1), ("right", -0.1)):
            gltf.node(f"leg-{side}", root, translation=[x, 0.2, 0])
            arm = gltf.node(f"arm-{side}", torso, translation=[x, 0.1, 0])
            gltf.node(f"grip-{side}", arm, translation=[x, 0, 0])
        gltf.animation("Walk", [gltf.channel(root, "translation", [0, 1], [[0, 0, 0], [0, 0, 1]])])
        block = gltf.save(self.folder / "block.glb")
        self.retarget(block, self.target)
        self.assert_near(self.place("lFoot"), [0.1, 0.1, 5], 1e-3)
        report = self.retarget(self.source, block)
        self.assert_near(self.place("leg-left"), [0.1, 0.2, 0.4], 1e-3)
        self.assertEqual(report["map"]["target"]["right_upper_leg"], "leg-right")
        at = positions(self.pose("out.ulna", "--clip", "Walk", "--time", 1))
        self.assert_near([10 * (b - a) for a, b in zip(at["arm-left"], at["grip-left"])],
                         [math.cos(math.radians(80)), -math.sin(math.radians(80)), 0], 1e-2)

    def test_the_output_is_the_target_with_the_clips_events_and_markers_of_the_source(self):
        report = self.retarget(self.source, CHARACTER)
        self.assertEqual(report["warnings"], [])
        self.assertEqual(report["map"]["target"]["left_lower_leg"], "LeftLowerLeg")
        made = self.info("out.ulna")
        character = self.info(self.import_asset(CHARACTER, "--meshes-only", output="own.ulna"))
        for field in ("joints", "meshes"):
            self.assertEqual(made[field], character[field])
        (clip,), (original,) = made["clips"], self.info(self.source)["clips"]
        for field in ("name", "duration", "events", "markers"):
            self.assertTrue(clip[field])
            self.assertEqual(clip[field], original[field])
        self.assertLess(self.worst_angle(self.source, MIXAMO, OURS, *WALK), 1)
        for pose in self.poses("out.ulna", "--clip", "Walk", "--fps", 4):
            self.assert_near(positions(pose)["RightToes"][1:2], [0.015], 0.01)
        self.assert_near(positions(pose)["Hips"][2:], [2 * 0.5 / 0.9], 0.01)

    def test_the_report_for_people_lists_the_bones(self):
        text = self.ulna("retarget", self.source, "--to", self.target, "-o", "out.ulna").stdout
        self.assertRegex(text, r"\n +left_lower_leg +LeftLeg +lShin\n")

    def test_assets_serve_as_well_as_models(self):
        self.retarget(self.source, self.target, "--lossless")
        expected = positions(self.pose("out.ulna", "--clip", "Walk", "--time", 0.5))
        assets = [self.import_asset(model, "--lossless", output=f"{model.stem}.ulna")
                  for model in (self.source, self.target)]
        self.retarget(*assets, "--lossless")
        found = positions(self.pose("out.ulna", "--clip", "Walk", "--time", 0.5))
        for name, place in found.items():
            self.assert_near(place, expected[name], 1e-6)
        self.assertIn("hero.ulna", self.refusal("retarget", assets[0], "--to", assets[1],
                                                "-o", assets[1]))

    def test_every_instruction_set_and_thread_count_gives_the_same_bytes(self):
        self.retarget(self.source, self.target)
        first = (self.folder / "out.ulna").read_bytes()
        self.retarget(self.source, self.target, "--isa", "scalar", "--threads", 1)
        self.assertEqual((self.folder / "out.ulna").read_bytes(), first)

    def place(self, joint, time=1):
        return positions(self.pose("out.ulna", "--clip", "Walk", "--time", time))[joint]

    def test_a_step_forward_stays_one_whichever_way_the_rigs_face(self):
        away = walker(DAZ, "Walk", turn=180).save(self.folder / "away.glb")
        for source, target, flags, z in [(self.source, away, [], -2), (away, self.target, [], 2),
                                         (self.source, away, ["--keep-directions"], 2)]:
            self.assertEqual(self.retarget(source, target, *flags)["warnings"], [])
            self.assert_near(self.place("Hips"), [0, 1, z], 1e-3)

    def test_a_z_up_source_stands_up_unless_its_clip_does_that(self):
        for stood_up in (False, True):
            lying = walker(MIXAMO, "Walk")
            lying.json["nodes"][0]["rotation"] = rotation("x", 90)
            if stood_up:
                lying.json["animations"].clear()
                lying.animation("Walk", [
                    lying.channel(0, "rotation", [0], [rotation("x", 0)]),
                    lying.channel(1, "translation", [0, 1], [[0, 1, 0], [0, 1, 2]])])
            self.retarget(lying.save(self.folder / "lying.glb"), self.target)
            self.assert_near(self.place("Chest"), [0, 1.4, 2], 1e-3)

    def saved_in_a_stride(self, name, bound):
        """It rests with a leg swung back, and stands in its clip. Its mesh is Z-up, in cm."""
        gltf = walker(MIXAMO)
        nodes = gltf.json["nodes"]
        joints = {node["name"]: i for i, node in enumerate(nodes)}
        for side in WORDS:
            gltf.node(f"{side}ToeBase", joints[f"{side}Foot"], translation=[0, -0.1, 0.2])
        gltf.node("Head", joints["Chest"], translation=[0, 0.3, 0])
        if bound:
            at = positions(self.pose(gltf.save(self.folder / name)))
            binds = [[0.01, 0, 0, 0, 0, 0, -0.01, 0, 0, 0.01, 0, 0,
                      *(-x for x in at[node["name"]]), 1] for node in nodes]
            skin = gltf.skin(list(range(len(nodes))), binds)
            gltf.node("Body", mesh=gltf.point_mesh([0, 0, 100], {1: 1}), skin=skin)
        turns = {"LeftUpLeg": 30, "LeftLeg": 60, "LeftFoot": 25, "Chest": 20 * bound}
        for joint, angle in turns.items():
            nodes[joints[joint]]["rotation"] = rotation("x", angle)
        gltf.animation("Walk", [gltf.channel(joints[joint], "rotation", [0], [rotation("x", 0)])
                                for joint in turns])
        return gltf.save(self.folder / name)

    def test_a_rest_in_the_middle_of_a_stride_leaves_no_trace(self):
        for bound in (True, False):
            striding = self.saved_in_a_stride("striding.glb", bound)
            self.retarget(striding, CHARACTER)
            rest = positions(self.pose("out.ulna"))
            for joint in ("LeftToes", "RightToes", "Head"):
                self.assert_near(self.place(joint)[1:], rest[joint][1:], 0.01)
            self.retarget(self.source, striding)
            self.assert_near(self.place("LeftToeBase", 0), [0.1, 0, 0.2], 1e-3)
            self.assert_near(self.place("Head", 0), [0, 1.7, 0], 1e-3)

    def test_a_map_names_unknown_bones_and_the_report_is_one(self):
        odd = walker(NUMBERED).save(self.folder / "odd.glb")
        self.assertIn("no arm or leg was found in the target",
                      self.refusal("retarget", self.source, "--to", odd, "-o", "out.ulna"))
        self.assertFalse((self.folder / "out.ulna").exists())
        parts = "upper_arm lower_arm hand upper_leg lower_leg foot".split()
        names = {f"{word.lower()}_{part}": f"{word[0]}{i + 1}"
                 for word in WORDS for i, part in enumerate(parts)}
        saved = "\ufeff" + json.dumps({"target": names}, indent=1).replace("\n", "\r\n")
        report = self.retarget(self.source, odd, *self.map_file(saved), "--depfile", "out.d")
        self.assertLess(self.worst_angle(self.source, MIXAMO, NUMBERED, *WALK), 0.5)
        for name in ("walk.glb", "odd.glb", "map.json"):
            self.assertIn(name, (self.folder / "out.d").read_text())
        self.assertEqual(self.retarget(self.source, odd, *self.map_file(json.dumps(report["map"]))),
                         report)

    def test_a_map_takes_a_bone_away_or_gives_its_joint_to_another(self):
        text = '{"target": {"left_upper_arm": null, "right_upper_arm": "rForeArm"}}'
        report = self.retarget(self.source, self.target, *self.map_file(text))
        self.assertIsNone(report["map"]["target"]["right_lower_arm"])
        self.assertIn("no left_upper_arm was found in the target", report["warnings"][0])
        end = positions(self.pose("out.ulna", "--clip", "Walk", "--time", 1))
        self.assert_near(end["lForeArm"], [0.5, 1.4, 2], 1e-3)

    def test_a_wrong_map_gets_its_place_and_the_nearest_name(self):
        cases = {'{"target": {"left_foot": "lFot"}}': 'json: "target": "left_foot": .*"lFoot"',
                 '{"source": {"leftfoot": "x"}}': 'map.json: "source": .*mean "left_foot"',
                 '{"targt": {}}': 'map.json: .*mean "target"',
                 '{"target": {"head": 3}}': 'map.json: "target": "head": give a joint',
                 '{"target": {"head": "Hips", "hips": "Hips"}}': "both its hips and its head",
                 '{\n"target" {}}': "map.json: line 2, column",
                 "[]": "map.json: .*object"}
        for text, message in cases.items():
            self.assertRegex(self.refusal("retarget", self.source, "--to", self.target,
                                          "-o", "out.ulna", *self.map_file(text)), message)

    def test_clips_are_chosen_as_at_import_and_there_must_be_one(self):
        report = self.retarget(self.source, self.target, "--rename", "Walk=Stroll")
        self.assertEqual(report["clips"], ["Stroll"])
        still = walker(MIXAMO).save(self.folder / "still.glb")
        self.assertIn("still.glb: it has no clip",
                      self.refusal("retarget", still, "--to", self.target, "-o", "x.ulna"))
        self.assertIn("--to", self.refusal("retarget", self.source, "-o", "x.ulna", status=2))

    def test_steps_stay_steps(self):
        blocked = walker(MIXAMO)
        places = [[0, 1, 0], [0, 1, 1], [0, 1, 3]]
        steps = blocked.channel(1, "translation", [0, 0.31, 1], places, "STEP")
        blocked.animation("Block", [steps])
        self.retarget(blocked.save(self.folder / "blocked.glb"), self.target)
        for time, place in ((0.309, places[0]), (0.311, places[1]), (0.999, places[1])):
            pose = self.pose("out.ulna", "--clip", "Block", "--time", time)
            self.assert_near(positions(pose)["Hips"], place, 1e-3)

    def test_motion_capture_that_hovers_is_put_on_the_ground(self):
        hovering = walker(MIXAMO)
        hovering.json["nodes"][1]["translation"] = [0, 0, 0]
        heights = [[0, 0.95, 0], [0, 0.95, 0], [0, 1.25, 0]]
        hovering.animation("Hop", [hovering.channel(1, "translation", [0, 1, 2], heights)])
        self.retarget(hovering.save(self.folder / "hovering.glb"), self.target)
        for time, height in ((0, 0.1), (2, 0.4)):
            pose = positions(self.pose("out.ulna", "--clip", "Hop", "--time", time))
            self.assert_near(pose["lFoot"], [0.1, height, 0], 1e-3)

    def test_a_rest_pose_that_is_a_line_gives_way_to_the_first_frame(self):
        folded = walker(MIXAMO, "Walk")
        thighs = [i for i, node in enumerate(folded.json["nodes"]) if "UpLeg" in node["name"]]
        for thigh in thighs:
            folded.json["nodes"][thigh]["rotation"] = rotation("x", 180)
        folded.json["animations"].clear()
        folded.animation("Stand", [folded.channel(thigh, "rotation", [0], [rotation("x", 0)])
                                   for thigh in thighs])
        report = self.retarget(folded.save(self.folder / "folded.glb"), CHARACTER)
        self.assertIn("first frame", report["warnings"][0])
        pose = positions(self.pose("out.ulna", "--clip", "Stand"))
        self.assert_near(pose["LeftToes"][1:], [0.015, 0.11], 0.01)


@unittest.skipUnless(CORPUS.is_dir(), "needs ../shared")
class Corpus(RetargetTest):
    def test_the_cmu_walk_plays_on_the_knight(self):
        source = CORPUS / "bvh/cmu_12_01_walk.bvh"
        self.assertEqual(self.retarget(source, CORPUS / "gltf/KayKit_Knight.glb")["warnings"], [])
        times = "--clip-index", 0, "--fps", 47
        self.assertLess(self.worst_angle(source, MIXAMO, KAYKIT, *times), 2)
        rest = positions(self.pose("out.ulna"))
        for pose in map(positions, self.poses("out.ulna", *times)):
            lowest = min(pose[joint][1] - rest[joint][1]
                         for joint in ("foot.l", "foot.r", "toes.l", "toes.r"))
            self.assertLess(abs(lowest), 0.02)

    def test_each_rig_plays_on_the_next(self):
        names = list(RIGS)
        for source, target in zip(names, names[1:] + names[:1]):
            with self.subTest(source=source, target=target):
                exact = self.import_asset(CORPUS / source, "--lossless", "--clips-only",
                                          output="source.ulna")
                clip = max(self.report["clips"], key=lambda each: each["duration"])
                self.retarget(exact, CORPUS / target, "--clip", clip["name"], "--lossless",
                              "--clips-only")
                times = "--clip", clip["name"], "--fps", 41 / clip["duration"]
                self.assertLess(self.worst_angle(exact, RIGS[source], RIGS[target], *times), 10)


if __name__ == "__main__":
    unittest.main()
