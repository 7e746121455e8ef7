"""Runs the built `ulna` command from tests.

    class Walking(CommandTest):
        def test_hips_move(self):
            asset = self.import_asset(gltf.save(self.folder / "hero.glb"), "--lossless")
            pose = self.pose(asset, "--clip", "Walk", "--time", 0.5, "--mesh")
            self.assert_near(positions(pose)["Hips"], [0, 1, 1])
"""
import json
import math
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
ULNA = Path(os.environ.get("ULNA_BUILD_DIR", ROOT / "build" / "release")).resolve() / "ulna"

# A sanitizer's report must not pass for the exit status of bad input.
ENVIRONMENT = {**os.environ, "ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99"}


def has_address_sanitizer():
    flags = subprocess.run([ULNA], env={"ASAN_OPTIONS": "help=1"}, capture_output=True).stderr
    return b"AddressSanitizer" in flags


def positions(pose):
    """Each joint's position by its name, from one line of `ulna pose --json`."""
    return {joint["name"]: joint["matrix"][3::4] for joint in pose["joints"]}


def properties(pose):
    """Each property's values by (target, schema, property)."""
    return {(each["target"], each["schema"], each["property"]): each["values"]
            for each in pose["properties"]}


class CommandTest(unittest.TestCase):
    """Each test has an empty `self.folder`, which is also where the command runs."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def ulna(self, *arguments, status=0, **options):
        """Runs the command, checks its exit status and returns the finished process."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": self.folder,
                   "env": ENVIRONMENT, **options}
        done = subprocess.run([ULNA, *map(str, arguments)], timeout=120,
                              encoding="utf-8", errors="replace", **options)
        self.assertEqual(done.returncode, status, f"ulna {arguments}: {done.stderr}")
        return done

    def refusal(self, *arguments, status=1):
        """The message of a run that must fail, and print nothing else."""
        done = self.ulna(*arguments, status=status)
        self.assertEqual(done.stdout, "")
        return done.stderr

    def import_asset(self, *arguments, output="out.ulna"):
        """Returns the asset's path, and leaves the JSON report in `self.report`."""
        self.report = json.loads(self.ulna("import", *arguments, "-o", output, "--json").stdout)
        return self.folder / output

    def info(self, asset):
        return json.loads(self.ulna("info", asset, "--json").stdout)

    def poses(self, asset, *arguments):
        lines = self.ulna("pose", asset, *arguments, "--json").stdout.split("\n")
        return [json.loads(line) for line in lines[:-1]]

    def pose(self, asset, *arguments):
        (only,) = self.poses(asset, *arguments)
        return only

    def assert_near(self, got, want, tolerance=1e-4):
        self.assertLessEqual(math.dist(got, want), tolerance, f"{got} is not {want}")
