"""`ulna export`: what comes back from the .glb, and what glTF's rules ask of the file itself."""
import base64
import json
import math
import struct
import unittest

from gltf_builder import CODES, TYPES, UBYTE, Gltf, rotation, translation_matrix
from ulna_cli import CommandTest, positions, properties

WIDTHS = {name: width for width, name in TYPES.items()}
HELPER = "ulna_skin_helper"
PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(21))


def image_uri(data):
    return "data:image/png;base64," + base64.b64encode(data).decode()


class Glb:
    """Reads a .glb without any of ulna's code."""

    def __init__(self, path):
        data = path.read_bytes()
        magic, version, size, json_size = struct.unpack_from("<4sIII", data)
        assert (magic, version, size, json_size % 4) == (b"glTF", 2, len(data), 0)
        self.json = json.loads(data[20:20 + json_size])
        self.binary = data[28 + json_size:]

    def view(self, index):
        view = self.json["bufferViews"][index]
        return self.binary[view["byteOffset"]:][:view["byteLength"]]

    def rows(self, index):
        accessor = self.json["accessors"][index]
        layout = f"<{WIDTHS[accessor['type']]}{CODES[accessor['componentType']]}"
        return [list(row) for row in struct.iter_unpack(layout, self.view(accessor["bufferView"]))]

    def node(self, name):
        (only,) = [node for node in self.json["nodes"] if node.get("name") == name]
        return only

    def has_empty_list(self, value=None):
        value = self.json if value is None else value
        items = value.values() if isinstance(value, dict) else value if type(value) is list else []
        return value == [] or any(map(self.has_empty_list, items))


