"""What is recorded of a stored asset, and compared later. `ulna` runs the command for its text."""
import json
import struct

TIMES = 0.32, 0.95


def lines(text, *keys):
    return [{key: line[key] for key in keys} for line in map(json.loads, text.splitlines())]


def read_steps(ulna, asset, *graph):
    return lines(ulna("play", asset, *graph, "--root-motion", "--set", "0.9:hit", "--dt", 0.3,
                      "--steps", 8, "--joints", "--json"), "events", "states", "root", "joints")


def read_records(ulna, asset, scratch):
    """Materials, images, lights and cameras, by way of an export."""
    ulna("export", asset, "-o", scratch / "export.glb")
    glb = (scratch / "export.glb").read_bytes()
    (length,) = struct.unpack_from("<I", glb, 12)
    document, binary = json.loads(glb[20:20 + length]), glb[28 + length:]
    views = [document["bufferViews"][image["bufferView"]] for image in document["images"]]
    return {"images": [binary[view.get("byteOffset", 0):][:view["byteLength"]].hex()
                       for view in views],
            "attached": [{key: node[key] for key in ("name", "camera", "extensions") if key in node}
                         for node in document["nodes"] if "extensions" in node],
            **{key: document[key] for key in ("materials", "textures", "cameras", "extensions")}}


def read_asset(ulna, asset, scratch):
    info = json.loads(ulna("info", asset, "--json"))
    times = [f"--time={time}" for time in TIMES]
    return {"info": {key: info[key] for key in ("joints", "clips", "meshes", "graph")},
            "poses": {clip["name"]: lines(
                ulna("pose", asset, "--clip", clip["name"], *times, "--mesh", "--json"),
                "joints", "properties", "vertices") for clip in info["clips"]},
            "steps": read_steps(ulna, asset),
            "records": read_records(ulna, asset, scratch)}
