"""Small files for the names that the manual's commands and JSON use."""
import json
from pathlib import Path

from gltf_builder import Gltf, rotation

TAKES = {"hero": ["idle", "walk", "run", "jump", "wave", "Idle", "Walk", "Wave"],
         "takes": ["Take 002", "Armature|Idle"]}
GRAPH = {"parameters": {"speed": 0, "jump": "trigger"}, "layers": [{"states": [{"clip": "idle"}]}]}


def person(clips, hips="Hips", seconds=1, **fields):
    gltf = Gltf()
    root = gltf.node(hips, translation=[0, 1, 0])
    for side, x in ("Left", 0.1), ("Right", -0.1):
        thigh = gltf.node(f"{side}UpperLeg", root, translation=[x, 0, 0])
        shin = gltf.node(f"{side}LowerLeg", thigh, translation=[0, -0.5, 0])
        gltf.node(f"{side}Foot", shin, translation=[0, -0.5, 0])
    gltf.node("claw.L", root, translation=[0.5, 0, 0])
    gltf.node("Socket", root)
    gltf.node("Body", mesh=gltf.point_mesh([0, 1, 0], {0: 1}), skin=gltf.skin([root]))
    times = [frame / 30 for frame in range(30 * seconds + 1)]
    for name in clips:
        gltf.animation(name, [gltf.channel(thigh, "rotation", times,
                                           [rotation("x", 9 * time) for time in times])], **fields)
    return gltf


def provide(path: Path):
    """Readers go by content, so a .glb stands in for every model, and for an asset."""
    if path.exists():
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.name.endswith(".graph.json"):
        path.write_text(json.dumps(GRAPH))
    elif path.stem in TAKES:
        path.write_bytes(person(TAKES[path.stem], seconds=2).glb())
    else:
        path.write_bytes(person([None], seconds=11).glb())
