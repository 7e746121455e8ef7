"""Records the files of a new format version, and what they give: record.py NEW_FOLDER.

Run it with tests/support on PYTHONPATH. A folder that exists is never recorded again.
"""
import json
import math
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from fuzz_seeds import bent_sheet
from gltf_builder import Gltf, rotation
from pictures import Picture, write_png
from ps1_scenes import actor, track
from readings import TIMES, read_asset
from ulna_cli import ULNA

FRAMES = [frame / 30 for frame in range(49)]
CORNERS = [[0, 0, 0], [0.1, 0, 0], [0, 0.1, 0]]
GRAPH = {
    "parameters": {"x": 0.25, "z": 0.25, "share": 0.5, "on": True, "hit": "trigger"},
    "root_joint": "Low",
    "layers": [
        {"states": [
            {"name": "move", "blend": ["x", "z"], "points": [
                {"clip": "sway", "at": [0, 0]}, {"clip": "keys", "at": [1, 0]},
                {"clip": "spin", "at": [0, 1]}]},
            {"name": "hurt", "states": [
                {"clip": "spin", "mode": "once", "speed": 2},
                {"name": "line", "blend": "x", "points": [{"clip": "keys", "at": 0},
                                                          {"clip": "sway", "at": 1}]}]}],
         "transitions": [
            {"from": "move", "to": "hurt", "when": ["hit", "on"], "fade": 0.3, "inertial": True},
            {"from": "spin", "to": "line", "exit": 0.5, "fade": 0.2},
            {"from": "line", "to": "move", "when": "x < 0.5", "exit": 0.4, "sync": True,
             "fade": 0.3}]},
        {"additive": True, "reference": "keys", "weight": "share", "mask": {"Tail2": 0.5},
         "states": [{"clip": "sway", "mode": "ping-pong"}]}]}
SCENE = {
    "video": "pal", "duration": 2,
    "camera": {"position": [0, 1, 4], "target": [0, 0.5, 0], "fov": 50},
    "lights": [{"from": [1, 2, 1], "color": "#ffe0c0"}], "background": [0.1, 0.2, 0.3],
    "objects": [actor(animator={"skin": "strip.skn", "default_clip": "bend", "speed": 0.5}),
                {"name": "prop", "mesh": "strip.msh", "scale": 0.5, "renderer": {"lit": False},
                 "attach": {"object": "hero", "bone": "B2"}}],
    "timelines": [{"tracks": [track("play", [1, {"clip": "lift", "loop": False}], object="hero"),
                              track("position", [0, [0, 0, 0]], [1, [1, 0, 0]], object="hero")]}]}


def add_red_texture(gltf, scratch):
    write_png(scratch / "red.png", Picture(2, 2, bytes([255, 0, 0, 255] * 4)))
    image = gltf.add("images", bufferView=gltf.view((scratch / "red.png").read_bytes()),
                     mimeType="image/png")
    return gltf.add("materials", name="Red", pbrMetallicRoughness={
        "baseColorTexture": {"index": gltf.add("textures", source=image)}, "roughnessFactor": 0.25})


