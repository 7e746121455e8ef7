"""`ulna ps1 import` and `ulna ps1 optimize`, as a user runs them."""
import json
import math
import struct
import unittest
from operator import itemgetter

from gltf_builder import UINT, Gltf, rotation
from ulna_cli import ROOT, SHARED, CommandTest

CHARACTER = ROOT / "assets" / "character.glb"


def character(bones=("Root",), clips=("Walk",), seconds=1, vertices=None, triangles=None):
    """Vertices take turns among the bones, and triangles go round the vertices."""
    vertices = vertices or 3 * len(bones)
    triangles = triangles or -(-vertices // 3)
    gltf = Gltf()
    joints = [gltf.node(name) for name in bones]
    points = [[i % 64 / 64, i // 64 / 64, i % 3 / 64] for i in range(vertices)]
    weights = [{i % len(bones): 1} for i in range(vertices)]
    indices = gltf.accessor([i % vertices for i in range(3 * triangles)], UINT)
    gltf.node("Body", mesh=gltf.mesh(gltf.primitive(points, weights, indices=indices)),
              skin=gltf.skin(joints))
    for name in clips:
        gltf.animation(name, [gltf.channel(0, "translation", [0, seconds], [[0, 0, 0], [0, 0, 1]])])
    return gltf


def names(count):
    return [f"n{i}" for i in range(count)]


def arm():
    """The elbow turns a quarter in a second. It has 3/4 of the weight of a point 1 m away."""
    gltf = Gltf()
    upper = gltf.node("Rig:Upper")
    elbow = gltf.node("Rig:Elbow", upper)
    gltf.node("Rig:Grip", elbow, translation=[1, 0, 0])
    points = [[1, 0, 0], [0.5, 0, 0], [0.5, 0, 0.1]]
    gltf.node("Arm", mesh=gltf.mesh(gltf.primitive(points, [{0: 0.25, 1: 0.75}] * 3)),
              skin=gltf.skin([upper, elbow]))
    turn = [rotation("z", 0), rotation("z", 90)]
    gltf.animation("Rig|Bend", [gltf.channel(elbow, "rotation", [0, 1], turn)])
    return gltf


def terrain(side, height):
    """An OBJ of side x side squares over one metre."""
    steps = [i / side for i in range(side + 1)]
    lines = [f"v {x} {height(x, z)} {z}" for z in steps for x in steps] + ["s 1"]
    corners = [z * (side + 1) + x + 1 for z in range(side) for x in range(side)]
    return "\n".join(lines + [f"f {a} {a + side + 1} {a + side + 2} {a + 1}" for a in corners])


class BakeTest(CommandTest):
    def source(self, model):
        if isinstance(model, Gltf):
            return model.save(self.folder / "model.glb")
        if isinstance(model, str):
            (self.folder / "model.obj").write_text(model)
            return self.folder / "model.obj"
        return model

    def bake(self, model, *flags, command="import", output="out.skn"):
        done = self.ulna("ps1", command, self.source(model), "-o", output, "--json", *flags)
        self.baked = (self.folder / output).read_bytes()
        report = json.loads(done.stdout)
        self.assertEqual(report["bytes"], len(self.baked))
        return report

    def refused(self, model, *flags, command="import", status=1):
        message = self.refusal("ps1", command, self.source(model), "-o", "refused", *flags,
                               status=status)
        self.assertFalse((self.folder / "refused").exists())
        return message

    def box(self):
        """The lowest and highest corners of what was baked last, in metres."""
        shift, _, *corners = struct.unpack_from("<iI6i", self.baked, 16)
        return [number / 2 ** shift for number in corners]


class Limits(BakeTest):
    def check(self, make, limit, unit, cure):
        """Returns the report at the limit."""
        self.assertRegex(self.refused(make(limit + 1)),
                         f"model.glb: .*{limit + 1} {unit}, and the limit is {limit}; .*{cure}")
        return self.bake(make(limit))

    def test_bones(self):
        report = self.check(lambda n: character(bones=names(n)), 64, "bones", "their parents")
        self.assertEqual(report["bones"], 64)

    def test_clips(self):
        report = self.check(lambda n: character(clips=names(n)), 16, "clips", "--clip")
        self.assertEqual(report["clips"], names(16))
        picked = self.bake(character(clips=names(17)), "--clip", "n1*", "--rename", "n16=n1_last")
        self.assertEqual(picked["clips"], ["n1"] + names(16)[10:] + ["n1_last"])

    def test_vertices(self):
        report = self.check(lambda n: character(vertices=n), 4096, "vertices", "reduce the mesh")
        self.assertEqual(report["vertices"], 4096)

    def test_indices(self):
        report = self.bake(character(vertices=4096, triangles=4096))
        self.assertEqual((report["vertices"], report["triangles"]), (4096, 4096))
        self.assertIn("12291 indices, and the limit is 12288; reduce the mesh to 4096 triangles",
                      self.refused(character(vertices=4096, triangles=4097)))

    def test_names(self):
        report = self.check(lambda n: character(clips=["c" * n]), 24, "characters", "--rename")
        self.assertEqual(report["clips"], ["c" * 24])
        self.assertIn(b"c" * 24 + b"\0", self.baked)
        self.check(lambda n: character(bones=["b" * n]), 31, "characters", "shorten it")
        self.assertIn(b"b" * 31 + b"\0", self.baked)

    def test_names_count_characters_and_not_bytes(self):
        for letter in "\u00e9", "\u8d70", "\U0001f98a":
            report = self.check(lambda n: character(clips=[letter * n]), 24, "characters", "rename")
            self.assertEqual(report["clips"], [letter * 24])
            self.check(lambda n: character(bones=[letter * n]), 31, "characters", "shorten it")
            self.assertIn((letter * 31).encode() + b"\0", self.baked)

    def test_travel_that_16_bits_cannot_hold(self):
        def traveller(metres):
            gltf = character(clips=[])
            path = [[0, 0, 0], [0, 0, metres]]
            gltf.animation("Go", [gltf.channel(0, "translation", [0, 9], path)])
            return gltf

        report = self.bake(traveller(2))
        self.assertLessEqual(report["rounding_error"], 0.005 * report["model_size"])
        self.assertRegex(self.refused(traveller(20)), r"and the limit is 0.5%.*--cut")
        self.bake(traveller(20), "--cut", "Start=0:1")
        self.assertIn("move it to the origin",
                      self.refused("v 9000 0 0\nv 9001.1 0 0\nv 9000 1.1 0\nf 1 2 3\n"))

    def test_short_names(self):
        model = character(bones=["r" * 31 + ":Hips"], clips=["r" * 24 + "|Run"])
        self.assertIn("--short-names", self.refused(model))
        report = self.bake(model, "--short-names")
        self.assertEqual((report["clips"], report["joints"][0]["name"]), (["Run"], "Hips"))
        self.assertIn('two clips would be called "Run"',
                      self.refused(character(clips=["A|Run", "B|Run"]), "--short-names"))

    def test_matrices(self):
        self.assertEqual(self.bake(character(seconds=8191), "--fps", 1)["matrices"], 192 * 1024)
        self.assertRegex(self.refused(character(seconds=8192), "--fps", 1, "--fit"),
                         "196632 bytes of matrices, and the limit is 196608; .*--cut")

    def test_fit_finds_the_highest_rate(self):
        model = character(bones=names(64), seconds=10)
        self.assertIn("--fit would choose 12", self.refused(model))
        self.assertEqual(self.bake(model, "--fit")["fps"], 12)
        self.refused(model, "--fps", 13)
        self.assertEqual(self.bake(model, "--fit", "--fps", 5)["fps"], 5)
        self.assertEqual(self.bake(character(), "--fit")["fps"], 30)

    def test_frame_rates(self):
        for flags, frames in ((), 16), (("--fps", 1), 2), (("--fps", 30), 31):
            self.assertEqual(self.bake(character(), *flags)["frames"], [frames])
        for wrong in 0, 31, -1, 1.5, "", "fast", 2 ** 32 + 1:
            self.assertIn("from 1 to 30", self.refused(character(), "--fps", wrong, status=2))

    def test_materials(self):
        gltf = Gltf()
        gltf.node(mesh=gltf.point_mesh([0, 0, 0], material=gltf.add("materials")))
        gltf.node(mesh=gltf.point_mesh([0, 1, 0], material=0))
        spare = gltf.add("materials")
        self.bake(gltf)
        gltf.node(mesh=gltf.point_mesh([0, 2, 0], material=spare))
        self.assertRegex(self.refused(gltf), "2 materials, and the limit is 1; .*--single-material")
        self.assertEqual(self.bake(gltf, "--single-material")["triangles"], 3)


class Importing(BakeTest):
    def test_characters(self):
        corpus = SHARED / "corpus"
        for path, flags, figures in [
                (CHARACTER, [], (24, 800, 1456)), (corpus / "gltf/Fox.glb", [], (22, 290, 576)),
                (corpus / "fbx/quaternius_pug.fbx", ["--single-material"], (22, 1284, 644))]:
            if path.exists():
                report = self.bake(path, *flags)
                self.assertEqual(itemgetter("bones", "vertices", "triangles")(report), figures)
                self.assertEqual(self.baked[:4], b"PSKN")

    def test_the_same_input_gives_the_same_bytes(self):
        self.assertIn("morph targets", self.bake(CHARACTER)["warnings"][0])
        first = self.baked
        self.bake(CHARACTER, "--isa", "scalar")
        self.assertEqual(self.baked, first)

    def test_the_report_tells_how_far_each_joint_moved_the_mesh(self):
        (elbow,) = self.bake(arm(), "--fps", 1)["joints"]
        self.assertEqual((elbow["name"], elbow["vertices"]), ("Rig:Elbow", 3))
        self.assertAlmostEqual(elbow["skinning_error"], math.sqrt(2) / 4, 3)
        self.assertAlmostEqual(elbow["baking_error"], 1 - math.sqrt(0.5), 3)
        text = self.ulna("ps1", "import", "model.glb", "-o", "out.skn").stdout
        self.assertRegex(text,
                         r"1 bone, 1 clip at 15 fps(.|\n)*Rig\|Bend +16 (.|\n)*Elbow +3 +0.354 m")

    def test_a_tie_goes_to_the_joint_with_less_of_the_mesh(self):
        for whole, counts in (0, [1, 2]), (1, [2, 1]):
            gltf = Gltf()
            skin = gltf.skin([gltf.node("A"), gltf.node("B")])
            weights = [{whole: 1}] + [{0: 0.5, 1: 0.5}] * 2
            gltf.node(mesh=gltf.mesh(gltf.primitive([[0, 0, 0], [1, 0, 0], [0, 1, 0]], weights)),
                      skin=skin)
            self.assertEqual([joint["vertices"] for joint in self.bake(gltf)["joints"]], counts)

    def test_joints_are_kept_by_name(self):
        joints = self.bake(arm(), "--keep", "Grip")["joints"]
        self.assertEqual([(joint["name"], joint["vertices"]) for joint in joints],
                         [("Rig:Elbow", 3), ("Rig:Grip", 0)])
        self.assertIn('did you mean "Grip"', self.refused(arm(), "--keep", "Grap"))

    def test_space_settings_apply(self):
        self.bake(arm())
        self.assert_near(self.box(), [0, 0, 0, 1, 1, 0.1], 0.002)
        self.bake(arm(), "--scale", 2, "--up", "z")
        self.assert_near(self.box(), [0, 0, -2, 2, 0.2, 0], 0.004)
        flagged = self.baked
        (self.folder / "model.glb.ulna.json").write_text('{"scale": 2, "up": "z"}')
        self.bake(arm())
        self.assertEqual(self.baked, flagged)

    def test_clip_files_are_joined_and_listed_as_inputs(self):
        character(clips=["Jump"]).save(self.folder / "jump.glb")
        report = self.bake(character(), "jump.glb", "--depfile", "out.d")
        self.assertEqual(report["clips"], ["Walk", "Jump"])
        self.assertIn("jump.glb", (self.folder / "out.d").read_text())
        self.assertIn("would destroy", self.refusal("ps1", "import", "jump.glb", "-o", "jump.glb"))

    def test_a_skin_without_clips_gets_its_rest_pose(self):
        report = self.bake(character(clips=[]))
        self.assertEqual((report["clips"], report["frames"]), (["Rest"], [1]))

    def test_a_model_without_a_skin_or_clips_is_static(self):
        gltf = Gltf()
        gltf.node(mesh=gltf.point_mesh([1, 0, 0]), translation=[0, 2, 0], scale=[-3, 1, 1])
        report = self.bake(gltf, output="out.msh")
        self.assertEqual((self.baked[:4], report["bones"], report["clips"]), (b"PMSH", 0, []))
        self.assert_near(self.box(), [-3.3, 2, 0, -3, 2, 0.1], 0.002)
        self.assertIn("should end in .msh",
                      self.ulna("ps1", "import", "model.glb", "-o", "out.skn").stderr)

    def test_smoothing_joins_hard_edges(self):
        roof = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 1\nf 1 2 3\nf 3 2 4"
        self.assertEqual(self.bake(roof)["vertices"], 6)
        self.assertEqual(self.bake(roof, "--smooth")["vertices"], 4)

    def test_a_model_without_triangles_is_refused(self):
        gltf = Gltf()
        gltf.node("Hips")
        self.assertIn("no triangles", self.refused(gltf))


class Optimizing(BakeTest):
    def optimize(self, model, *flags):
        return self.bake(model, *flags, command="optimize", output="small.msh")

    def test_flat_ground_needs_two_triangles(self):
        report = self.optimize(terrain(10, lambda x, z: 0))
        self.assertEqual((report["source_triangles"], report["triangles"]), (200, 2))
        self.assert_near(self.box(), [0, 0, 0, 1, 0, 1], 0.001)

    def test_a_mesh_past_the_limits_is_brought_within_them(self):
        rough = terrain(64, lambda x, z: math.sin(1e4 * x * z + 1e3 * x) / 20).replace("s 1", "")
        self.assertIn("ulna ps1 optimize", self.refused(rough))
        report = self.optimize(rough)
        self.assertTrue(1000 < report["triangles"] <= 4096 and report["vertices"] <= 4096, report)

    def test_a_stored_mesh_is_reduced_to_a_target(self):
        self.bake(terrain(20, lambda x, z: math.sin(math.pi * x) / 4), output="hill.msh")
        report = self.optimize(self.folder / "hill.msh", "--triangles", 100)
        self.assertIn(report["triangles"], range(90, 101))
        self.assert_near(self.box(), [0, 0, 0, 1, 0.25, 1], 0.01)

    def test_a_stored_mesh_keeps_its_texture(self):
        (self.folder / "wall.obj").write_text(
            "mtllib wall.mtl\nusemtl Wall\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 0.6\n"
            "f 1/1 2/2 3/3")
        (self.folder / "wall.mtl").write_text("newmtl Wall\nKd 0 0 0\nmap_Kd wall.png")
        glb = CHARACTER.read_bytes()
        (self.folder / "wall.png").write_bytes(glb[glb.index(b"\x89PNG"):glb.rindex(b"IEND") + 8])
        report = self.bake(self.folder / "wall.obj", "--texture-size", 37, output="wall.msh")
        self.assertEqual(itemgetter("width", "height")(report["texture"]), (37, 37))
        first = self.baked
        self.optimize(self.folder / "wall.msh")
        self.assertEqual(self.baked, first)

    def test_skins_are_refused(self):
        self.bake(character())
        for model in character(), character(clips=[]), self.folder / "out.skn":
            self.assertIn("only static meshes", self.refused(model, command="optimize"))

    def test_damaged_files_are_refused(self):
        self.bake(terrain(2, lambda x, z: x * z))
        whole, path = self.baked, self.folder / "damaged.msh"
        for damaged in whole[:4], whole[:-4], whole + b"\0" * 4, whole[:-12] + b"\xff" * 12:
            path.write_bytes(damaged)
            self.assertIn("make one with 'ulna ps1 import'", self.refused(path, command="optimize"))


if __name__ == "__main__":
    unittest.main()
