"""`ulna play`, and graphs through `ulna import`."""
import json
import math
import unittest

from gltf_builder import Gltf, rotation
from ulna_cli import ROOT, CommandTest, positions

CHARACTER = ROOT / "assets" / "character.glb"
GRAPH = ROOT / "assets" / "character.graph.json"


class PlayTest(CommandTest):
    def setUp(self):
        super().setUp()
        gltf = Gltf()
        root = gltf.node("Root")
        hand = gltf.node("Hand", root, translation=[0, 1, 0])
        events = [{"time": time, "name": name} for time, name in zip([0, 0.5, 1], "abc")]
        forward = gltf.channel(root, "translation", [0, 1], [[0, 0, 0], [0, 0, 2]])
        gltf.animation("Walk", [forward], extras={"events": events})
        gltf.animation("Turn", [forward, gltf.channel(root, "rotation", [0, 1],
                                                      [[0, 0, 0, 1], rotation("y", 90)])])
        gltf.animation("Still", [gltf.channel(hand, "translation", [0], [[3, 0, 0]])])
        self.model = gltf.save(self.folder / "toy.glb")

    def play(self, asset, *arguments, dt, steps):
        done = self.ulna("play", asset, *arguments, "--dt", dt, "--steps", steps, "--json")
        lines = [json.loads(line) for line in done.stdout.splitlines()]
        self.assertEqual(len(lines), steps)
        return lines


class Clips(PlayTest):
    def test_events_are_the_same_in_one_step_and_in_many(self):
        for dt, steps in [(0.25, 13), (3.25, 1)]:
            lines = self.play(self.model, "--clip", "Walk", dt=dt, steps=steps)
            self.assertEqual("".join(name for line in lines for name in line["events"]),
                             "abcabcabca")
            self.assertEqual(lines[-1]["time"], 0.25)
            self.assertEqual(lines[-1]["root"], [0, 0, 0])

    def test_a_huge_step_loses_nothing(self):
        (line,) = self.play(self.model, "--clip", "Walk", dt=20000.25, steps=1)
        self.assertEqual((len(line["events"]), line["loops"], line["time"]), (60001, 20000, 0.25))

    def test_a_one_shot_finishes_once_and_holds(self):
        lines = self.play(self.model, "--clip", "Walk", "--once", dt=0.3, steps=6)
        self.assertEqual([line["finished"] for line in lines], [i == 3 for i in range(6)])
        self.assertEqual([line["time"] for line in lines], [0.3, 0.6, 0.9, 1, 1, 1])
        self.assertEqual(len({line["hash"] for line in lines}), 4)

    def test_steps_add_up_though_they_are_no_whole_number_of_flicks(self):
        for count in (13, 59):
            lines = self.play(self.model, "--clip", "Walk", "--once", dt=1 / count, steps=count)
            self.assertEqual((lines[-1]["time"], lines[-1]["finished"]), (1, True))
        last = self.play(self.model, "--clip", "Walk", "--speed", 1000, dt=1e-10, steps=1000)[-1]
        self.assertAlmostEqual(last["time"], 1e-4, delta=1e-6)

    def climber(self, scale=1, meshes=0):
        gltf = Gltf()
        armature = gltf.node("Armature", scale=[scale] * 3)
        hips = gltf.node("Hips", armature, translation=[0, 1, 0])
        gltf.node("Spine", hips, translation=[0, 0.3, 0])
        for i in range(meshes):
            gltf.node(f"Part{i}", armature)
        gltf.animation("Up", [gltf.channel(hips, "translation", [0, 1], [[0, 1, 0], [0, 2, 2]])])
        return gltf.save(self.folder / "climber.glb"), "--clip", "Up"

    def test_the_root_is_found_at_any_scale_and_beside_many_meshes(self):
        for scale, meshes in [(0.001, 0), (100, 0), (1, 30)]:
            (line,) = self.play(*self.climber(scale, meshes), "--root-motion", dt=2.5, steps=1)
            self.assert_near([x / scale for x in line["root"]], [0, 0, 5], 1e-3)

    def test_the_rise_is_taken_on_request(self):
        (line,) = self.play(*self.climber(), "--root-height", "--joints", dt=2.5, steps=1)
        self.assert_near(line["root"], [0, 2.5, 5], 1e-3)
        self.assert_near(positions(line)["Hips"], [0, 1, 0], 1e-3)

    def test_speeds(self):
        for speed, time, events in [(-1, 0.25, "cb"), (0, 0, ""), (2, 0.5, "abcab")]:
            (line,) = self.play(self.model, "--clip", "Walk", "--speed", speed, dt=0.75, steps=1)
            self.assertEqual((line["time"], "".join(line["events"])), (time, events))

    def test_root_motion_leaves_the_pose_and_closes_its_square(self):
        lines = self.play(self.model, "--clip", "Walk", "--root-motion", dt=0.35, steps=10)
        self.assert_near(lines[-1]["root"], [0, 0, 7], 1e-3)
        self.assertEqual(len({line["hash"] for line in lines}), 1)
        lines = self.play(self.model, "--clip", "Turn", "--root-motion", dt=0.4, steps=10)
        self.assert_near(lines[4]["root"], [2, 0, 2], 1e-3)
        self.assert_near(lines[9]["root"], [0, 0, 0], 1e-3)

    def test_a_clip_of_no_length(self):
        for line in self.play(self.model, "--clip", "Still", "--root-motion", "--joints",
                              dt=5, steps=3):
            self.assertEqual((line["time"], positions(line)["Hand"]), (0, [3, 0, 0]))

    def test_wrong_usage_and_limits(self):
        def refusal(*arguments, status=2):
            return self.refusal("play", self.model, "--dt", 1, "--steps", 1, *arguments,
                                status=status)
        self.assertIn("no graph of its own", refusal())
        self.assertIn("not both", refusal("--clip", "Walk", "--graph", GRAPH))
        self.assertIn("--once needs --clip", refusal("--graph", GRAPH, "--once"))
        self.assertIn("negative", refusal("--clip", "Walk", "--dt", -1))
        self.assertIn("whole number", refusal("--clip", "Walk", "--steps", 1.5))
        self.assertIn("needs a graph", refusal("--clip", "Walk", "--set", "speed=1"))
        self.assertIn("limits", refusal("--clip", "Walk", "--steps", 1e12, status=1))
        self.assertIn("'Walk'", refusal("--clip", "Wlak", status=1))
        self.assertIn('"Root"', refusal("--clip", "Walk", "--root-joint", "Rot", status=1))