class Export(CommandTest):
    def export(self, gltf, *options):
        """Leaves the imported asset in `self.asset`, and the .glb's path in `self.path`."""
        self.asset = self.import_asset(gltf.save(self.folder / "in.glb"), *options)
        self.path = self.folder / "out.glb"
        self.warnings = self.ulna("export", self.asset, "-o", self.path).stderr
        glb = Glb(self.path)
        self.assertFalse(glb.has_empty_list())
        return glb

    def assert_plays_alike(self, *options):
        again = self.import_asset(self.path, "--lossless", output="again.ulna")
        wanted = self.poses(self.asset, "--mesh", *options)
        for got, want in zip(self.poses(again, "--mesh", *options), wanted, strict=True):
            joints = [joint for joint in got["joints"] if joint["name"] != HELPER]
            for one, other in zip(joints, want["joints"], strict=True):
                self.assertEqual(one["name"], other["name"])
                self.assert_near(one["matrix"], other["matrix"], 1e-5)
            self.assertEqual(properties(got).keys(), properties(want).keys())
            for key, values in properties(want).items():
                self.assert_near(properties(got)[key], values, 1e-5)
            self.assertEqual(len(got["vertices"]), len(want["vertices"]))
            for vertex in want["vertices"]:
                self.assertLess(min(math.dist(vertex, each) for each in got["vertices"]), 1e-5)

    def test_every_interpolation_stays_as_it_is(self):
        gltf = Gltf()
        node = gltf.node("Box", mesh=gltf.point_mesh([1, 0, 0]))
        turns = [[0, 0, 1, 0], rotation("z", 10), [0, 0, 2, 0],
                 [0, 1, 0, 0], rotation("y", 80), [1, 0, 0, 0]]
        gltf.animation("All", [
            gltf.channel(node, "translation", [0.25, 1], [[0, 0, 0], [1, 2, 3]], "STEP"),
            gltf.channel(node, "rotation", [0, 1], turns, "CUBICSPLINE"),
            gltf.channel(node, "scale", [0.5, 2], [[1, 1, 1], [2, 3, 4]])])
        glb = self.export(gltf, "--lossless")
        (animation,) = glb.json["animations"]
        self.assertEqual(
            {each["target"]["path"]: animation["samplers"][each["sampler"]]["interpolation"]
             for each in animation["channels"]},
            {"translation": "STEP", "rotation": "CUBICSPLINE", "scale": "LINEAR"})
        self.assertNotIn("skins", glb.json)
        self.assertNotIn("extensionsUsed", glb.json)
        self.assert_plays_alike("--clip", "All", "--fps", 7)

    def test_packed_tracks_get_a_key_on_each_frame(self):
        gltf = Gltf()
        hips = gltf.node("Hips")
        gltf.node("Body", hips, mesh=gltf.point_mesh([1, 0, 0], {0: 1}, [0, 1, 0]),
                  skin=gltf.skin([hips]))
        times = [frame / 30 for frame in range(61)]
        gltf.animation("Spin", [
            gltf.channel(hips, "rotation", times, [rotation("y", 100 * t * t) for t in times]),
            gltf.channel(1, "weights", times, [math.sin(3 * t) for t in times])])
        glb = self.export(gltf)
        samplers = glb.json["animations"][0]["samplers"]
        self.assertEqual(samplers[0]["input"], samplers[1]["input"])
        self.assert_near([time for time, in glb.rows(samplers[0]["input"])], times, 1e-6)
        self.assert_plays_alike("--clip", "Spin", "--fps", 30)

    def test_channels_on_single_weights_become_one_sampler(self):
        curves = {"STEP": ([0.25, 0.5], [1, 3]), "LINEAR": ([0.125, 1], [2, -2]),
                  "CUBICSPLINE": ([0, 0.75], [0, 1, 4, -3, 2, 0])}
        for kinds in (["STEP"], ["STEP", "LINEAR"], ["STEP", "LINEAR", "CUBICSPLINE"]):
            with self.subTest(kinds):
                gltf = Gltf()
                corners = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
                mesh = gltf.mesh(gltf.primitive(corners, morphs=[corners] * 4))
                gltf.node("Face", mesh=mesh, weights=[0, 0, 0, 0.5])
                gltf.animation("Talk", [
                    gltf.channel(None, f"/nodes/0/weights/{index}", *curves[kind], kind)
                    for index, kind in enumerate(kinds)])
                glb = self.export(gltf, "--lossless")
                (animation,) = glb.json["animations"]
                (sampler,) = animation["samplers"]
                self.assertEqual(animation["channels"][0]["target"], {"node": 0, "path": "weights"})
                self.assertEqual(sampler["interpolation"], kinds[-1])
                self.assert_plays_alike("--clip", "Talk", "--fps", 32)

    def test_a_jump_stays_a_jump_however_late(self):
        gltf = Gltf()
        places = [[0, 0, 0], [1, 0, 0], [5, 0, 0], [6, 0, 0]]
        gltf.animation("Cut", [
            gltf.channel(gltf.node("Box"), "translation", [0, 600, 600, 601], places)])
        glb = self.export(gltf, "--lossless")
        times = [time for time, in glb.rows(glb.json["animations"][0]["samplers"][0]["input"])]
        self.assertTrue(599.9999 < times[1] < times[2] == 600)
        before, after = self.poses(self.path, "--clip", "Cut", "--time", 599.999, "--time", 600)
        self.assert_near(positions(before)["Box"], [1, 0, 0])
        self.assert_near(positions(after)["Box"], [5, 0, 0])

    def test_a_clip_without_channels_keeps_its_length_and_events(self):
        gltf = Gltf()
        gltf.node("Root", translation=[1, 2, 3])
        gltf.json["asset"]["generator"] = "ulna 0"
        extras = {"duration": 2.5, "markers": [{"time": 1, "name": "left"}],
                  "events": [{"time": 0.5, "name": 'say "é"', "payload": {"volume": 0.1}}]}
        gltf.animation("Wait", [], extras=extras)
        glb = self.export(gltf)
        (animation,) = glb.json["animations"]
        self.assertEqual(animation["extras"], extras)
        self.assertEqual(glb.rows(animation["samplers"][0]["input"]), [[2.5]])
        self.assert_plays_alike("--clip", "Wait", "--fps", 1)

    def test_skins_have_a_common_root_and_no_joint_twice(self):
        gltf = Gltf()
        left, right = gltf.node("Left"), gltf.node("Right", translation=[1, 0, 0])
        binds = [translation_matrix(0, y, 0) for y in range(4)]
        twice = gltf.skin([left, left, right], binds[:3])
        gltf.node("A", mesh=gltf.point_mesh([0, 1, 0], {0: 1, 1: 2, 2: 1}), skin=twice)
        for name in "BC":
            gltf.node(name, mesh=gltf.point_mesh([0, 2, 0], {0: 1}),
                      skin=gltf.skin([right], binds[3:]))
        gltf.animation("Turn", [
            gltf.channel(left, "rotation", [0, 1], [rotation("z", 0), rotation("z", 90)])])
        glb = self.export(gltf, "--lossless")
        self.assertEqual([len(set(skin["joints"])) for skin in glb.json["skins"]], [3, 1])
        self.assertEqual([glb.node(name)["skin"] for name in "ABC"], [0, 1, 1])
        self.assertEqual(len(glb.json["scenes"][0]["nodes"]), 1)
        self.assert_plays_alike("--clip", "Turn", "--fps", 2)

    def test_eight_weights_add_up_to_one(self):
        gltf = Gltf()
        root = gltf.node("Root")
        joints = [gltf.node(f"J{i}", root, translation=[i, 0, 0]) for i in range(8)]
        gltf.node("Body", mesh=gltf.point_mesh([0, 1, 0], {i: i + 1 for i in range(8)}),
                  skin=gltf.skin(joints))
        glb = self.export(gltf)
        attributes = glb.json["meshes"][0]["primitives"][0]["attributes"]
        weights = glb.rows(attributes["WEIGHTS_0"])[0] + glb.rows(attributes["WEIGHTS_1"])[0]
        self.assert_near(weights, [i / 36 for i in range(8, 0, -1)], 1e-6)
        self.assert_plays_alike()

    def test_tangents_have_length_one(self):
        gltf = Gltf()
        attributes = {"NORMAL": gltf.accessor([[0, 0, 1]] * 3),
                      "TANGENT": gltf.accessor([[0, 0, 0, 1], [3, 0, 0, -1], [1e-3, 0, 0, 1]])}
        gltf.node("Box", mesh=gltf.point_mesh([0, 0, 0], attributes=attributes))
        glb = self.export(gltf)
        for tangent in glb.rows(glb.json["meshes"][0]["primitives"][0]["attributes"]["TANGENT"]):
            self.assert_near(tangent[:3], [1, 0, 0], 1e-6)

    def test_morphs_keep_names_and_are_sparse_where_that_is_smaller(self):
        gltf = Gltf()
        corners = [[i, i % 3 == 1, 0] for i in range(90)]
        few = [[0, 0, i == 7] for i in range(90)]
        mesh = gltf.mesh(gltf.primitive(corners, morphs=[few, corners, [[0, 0, 0]] * 90]),
                         extras={"targetNames": ["wink", "swell", "nothing"]})
        gltf.node("Face", mesh=mesh, weights=[1, 0.5, 1])
        glb = self.export(gltf)
        (mesh,) = glb.json["meshes"]
        self.assertEqual(mesh["extras"]["targetNames"], ["wink", "swell", "nothing"])
        accessors = [glb.json["accessors"][target["POSITION"]]
                     for target in mesh["primitives"][0]["targets"]]
        self.assertEqual(["sparse" in each for each in accessors], [True, False, True])
        self.assertEqual((accessors[0]["min"], accessors[0]["max"]), ([0, 0, 0], [0, 0, 1]))
        self.assert_plays_alike()

    def test_a_clip_only_asset_keeps_its_morph_weights(self):
        gltf = Gltf()
        face = gltf.node("Face", mesh=gltf.point_mesh([0, 0, 0], morph=[0, 1, 0]))
        gltf.animation("Talk", [gltf.channel(face, "weights", [0, 1], [0, 1])])
        self.export(gltf, "--clips-only")
        pose = self.pose(self.path, "--clip", "Talk", "--time", 0.25)
        self.assert_near(properties(pose)["Face", "morph", "weights"], [0.25])

    def test_materials_keep_textures_and_extensions(self):
        gltf = Gltf()
        gltf.add("images", uri="missing.png")
        gltf.add("images", uri=image_uri(PNG), name="paint")
        gltf.add("textures", source=0)
        gltf.add("textures", source=1, sampler=gltf.add("samplers", magFilter=9728, wrapS=33071))
        moved = {"index": 1, "texCoord": 1,
                 "extensions": {"KHR_texture_transform": {"offset": [0.5, 0], "rotation": 1}}}
        coat = {"clearcoatFactor": 0.3, "clearcoatTexture": {"index": 1}}
        material = {"name": "Cloth", "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": True,
                    "pbrMetallicRoughness": {"baseColorTexture": moved, "metallicFactor": 0}}
        gltf.add("materials", **material, normalTexture={"index": 0}, extensions={
            "KHR_materials_clearcoat": {**coat, "clearcoatNormalTexture": {"index": 0}}})
        gltf.node("Box", mesh=gltf.point_mesh([0, 0, 0], material=0))
        glb = self.export(gltf)
        self.assertEqual(glb.json["materials"],
                         [{**material, "extensions": {"KHR_materials_clearcoat": coat}}])
        self.assertCountEqual(glb.json["extensionsUsed"],
                              ["KHR_materials_clearcoat", "KHR_texture_transform"])
        self.assertIn("missing.png", self.warnings)
        texture = glb.json["textures"][1]
        self.assertEqual(glb.view(glb.json["images"][texture["source"]]["bufferView"]), PNG)
        self.assertEqual(glb.json["samplers"][texture["sampler"]],
                         {"magFilter": 9728, "wrapS": 33071, "wrapT": 10497})
        self.assertLessEqual({"TEXCOORD_0", "TEXCOORD_1"},
                             glb.json["meshes"][0]["primitives"][0]["attributes"].keys())

    def test_other_channels_go_back_to_their_pointers(self):
        gltf = Gltf()
        light = {"name": "Torch", "type": "spot", "range": 4, "spot": {"outerConeAngle": 0.5}}
        camera = {"type": "orthographic",
                  "orthographic": {"xmag": 1, "ymag": 2, "znear": 0, "zfar": 8}}
        gltf.json["extensions"] = {"KHR_lights_punctual": {"lights": [light]}}
        gltf.json["extras"] = {"values": {"Rig/mood": 3}}
        gltf.add("materials", extensions={"KHR_materials_ior": {}})
        gltf.node("Rig", camera=gltf.add("cameras", **camera), extras={"heat": 2}, extensions={
            "KHR_lights_punctual": {"light": 0}, "KHR_node_visibility": {"visible": False}})
        pointers = ["/extensions/KHR_lights_punctual/lights/0/spot/innerConeAngle",
                    "/cameras/0/orthographic/zfar", "/nodes/0/extras/heat",
                    "/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength",
                    "/materials/0/extensions/KHR_materials_ior/ior", "/extras/values/Rig~1mood"]
        visible = "/nodes/0/extensions/KHR_node_visibility/visible"
        gltf.animation("Flicker", [
            *(gltf.channel(None, pointer, [0, 1], [i, 0.25]) for i, pointer in enumerate(pointers)),
            gltf.channel(None, visible, [0, 0.5], gltf.accessor([1, 0], UBYTE), "STEP")])
        glb = self.export(gltf)
        self.assertCountEqual(
            [each["target"]["extensions"]["KHR_animation_pointer"]["pointer"]
             for each in glb.json["animations"][0]["channels"]], [*pointers, visible])
        self.assertEqual(glb.json["cameras"], [camera])
        self.assertEqual(glb.json["extensions"], gltf.json["extensions"])
        self.assertEqual(glb.node("Rig"), gltf.json["nodes"][0])
        self.assertEqual(glb.json["extras"], gltf.json["extras"])
        self.assertIn("KHR_materials_emissive_strength", glb.json["extensionsUsed"])
        self.assert_plays_alike()
        self.assert_plays_alike("--clip", "Flicker", "--fps", 4)

    def test_values_outside_gltfs_ranges_are_brought_in(self):
        gltf = Gltf()
        gltf.add("materials", name="Hot", emissiveFactor=[4, 2, 0],
                 pbrMetallicRoughness={"roughnessFactor": 1.5, "metallicFactor": -1})
        gltf.node("Box", mesh=gltf.point_mesh([0, 0, 0], material=0))
        (material,) = self.export(gltf).json["materials"]
        self.assertEqual(material["pbrMetallicRoughness"], {"metallicFactor": 0})
        self.assertEqual(material["emissiveFactor"], [1, 0.5, 0])
        self.assertEqual(material["extensions"],
                         {"KHR_materials_emissive_strength": {"emissiveStrength": 4}})
        self.assertIn('material "Hot"', self.warnings)


if __name__ == "__main__":
    unittest.main()
