"""Every text format means the same, however an editor or a system has saved it."""
import json
import unittest

from fuzz_seeds import INPUTS, lay_out
from ulna_cli import CommandTest

MARK = "\ufeff"
VARIANTS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: MARK + text,
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\n\t\n"),
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "no last line end": str.rstrip,
    "all at once": lambda text: MARK + ("\n" + text).replace("\n", " \r\n\r\n"),
}
NAMES = ["Hüfte", "бедро", "腰", "🦴", "Hu\u0308fte"]
FOLDER = "модели é 腰"


def seed(path):
    text = (INPUTS / path).read_text(encoding="utf-8")
    is_json = path.endswith((".json", ".gltf"))
    return json.dumps(json.loads(text), indent=1, ensure_ascii=False) + "\n" if is_json else text


class Variants(CommandTest):
    def setUp(self):
        super().setUp()
        self.home = self.folder / FOLDER
        self.home.mkdir()

    def save(self, text, name="фигура 人.txt", encoding="utf-8"):
        (self.home / name).write_bytes(text.encode(encoding))
        return f"{FOLDER}/{name}"

    def output(self, text, command):
        self.ulna(*command, self.save(text), "-o", "выход.exe")
        return (self.folder / "выход.exe").read_bytes()

    def assert_all_alike(self, text, *command):
        plain = self.output(text, command)
        for name, change in VARIANTS.items():
            with self.subTest(name, text=text[:20]):
                self.assertEqual(self.output(change(text), command), plain)
        self.assertIn("UTF-8", self.refusal(*command, self.save(text, encoding="utf-16"),
                                            "-o", "out.exe"))

    def test_models(self):
        for path in ("bvh/seed-person.bvh", "fbx-ascii/seed-skin.fbx",
                     "fbx-ascii/seed-version-6.fbx", "gltf/seed-pointers.gltf"):
            self.assert_all_alike(seed(path), "import")
        self.assert_all_alike(seed("bvh/seed-box.obj").replace("\\\n", ""), "import")

    def test_our_own_json(self):
        lay_out(self.home)
        hero, person = f"{FOLDER}/hero.glb", INPUTS / "bvh" / "seed-person.bvh"
        graph = json.dumps(json.loads((self.home / "hero.graph.json").read_text()), indent=1)
        self.assert_all_alike(graph, "import", hero, "--graph")
        self.assert_all_alike(seed("scene/seed-settings.json"), "import", hero, "--settings")
        self.assert_all_alike(seed("scene/seed-stage.json"), "ps1", "pack")
        self.assert_all_alike('{\n"target": {\n"head": null\n}\n}\n',
                              "retarget", person, "--to", person, "--map")

    def test_names_arrive_as_written(self):
        for path, old in (("bvh/seed-person.bvh", "Spine"), ("fbx-ascii/seed-skin.fbx", "Ärm"),
                          ("gltf/seed-pointers.gltf", "Face")):
            for name in NAMES:
                joints = self.info(self.save(seed(path).replace(old, name)))["joints"]
                self.assertIn(name, [joint["name"] for joint in joints], path)

    def test_side_files_with_such_names(self):
        document = json.loads(seed("gltf/seed-pointers.gltf"))
        self.save("picture", "ткань é.png")
        for uri in "ткань é.png", "%D1%82%D0%BA%D0%B0%D0%BD%D1%8C%20%C3%A9.png":
            self.assert_holds_picture(json.dumps({**document, "images": [{"uri": uri}]}))
        self.assert_holds_picture(seed("fbx-ascii/seed-skin.fbx").replace("checks", "ткань é"))
        for change in VARIANTS.values():
            self.save(change("newmtl red\nmap_Kd ткань é.png\n"), "цвет.mtl")
            self.assert_holds_picture("mtllib цвет.mtl\n" + seed("bvh/seed-box.obj"))

    def assert_holds_picture(self, text):
        self.assertIn(b"picture", self.output(text, ["import"]))

    def test_a_stray_comma_is_not_taken_for_a_cut(self):
        whole = '{"asset": {"version": "2.0"}}'
        self.assertIn("damaged at line 1", self.refusal("info", self.save(whole[:-1] + ",}")))
        self.assertIn("truncated at line 1", self.refusal("info", self.save(whole[:-1])))


if __name__ == "__main__":
    unittest.main()