class Character(PlayTest):
    SCRIPT = ["--set", "2:jump", "--set", "0.3:speed=2.55", "--set", "0.5:wave", "--root-motion"]

    def test_its_graph_plays_from_a_file_and_from_the_asset_on_any_isa(self):
        asset = self.import_asset(CHARACTER, "--graph", GRAPH, "--depfile", "out.d")
        self.assertIn(GRAPH.name, (self.folder / "out.d").read_text())
        lines = self.play(asset, *self.SCRIPT, dt=0.1, steps=40)
        self.assertEqual([lines[i]["states"] for i in (2, 3, 5, 20, 39)],
                         [["idle", "free"], ["move", "free"], ["move", "wave"], ["jump", "wave"],
                          ["move", "free"]])
        self.assertAlmostEqual(lines[19]["root"][2] - lines[9]["root"][2], 2.55, delta=0.01)
        self.assertEqual(lines, self.play(CHARACTER, "--graph", GRAPH, *self.SCRIPT,
                                          "--isa", "scalar", dt=0.1, steps=40))

    def test_its_graph_is_listed_and_never_dropped_in_silence(self):
        asset = self.import_asset(CHARACTER, "--graph", GRAPH)
        self.assertIsNone(self.info(self.model)["graph"])
        self.assertIn({"name": "jump", "value": 0, "trigger": True},
                      self.info(asset)["graph"]["parameters"])
        self.assertIn("jump: a trigger", self.ulna("info", asset).stdout)
        for command in (["export", asset],
                        ["retarget", CHARACTER, "--clip", "walk", "--to", asset]):
            self.assertIn("graph is left out", self.ulna(*command, "-o", "other").stderr)

    def test_a_mirrored_wave_raises_the_other_hand(self):
        (plain,), (mirrored,) = (self.play(CHARACTER, "--clip", "wave", "--joints", *flag,
                                           dt=1, steps=1) for flag in ([], ["--mirror"]))
        x, y, z = positions(plain)["RightHand"]
        self.assertGreater(y, positions(plain)["LeftHand"][1] + 0.2)
        self.assert_near(positions(mirrored)["LeftHand"], [-x, y, z])

    def test_people_get_a_line_a_step(self):
        text = self.ulna("play", CHARACTER, "--clip", "walk", "--dt", 0.25, "--steps", 4).stdout
        self.assertEqual([("step" in line) for line in text.splitlines()], [True, False] * 2)


