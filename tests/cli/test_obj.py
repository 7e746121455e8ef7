"""Wavefront OBJ files, through the command."""
import unittest

from ulna_cli import CommandTest

SQUARE = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\n"
PAINTED = ("# two triangles\nmtllib my paints.mtl\no Wall\n" + SQUARE +
           "vt 0 0\nvt 1 0.25\nvn 0 0 1\nusemtl Red\nf 1/1/1 2/2/1 3/2/1\n"
           "usemtl Blue\nf -4//1 -2//1 -1//1\n")
PAINTS = "newmtl Red\nKd 1 0 0\n\nnewmtl Blue\nKd 0 0 0.5\nd 0.25\n"


class Obj(CommandTest):
    def save(self, text, name="wall.obj"):
        (self.folder / name).write_bytes(text.encode())
        return name

    def mesh(self, text):
        (only,) = self.info(self.save(text))["meshes"]
        return only

    def test_positions_arrive_as_written(self):
        vertices = self.pose(self.save(SQUARE + "f 1 2 3 4"), "--mesh")["vertices"]
        self.assertEqual(sorted(vertices), [[0, 0, 0], [0, 1, 0], [2, 0, 0], [2, 1, 0]])

    def test_only_smooth_faces_share_vertices(self):
        roof = SQUARE + "v 1 2 1\n{}\nf 1 2 3 4\nf 4 3 5\n"
        self.assertEqual(self.mesh(roof.format("s off"))["vertices"], 7)
        self.assertEqual(self.mesh(roof.format("s 1"))["vertices"], 5)
        self.assertEqual(self.mesh(roof.format("s 1"))["triangles"], 3)

    def test_ways_of_saving_give_the_same_asset(self):
        assets = set()
        for change in (str, lambda text: text.replace("\n", "\r\n"),
                       lambda text: text.replace("\n", "\r"), lambda text: "\ufeff" + text,
                       lambda text: text.replace("\n", " \n\n\t"), str.rstrip,
                       lambda text: text.replace("\nf ", "\nF \\\r\n ").replace("Kd", "kd")):
            self.save(change(PAINTS), "my paints.mtl")
            assets.add(self.import_asset(self.save(change(PAINTED))).read_bytes())
            self.assertEqual(self.report["warnings"], [])
        self.assertEqual(len(assets), 1)

    def test_missing_files_are_warnings(self):
        self.import_asset(self.save(PAINTED))
        self.assertIn("my paints.mtl", self.report["warnings"][0])
        self.save(PAINTS + "map_Kd -clamp on -s 2 2 1 art\\old bricks.png\n", "my paints.mtl")
        self.import_asset("wall.obj")
        self.assertIn('"art/old bricks.png"', self.report["warnings"][0])

    def test_faults_name_their_line(self):
        for tail, words in [("f 1 2 5", "position 5, but there are 4"), ("f 0 1 2", "position 0"),
                            ("f 1 2 -5", "position -5"), ("f 1/1 2/1 3/1", "texture coordinate"),
                            ("f 1 2", "needs 3 corners"), ("f 1 2 3x", "a corner such as"),
                            ("v 1 2\n", "3 numbers, not 2"), ("v 1 2 1e99", "finite")]:
            message = self.refusal("info", self.save(SQUARE + tail))
            self.assertIn("wall.obj: line 5", message)
            self.assertIn(words, message)
        self.assertIn("no faces", self.refusal("info", self.save(SQUARE)))
        self.save("newmtl Red\nKd red\n", "my paints.mtl")
        self.assertIn("my paints.mtl, line 2", self.refusal("info", self.save(PAINTED)))


if __name__ == "__main__":
    unittest.main()
