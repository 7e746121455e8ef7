"""The command line itself: usage, reports, output files, and what info and pose print."""
import json
import os
import random
import resource
import struct
import subprocess
import unittest

from gltf_builder import Gltf
from rigs import build_rig, nearest, walk_fingertip, walk_pose
from ulna_cli import ENVIRONMENT, ROOT, ULNA, CommandTest, positions, properties

COMMANDS = ["import", "info", "pose", "export"]


class HeroTest(CommandTest):
    def setUp(self):
        super().setUp()
        moments = {"events": [{"time": 0.5, "name": "step", "payload": {"foot": "left"}}],
                   "markers": [{"time": 0.25, "name": "left"}]}
        self.hero = build_rig("Walk", mesh=True, extras=moments).save(self.folder / "hero.glb")


class Usage(HeroTest):
    def test_help_and_version(self):
        overview = self.ulna("--help").stdout
        for command in COMMANDS:
            self.assertIn(f"  {command} ", overview)
            text = self.ulna(command, "--help").stdout
            self.assertIn(f"usage: ulna {command} ", text)
            self.assertEqual(self.ulna("help", command).stdout, text)
            self.assertLessEqual(max(map(len, text.splitlines())), 100)
        self.assertRegex(self.ulna("--version").stdout, r"^ulna \d+\.\d+\.\d+")

    def test_wrong_usage_exits_2_with_a_cure(self):
        importing = ["import", "hero.glb", "-o", "out.ulna"]
        for arguments, cure in [
                ([], "usage"), (["imprt"], "'import'"), (["--json"], "after the command"),
                (["info"], "name the file"), (["info", "a", "b"], "'b'"),
                (["info", "a", "--jsno"], "--json?"), (["info", "a", "-x"], "-x"),
                (["info", "a", "--json=1"], "no value"), (["info", "a", "--isa", "avx"], "avx2"),
                (["import", "hero.glb"], "--output"), (["import", "hero.glb", "-o"], "a value"),
                (importing + ["--error", "0.1"], "0.1mm"),
                (importing + ["--error", "0mm"], "above"),
                (importing + ["--shell", "-1cm"], "3cm"), (importing + ["--scale", "0"], "--scale"),
                (importing + ["--threads", "1.5"], "whole"), (importing + ["--up", "w"], "-z"),
                (importing + ["--up", "z", "--forward", "-z"], "one axis"),
                (importing + ["--clips-only", "--meshes-only"], "not both"),
                (importing + ["--cut", "A=9:3"], "FIRST:LAST"),
                (importing + ["--rename", "A"], "OLD"),
                (["pose", "hero.glb", "--time", "nan"], "number"),
                (["pose", "hero.glb", "--fps", "0"], "above zero"),
                (["pose", "hero.glb", "--clip-index", "-1"], "whole number"),
                (["pose", "hero.glb", "--clip", "Walk", "--clip-index", "0"], "not both"),
                (["pose", "hero.glb", "--clips-from", "hero.glb"], "needs --clip")]:
            with self.subTest(arguments):
                self.assertIn(cure, self.refusal(*arguments, status=2))
        self.assertEqual(os.listdir(self.folder), ["hero.glb"])

    def test_bad_input_exits_1_and_names_the_file(self):
        self.assertIn("gone.ulna", self.refusal("info", "gone.ulna"))
        self.assertIn("'Walk'", self.refusal("pose", "hero.glb", "--clip", "wlak"))
        self.assertIn("it has 1", self.refusal("pose", "hero.glb", "--clip-index", 1))
        self.assertIn("limit", self.refusal("pose", "hero.glb", "--clip", "Walk", "--fps", 1e30))
        asset = self.import_asset(self.hero)
        asset.write_bytes(asset.read_bytes()[:-9])
        self.assertIn("out.ulna", self.refusal("pose", asset))

    def test_lengths_take_units(self):
        for length in ("0.2mm", "0.02 cm", "2e-4m", "200um"):
            self.import_asset(self.hero, "--error", length, "--shell", "3cm")
            self.assertAlmostEqual(self.report["error_bound"], 2e-4)
            self.assertLessEqual(self.report["max_error"], 2e-4)


