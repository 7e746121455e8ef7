"""Lays out a folder for the fuzz targets: fuzz_seeds.py FOLDER, with the built `ulna` at hand.

FOLDER gets the files that scenes and settings name, and seeds/TARGET gets the stored inputs and
those made here. Assets are made from the models, so they follow the formats as those change.
"""
import json
import shutil
import struct
import subprocess
import sys
from pathlib import Path

from gltf_builder import UBYTE, Gltf, rotation
from pictures import Picture, write_png
from ps1_scenes import hero_model, track
from ulna_cli import ENVIRONMENT, ROOT, ULNA

INPUTS = ROOT / "tests" / "fuzz" / "inputs"
GRAPH_SECTION = 12
LIFT = ("HIERARCHY\nROOT Root\n{\nOFFSET 0 0 0\nCHANNELS 2 Yposition Zrotation\n}\n"
        "MOTION\nFrames: 3\nFrame Time: 0.25\n0 0\n1.5 10\n0.5 30\n")
GRAPH = {"parameters": {"speed": 0, "wave": "trigger"},
         "layers": [{"states": [{"name": "move", "blend": "speed",
                                 "points": [{"clip": "Idle", "at": 0}, {"clip": "Walk", "at": 1}]},
                                {"clip": "Wave", "mode": "once"}],
                     "transitions": [{"to": "Wave", "when": "wave", "fade": 0.2, "inertial": True},
                                     {"from": "Wave", "to": "move", "exit": 0.9}]}]}


def swaying_chain():
    """Enough joints and frames that the clip is packed, and a strip with a morph."""
    gltf = Gltf()
    joints = []
    for index in range(5):
        joints.append(gltf.node(f"J{index}", joints[-1] if joints else None,
                                translation=[0, 0.2, 0]))
    strip = gltf.primitive([[i % 2 / 10, i / 10, 0] for i in range(10)],
                           [{i // 2: 0.75, (i // 2 + 1) % 5: 0.25} for i in range(10)],
                           [[[0, 0, i % 3 / 10] for i in range(10)]], mode=5)
    body = gltf.node("Body", mesh=gltf.mesh(strip), skin=gltf.skin(joints))
    times = [frame / 30 for frame in range(24)]
    gltf.animation("Sway", [
        *(gltf.channel(joint, "rotation", times,
                       [rotation("xyz"[joint % 3], 90 * t * (joint + 1 - 3 * t)) for t in times])
          for joint in joints),
        gltf.channel(0, "translation", times, [[t * t, 0.2, t] for t in times]),
        gltf.channel(2, "scale", times, [[1, 1 + t * t, 1] for t in times]),
        gltf.channel(body, "weights", times, [t * t for t in times])])
    return gltf


def bent_sheet():
    """Enough triangles for meshlets of two levels, with a skin, a morph and every side stream."""
    side, gltf = 10, Gltf()
    points = [[x / 10, y / 10, (x - 4) ** 2 / 500] for y in range(side) for x in range(side)]
    corners = [y * side + x + step for y in range(side - 1) for x in range(side - 1)
               for step in (0, 1, side, 1, side + 1, side)]
    uvs = gltf.accessor([point[:2] for point in points])
    sheet = gltf.primitive(
        points, [{0: 1 - y, 1: y} for _, y, _ in points], [[[0, 0, x > 0.8] for x, _, _ in points]],
        {"NORMAL": gltf.accessor([[0, 0, 1]] * len(points)), "TEXCOORD_0": uvs, "TEXCOORD_1": uvs,
         "TANGENT": gltf.accessor([[1, 0, 0, 1]] * len(points)), "COLOR_0": gltf.accessor(points)},
        indices=gltf.accessor(corners, UBYTE))
    joints = [gltf.node("Low"), gltf.node("High", 0)]
    gltf.node("Sheet", mesh=gltf.mesh(sheet), skin=gltf.skin(joints))
    return gltf


def floor_model():
    gltf = Gltf()
    gltf.node("Floor", mesh=gltf.mesh(gltf.primitive(
        [[i // 2, i % 3 / 50, i % 2] for i in range(12)], mode=5)))
    return gltf


def lay_out(folder):
    seeds = folder / "seeds"
    shutil.rmtree(seeds, ignore_errors=True)
    shutil.copytree(INPUTS, seeds)
    for target in "gltf", "graph", "skn", "ulna":
        (seeds / target).mkdir(exist_ok=True)

    def ulna(*arguments):
        subprocess.run([ULNA, *arguments], cwd=folder, env=ENVIRONMENT, check=True,
                       capture_output=True)

    for name, model in ("hero", hero_model()), ("chain", swaying_chain()), ("floor", floor_model()):
        shutil.copy(model.save(folder / f"{name}.glb"), seeds / "gltf")
        baked = name + (".msh" if name == "floor" else ".skn")
        ulna("ps1", "import", f"{name}.glb", "-o", baked)
        shutil.copy(folder / baked, seeds / "skn")
        ulna("import", f"{name}.glb", "-o", f"{name}.ulna")
        shutil.copy(folder / f"{name}.ulna", seeds / "ulna")
    ulna("import", bent_sheet().save(folder / "sheet.glb"), "-o", "seeds/ulna/sheet.ulna")
    for path in sorted(INPUTS.glob("*/seed-*")):
        if path.parent.name in ("fbx-ascii", "gltf", "bvh"):
            ulna("import", path, "-o", f"seeds/ulna/{path.parent.name}-{path.stem}.ulna")

    (folder / "hero.graph.json").write_text(json.dumps(GRAPH))
    (folder / "bounce.json").write_text(json.dumps(
        {"tracks": [track("position", [0, [0, 0, 0]], [0.5, [0, 1, 0]])], "loop": True}))
    (folder / "wave.lua").write_text('Animator.Play(self, "Wave")\n')
    (folder / "lift.bvh").write_text(LIFT)
    write_png(folder / "checks.png", Picture(2, 2, bytes([255, 0, 0, 255, 0, 0, 255, 255] * 2)))
    shutil.copy(folder / "hero.graph.json", seeds / "graph")
    shutil.copy(ROOT / "assets" / "character.graph.json", seeds / "graph")
    ulna("import", "hero.glb", "--graph", "hero.graph.json", "-o", "seeds/ulna/with-graph.ulna")
    (seeds / "graph" / "stored").write_bytes(stored_graph(seeds / "ulna" / "with-graph.ulna"))
    return seeds


def stored_graph(path):
    asset = path.read_bytes()
    (count,) = struct.unpack_from("<I", asset, 20)
    starts = {kind: at for kind, _, at in struct.iter_unpack("<III", asset[24:24 + 12 * count])}
    graph = asset[starts[GRAPH_SECTION]:]
    return graph[:int.from_bytes(graph[:4], "little")]


if __name__ == "__main__":
    lay_out(Path(sys.argv[1]).resolve())