def everything(scratch):
    """A sheet with meshlets and a tail, and clips that need each way to store a track."""
    gltf, noise = bent_sheet(), random.Random(1)
    low, high, sheet = range(3)
    gltf.json["meshes"][0]["primitives"][0]["material"] = add_red_texture(gltf, scratch)
    tail = [high]
    for index in range(8):
        tail.append(gltf.node(f"Tail{index}", tail[-1], translation=[0, 0.1, 0.02]))
    tip = gltf.node("Tip", tail[-1], mesh=gltf.mesh(gltf.primitive(
        CORNERS, morphs=[[[0, 0, size / 100]] * 3 for size in range(1, 5)])))
    gltf.node("Twisted", skin=gltf.skin([tail[2], tail[5]]), mesh=gltf.mesh(
        gltf.primitive(CORNERS, [{0: 0.5, 1: 0.5}] * 3),
        extras={"skinning": "dual-quaternion"}))
    gltf.json["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "point", "range": 5}]}}
    gltf.node("Lamp", extensions={"KHR_lights_punctual": {"light": 0}})
    eye = gltf.node("Eye", extensions={"KHR_node_visibility": {"visible": False}}, camera=gltf.add(
        "cameras", type="perspective", perspective={"yfov": 0.5, "znear": 0.25}))

    swing = [30 * math.sin(5 * time) + noise.uniform(-4, 4) for time in FRAMES]
    markers = [{"time": 0.2, "name": "left"}, {"time": 0.9, "name": "right"}]
    gltf.animation("sway", [
        *(gltf.channel(joint, "rotation", FRAMES, [rotation("z", a * joint / 9) for a in swing])
          for joint in tail),
        gltf.channel(low, "translation", FRAMES, [[0, t * t / 9, t] for t in FRAMES]),
        gltf.channel(low, "rotation", [0, 1], [rotation("x", 10)] * 2),
        gltf.channel(low, "scale", [0, 1], [[1, 1, 1]] * 2),
        gltf.channel(high, "scale", FRAMES, [[1, 1 + t * t / 5, 1] for t in FRAMES]),
        gltf.channel(sheet, "weights", [0, 1], [0, 1]),
        gltf.channel(tip, "weights", FRAMES,
                     [w for t in FRAMES for w in (max(0, math.sin(4 * t)), t * t / 3, 0, 0.5)])],
        extras={"events": [{"time": 0.4, "name": "step", "payload": {"foot": "left"}}],
                "markers": markers})
    gltf.animation("spin", [gltf.channel(joint, "rotation", FRAMES,
                                         [rotation("y", 900 * t * t) for t in FRAMES])
                            for joint in tail[:3]])
    gltf.animation("keys", [
        gltf.channel(high, "rotation", [0, 0.31, 1], [rotation("x", a) for a in (0, 40, 10)],
                     "STEP"),
        gltf.channel(low, "translation", [0, 1], [[0, 0, 0], [0, 0, 0], [0, 2, 0],
                                                  [0, -1, 0], [1, 0, 0], [0, 0, 0]], "CUBICSPLINE"),
        gltf.channel(None, "/materials/0/pbrMetallicRoughness/roughnessFactor", [0, 1], [0, 1]),
        gltf.channel(None, "/extensions/KHR_lights_punctual/lights/0/intensity", [0, 1], [1, 3]),
        gltf.channel(None, "/cameras/0/perspective/yfov", [0, 0.5, 1], [0.5, 1, 0.75]),
        gltf.channel(None, f"/nodes/{eye}/extensions/KHR_node_visibility/visible", [0, 0.5], [0, 1],
                     "STEP")], extras={"markers": markers})
    return gltf


def strip(scratch, skinned):
    """Hard-skinned, and long enough for two of the console's batches."""
    gltf, rows = Gltf(), 45
    bones = [gltf.node("B0"), gltf.node("B1", 0), gltf.node("B2", 1)] if skinned else []
    points = [[side / 5, row / rows, row % 2 / 20] for row in range(rows) for side in (0, 1)]
    mesh = gltf.mesh(gltf.primitive(
        points, bones and [{int(3 * y): 1} for _, y, _ in points], mode=5,
        attributes={"TEXCOORD_0": gltf.accessor([point[:2] for point in points])},
        material=add_red_texture(gltf, scratch)))
    gltf.node("Strip", mesh=mesh, skin=gltf.skin(bones) if bones else None)
    if skinned:
        gltf.animation("bend", [gltf.channel(bone, "rotation", [0, 1],
                                             [rotation("z", 0), rotation("z", 15)])
                                for bone in bones])
        gltf.animation("lift", [gltf.channel(0, "translation", [0, 0.5], [[0, 0, 0], [0, 1, 0]])])
    return gltf


def ulna(*arguments):
    return subprocess.check_output([ULNA, *map(str, arguments)], text=True)


def save(path, content):
    text = json.dumps(content, separators=(",", ":"))
    short = json.loads(text, parse_float=lambda number: round(float(number), 6))
    path.write_text(json.dumps(short, separators=(",", ":")) + "\n")


def record(folder, scratch):
    folder.mkdir()
    save(folder / "graph.json", GRAPH)
    save(folder / "scene.json", SCENE)
    ulna("import", everything(scratch).save(scratch / "everything.glb"),
         "--graph", folder / "graph.json", "-o", folder / "everything.ulna")
    save(folder / "everything.expected.json", read_asset(ulna, folder / "everything.ulna", scratch))

    # The console's models are held to their source's exact vertices, in the first clip.
    for name, skinned in ("strip.skn", True), ("strip.msh", False):
        source = strip(scratch, skinned).save(scratch / "strip.glb")
        ulna("ps1", "import", source, "--smooth", "-o", folder / name)
        ulna("import", source, "--lossless", "-o", scratch / "exact.ulna")
        times = ["--clip", "bend", *(f"--time={time}" for time in TIMES)] if skinned else []
        poses = ulna("pose", scratch / "exact.ulna", *times, "--mesh", "--json").splitlines()
        save(folder / f"{name}.expected.json",
             [{key: pose[key] for key in ("time", "vertices")} for pose in map(json.loads, poses)])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        record(Path(sys.argv[1]), Path(temporary))
