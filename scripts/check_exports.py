#!/usr/bin/env python3
"""Checks that models survive `ulna export`.

Each model under the folders is imported, with exact keys and packed, and exported. Each export must
pass Khronos's validator, and give its asset's clips, poses, properties and vertices when it is
imported again. The validator is installed under build/ with npm on the first run.
"""
import argparse
import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

VALIDATOR = "gltf-validator"
VALIDATOR_VERSION = "2.0.0-dev.3.10"
VALIDATOR_FOLDER = Path(__file__).resolve().parent.parent / "build" / VALIDATOR
SUFFIXES = {".gltf", ".glb", ".fbx", ".bvh"}
ADDED_NODE = "ulna_skin_helper"
MOMENTS = (0, 0.37, 0.5, 1)  # Of a clip's duration.
SHELL = 1 / 20  # Of the model's size: how far from a joint the error bound holds, at least.
PROPERTY_TOLERANCE = 1e-5

# How far a point may move, as a share of the model's size. Exact keys come back but for rounding.
# glTF slerps between frames and packed tracks do not, which the bound between keys allows for.
TOLERANCES = {"--lossless": 1e-5, "": 10 / 20000}

Json = dict[str, Any]
Point = Sequence[float]


class Mismatch(Exception):
    pass


def run(*command: object) -> bytes:
    done = subprocess.run([str(word) for word in command], capture_output=True, check=False)
    if done.returncode != 0:
        raise Mismatch(f"{command[1]} failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def compare(what: str, got: Point, want: Point, limit: float) -> None:
    if len(got) != len(want) or not all(abs(a - b) <= limit for a, b in zip(got, want)):
        raise Mismatch(f"{what} is {list(got)}, not {list(want)}")


def summarize(vertices: list[Point]) -> list[float]:
    """The vertices come in any order, so they are compared by their count, box and mean."""
    columns = list(zip(*vertices))
    means = [math.fsum(column) / len(column) for column in columns]
    lows, highs = [min(column) for column in columns], [max(column) for column in columns]
    return [len(vertices), *lows, *highs, *means]


def grouped(items: list[Json], fields: Sequence[str], numbers: str) -> dict[str, list[Point]]:
    groups: dict[str, list[Point]] = {}
    for item in items:
        groups.setdefault(" ".join(item[field] for field in fields), []).append(item[numbers])
    groups.pop(ADDED_NODE, None)
    return groups


def pairs(got: dict[str, list[Point]],
          want: dict[str, list[Point]]) -> Iterator[tuple[str, Point, Point]]:
    for name in sorted(got.keys() | want.keys()):
        if len(got.get(name, [])) != len(want.get(name, [])):
            raise Mismatch(f"{name!r} was {'added' if name not in want else 'lost'}")
        for one, other in zip(got[name], want[name]):
            yield name, one, other


def compare_poses(got: Json, want: Json, tolerance: float, size: float) -> None:
    joints = (grouped(pose["joints"], ["name"], "matrix") for pose in (got, want))
    for name, one, other in pairs(*joints):
        # Far from the origin, floats are coarser than the tolerance.
        limit = tolerance * size + 1e-6 * math.hypot(*other[3::4])
        compare(f"the place of {name!r}", one[3::4], other[3::4], limit)
        axes = [[x for i, x in enumerate(matrix) if i % 4 != 3] for matrix in (one, other)]
        scale = max(map(math.fabs, axes[1]))
        compare(f"the axes of {name!r}", axes[0], axes[1], tolerance / SHELL * scale)
    fields = ["target", "schema", "property"]
    properties = (grouped(pose["properties"], fields, "values") for pose in (got, want))
    for name, one, other in pairs(*properties):
        # Only morph weights are ever packed, and they snap to zero after being interpolated.
        share = tolerance if name.endswith(" morph weights") else PROPERTY_TOLERANCE
        compare(name, one, other, share * max(1, *map(math.fabs, other)))
    vertices = [summarize(pose.get("vertices", [])) for pose in (got, want)]
    compare("the vertex count", vertices[0][:1], vertices[1][:1], 0)
    compare("the vertices' box and mean", vertices[0][1:], vertices[1][1:], tolerance * size)


def compare_assets(ulna: Path, got: Path, want: Path, tolerance: float, size: float) -> None:
    clips = [json.loads(run(ulna, "info", asset, "--json"))["clips"] for asset in (got, want)]
    names = [[clip["name"] for clip in listed] for listed in clips]
    if names[0] != names[1]:
        raise Mismatch(f"the clips are {names[0]}, not {names[1]}")
    choices: list[list[object]] = [["--mesh"]]
    for index, (one, other) in enumerate(zip(*clips)):
        duration = other["duration"]
        compare(f"the duration of clip {index}", [one["duration"]], [duration], 1e-6 * duration)
        times = [word for moment in MOMENTS for word in ("--time", moment * duration)]
        choices.append(["--clip-index", index, *times])
        if index == 0:
            choices.append(["--clip-index", index, "--time", MOMENTS[1] * duration, "--mesh"])
    for choice in choices:
        lines = [run(ulna, "pose", asset, "--json", *choice).splitlines() for asset in (got, want)]
        for one, other in zip(*lines, strict=True):
            try:
                if one != other:
                    compare_poses(json.loads(one), json.loads(other), tolerance, size)
            except Mismatch as mismatch:
                where = f"{' '.join(map(str, choice[:2]))} at {json.loads(other)['time']} s"
                raise Mismatch(f"{where}: {mismatch}") from None


def round_trip(ulna: Path, model: Path, mode: str, export: Path) -> list[str]:
    first, second = export.with_suffix(".1.ulna"), export.with_suffix(".2.ulna")
    try:
        report = json.loads(run(ulna, "import", model, *mode.split(), "-o", first, "--json"))
        run(ulna, "export", first, "-o", export)
        run(ulna, "import", export, "--lossless", "-o", second)
        compare_assets(ulna, second, first, TOLERANCES[mode], report["model_size"])
    except Mismatch as mismatch:
        return [str(mismatch)]
    return []


def validate(exports: list[Path]) -> dict[str, list[str]]:
    """The validator's errors for each file."""
    manifest = VALIDATOR_FOLDER / "node_modules" / VALIDATOR / "package.json"
    if not manifest.exists() or json.loads(manifest.read_text())["version"] != VALIDATOR_VERSION:
        run("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix",
            VALIDATOR_FOLDER, f"{VALIDATOR}@{VALIDATOR_VERSION}")
    script = Path(__file__).with_name("validate_gltf.js")
    errors: dict[str, list[str]] = json.loads(run("node", script, manifest.parent, *exports))
    return errors


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ulna", type=Path, help="the ulna program")
    parser.add_argument("paths", nargs="+", type=Path, help="models, or folders of them")
    options = parser.parse_args()
    found = (model for path in options.paths for model in [path, *sorted(path.rglob("*"))])
    models = [model for model in found if model.suffix.lower() in SUFFIXES and model.is_file()]
    cases = [(model, mode) for model in models for mode in TOLERANCES]
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor() as pool:
        exports = [Path(scratch, f"{index}.glb") for index in range(len(cases))]
        trips = [pool.submit(round_trip, options.ulna.resolve(), model, mode, export)
                 for (model, mode), export in zip(cases, exports)]
        faults = [trip.result() for trip in trips]
        try:
            errors = validate([export for export in exports if export.exists()])
        except (Mismatch, OSError) as error:
            sys.exit(f"the validator did not run (it needs node and npm): {error}")
    failed = set()
    for (model, mode), export, listed in zip(cases, exports, faults):
        for fault in listed + errors.get(str(export), [])[:5]:
            print(f"{model} {mode}".strip() + f": {fault}")
            failed.add(model)
    print(f"{len(models) - len(failed)} passed, {len(failed)} failed")
    return 1 if failed or not models else 0


if __name__ == "__main__":
    sys.exit(main())
