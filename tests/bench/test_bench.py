"""ulna-bench's rows and its peer interface. Nothing here depends on how long anything takes."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from gltf_builder import Gltf, rotation

BUILD = Path(os.environ["ULNA_BUILD_DIR"]).resolve()
TOY, NEWER_TOY = (BUILD / "tests" / f"libtoy_peer_{offset}.so" for offset in (0, 1))
CLIP_ROWS = ["sample/forward", "sample/random", "crowd/1", "crowd/1000", "crowd/10000", "compress"]


def arm(clips=("walk", "run"), mesh=True, interpolation="LINEAR"):
    """Three joints that swing far between their few keys, and differently in each clip."""
    gltf = Gltf()
    joints = []
    for name in ("Shoulder", "Elbow", "Wrist"):
        joints.append(gltf.node(name, joints[-1] if joints else None, translation=[0, 0.5, 0]))
    if mesh:
        gltf.node("Skin", mesh=gltf.point_mesh([0, 1, 0], {1: 0.5, 2: 0.5}), skin=gltf.skin(joints))
    for name, axis in zip(clips, "xzx"):
        keys = [rotation(axis, 10 + 6 * frame) for frame in range(8)]
        times = [frame / 30 for frame in range(8)]
        gltf.animation(name, [gltf.channel(joint, "rotation", times, keys, interpolation)
                              for joint in joints[:2]])
    return gltf


class Bench(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.model = arm().save(self.folder / "arm.glb")

    def bench(self, *arguments, status=0, fault="", cwd=None):
        environment = {**os.environ, "TOY_FAULT": fault, "ASAN_OPTIONS": "exitcode=99",
                       "UBSAN_OPTIONS": "exitcode=99"}
        done = subprocess.run([BUILD / "ulna-bench", "--seconds", "0", *arguments], cwd=cwd,
                              env=environment, capture_output=True, text=True, timeout=120)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def rows(self, *arguments, **options):
        report = json.loads(self.bench(*arguments, "--json", **options).stdout)
        return {row["name"]: row for row in report["rows"]}

    def standard_rows(self, model, *arguments):
        only = [word for name in CLIP_ROWS + ["skin"] for word in ("--only", name)]
        return self.rows(model, *only, *arguments)

    def test_every_row_has_a_time_and_the_peers_that_took_it(self):
        rows = self.rows(self.model, "--peer", TOY)
        for name in CLIP_ROWS + ["skin"]:
            self.assertEqual(list(rows[name]["peers"]), ["toy"], name)
            self.assertLess(rows[name]["gaps"]["toy"], 0.001, name)
        for name in ("open", "read"):
            self.assertEqual(rows[name]["peers"], {}, name)
        self.assertEqual(list(rows["open"]["baselines"]), ["memcpy"])
        self.assertEqual(rows["read"]["bytes"], self.model.stat().st_size)
        self.assertTrue(all(row["ns"] > 0 for row in rows.values()))

    def test_the_built_in_character_is_the_default(self):
        character = Path(__file__).resolve().parents[2] / "assets" / "character.glb"
        rows = self.rows("--only", "read", "--only", "sample/random", "--peer", TOY)
        self.assertEqual(rows["read"]["bytes"], character.stat().st_size)
        self.assertIn("toy", rows["sample/random"]["peers"])

    def test_ik_is_measured_for_any_model_and_retargeting_for_humanoids(self):
        only = "--only", "ik", "--only", "retarget"
        ik = ["ik/two-bone", "ik/look-at/1", "ik/look-at/3"]
        self.assertEqual(list(self.rows(self.model, *only)), ik)
        self.assertEqual(list(self.rows(*only)), ik + ["retarget"])

    def test_a_synthetic_model_has_the_sizes_asked_for(self):
        self.bench("--synthetic", "joints=30,clips=3,frames=4,vertices=480,morphs=2,influences=7",
                   "--save", self.model)
        info = json.loads(subprocess.check_output([BUILD / "ulna", "info", self.model, "--json"]))
        self.assertEqual(len(info["joints"]), 31)  # One more holds the mesh.
        self.assertEqual([clip["duration"] for clip in info["clips"]], [0.1] * 3)
        mesh, = info["meshes"]
        self.assertEqual((mesh["vertices"], mesh["influences"], len(mesh["morphs"])), (480, 7, 2))

    def test_scale_repeats_rows_under_the_name_of_their_sizes(self):
        rows = self.rows("--only", "scale/joints=25/play", "--only", "scale/joints=4/sample/r",
                         "--peer", TOY)
        plays = [f"scale/joints=25/play/{name}"
                 for name in ("varied", "layers", "retargeted", "meshes")]
        self.assertEqual(list(rows), ["scale/joints=4/sample/random"] + plays)
        self.assertIn("toy", rows["scale/joints=4/sample/random"]["peers"])

    def test_only_takes_prefixes(self):
        self.assertEqual(list(self.rows(self.model, "--only", "crowd/100")),
                         ["crowd/1000", "crowd/10000"])
        self.assertIn("'crows'", self.bench(self.model, "--only", "crows").stderr)

    def test_rows_follow_what_the_model_has(self):
        bones = self.standard_rows(arm(["idle"], mesh=False).save(self.model), "--peer", TOY)
        self.assertLessEqual(set(CLIP_ROWS), set(bones))
        self.assertNotIn("skin", bones)
        statue = self.standard_rows(arm([]).save(self.model), "--peer", TOY)
        self.assertIn("skin", statue)
        self.assertFalse(set(CLIP_ROWS) & set(statue))

    def test_stepped_keys_are_compared_on_their_frames(self):
        rows = self.standard_rows(arm(interpolation="STEP").save(self.model), "--peer", TOY)
        self.assertLess(rows["crowd/1000"]["gaps"]["toy"], 0.001)

    def test_a_wrong_result_is_caught(self):
        faults = [("no mixing", "sample/forward"), ("no mixing", "sample/random"),
                  ("no mixing", "compress"), ("one weight", "crowd/1000"),
                  ("still normals", "skin")]
        faults += [("no result", row) for row in ("sample/forward", "crowd/1", "skin", "read")]
        for fault, row in faults:
            with self.subTest(fault=fault, row=row):
                done = self.bench(self.model, "--only", row, "--peer", TOY, "--json", fault=fault,
                                  status=1)
                self.assertIn(f"{row}: toy's result differs", done.stderr)
                self.assertEqual(done.stdout, "")

    def test_the_table_gives_ratios(self):
        table = self.bench(self.model, "--only", "skin", "--peer", TOY.name, cwd=TOY.parent).stdout
        self.assertRegex(table, r"\nskin +vertex +[\d.]+ .s +toy +[\d.]+ .s +[\d.]+x\n")

    def test_the_instruction_set_can_be_forced(self):
        done = self.bench(self.model, "--only", "open", "--isa", "scalar", "--cpu-time", "--json")
        self.assertEqual(json.loads(done.stdout)["isa"], "scalar")

    def test_bad_input_is_named(self):
        notes = self.folder / "notes.txt"
        notes.write_text("not a model")
        for arguments, message in (([notes], "notes.txt"), (["absent.glb"], "absent.glb"),
                                   (["--peer", "absent.so"], "absent.so"),
                                   (["--peer", notes], "bench/peer.h"),
                                   (["--peer", NEWER_TOY], "version 2")):
            self.assertIn(message, self.bench(*arguments, status=1).stderr)

    def test_wrong_usage_is_named(self):
        for arguments in (["--fast"], ["--only"], ["--isa", "mmx"], ["--seconds", "soon"],
                          ["a.glb", "b.glb"], ["--synthetic", "legs=3"], ["--save", "a.glb"],
                          ["--synthetic", "joints=0"], ["--synthetic", "clips=1", "a.glb"]):
            self.assertIn(arguments[-1], self.bench(*arguments, status=2).stderr)
        self.assertIn("toy", self.bench("--peer", TOY, "--peer", TOY, status=2).stderr)


if __name__ == "__main__":
    unittest.main()
