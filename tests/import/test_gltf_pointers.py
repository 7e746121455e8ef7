"""KHR_animation_pointer channels against the specification's interpolation, worked out here."""
import bisect
import json
import math
import struct
import unittest

from gltf_builder import UBYTE, Gltf
from ulna_cli import SHARED, CommandTest, properties

SAMPLE = SHARED / "corpus" / "gltf" / "AnimateAllTheThings" / "AnimateAllTheThings.gltf"
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
RENAMED = {"normalTexture/scale": "normalScale", "occlusionTexture/strength": "occlusionStrength"}


def read_floats(document, buffer, index):
    accessor = document["accessors"][index]
    start = document["bufferViews"][accessor["bufferView"]].get("byteOffset", 0)
    return struct.unpack_from(f"<{accessor['count'] * WIDTHS[accessor['type']]}f", buffer,
                              start + accessor.get("byteOffset", 0))


def interpolate(times, values, time, is_rotation):
    width = len(values) // len(times)
    after = bisect.bisect_right(times, time)
    first, second = max(after - 1, 0), min(after, len(times) - 1)
    a, b = (values[key * width:(key + 1) * width] for key in (first, second))
    share = (time - times[first]) / (times[second] - times[first]) if first != second else 0
    weights = [1 - share, share]
    if is_rotation:
        a, b = ([x / math.hypot(*q) for x in q] for q in (a, b))
        cosine = sum(x * y for x, y in zip(a, b))
        angle = math.acos(min(abs(cosine), 1))
        if angle > 1e-6:
            weights = [math.sin(weight * angle) / math.sin(angle) for weight in weights]
        weights[1] = math.copysign(weights[1], cosine)
    return [x * weights[0] + y * weights[1] for x, y in zip(a, b)]


def property_key(document, pointer):
    """The (target, schema, property) under which `ulna pose` prints a pointer."""
    table, index, *path = pointer.removeprefix("/extensions/KHR_lights_punctual").split("/")[1:]
    owner = document["extensions"]["KHR_lights_punctual"] if table == "lights" else document
    name, text = owner[table][int(index)].get("name", ""), "/".join(path)
    if "KHR_texture_transform" in path:
        return name, "material", f"{path[-4]}/{path[-1]}"
    if text == "normalTexture/offset" or "extensions" in path and path[-1] != "emissiveStrength":
        return pointer, "generic", "value"
    return name, "morph" if text == "weights" else table[:-1], RENAMED.get(text, path[-1])