class GraphFiles(PlayTest):
    def write(self, layer, **fields):
        graph = {"parameters": {"speed": 0, "go": "trigger"},
                 "layers": [{"name": "base", "states": [{"clip": "Walk"}], **layer}], **fields}
        (self.folder / "g.json").write_text(json.dumps(graph))
        return self.folder / "g.json"

    def test_the_settings_file_names_a_graph_as_people_save_it(self):
        path = self.write({"states": [{"clip": "Turn"}]})
        text = json.dumps(json.loads(path.read_text()), indent=1).replace("\n", "\r\n")
        path.write_bytes(b"\xef\xbb\xbf" + text.encode())
        (self.folder / "toy.glb.ulna.json").write_text('{"graph": "g.json"}')
        (line,) = self.play(self.import_asset(self.model), "--root-motion", dt=1, steps=1)
        self.assertAlmostEqual(line["yaw"], math.pi / 2, delta=1e-3)

    def test_each_mistake_is_named_with_its_place(self):
        def way(**fields):
            return {"transitions": [{"to": "Walk", "when": "go", **fields}]}

        def space(blend, *places):
            return {"states": [{"name": "s", "blend": blend,
                                "points": [{"clip": "Walk", "at": at} for at in places]}]}
        nested = {"clip": "Walk"}
        for depth in range(9):
            nested = {"name": f"m{depth}", "states": [nested]}
        for layer, words in [
            ({"states": [{"clip": "Wlak"}]},
             'layer "base": state "Wlak": there is no clip "Wlak"; did you mean "Walk"?'),
            ({"mask": {"Hnad": 1}}, 'mask: there is no joint "Hnad"; did you mean "Hand"?'),
            (way(to="walk"), 'transition 1: there is no state "walk"; did you mean "Walk"?'),
            (way(when="sped > 1"), 'no parameter "sped"; did you mean "speed"?'),
            (way(when="speed => 1"), '"transitions": entry 1: "when": entry 1: it takes a cond'),
            (way(when="go > 1"), '"go" is a trigger'),
            (way(when=[]), "needs a condition or an exit time"),
            (way(fade=-1), "its fade"),
            (way(exit=2), '"exit": it takes a share'),
            (way(faed=1), 'did you mean "fade"?'),
            ({"states": [{"clip": "Walk", "mode": "pingpong"}]}, 'did you mean "ping-pong"?'),
            ({"states": [{"clip": "Walk"}, {"clip": "Walk"}]}, "another state of that name"),
            ({"states": [{"clip": "Walk", "input": 1}]}, "only one of"),
            ({"states": []}, 'layer "base": it needs a state'),
            ({"states": [nested]}, "nested deeper"),
            ({"states": [{"clip": "Walk"}] * 5000}, "limit of 4096 states"),
            ({"weight": 2}, "its weight"),
            (space("speed", 1, 0), 'state "s": point 2 must lie above point 1'),
            (space("speed", [0, 0], [1, 1]), "one number for each parameter"),
            (space(["speed", "speed"], [0, 0], [1, 1], [2, 2]), "on one line"),
        ]:
            with self.subTest(words):
                message = self.refusal("import", self.model, "--graph", self.write(layer),
                                       "-o", "out.ulna")
                self.assertIn("g.json: ", message)
                self.assertIn(words, message)
                self.assertFalse((self.folder / "out.ulna").exists())

    def test_broken_json_and_a_wrong_parameter(self):
        play = ["play", self.model, "--dt", 1, "--steps", 1, "--graph", self.write({})]
        self.assertIn('did you mean "speed"?', self.refusal(*play, "--set", "1:spede=2"))
        self.assertIn("--set takes", self.refusal(*play, "--set", "speed=fast", status=2))
        (self.folder / "g.json").write_text('{\n"layers": [}')
        self.assertIn("g.json: line 2", self.refusal(*play))


if __name__ == "__main__":
    unittest.main()
