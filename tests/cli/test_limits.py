"""A file past a limit of docs/limits.md is refused by that limit, within a cap on memory."""
import json
import os
import struct
import subprocess
import unittest
import zlib
from bisect import bisect_left

from fuzz_seeds import INPUTS
from gltf_builder import FLOAT, Gltf, rotation
from pictures import Picture, write_png
from test_memory_cap import BVH, MEBIBYTE, cap
from ulna_cli import ULNA, CommandTest, has_address_sanitizer

SANITIZED = has_address_sanitizer()
WEIGHT = "past the limit of 256 MiB and 512 times their size"
PERSON = (INPUTS / "bvh" / "seed-person.bvh").read_text()


def strip(gltf, count, **fields):
    """Vertices with a shared normal, so that none is split."""
    normals = {"NORMAL": gltf.accessor([[0, 0, 1]] * count)}
    return gltf.primitive([[i // 2, i % 2, 0] for i in range(count)], attributes=normals, mode=5,
                          **fields)


def instances(count, vertices, targets=0):
    gltf = Gltf()
    primitive = strip(gltf, vertices)
    if targets:
        primitive["targets"] = [{"POSITION": gltf.accessor([[0, 0, 1]] * vertices)}] * targets
    gltf.json["nodes"] = [{"mesh": gltf.mesh(primitive)}] * count
    return gltf


def clips(count, times):
    gltf = Gltf()
    gltf.animation("", [gltf.channel(gltf.node(), "translation", times, [[0, 0, 0]] * len(times))])
    gltf.json["animations"] *= count
    return gltf


def textured(image):
    gltf = Gltf()
    texture = gltf.add("textures", source=gltf.add("images", uri=image))
    material = gltf.add("materials", pbrMetallicRoughness={"baseColorTexture": {"index": texture}})
    gltf.node(mesh=gltf.mesh(strip(gltf, 3, material=material)))
    return gltf


def fbx(objects, links=""):
    return f"; FBX 7.4.0\nObjects: {{\n{objects}}}\nConnections: {{\n{links}}}\n"


class Limits(CommandTest):
    def capped(self, *arguments, status):
        return self.ulna(*arguments, "-o", "out", status=status,
                         preexec_fn=None if SANITIZED else cap(128 * MEBIBYTE)).stderr

    def save(self, content, name="model"):
        data = content.glb() if isinstance(content, Gltf) else content.encode()
        (self.folder / name).write_bytes(data)
        return name

    def assert_refused(self, content, words, *more):
        self.assertIn(words, self.capped("import", self.save(content), *more, status=1))
        self.assertFalse((self.folder / "out").exists())

    def test_file_size(self):
        os.truncate(self.folder / self.save("", "huge"), (2 << 30) + 1)
        self.assertIn("limit of 2 GiB", self.capped("import", "huge", status=1))
        self.assert_refused(textured("huge"), "limit of 2 GiB")

    def test_nesting(self):
        deep = '{"asset": ' + "[" * 2048 + "]" * 2048 + "}"
        self.assert_refused(deep, "maximum parsing depth")
        for flag in "--graph", "--settings":
            self.assert_refused(clips(1, [0]), "maximum parsing depth", flag, self.save(deep, "x"))
        self.assert_refused("; FBX 7.4.0\n" + "A: {\n" * 65, "deeper than the limit of 64")

    def test_joints(self):
        gltf = Gltf()
        gltf.json["nodes"] = [{}] * 65536
        self.assert_refused(gltf, "limit of 65535")
        models = "".join(f'Model: {i + 1}, "Model::n", "" {{\n}}\n' for i in range(65536))
        self.assert_refused(fbx(models), "limit of 65535")
        self.assert_refused(BVH.replace("CHANNELS 3", "CHANNELS 13"), "limit of 12")

    def test_what_only_fbx_has(self):
        self.assert_refused(fbx(f'Model: 1, "Model::{"n" * 4097}", "" {{\n}}\n'), "limit of 4096")
        objects = ('AnimationStack: 1, "AnimStack::a", "" {\n}\nAnimationLayer: 2, "", "" {\n}\n'
                   'AnimationCurve: 3, "", "" {\nKeyTime: 0,46186158000\nKeyValueFloat: 1,2\n'
                   'KeyAttrFlags: 4\nKeyAttrDataFloat: 0,0,0,0\nKeyAttrRefCount: 2\n}\n')
        links = 'C: "OO",2,1\n'
        for node in range(1000, 1300):
            objects += (f'Model: {node}, "Model::n", "" {{\nProperties70: {{\n'
                        'P: "InheritType", "", "", "",0\n}\n}\n'
                        f'AnimationCurveNode: {node + 1000}, "", "" {{\n}}\n')
            links += (f'C: "OO",{node},{node - 1}\nC: "OO",{node + 1000},2\n'
                      f'C: "OP",{node + 1000},{node},"Lcl Scaling"\n'
                      f'C: "OP",3,{node + 1000},"d|X"\n')
        self.assert_refused(fbx(objects, links), "limit of 256 animated scales")

    def test_meshes(self):
        self.assert_refused(instances(16385, 2048), "vertices are past the limit of 33554432")
        self.assert_refused(instances(1, 3, 4097), "morph targets are past the limit of 4096")
        self.assert_refused(instances(257, 3, 4096), "morph targets are past the limit of 1048576")
        self.assert_refused(instances(4097, 1024, 16), "deltas are past the limit of 67108864")
        gltf = instances(44740, 3)
        gltf.json["meshes"][0]["primitives"][0].update(
            mode=4, indices=gltf.accessor([0, 1, 2] * 1000, 5121))
        self.assert_refused(gltf, "indices are past the limit of 134217728")

    def test_clips(self):
        gltf = clips(1, [0])
        gltf.json["animations"] = [{}] * 65536
        self.assert_refused(gltf, "limit of 65535")
        self.assert_refused(clips(1, [0, 7 * 86400 + 1]), "limit of 604800 s")
        self.assert_refused(BVH + "Frames: 2\nFrame Time: 604801\n0 0 0\n0 0 0\n", "of 7 days")
        self.assert_refused(BVH + "Frames: 16777217\nFrame Time: 0.01\n", "limit of 16777216")
        self.capped("import", self.save(clips(1, [0, 1 / 120, 7 * 86400])), status=0)

    def test_growth(self):
        gltf = Gltf()
        zeros = gltf.add("accessors", componentType=FLOAT, count=30_000_000, type="VEC3")
        gltf.node(mesh=gltf.mesh({"attributes": {"POSITION": zeros}}))
        self.assert_refused(gltf, "past the limit of 512 times")
        self.assert_refused(instances(1000, 2000), WEIGHT)
        self.assert_refused(instances(250, 3, 4096), WEIGHT)
        self.assert_refused(clips(400, list(range(14000))), WEIGHT)
        gltf = instances(20000, 3)
        gltf.json["meshes"][0]["name"] = "n" * 100_000
        self.assert_refused(gltf, WEIGHT)
        gltf = Gltf()
        gltf.add("materials", name="n" * 200_000)
        gltf.animation("", [gltf.channel(None, "/materials/0/alphaCutoff", [0, 1], [0, 1])])
        gltf.json["animations"] *= 1000
        self.assert_refused(gltf, WEIGHT)

    def test_a_side_file_counts_once(self):
        (self.folder / "big").write_bytes(bytes(MEBIBYTE))
        spellings = ["./" * (i // 40 + 1) + "/" * (i % 40) + "big" for i in range(1000)]
        gltf = Gltf()
        gltf.json["images"] = [{"uri": each} for each in spellings]
        self.assert_refused(gltf, WEIGHT)
        gltf = Gltf()
        for each in spellings:
            view = gltf.add("bufferViews", byteLength=36,
                            buffer=gltf.add("buffers", uri=each, byteLength=36))
            corners = gltf.add("accessors", bufferView=view, componentType=FLOAT, count=3,
                               type="VEC3")
            gltf.node(mesh=gltf.mesh({"attributes": {"POSITION": corners}}))
        self.capped("import", self.save(gltf), status=0)

    def test_frames_that_would_be_sampled(self):
        words = "frames, past the limit of 1"
        slow, person = self.save(PERSON.replace("0.0333333", "40000")), self.save(PERSON, "person")
        self.assertIn(words, self.capped("retarget", slow, "--to", person, status=1))
        gltf = Gltf()
        hips = gltf.node("Hips", translation=[0, 0.95, 0])
        gltf.node("Spine", hips, translation=[0, 0.105, 0])
        gltf.node("Head", hips, translation=[0, 0.605, 0])
        gltf.animation("slow", [gltf.channel(hips, "rotation", [0, 1 / 120, 100_000],
                                             [rotation("x", 30 * i) for i in range(3)])])
        self.assert_refused(PERSON, words, self.save(gltf, "clip"))

    def test_a_picture_is_left_out(self):
        write_png(self.folder / "wide.png", Picture(1, 1, bytes(4)))
        png = bytearray((self.folder / "wide.png").read_bytes())
        png[16:24] = struct.pack(">II", 8193, 8192)
        png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
        (self.folder / "wide.png").write_bytes(png)
        gltf = textured("wide.png")
        gltf.json["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] = gltf.accessor(
            [[0, 0], [1, 0], [0, 1]])
        self.assertIn("1 to 8192", self.capped("ps1", "import", self.save(gltf), status=0))

    def test_graphs(self):
        def layer(**fields):
            return {"parameters": {"x": 0}, "layers": [{"states": [{"name": "a"}], **fields}]}

        def space(count, name="a"):
            return {"name": name, "blend": "x",
                    "points": [{"clip": "c", "at": i} for i in range(count)]}

        nested = {"name": "a"}
        for depth in range(9):
            nested = {"name": f"m{depth}", "states": [nested]}
        gltf = clips(1, [0, 1])
        for graph, words in [
                ({**layer(), "parameters": {f"p{i}": 0 for i in range(257)}}, "limit of 256"),
                ({"layers": layer()["layers"] * 17}, "limit of 16"),
                (layer(states=[{"name": "a", "input": 17}]), "from 1 to 16"),
                (layer(states=[nested]), "deeper than 8"),
                (layer(states=[space(33)]), "2 to 32 points"),
                (layer(states=[{"name": f"s{i}"} for i in range(4097)]), "limit of 4096"),
                (layer(states=[space(32, f"s{i}") for i in range(129)]), "limit of 4096"),
                (layer(transitions=[{"to": "a", "exit": 1}] * 4097), "limit of 4096"),
                (layer(transitions=[{"to": "a", "when": ["x > 0"] * 4097}]), "limit of 4096"),
                (layer(mask={f"j{i}": 1 for i in range(4097)}), "limit of 4096")]:
            with self.subTest(str(graph)[:150]):
                self.assert_refused(gltf, words, "--graph", self.save(json.dumps(graph), "graph"))

    @unittest.skipIf(SANITIZED, "the sanitizer needs terabytes of address space")
    def test_no_cap_crashes_the_libraries_beneath(self):
        instances(1, 24_000).save(self.folder / "model.gltf")
        command = [ULNA, "import", "model.gltf", "-o", "out"]
        caps = range(8 * MEBIBYTE, 256 * MEBIBYTE, MEBIBYTE // 2)

        def run(size, *words):
            return subprocess.run(words, cwd=self.folder, capture_output=True, text=True,
                                  preexec_fn=cap(size))

        starts = bisect_left(caps, True, key=lambda size: not run(size, ULNA, "help").returncode)
        for refusals, size in enumerate(caps[starts + 1:]):
            done = run(size, *command)
            if done.returncode == 0:
                break
            self.assertEqual(done.returncode, 1, f"under {size} bytes: {done.stderr}")
            self.assertIn("out of memory", done.stderr)
        self.assertEqual(done.returncode, 0)
        self.assertGreater(refusals, 5)


if __name__ == "__main__":
    unittest.main()
