#!/usr/bin/env python3
"""Writes ulna's own character, a red panda, as a .glb file."""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import body
import head
import texture
from clips import CLIPS, FPS, Clip
from glb import INDICES, VERTICES, Json, Writer
from skeleton import JOINTS, offset
from surface import TEXTURE_SIZE, Surface, Weights, normals, triangles

MORPHS = ("blink", "smile")
INFLUENCES = 4
NODES = {name: index for index, name in enumerate(JOINTS)}
MESH_NODE = len(JOINTS)
LINEAR, LINEAR_MIPMAP_LINEAR, CLAMP_TO_EDGE = 9729, 9987, 33071

Streams = dict[str, list[Sequence[float]]]


def influences(weights: Weights) -> tuple[Sequence[float], Sequence[float]]:
    heaviest = sorted(weights, key=lambda name: -round(weights[name], 6))[:INFLUENCES]
    total, unused = sum(weights[name] for name in heaviest), [0] * (INFLUENCES - len(heaviest))
    return ([NODES[name] for name in heaviest] + unused,
            [*(weights[name] / total for name in heaviest), *unused])


def add_surface(surface: Surface, streams: Streams, targets: dict[str, Streams]) -> list[int]:
    """Appends its vertices, and returns the indices of its triangles."""
    corners = [corner for triangle in triangles(surface.points) for corner in triangle]
    first = len(streams["POSITION"])
    numbers = {corner: first + index for index, corner in enumerate(sorted(set(corners)))}
    rest_normals = normals(surface.points)
    for row, column in numbers:
        point = surface.points[row][column]
        joints, weights = influences(surface.weights[row][column])
        streams["POSITION"].append(point.numbers())
        streams["NORMAL"].append(rest_normals[point].numbers())
        streams["TEXCOORD_0"].append((surface.us[column] / TEXTURE_SIZE,
                                      surface.vs[row] / TEXTURE_SIZE))
        streams["JOINTS_0"].append(joints)
        streams["WEIGHTS_0"].append(weights)
    for name, target in targets.items():
        morphed = surface.morphs.get(name, surface.points)
        morphed_normals = normals(morphed)
        for row, column in numbers:
            before, after = surface.points[row][column], morphed[row][column]
            target["POSITION"].append((after - before).numbers())
            target["NORMAL"].append((morphed_normals[after] - rest_normals[before]).numbers())
    return [numbers[corner] for corner in corners]


def write_mesh(writer: Writer, surfaces: Sequence[Surface]) -> Json:
    def write(streams: Streams) -> Json:
        return {name: writer.accessor(values, "B" if name == "JOINTS_0" else "f", VERTICES,
                                      bounds=name == "POSITION")
                for name, values in streams.items()}

    vertices: Streams = defaultdict(list)
    targets: dict[str, Streams] = {name: defaultdict(list) for name in MORPHS}
    indices = [(index,) for surface in surfaces
               for index in add_surface(surface, vertices, targets)]
    primitive = {"attributes": write(vertices), "targets": list(map(write, targets.values())),
                 "indices": writer.accessor(indices, "H", INDICES), "material": 0}
    return {"name": "Body", "primitives": [primitive], "weights": [0] * len(MORPHS),
            "extras": {"targetNames": MORPHS}}


def write_skin(writer: Writer) -> Json:
    binds = [(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *(joint.position * -1).numbers(), 1)
             for joint in JOINTS.values()]
    return {"joints": list(NODES.values()), "skeleton": 0,
            "inverseBindMatrices": writer.accessor(binds)}


def describe_joint(name: str) -> Json:
    children = [NODES[child] for child, joint in JOINTS.items() if joint.parent == name]
    return {"name": name, "translation": [round(value, 7) for value in offset(name).numbers()],
            **({"children": children} if children else {})}


def describe_steps(clip: Clip) -> Json:
    steps = [(round(phase * clip.frames) / FPS, foot) for phase, foot in clip.steps]
    return {"events": [{"time": time, "name": "step", "payload": {"foot": foot}}
                       for time, foot in steps],
            "markers": [{"time": time, "name": foot} for time, foot in steps if clip.is_gait]}


def write_clip(writer: Writer, clip: Clip) -> Json:
    frames = range(clip.frames + 1)
    poses = [clip.pose(frame / clip.frames) for frame in frames]
    tracks: dict[tuple[int, str], list[Sequence[float]]] = {}
    for name in ("Root", "Hips"):
        tracks[NODES[name], "translation"] = [pose.translation(name).numbers() for pose in poses]
    for name, node in NODES.items():
        tracks[node, "rotation"] = [pose.rotation(name).numbers() for pose in poses]
    if any(pose.blink or pose.smile for pose in poses):
        tracks[MESH_NODE, "weights"] = [(weight,) for pose in poses
                                        for weight in (pose.blink, pose.smile)]
    times = writer.accessor([(frame / FPS,) for frame in frames], bounds=True)
    return {"name": clip.name, "extras": describe_steps(clip),
            "samplers": [{"input": times, "output": writer.accessor(keys)}
                         for keys in tracks.values()],
            "channels": [{"sampler": index, "target": {"node": node, "path": path}}
                         for index, (node, path) in enumerate(tracks)]}


def generate() -> bytes:
    writer = Writer()
    surfaces = head.surfaces() + body.surfaces()
    return writer.finish({
        "asset": {"version": "2.0", "generator": "ulna's assets/generator"},
        "scene": 0,
        "scenes": [{"nodes": [NODES["Root"], MESH_NODE]}],
        "nodes": [*map(describe_joint, JOINTS), {"name": "Body", "mesh": 0, "skin": 0}],
        "meshes": [write_mesh(writer, surfaces)],
        "skins": [write_skin(writer)],
        "animations": [write_clip(writer, clip) for clip in CLIPS],
        "materials": [{"name": "Character", "pbrMetallicRoughness": {
            "baseColorTexture": {"index": 0}, "metallicFactor": 0, "roughnessFactor": 0.85}}],
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [{"magFilter": LINEAR, "minFilter": LINEAR_MIPMAP_LINEAR,
                      "wrapS": CLAMP_TO_EDGE, "wrapT": CLAMP_TO_EDGE}],
        "images": [{"name": "Character", "mimeType": "image/png",
                    "bufferView": writer.view(texture.paint(surfaces))}],
    })


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, nargs="?", help="default: assets/character.glb",
                        default=Path(__file__).parent.parent / "character.glb")
    parser.parse_args().output.write_bytes(generate())