class Outputs(HeroTest):
    def test_report_for_people(self):
        text = self.ulna("import", self.hero, "-o", "hero.ulna").stdout
        for part in ("hero.ulna", "8 joints", "1 mesh ", "3 vertices", "1 clip,", "Walk", " mm"):
            self.assertIn(part, text)

    def test_an_input_is_never_overwritten(self):
        before = self.hero.read_bytes()
        (self.folder / "link.glb").symlink_to("hero.glb")
        for arguments in (["import", "hero.glb", "-o", "./hero.glb"],
                          ["import", "hero.glb", "-o", "link.glb"],
                          ["import", "hero.glb", "-o", "out.ulna", "--depfile", "hero.glb"],
                          ["export", "hero.glb", "-o", self.hero]):
            self.assertIn("input", self.refusal(*arguments))
            self.assertEqual(self.hero.read_bytes(), before)

    def test_a_failed_run_leaves_the_previous_file(self):
        asset = self.import_asset(self.hero)
        before = asset.read_bytes()
        self.refusal("import", self.hero, "-o", asset, "--clip", "Run")
        self.ulna("import", self.hero, "-o", asset, "--lossless", status=1,
                  preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
        self.assertEqual(asset.read_bytes(), before)
        self.assertEqual(sorted(os.listdir(self.folder)), ["hero.glb", "out.ulna"])

    def test_a_full_disk_under_stdout_is_noticed(self):
        with open("/dev/full", "w") as full:
            for arguments in (["--help"], ["pose", self.hero, "--clip", "Walk", "--fps", 600]):
                self.assertIn("standard output",
                              self.ulna(*arguments, status=1, stdout=full).stderr)

    def test_bytes_depend_on_neither_threads_nor_instruction_set(self):
        expected = self.import_asset(self.hero).read_bytes()
        self.ulna("import", self.hero, "-o", "other.ulna", "--threads", 1, "--isa", "scalar")
        self.assertEqual((self.folder / "other.ulna").read_bytes(), expected)

    def test_every_instruction_set_prints_the_same_poses(self):
        character = ROOT / "assets" / "character.glb"
        printed = {}
        for isa in ("scalar", "sse2", "avx2", "avx512", "neon"):
            if subprocess.run([ULNA, "info", self.hero, "--isa", isa], env=ENVIRONMENT,
                              capture_output=True).returncode == 0:
                printed[isa] = [
                    self.ulna("pose", asset, "--clip-index", 1, "--fps", 7, "--mesh", "--json",
                              "--isa", isa).stdout
                    for asset in (self.import_asset(character, "--isa", isa, *flags)
                                  for flags in ([], ["--lossless"]))]
        if len(printed) < 2:
            self.skipTest("this processor has one instruction set")
        for isa, text in printed.items():
            self.assertTrue(text == printed["scalar"], isa)

    def test_export_warns_of_a_name_that_promises_text(self):
        self.assertIn(".glb", self.ulna("export", self.hero, "-o", "again.GLTF").stderr)
        self.assertEqual(self.ulna("export", self.hero, "-o", "again.glb").stderr, "")

    def test_cameras_never_loosen_the_default_bound(self):
        for height, size in ((0.25, 0.25), (50, 1)):
            gltf = Gltf()
            gltf.add("cameras", type="perspective", perspective={"yfov": 1, "znear": 1})
            gltf.node("Eye", gltf.node("Dolly"), camera=0, translation=[0, height, 0])
            self.import_asset(gltf.save(self.folder / "shot.glb"))
            self.assertEqual(self.report["model_size"], size)

    def test_export_keeps_the_motion(self):
        self.ulna("export", self.import_asset(self.hero), "-o", "again.glb")
        pose = self.pose("again.glb", "--clip", "Walk", "--time", 1)
        self.assert_near(positions(pose)["Hand"], walk_pose(1)["Hand"][0], 1e-3)


class Printing(HeroTest):
    def test_info(self):
        info = self.info(self.import_asset(self.hero, "--lossless"))
        self.assertEqual(info["joints"][:2], [{"name": "Hips", "parent": -1},
                                              {"name": "Spine", "parent": 0}])
        (clip,), (mesh,) = info["clips"], info["meshes"]
        self.assertEqual((clip["name"], clip["duration"], clip["max_error"]), ("Walk", 1, 0))
        self.assertEqual(clip["events"][0]["payload"], {"foot": "left"})
        self.assertEqual(clip["markers"], [{"time": 0.25, "name": "left"}])
        self.assertIn(("Arm", "node", "rotation"),
                      [(each["target"], each["schema"],
                        each["property"]) for each in clip["channels"]])
        self.assertEqual((mesh["vertices"], mesh["triangles"]), (3, 1))
        text = self.ulna("info", "out.ulna", "--channels").stdout
        for part in ("Foot", "Walk: 1.000 s", "0.500 s  step", "Arm: node.rotation"):
            self.assertIn(part, text)

    def test_times(self):
        poses = self.poses(self.hero, "--clip-index", 0, "--time", -1, "--time", 0.3, "--time", 9)
        for pose, time in zip(poses, (0, 0.3, 1), strict=True):
            self.assertEqual(pose["time"], time)
            self.assert_near(positions(pose)["Foot"], walk_pose(time)["Foot"][0], 2e-3)
        times = [pose["time"] for pose in self.poses(self.hero, "--clip", "Walk", "--fps", 7.5)]
        self.assertEqual(times, [k / 7.5 for k in range(8)])
        self.assertRegex(self.ulna("pose", self.hero).stdout, r"0\.0000 +1\.0000 +0\.0000  Hips")

    def test_numbers_give_back_the_same_floats(self):
        def rounded(number):
            return struct.unpack("f", struct.pack("f", number))[0]
        chance, gltf = random.Random(1), Gltf()
        weights = [0, 1, -1, 0.1, 1e-9, 1e9, 999999936, 0.99999994, 3e38, 1e-37, 120000000]
        weights += [chance.uniform(-1, 1) * 10 ** chance.uniform(-12, 12) for _ in range(1000)]
        still = gltf.primitive([[0, 0, 0], [1, 0, 0], [0, 1, 0]])
        still["targets"] = [{"POSITION": gltf.accessor([[0, 0, 0]] * 3)}] * len(weights)
        gltf.node("Face", mesh=gltf.mesh(still), weights=weights)
        printed = properties(self.pose(gltf.save(self.folder / "face.glb")))
        self.assertEqual(list(map(rounded, printed["Face", "morph", "weights"])),
                         list(map(rounded, weights)))

    def test_names_stay_text(self):
        name, gltf = 'a "b"\\ \n\t\u00e9\U0001f600 %s', Gltf()
        mesh = gltf.point_mesh([0, 0, 0], morph=[1, 0, 0])
        gltf.json["meshes"][mesh]["extras"] = {"targetNames": [name]}
        face = gltf.node(name, mesh=mesh)
        gltf.animation(name, [gltf.channel(face, "weights", [0, 1], [0, 1])])
        asset = self.import_asset(gltf.save(self.folder / "odd.glb"), "--lossless")
        self.assertEqual(self.report["clips"][0]["name"], name)
        self.assertEqual(self.info(asset)["meshes"][0]["morphs"], [name])
        pose = self.pose(asset, "--clip", name, "--time", 0.5, "--mesh")
        self.assertEqual(list(positions(pose)), [name])
        self.assertEqual(properties(pose)[name, "morph", "weights"], [0.5])
        self.assertIn([0.5, 0, 0], pose["vertices"])

    def test_a_file_name_that_is_not_utf8(self):
        walk = build_rig("").save(self.folder / os.fsdecode(b"gar\xe7on.glb"))
        done = self.ulna("import", self.hero, walk, walk, "-o", "out.ulna", "--json")
        self.assertEqual(json.loads(done.stdout)["clips"][1]["name"], "gar%E7on")

    def test_clips_and_meshes_from_other_assets(self):
        rig = self.import_asset(build_rig(prefix="rig:").save(self.folder / "rig.glb"))
        moves = self.import_asset(self.hero, "--clips-only", "--lossless", output="moves.ulna")
        body = self.import_asset(self.hero, "--meshes-only", output="body.ulna")
        self.assertEqual((self.info(moves)["meshes"], self.info(body)["clips"]), ([], []))
        pose = self.pose(rig, "--clips-from", moves, "--clip", "Walk", "--time", 0.5,
                         "--mesh-from", body)
        self.assert_near(nearest(pose["vertices"], walk_fingertip(0.5)), walk_fingertip(0.5))

    def test_meshes_with_nodes_and_morphs_that_the_rig_lacks(self):
        gear = Gltf()
        mount = gear.node("Mount", gear.node("Hand"), translation=[0, 0.3, 0], scale=[2, 2, 2])
        gear.node("Ring", mount, translation=[0, -0.15, 0], weights=[0.5],
                  mesh=gear.point_mesh([0, 0, 0], morph=[0.1, 0, 0]))
        arguments = ["pose", self.hero, "--clip", "Walk", "--time", 1, "--json", "--mesh-from"]
        done = self.ulna(*arguments, gear.save(self.folder / "gear.glb"))
        self.assertIn('"Ring"', done.stderr)
        vertices = json.loads(done.stdout)["vertices"]
        self.assert_near(nearest(vertices, walk_fingertip(1)), walk_fingertip(1), 2e-4)
        gear.json["nodes"][0]["name"] = "Claw"
        self.assertIn("does not fit", self.refusal(*arguments, gear.save(self.folder / "gear.glb")))


if __name__ == "__main__":
    unittest.main()
