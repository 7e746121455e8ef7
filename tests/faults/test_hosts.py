"""The import library in a host that runs out of memory, or that has set a locale."""
import shutil
import subprocess
import unittest

from fuzz_seeds import lay_out
from ulna_cli import ENVIRONMENT, ULNA, CommandTest

JOBS = [("import", "seeds/bvh/seed-person.bvh"), ("import", "seeds/bvh/seed-box.obj"),
        ("import", "seeds/fbx-ascii/seed-skin.fbx"), ("import", "seeds/fbx-binary/seed-skin.fbx"),
        ("import", "chain.glb"), ("import", "sheet.glb"), ("import", "hero.glb"),
        *(("import", f"seeds/gltf/seed-{name}.glb") for name in ("meshopt", "materials", "events")),
        *(("export", f"seeds/ulna/gltf-seed-{name}.ulna") for name in ("materials", "events")),
        ("export", "seeds/ulna/fbx-ascii-seed-skin.ulna"),
        ("retarget", "seeds/bvh/seed-person.bvh"),
        ("bake", "hero.ulna"), ("bake", "floor.msh"), ("pack", "stage.json")]


class Hosts(CommandTest):
    def setUp(self):
        super().setUp()
        scenes = lay_out(self.folder) / "scene"
        shutil.copy(scenes / "seed-settings.json", self.folder / "hero.glb.ulna.json")
        shutil.copy(scenes / "seed-stage.json", self.folder / "stage.json")

    def host(self, *arguments, **variables):
        done = subprocess.run([ULNA.parent / "tests" / "fault_host", *arguments], cwd=self.folder,
                              env={**ENVIRONMENT, "LC_ALL": "C", **variables}, timeout=600,
                              capture_output=True, text=True, errors="replace")
        self.assertEqual(done.returncode, 0, done.stderr[:3000])
        return done.stdout.strip()

    def test_each_allocation_may_fail(self):
        for job in JOBS:
            with self.subTest(job):
                refusals, _ = map(int, self.host(*job, "starve").split())
                self.assertGreater(refusals, 5)

    def test_a_locale_changes_no_byte(self):
        """Turkish has a decimal comma, and its small I has no dot."""
        subprocess.run(["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", self.folder / "tr"],
                       check=True)
        turkish = {"LC_ALL": "tr", "LOCPATH": str(self.folder)}
        text = (self.folder / JOBS[0][1]).read_text()
        (self.folder / "lower.bvh").write_text(text.lower())
        (self.folder / "lower.bvh.ulna.json").write_text('{"error": "0.01IN", "up": "Z"}')
        for job in [*JOBS, ("import", "lower.bvh")]:
            with self.subTest(job):
                self.assertEqual(self.host(*job), ".")
                plain = (self.folder / "out").read_bytes()
                (self.folder / "out").unlink()
                self.assertEqual(self.host(*job, **turkish), ",")
                self.assertEqual((self.folder / "out").read_bytes(), plain)


if __name__ == "__main__":
    unittest.main()
