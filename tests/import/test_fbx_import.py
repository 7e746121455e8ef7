"""FBX files through the command line."""
import json
import math
import struct
import unittest

from gltf_builder import Gltf
from ulna_cli import SHARED, CommandTest, positions, properties

PNG = b"\x89PNG\r\n\x1a\n"

# In centimetres and Z-up. The arm turns by 90 degrees about the file's Z in one second.
HERO = r"""; FBX 7.5.0 project file
GlobalSettings: { Properties70: {
    P: "UpAxis", "int", "Integer", "",2
    P: "FrontAxis", "int", "Integer", "",1
    P: "FrontAxisSign", "int", "Integer", "",-1
    P: "CoordAxis", "int", "Integer", "",0
} }
Objects: {
    Model: 1, "Model::Arm", "LimbNode" { Properties70: {
        P: "Lcl Translation", "Lcl Translation", "", "A",0,0,100
        P: "grip", "Number", "", "A+U",0
    } }
    Model: 2, "Model::Body", "Mesh" { }
    Geometry: 3, "Geometry::", "Mesh" {
        Vertices: *9 { a: 100,0,100,200,0,100,100,0,200 }
        PolygonVertexIndex: *3 { a: 0,1,-3 }
    }
    Deformer: 4, "Deformer::", "Skin" { }
    Deformer: 5, "SubDeformer::", "Cluster" {
        Indexes: *3 { a: 0,1,2 }
        Weights: *3 { a: 1,1,1 }
        Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,-100,1 }
    }
    Material: 6, "Material::cloth", "" { }
    Texture: 7, "Texture::", "" {
        FileName: "D:\art\maps\cloth.png"
        RelativeFilename: "maps\cloth.png"
    }
    AnimationStack: 8, "AnimStack::Wave", "" { Properties70: {
        P: "LocalStop", "KTime", "Time", "",46186158000
    } }
    AnimationLayer: 9, "AnimLayer::", "" { }
    AnimationCurveNode: 10, "AnimCurveNode::R", "" { }
    AnimationCurveNode: 11, "AnimCurveNode::grip", "" { }
    AnimationCurve: 12, "AnimCurve::", "" {
        KeyTime: *2 { a: 0,46186158000 }
        KeyValueFloat: *2 { a: 0,90 }
        KeyAttrFlags: *1 { a: 1032 }
        KeyAttrDataFloat: *4 { a: 0,0,0,0 }
        KeyAttrRefCount: *1 { a: 2 }
    }
}
Connections: {
    C: "OO",3,2
    C: "OO",4,3
    C: "OO",5,4
    C: "OO",1,5
    C: "OO",6,2
    C: "OP",7,6, "DiffuseColor"
    C: "OP",7,6, "EmissiveColor"
    C: "OO",9,8
    C: "OO",10,9
    C: "OO",11,9
    C: "OP",10,1, "Lcl Rotation"
    C: "OP",11,1, "grip"
    C: "OP",12,10, "d|Z"
    C: "OP",12,11, "d|grip"
}
"""