def carry(nodes, parents, index, point):
    """Takes a point from a node's space to model space."""
    while index is not None:
        node = nodes[index]
        x, y, z, w = node.get("rotation", [0, 0, 0, 1])
        rows = ([1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
                [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
                [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)])
        scaled = [p * s for p, s in zip(point, node.get("scale", [1, 1, 1]))]
        point = [sum(r * p for r, p in zip(row, scaled)) + offset
                 for row, offset in zip(rows, node.get("translation", [0, 0, 0]))]
        index = parents.get(index)
    return point


class Pointers(CommandTest):
    def test_each_schema_reaches_the_pose(self):
        gltf = Gltf()
        gltf.json["extensions"] = {"KHR_lights_punctual": {"lights": [{"name": "Sun"}]}}
        gltf.add("cameras", name="Eye", type="perspective", perspective={"yfov": 1, "znear": 1})
        gltf.add("materials", name="Skin", extensions={"KHR_materials_ior": {"ior": 1.25}})
        gltf.node("Face", mesh=gltf.point_mesh([0, 0, 0], morph=[0, 1, 0]))
        ior = "/materials/0/extensions/KHR_materials_ior/ior"
        pointers = ["/nodes/0/weights", "/cameras/0/perspective/yfov", "/materials/0/alphaCutoff",
                    "/extensions/KHR_lights_punctual/lights/0/intensity", ior]
        gltf.animation("All", [
            gltf.channel(None, "/nodes/0/extensions/KHR_node_visibility/visible", [0, 0.5],
                         gltf.accessor([1, 0], UBYTE), "STEP"),
            *(gltf.channel(None, pointer, [0, 1], [0, 1]) for pointer in pointers)])
        asset = self.import_asset(gltf.save(self.folder / "all.gltf"), "--lossless")
        found = properties(self.pose(asset, "--clip", "All", "--time", 0.75))
        for pointer in pointers:
            self.assertEqual(found[property_key(gltf.json, pointer)], [0.75])
        self.assertEqual(found["Face", "node", "visible"], [0])
        self.assertEqual(properties(self.pose(asset))[ior, "generic", "value"], [1.25])

    def glowing(self, *names):
        """A chain of nodes, listed from its tip to its root, whose "Lamp" has a value."""
        gltf = Gltf()
        for index, name in enumerate(names):
            gltf.node(name, children=[index - 1] if index else None, extras={"glow": index})
        pointer = f"/nodes/{names.index('Lamp')}/extras/glow"
        gltf.animation("Glow", [gltf.channel(None, pointer, [0, 1], [0, 8]),
                                gltf.channel(len(names) - 1, "scale", [0], [[1, 1, 1]])])
        return gltf

    def assert_glow(self, asset, name, clip=0):
        self.ulna("export", asset, "-o", "again.glb")
        for each in (asset, "again.glb"):
            pose = self.pose(each, "--clip-index", clip, "--time", 0.5)
            self.assertEqual(properties(pose), {(name, "generic", "value"): [4]})

    def test_a_generic_pointer_follows_its_node(self):
        gltf = self.glowing("Lamp", "Arm", "Root")
        model = gltf.save(self.folder / "lamp.glb")
        self.assert_glow(self.import_asset(model), "/nodes/2/extras/glow")
        other = self.glowing("Lamp", "Cable", "Arm", "Root").save(self.folder / "other.glb")
        self.assert_glow(self.import_asset(model, other), "/nodes/2/extras/glow", clip=1)

    def test_a_generic_pointer_outlives_stripping(self):
        gltf = Gltf()
        gltf.node("Control")
        gltf.node("Lamp")
        gltf.node("Body", mesh=gltf.point_mesh([0, 0, 0]))
        gltf.animation("Glow", [gltf.channel(None, "/nodes/1/extras/glow", [0, 1], [0, 8])])
        model = gltf.save(self.folder / "lamp.glb")
        self.assert_glow(self.import_asset(model, "--strip"), "Lamp/extras/glow")
        self.assert_glow(self.import_asset(model, "--strip", "--keep", "Lamp"),
                         "/nodes/0/extras/glow")

    def test_clips_are_exported_without_any_node(self):
        gltf = Gltf()
        gltf.add("materials", name="Fog")
        gltf.animation("Empty", [])
        gltf.animation("Fade", [gltf.channel(None, "/materials/0/alphaCutoff", [0, 1], [0, 1])])
        done = self.ulna("export", gltf.save(self.folder / "fog.glb"), "-o", "again.glb")
        self.assertIn('"Empty" is left out', done.stderr)
        pose = self.pose("again.glb", "--clip", "Fade", "--time", 0.5)
        self.assertEqual(properties(pose), {("Fog", "material", "alphaCutoff"): [0.5]})

    def assert_joints(self, pose, nodes):
        parents = {child: i for i, node in enumerate(nodes) for child in node.get("children", [])}
        for index, node in enumerate(nodes):
            for point in ([0, 0, 0], [0.1, 0, 0], [0, 0.1, 0]):
                want = carry(nodes, parents, index, point)
                candidates = [[sum(m * p for m, p in zip(joint["matrix"][row:], [*point, 1]))
                               for row in (0, 4, 8)]
                              for joint in pose["joints"] if joint["name"] == node["name"]]
                self.assert_near(min(candidates, key=lambda got: math.dist(got, want)), want, 1e-3)

    @unittest.skipUnless(SAMPLE.exists(), "needs ../shared")
    def test_every_channel_of_the_khronos_sample(self):
        document = json.loads(SAMPLE.read_bytes())
        buffer = (SAMPLE.parent / document["buffers"][0]["uri"]).read_bytes()
        (animation,) = document["animations"]
        curves = {}
        for channel in animation["channels"]:
            sampler = animation["samplers"][channel["sampler"]]
            self.assertEqual(sampler.get("interpolation", "LINEAR"), "LINEAR")
            pointer = channel["target"]["extensions"]["KHR_animation_pointer"]["pointer"]
            curves[pointer] = [read_floats(document, buffer, sampler[end])
                               for end in ("input", "output")]

        asset = self.import_asset(SAMPLE, "--lossless")
        self.assertEqual(len(curves), len(animation["channels"]) - 1)
        self.assertEqual(sum("twice" in warning for warning in self.report["warnings"]), 1)
        for pose in self.poses(asset, "--clip-index", 0, "--fps", 3.7):
            found = properties(pose)
            for pointer, (times, values) in curves.items():
                want = interpolate(times, values, pose["time"], pointer.endswith("/rotation"))
                key = property_key(document, pointer)
                if key[1] == "node":
                    document["nodes"][int(pointer.split("/")[2])][key[2]] = want
                else:
                    self.assert_near(found[key], want, 1e-4 * max(1, *map(abs, want)))
            self.assert_joints(pose, document["nodes"])


if __name__ == "__main__":
    unittest.main()
