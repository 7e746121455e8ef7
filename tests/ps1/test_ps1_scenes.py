"""`ulna ps1 budget`, and what it says of a scene file."""
import json
import shutil
import unittest

from gltf_builder import Gltf
from ps1_scenes import SceneTest, actor, track

SPARE_PACKETS = 48 * 1024


def crowd(count, **animator):
    return [actor(f"hero{i}", animator) for i in range(count)]


class Budget(SceneTest):
    def test_animators_count_to_the_limit_and_one_past_it(self):
        for count, state in [(11, "ok"), (12, "warning"), (16, "warning"), (17, "over")]:
            rows = self.rows(self.scene(*crowd(count, enabled=False)), status=int(state == "over"))
            self.assertEqual(rows["skinned_meshes"],
                             {"name": "skinned_meshes", "used": count, "limit": 16, "state": state})
            self.assertEqual("skinned meshes" in self.messages, state != "ok")
        self.assertIn("17 skinned meshes, and the limit is 16; remove animators", self.messages)
        self.assertRegex(self.ulna("ps1", "budget", "scene.json", status=1).stdout,
                         r"skinned_meshes +17 +16 .* over")

    def test_a_shared_asset_counts_once_and_scratch_is_not_summed(self):
        (self.folder / "link.skn").symlink_to("hero.skn")
        shutil.copy(self.folder / "hero.skn", self.folder / "copy.skn")
        one = self.rows(self.scene(actor()))
        many = self.rows(self.scene(*(actor(path, {"skin": path}) for path in
                                      ["hero.skn", "./hero.skn", "link.skn", "copy.skn"])))
        for name, factor in [("skinned_meshes", 4), ("unique_assets", 2), ("geometry", 2),
                             ("matrices", 2), ("scratch", 1)]:
            self.assertGreater(one[name]["used"], 0)
            self.assertEqual(many[name]["used"], factor * one[name]["used"], name)
        self.assertEqual(many["packets"]["used"], SPARE_PACKETS + 4 * 28)
        self.assertEqual([one[name]["limit"] // 1024 for name in
                          ["geometry", "matrices", "scratch", "main_ram", "video_ram"]],
                         [192, 256, 64, 2048, 1024])

    def test_real_matrices_just_under_and_just_over(self):
        def skin(name, frames):
            gltf = Gltf()
            root = gltf.node("Root")
            gltf.node(mesh=gltf.point_mesh([0, 0, 0], {0: 1}), skin=gltf.skin([root]))
            gltf.animation("Go", [gltf.channel(root, "translation", [0, (frames - 1) / 30],
                                               [[0, 0, 0], [1, 0, 0]])])
            self.ulna("ps1", "import", gltf.save(self.folder / "m.glb"), "-o", name, "--fps", 30)
            return actor(name, {"skin": name})

        first, most = skin("a.skn", 6000), 256 * 1024 // 24
        for frames, state in [(most, "warning"), (most + 1, "over")]:
            rows = self.rows(self.scene(first, skin("b.skn", frames - 6000)), int(state == "over"))
            self.assertEqual((rows["matrices"]["used"], rows["matrices"]["state"]),
                             (24 * frames, state))

    def test_static_meshes_take_ram_but_no_skinned_budget(self):
        self.write("floor.obj", "v 0 0 0\nv 1 0 0\nv 0 0 -1\nf 1 2 3\n")
        self.ulna("ps1", "import", "floor.obj", "-o", "floor.msh")
        rows = self.rows(self.scene({"name": "floor", "mesh": "floor.msh"}))
        self.assertEqual([rows[name]["used"] for name in ["skinned_meshes", "geometry", "packets"]],
                         [0, 0, SPARE_PACKETS + 28])
        self.assert_refused(self.scene(actor(animator={"skin": "floor.msh"})), "a static mesh")

    def test_objects_count_to_their_limit_and_one_past_it(self):
        objects = [{"name": str(i)} for i in range(1025)]
        self.rows(self.scene(*objects[1:]))
        self.assert_refused(self.scene(*objects), "1025 entries, and the limit is 1024")