class Importing(CommandTest):
    def save(self, name, data):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return path

    def test_a_skinned_curve_stays_within_the_bound_at_and_between_frames(self):
        asset = self.import_asset(self.save("hero.FBX", HERO), "--error", "0.1mm")
        poses = self.poses(asset, "--clip", "Wave", "--fps", 24 * 7, "--mesh")
        self.assertEqual(len(poses), 24 * 7 + 1)
        for step, pose in enumerate(poses):
            time = step / (24 * 7)
            angle = math.radians(90 * time * time * (3 - 2 * time))
            tip = [2 * math.cos(angle), 1, -2 * math.sin(angle)]
            nearest = min(math.dist(vertex, tip) for vertex in pose["vertices"])
            self.assertLessEqual(nearest, 1e-3 if step % 7 else 1e-4)
        self.assert_near(positions(poses[0])["Arm"], [0, 1, 0])
        self.assert_near(properties(poses[84])["Arm/grip", "generic", "value"], [45])

    def test_the_bound_holds_when_a_clip_magnifies_its_own_curves(self):
        """The arm turns with a hand that the clip slides out, or grows, to 20 m from it."""
        for target, value, hand in (('13, "Lcl Translation"', 2000, 10),
                                    ('1, "Lcl Scaling"', 20, 100)):
            text = HERO.replace("    Material: 6", f"""Model: 13, "Model::Hand", "" {{
                Properties70: {{ P: "Lcl Translation", "", "", "",{hand},0,0 }} }}
                AnimationCurveNode: 14, "", "" {{
                Properties70: {{ P: "d|X", "", "", "",{value} }} }}
                Material: 6""")
            text = text.replace('C: "OO",3,2', f'C: "OO",13,1 C: "OO",14,9 C: "OP",14,{target}')
            asset = self.import_asset(self.save("far.fbx", text), "--error", "0.1mm")
            for pose in self.poses(asset, "--clip", "Wave", "--fps", 24 * 7):
                time = pose["time"]
                angle = math.radians(90 * time * time * (3 - 2 * time))
                self.assert_near(positions(pose)["Hand"],
                                 [20 * math.cos(angle), 1, -20 * math.sin(angle)], 1e-3)

    def test_a_step_within_a_curve_survives_packing_and_cutting(self):
        text = (HERO.replace("0,46186158000 }", "0,23093079000,46186158000 }")
                .replace("0,90 }", "0,90,0 }").replace("a: 1032", "a: 2,4")
                .replace("a: 2 }", "a: 1,2 }"))
        asset = self.import_asset(self.save("hero.fbx", text), "--cut", "Late=6:24")
        for time, degrees in ((0.2499, 0), (0.25, 90), (0.5, 45)):
            pose = self.pose(asset, "--clip", "Late", "--time", time, "--mesh")
            tip = [2 * math.cos(math.radians(degrees)), 1, -2 * math.sin(math.radians(degrees))]
            self.assertLess(min(math.dist(vertex, tip) for vertex in pose["vertices"]), 1e-3)

    def test_a_text_file_cut_between_its_last_sections(self):
        autodesk = 'FBXHeaderExtension: { Creator: "FBX SDK/FBX Plugins build 20070228" }\n'
        body = 'Objects: { Model: "Model::a", "Null" { } }\nConnections: { }\n'
        for text, words in ((f"; FBX 6.1.0\n{autodesk}{body}", "line 5: .*Version5.*cut short"),
                            (f"; FBX 6.1.0\n{autodesk}{body}Takes: {{ }}", "Version5.*cut short"),
                            (f"; FBX 7.4.0\n{autodesk}{body};Takes sec", "Takes.*cut short")):
            self.assertRegex(self.refusal("info", self.save("cut.fbx", text)), words)
        for text, warnings in ((f"; FBX 6.1.0\n{body}", 1),
                               (f"; FBX 6.1.0\n{body}Takes: {{ }}", 0),
                               (f"; FBX 7.4.0\n{autodesk}{body}", 0)):
            self.import_asset(self.save("whole.fbx", text))
            self.assertEqual(len(self.report["warnings"]), warnings)

    def test_a_point_has_one_vertex_for_each_of_its_many_uvs(self):
        faces = range(40)
        corners = ",".join("0,1,-3" for _ in faces)
        uvs = ",".join(f"{face % 20},0,0,0,0,0" for face in faces)
        self.import_asset(self.save("fan.fbx", HERO.replace("*3 { a: 0,1,-3 }", (
            f"{corners} LayerElementUV: 0 {{ UV: {uvs} }}"))))
        self.assertEqual((self.report["vertices"], self.report["triangles"]), (22, 40))

    def test_a_missing_image_is_one_warning_and_changes_no_pose(self):
        model = self.save("hero.fbx", HERO)
        without = self.pose(self.import_asset(model), "--clip", "Wave", "--time", 0.3, "--mesh")
        (warning,) = self.report["warnings"]
        self.assertIn("cloth.png", warning)
        self.save("cloth.png", PNG)
        asset = self.import_asset(model)
        self.assertEqual(self.pose(asset, "--clip", "Wave", "--time", 0.3, "--mesh"), without)

    def test_a_clip_file_needs_no_images(self):
        self.save("art/cloth.png", PNG)
        model, clips = self.save("art/hero.fbx", HERO), HERO.replace("::Wave", "::Bow")
        gltf = Gltf()
        gltf.animation("Hop", [gltf.channel(gltf.node("Arm"), "translation", [0], [[0, 2, 0]])])
        gltf.add("images", uri="gone.png")
        self.import_asset(model, self.save("bow.fbx", clips), gltf.save(self.folder / "hop.glb"))
        self.assertEqual([clip["name"] for clip in self.report["clips"]], ["Wave", "Bow", "Hop"])
        self.assertEqual(self.report["warnings"], [])

    def test_images_are_found_in_the_usual_folders_nearest_first(self):
        model = self.save("art/hero.fbx", HERO)
        for folder in ("textures", "hero.fbm", ".", "maps"):
            image = PNG + f"image from {folder}!".encode()
            self.save(f"art/{folder}/cloth.png", image)
            self.assertIn(image, self.import_asset(model).read_bytes())
            self.assertEqual(self.report["warnings"], [])

    def test_a_file_cannot_name_an_image_outside_the_allowed_folders(self):
        secret = self.save("private/cloth.png", PNG + b"secret")
        model = self.save("art/hero.fbx", HERO.replace('"maps\\', '"..\\private\\'))
        done = self.ulna("import", model, "-o", "out.ulna", "--json", cwd=model.parent)
        (warning,) = json.loads(done.stdout)["warnings"]
        self.assertIn("--allow-folder", warning)
        self.assertNotIn(secret.read_bytes(), (model.parent / "out.ulna").read_bytes())

    def test_refusals_name_the_file_and_the_place(self):
        cut = self.save("cut.fbx", HERO[:HERO.index("Deformer")])
        self.assertRegex(self.refusal("info", cut), r"cut\.fbx: line 18: .*cut short")
        old = self.save("old.fbx", b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 5000))
        self.assertIn("5000 is older than 6100", self.refusal("info", old))

    def test_an_array_that_claims_gigabytes_is_refused(self):
        array = b"d" + struct.pack("<III", 250_000_000, 1, 8) + bytes(8)
        record = struct.pack("<IIIB", 27 + 14 + len(array), 1, len(array), 1) + b"A" + array
        model = self.save("huge.fbx", b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400)
                          + record + bytes(13))
        self.assertIn("byte 42: an array claims 250000000", self.refusal("info", model))

    @unittest.skipUnless((SHARED / "corpus" / "fbx").exists(), "needs the shared corpus")
    def test_files_from_real_exporters(self):
        for name in ("fbx/quaternius_pug.fbx", "fbx/maya_game_sausage_7500_binary_combined.fbx",
                     "fbx/motionbuilder_sausage_rrss_7700_ascii.fbx",
                     "fbx/maya_cube_big_endian_7500_binary.fbx",
                     "fbx6/max_transformed_skin_6100_binary.fbx"):
            path = SHARED / "corpus" / name
            expected = json.loads(path.with_suffix(".fbx.expect.json").read_text())
            clip = expected["clips"][-1]
            want = clip["poses"][-1]
            choice = ["--clip-index", clip["index"], "--time", want["time"]]
            pose = self.pose(self.import_asset(path, "--lossless"), "--mesh",
                             *([] if clip["index"] is None else choice))
            for point in want["points"]:
                nearest = min(math.dist(vertex, point) for vertex in pose["vertices"])
                self.assertLess(nearest, expected["size"] / 5000, name)


if __name__ == "__main__":
    unittest.main()
