#!/usr/bin/env python3
"""Times each command of ulna on synthetic characters: processor time and peak memory."""
import argparse
import os
import subprocess
import tempfile
from pathlib import Path

RECIPES = ["joints=4,vertices=100,frames=1,clips=1", "joints=25", "joints=300", "joints=2000",
           "frames=3600,clips=1", "frames=36000,clips=1", "clips=50", "clips=500",
           "vertices=100000", "vertices=1000000", "morphs=200", "morphs=200,clips=50", "scale=1",
           "steps=1", "influences=8", "joints=24,vertices=200,clips=8"]
COMMANDS = {
    "import": "import model.glb -o model.ulna",
    "info": "info model.ulna --json",
    "pose": "pose model.ulna --clip-index 0 --fps 30 --json",
    "pose-mesh": "pose model.ulna --clip-index 0 --time 0.5 --mesh --json",
    "play": "play model.ulna --clip-index 0 --dt 0.0167 --steps 10000 --json",
    "export": "export model.ulna -o exported.glb",
    "retarget": "retarget model.ulna --to target.glb -o retargeted.ulna",
    "render": "render model.ulna -o picture.png",
    "ps1": "ps1 import model.glb -o model.skn",
}


def measure(command: list[str], folder: str) -> str:
    child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL,
                             stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    note = {0: "", 1: "  refused"}.get(child.returncode, f"  status {child.returncode}")
    milliseconds = 1e3 * (usage.ru_utime + usage.ru_stime)
    return f"{milliseconds:9.1f} ms {usage.ru_maxrss / 1024:7.1f} MiB{note}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds ulna and ulna-bench")
    parser.add_argument("recipes", nargs="*", default=RECIPES, metavar="SIZES",
                        help="as for ulna-bench --synthetic")
    parser.add_argument("--only", action="append", choices=COMMANDS,
                        help="this command, after import; may be repeated")
    options = parser.parse_args()
    build = options.build.resolve()
    with tempfile.TemporaryDirectory() as folder:
        def save(recipe: str, name: str) -> None:
            subprocess.run([build / "ulna-bench", "--synthetic", recipe, "--save", name],
                           cwd=folder, check=True)

        save("joints=21,vertices=100,clips=0", "target.glb")
        for recipe in options.recipes:
            save(recipe, "model.glb")
            Path(folder, "model.ulna").unlink(missing_ok=True)
            for name, words in COMMANDS.items():
                if name == "import" or name in (options.only or COMMANDS):
                    cost = measure([str(build / "ulna"), *words.split()], folder)
                    print(f"{recipe:40} {name:10}{cost}", flush=True)


if __name__ == "__main__":
    main()