class SceneFile(SceneTest):
    def test_every_field_of_an_animator_and_files_as_people_save_them(self):
        scene = {"video": "ntsc", "objects": [actor(position=[0, 0, 0], animator={
            "enabled": True, "default_clip": "Walk", "speed": 1, "loop": True,
            "play_on_start": True})]}
        clean = self.rows(self.write("a.json", scene))
        self.assertEqual(self.messages, "")
        (self.folder / "levels").mkdir()
        text = json.dumps(scene, indent=2).replace("\n", "\r\n").replace("hero.skn", "../hero.skn")
        saved = self.write("levels/b.json", "\ufeff" + text.replace("ntsc", "NTSC"))
        self.assertEqual(self.rows(saved), clean)

    def test_warnings(self):
        self.rows(self.scene(actor(animator={"speed": 9}), actor(animator={"speed": 0})))
        for part in ["is 9, and is clamped to 8", "is 0, and is clamped to 0.01", '"hero" too']:
            self.assertIn(part, self.messages)

    def test_faults_of_objects_name_their_place(self):
        (self.folder / "cut.skn").write_bytes(self.skin[:-4])
        for entry, *parts in [
            (actor(animator={"default_clip": "Wlak"}), 'scene.json: "objects": entry 1 ("hero"): '
             '"animator": "default_clip": there is no clip "Wlak"; did you mean "Walk"?'),
            (actor(animator={"sped": 1}), 'did you mean "speed"'),
            (actor(animator={"skin": "gone.skn"}), '"skin": gone.skn'),
            (actor(animator={"skin": "cut.skn"}), "cut.skn", "ulna ps1 import"),
            (actor(animator={"loop": "yes"}), '"loop": it takes true or false, not "yes"'),
            (actor(position=[0, 1]), '"position": it takes three numbers'),
            (actor(scale=1e30), '"scale"'),
            (actor(renderer={"color": [255, 0, 0]}), '"renderer": "color"'),
            (actor(renderer={"texture": "hero.skn"}), '"texture": hero.skn'),
            ({"name": "a", "animator": {}}, 'it needs "skin"'),
            ({"name": "a", "mesh": "hero.skn"}, "is skinned"),
            ({}, 'it needs "name"'),
        ]:
            with self.subTest(entry):
                self.assert_refused(self.scene(entry), *parts)

    def test_faults_of_the_scene(self):
        self.assert_refused("none.json", "none.json")
        self.assert_refused(self.write("a.json", '{"objects":\n[}'), "a.json: line 2")
        self.assert_refused(self.scene(video="secam"), '"ntsc" or "pal"')
        self.assert_refused(self.scene(lights=[{}] * 4), "4 entries, and the limit is 3")
        self.assert_refused(self.scene(duration=601), "0 to 600 seconds")

    def test_faults_of_timelines(self):
        for fields, part in [
            ({"tracks": [track("play", [0, "Walk"], object="her")]}, 'did you mean "hero"'),
            ({"tracks": [track("positon", [0, 1], object="hero")]}, 'did you mean "position"'),
            ({"tracks": [track("play", [0, "Idle"], [1, "wave"], object="hero")]},
             '"tracks": entry 1: "keys": entry 2: there is no clip "wave"; did you mean "Wave"?'),
            ({"tracks": [track("play", [0, "Walk"], object="camera")]}, "needs an animator"),
            ({"tracks": [track("speed", [1, 1], [1, 2], object="hero")]}, "must be later"),
            ({"tracks": [track("speed", [0, 1], object="hero")] * 2}, "two tracks"),
            ({"tracks": [track("speed", object="hero")]}, 'it needs "keys"'),
            ({"tracks": [track("speed", [2, 1], object="hero")], "duration": 1}, "last key"),
            ({"tracks": [track("play", [0, "Walk"], object="hero")], "loop": True}, "a loop lasts"),
            ({}, '"tracks" or a "file"'),
        ]:
            with self.subTest(fields):
                self.assert_refused(self.scene(actor(), timelines=[{"name": "intro", **fields}]),
                                    '"timelines": entry 1 ("intro")', part)


if __name__ == "__main__":
    unittest.main()
