"""The built-in character: it is what its generator makes, fits the console, and moves well."""
import json
import math
import struct
import subprocess
import sys
import unittest
import zlib

from gltf_builder import CODES
from ulna_cli import ROOT, CommandTest, positions, properties

CHARACTER = ROOT / "assets" / "character.glb"
TRAVEL = {"idle": 0, "walk": 0.76, "run": 1.7, "jump": 0.7, "wave": 0}


class Glb:
    def __init__(self, path):
        data = path.read_bytes()
        (size,) = struct.unpack_from("<I", data, 12)
        self.json, self.binary = json.loads(data[20:20 + size]), data[28 + size:]
        self.png = self.view(self.json["images"][0]["bufferView"])

    def view(self, index):
        view = self.json["bufferViews"][index]
        return self.binary[view["byteOffset"]:view["byteOffset"] + view["byteLength"]]

    def numbers(self, index):
        accessor = self.json["accessors"][index]
        return memoryview(self.view(accessor["bufferView"])).cast(CODES[accessor["componentType"]])

    def png_chunk(self, kind):
        start = self.png.index(kind)
        return self.png[start + 4:][:int.from_bytes(self.png[start - 4:start], "big")]


class Character(CommandTest):
    def frames(self, clip, *arguments, fps=30):
        return self.poses(CHARACTER, "--clip", clip, "--fps", fps, *arguments)

    def test_the_file_is_what_the_generator_makes(self):
        """Another libm may round differently, and another zlib may compress differently."""
        generator = ROOT / "assets" / "generator" / "generate.py"
        subprocess.run([sys.executable, "-B", generator, self.folder / "new.glb"], check=True)
        old, new = Glb(CHARACTER), Glb(self.folder / "new.glb")
        for key in (old.json.keys() | new.json.keys()) - {"accessors", "bufferViews", "buffers"}:
            self.assertEqual(old.json[key], new.json[key])
        for index in range(len(old.json["accessors"])):
            self.assert_near(old.numbers(index), new.numbers(index), 1e-5)
        self.assertEqual(old.png_chunk(b"PLTE"), new.png_chunk(b"PLTE"))
        texels = [zlib.decompress(glb.png_chunk(b"IDAT")) for glb in (old, new)]
        self.assertLessEqual(sum(a != b for a, b in zip(*texels, strict=True)), 4)

    def test_it_fits_the_console(self):
        glb = Glb(CHARACTER)
        ((primitive,),) = (mesh["primitives"] for mesh in glb.json["meshes"])
        self.assertLess(len(glb.numbers(primitive["indices"])), 3 * 1500)
        self.assertLessEqual(len(glb.numbers(primitive["attributes"]["POSITION"])), 3 * 4096)
        self.assertEqual(struct.unpack_from(">IIB", glb.png_chunk(b"IHDR")), (256, 256, 4))
        self.assertLessEqual(max(len(node["name"]) for node in glb.json["nodes"]), 31)
        bones = len(glb.json["skins"][0]["joints"])
        self.assertEqual(bones, 25)
        frames = sum(len(glb.numbers(clip["samplers"][0]["input"]))
                     for clip in glb.json["animations"])
        bytes_in_a_matrix = 24  # Twelve 16-bit numbers.
        self.assertLessEqual(frames * bones * bytes_in_a_matrix, 192 * 1024)

    def test_it_imports_cleanly_and_stands_on_the_ground(self):
        asset = self.import_asset(CHARACTER)
        self.assertEqual(self.report["warnings"], [])
        self.assertEqual([clip["name"] for clip in self.report["clips"]], list(TRAVEL))
        rest = self.pose(asset, "--mesh")
        heights = [y for _, y, _ in rest["vertices"]]
        self.assert_near([min(heights), max(heights)], [0, 1.6], 0.001)
        self.assertGreater(positions(rest)["LeftToes"][2], positions(rest)["LeftFoot"][2])
        self.assertGreater(positions(rest)["LeftHand"][0], 0)

    def test_clips_end_as_they_began_apart_from_the_travel(self):
        for clip, travel in TRAVEL.items():
            first, *_, last = self.frames(clip)
            for before, after in zip(first["joints"], last["joints"]):
                if before["name"] != "Body":
                    after["matrix"][11] -= travel
                self.assert_near(before["matrix"], after["matrix"], 0.005)
            for key, values in properties(first).items():
                self.assert_near(values, properties(last)[key], 0.005)

    def test_a_foot_stays_put_after_its_step(self):
        checked = 0
        for clip in Glb(CHARACTER).json["animations"]:
            frames = self.frames(clip["name"])
            for event in clip["extras"]["events"]:
                landing = round(event["time"] * 30)
                toes = event["payload"]["foot"].title() + "Toes"
                # From when the foot has rolled flat until it leaves the ground.
                start, end = {"walk": (4, 18), "run": (2, 6), "jump": (0, 17)}[clip["name"]]
                places = [positions(frame)[toes] for frame in frames[landing:][start:end]]
                self.assertLess(max(math.dist(place, places[0]) for place in places), 0.001)
                self.assertLess(places[0][1], 0.02)
                self.assertGreater(math.dist(positions(frames[landing - 3])[toes], places[0]), 0.03)
                checked += 1
        self.assertEqual(checked, 6)

    def test_nothing_sinks_into_the_ground(self):
        for clip in ("walk", "run", "jump"):
            heights = [y for frame in self.frames(clip, "--mesh") for _, y, _ in frame["vertices"]]
            self.assertGreater(min(heights), -0.01, clip)

    def test_both_morphs_are_used_in_full(self):
        weights = [frame["properties"][0]["values"] for frame in self.frames("wave")]
        self.assert_near([max(morph) for morph in zip(*weights)], [1, 1], 0.01)


if __name__ == "__main__":
    unittest.main()
