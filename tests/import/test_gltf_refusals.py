"""A bad glTF file ends the command with status 1 and a message, and spares the previous output."""
import math
import unittest

from gltf_builder import UBYTE, Gltf
from ulna_cli import CommandTest, positions


def walker(x=2):
    gltf = Gltf()
    hips = gltf.node("Hips", mesh=gltf.point_mesh([0, 0, 0]))
    gltf.animation("Walk", [gltf.channel(hips, "translation", [0, 1], [[0, 0, 0], [x, 0, 0]])])
    return gltf


class Refusals(CommandTest):
    def assert_refused(self, data, *words):
        (self.folder / "bad.glb").write_bytes(data)
        (self.folder / "out.ulna").write_bytes(b"previous")
        before = sorted(self.folder.iterdir())
        message = self.refusal("import", "bad.glb", "-o", "out.ulna")
        for word in ("bad.glb", *words):
            self.assertIn(word, message)
        self.assertEqual((self.folder / "out.ulna").read_bytes(), b"previous")
        self.assertEqual(sorted(self.folder.iterdir()), before)

    def test_truncation(self):
        whole = walker().glb()
        for size in (7, 19, len(whole) // 2, len(whole) - 1):
            self.assert_refused(whole[:size], "truncated")
        self.assert_refused(walker().text()[:-1], "truncated")

    def test_buffer_file_short_or_missing(self):
        gltf = walker()
        self.assert_refused(gltf.text(uri="hero.bin"), "hero.bin", "no such file")
        (self.folder / "hero.bin").write_bytes(gltf.buffer[:-1])
        self.assert_refused(gltf.text(uri="hero.bin"), "hero.bin is truncated")

    def test_nan_key(self):
        self.assert_refused(walker(math.nan).glb(), "Walk", "key 1", "NaN")

    def test_cycle(self):
        gltf = walker()
        gltf.node("Spine", 0, children=[0])
        self.assert_refused(gltf.glb(), "Hips", "cycle")

    def test_index_out_of_range(self):
        gltf = walker()
        gltf.json["meshes"][0]["primitives"][0]["indices"] = gltf.accessor([0, 1, 3], UBYTE)
        self.assert_refused(gltf.glb(), "index 3 is out of range")

    def test_draco(self):
        gltf = walker()
        gltf.json["extensionsRequired"] = ["KHR_draco_mesh_compression"]
        self.assert_refused(gltf.glb(), "KHR_draco_mesh_compression", "export")

    def test_asset_in_place_of_a_model(self):
        model = walker().save(self.folder / "hero.glb")
        asset = self.import_asset(model)
        self.assertIn(".ulna asset", self.refusal("import", asset, "-o", "again.ulna"))

    def test_buffer_outside_the_project(self):
        gltf = walker()
        project = self.folder / "project"
        (project / "models").mkdir(parents=True)
        (project / "inside.bin").write_bytes(gltf.buffer)
        (self.folder / "outside.bin").write_bytes(gltf.buffer)
        command = ("pose", "models/hero.gltf", "--clip", "Walk")

        (project / "models" / "hero.gltf").write_bytes(gltf.text(uri="../inside.bin"))
        self.ulna(*command, cwd=project)

        (project / "models" / "hero.gltf").write_bytes(gltf.text(uri="../../outside.bin"))
        command = ("import", "models/hero.gltf", "-o", "hero.ulna")
        self.assertIn("--allow-folder", self.ulna(*command, cwd=project, status=1).stderr)
        self.ulna(*command, "--allow-folder", "..", cwd=project)
        pose = self.pose(project / "hero.ulna", "--clip", "Walk", "--time", 1)
        self.assert_near(positions(pose)["Hips"], [2, 0, 0])


if __name__ == "__main__":
    unittest.main()
