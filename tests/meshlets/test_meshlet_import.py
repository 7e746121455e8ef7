"""Meshlets as `ulna import` and `ulna info` show them."""
import unittest

from gltf_builder import Gltf
from ulna_cli import ROOT, CommandTest

CHARACTER = ROOT / "assets" / "character.glb"


class MeshletImport(CommandTest):
    def test_they_are_built_by_default_and_shown(self):
        asset = self.import_asset(CHARACTER, "--meshes-only")
        self.assertEqual(self.report["classic_meshes"], [])
        mesh, = self.info(asset)["meshes"]
        self.assertGreater(mesh["meshlets"]["clusters"], mesh["triangles"] / 128)
        self.assertGreater(mesh["meshlets"]["levels"], 4)
        self.assertLess(mesh["meshlets"]["coarsest_triangles"], mesh["triangles"] / 20)
        self.assertRegex(self.ulna("info", asset).stdout, r"meshlets: \d+ clusters in \d+ levels")
        self.assertEqual(self.info(CHARACTER)["meshes"], [mesh])

    def test_a_flag_or_a_setting_leaves_them_out(self):
        (self.folder / "plain.json").write_text('{"meshlets": false}')
        for arguments in (["--no-meshlets"], ["--settings", "plain.json"]):
            asset = self.import_asset(CHARACTER, "--meshes-only", *arguments)
            self.assertIsNone(self.info(asset)["meshes"][0]["meshlets"])

    def test_the_report_names_a_mesh_that_needs_more_influences(self):
        gltf = Gltf()
        skin = gltf.skin([gltf.node(f"Joint{i}", translation=[i, 0, 0]) for i in range(6)])
        for name, count in (("Belt", 4), ("Cape", 6)):
            weights = {joint: 1 / count for joint in range(count)}
            mesh = gltf.point_mesh([0, 1, 0], weights)
            gltf.json["meshes"][mesh]["name"] = name
            gltf.node(name, mesh=mesh, skin=skin)
        model = gltf.save(self.folder / "hero.glb")
        belt, cape = self.info(self.import_asset(model))["meshes"]
        self.assertEqual((belt["meshlets"]["clusters"], cape["meshlets"]), (1, None))
        self.assertEqual([each["name"] for each in self.report["classic_meshes"]], ["Cape"])
        self.assertRegex(self.ulna("import", model, "-o", "hero.ulna").stdout,
                         '"Cape" takes the classic path.*four influences')


if __name__ == "__main__":
    unittest.main()
