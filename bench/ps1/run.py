"""Counts, in Mednafen, the cycles that one character takes to pose, light and link."""
import argparse
import json
import sys
from pathlib import Path
from statistics import mean

import ps1_emulator


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exe", nargs="?", type=Path,
                        help="a packed PS-EXE whose first object is a textured skin")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if ps1_emulator.MISSING:
        sys.exit(f"The benchmark {ps1_emulator.MISSING}.")

    scene = (ps1_emulator.traced_scene(options.exe, 0, 0)[1] if options.exe
             else (ps1_emulator.PROGRAMS / "figure.scene").read_bytes())
    program = (ps1_emulator.PROGRAMS / "bench.exe").read_bytes()
    (_, (vertices, triangles, bones)), *lines = ps1_emulator.run(
        ps1_emulator.append_data(program, scene))
    rows = {name: {figure: round(mean(words[index] for tag, words in lines if tag == name))
                   for index, figure in enumerate(("cycles", "triangles_drawn"))}
            for name in ("plain", "ulna")}
    if options.json:
        print(json.dumps({"vertices": vertices, "triangles": triangles, "bones": bones, **rows}))
        return
    print(f"{vertices} vertices, {triangles} triangles, {bones} bones; "
          f"means of {len(lines) // 2} frames in Mednafen")
    for name, row in rows.items():
        print(f"{name:6}{row['cycles']:10,} cycles{row['triangles_drawn']:6} triangles drawn"
              f"{rows['plain']['cycles'] / row['cycles']:7.2f}x")


if __name__ == "__main__":
    main()
