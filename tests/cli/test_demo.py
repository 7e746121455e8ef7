"""`ulna demo`, and the script that builds and runs it."""
import os
import shutil
import subprocess
import unittest

from gltf_builder import Gltf
from ulna_cli import ROOT, CommandTest

TIMES = r" +[\d.]+ ms +[\d.]+ ms"


class Demo(CommandTest):
    def test_the_built_in_character_needs_no_file(self):
        report = self.ulna("demo").stdout
        for words in ("26 joints", "1456 triangles", "wave", "'walk' with 'run'"):
            self.assertIn(words, report)
        for step in ("play", "skin", "both"):
            self.assertRegex(report, rf"\n  {step}{TIMES}")

    def test_a_model_without_meshes_is_only_played(self):
        gltf = Gltf()
        gltf.animation("Slide", [gltf.channel(gltf.node("Hips"), "translation", [0, 1],
                                              [[0, 0, 0], [1, 0, 0]])])
        report = self.ulna("demo", gltf.save(self.folder / "bones.glb")).stdout
        self.assertIn("'Slide' with 'Slide'", report)
        self.assertRegex(report, rf"\n  play{TIMES}")
        self.assertNotIn("skin ", report)

    def test_an_asset_without_clips_is_skinned_at_rest(self):
        gltf = Gltf()
        gltf.node("Rock", mesh=gltf.point_mesh([0, 0, 0]))
        report = self.ulna("demo", self.import_asset(gltf.save(self.folder / "rock.glb"))).stdout
        self.assertIn("at rest", report)
        self.assertRegex(report, rf"\n  skin{TIMES}")

    def test_bad_input_is_named(self):
        self.assertIn("absent.glb", self.refusal("demo", "absent.glb"))
        self.refusal("demo", "one.glb", "two.glb", status=2)

    def test_the_script_installs_builds_and_runs_in_the_callers_folder(self):
        checkout = self.folder / "a checkout"
        for recorder in ("scripts/install-packages", "bin/cmake", "build/release/ulna"):
            path = checkout / recorder
            path.parent.mkdir(parents=True)
            path.write_text('#!/bin/sh\necho "${0##*/}" "$#" "$@" >> calls\n')
            path.chmod(0o755)
        script = shutil.copy(ROOT / "scripts" / "demo", checkout / "scripts")
        subprocess.run([script, "my hero.glb"], cwd=self.folder, check=True,
                       env={"PATH": f"{checkout / 'bin'}:{os.environ['PATH']}"})
        install, configure, build, run, film = (self.folder / "calls").read_text().splitlines()
        self.assertEqual(install, "install-packages 0")
        self.assertIn("--preset release", configure)
        self.assertIn("--target ulna", build)
        self.assertEqual(run, "ulna 2 demo my hero.glb")
        self.assertRegex(film, "^ulna 8 render my hero.glb --crowd .*/a checkout/build/crowd.webp$")


if __name__ == "__main__":
    unittest.main()
