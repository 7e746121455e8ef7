"""Builds small glTF documents for tests.

    gltf = Gltf()
    hips = gltf.node("Hips", translation=[0, 1, 0])
    gltf.node("Body", mesh=gltf.point_mesh([0, 1.5, 0], {0: 1}), skin=gltf.skin([hips]))
    gltf.animation("Walk", [gltf.channel(hips, "translation", [0, 1], [[0, 1, 0], [0, 1, 2]])])
    gltf.save(folder / "hero.glb")

Keyword arguments go into the glTF object as they are, and `gltf.json` is the whole document.
"""
import base64
import json
import math
import struct
from pathlib import Path

BYTE, UBYTE, SHORT, USHORT, UINT, FLOAT = 5120, 5121, 5122, 5123, 5125, 5126
CODES = {BYTE: "b", UBYTE: "B", SHORT: "h", USHORT: "H", UINT: "I", FLOAT: "f"}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 9: "MAT3", 16: "MAT4"}


def rotation(axis, degrees):
    """A quaternion about "x", "y" or "z"."""
    half = math.radians(degrees) / 2
    return [math.sin(half) * (axis == name) for name in "xyz"] + [math.cos(half)]


def translation_matrix(x, y, z):
    return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1]


def padded(data, filler=b"\0"):
    return data + filler * (-len(data) % 4)


class Gltf:
    def __init__(self):
        self.json = {"asset": {"version": "2.0"}}
        self.buffer = b""

    def add(self, table, **fields):
        """Appends an object to a table of the document, and returns its index."""
        items = self.json.setdefault(table, [])
        items.append({key: value for key, value in fields.items() if value is not None})
        return len(items) - 1

    def view(self, data, **fields):
        offset = len(self.buffer)
        self.buffer += padded(data)
        return self.add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(data), **fields)

    def accessor(self, values, component=FLOAT, **fields):
        """`values` is a list of numbers, or of equally long lists."""
        rows = [row if isinstance(row, (list, tuple)) else [row] for row in values]
        flat = [number for row in rows for number in row]
        view = self.view(struct.pack(f"<{len(flat)}{CODES[component]}", *flat))
        return self.add("accessors", bufferView=view, componentType=component, count=len(rows),
                        type=TYPES[len(rows[0])], **fields)

    def node(self, name=None, parent=None, **fields):
        index = self.add("nodes", name=name, **fields)
        if parent is not None:
            self.json["nodes"][parent].setdefault("children", []).append(index)
        return index

    def skin(self, joints, inverse_binds=None):
        """Inverse binds are column-major; without them each is the identity."""
        matrices = self.accessor(inverse_binds) if inverse_binds else None
        return self.add("skins", joints=joints, inverseBindMatrices=matrices)

    def primitive(self, positions, influences=None, morphs=None, attributes=None, **fields):
        """`influences` has a {slot: weight} for each vertex; `morphs` lists position deltas."""
        found = {"POSITION": self.accessor(positions), **(attributes or {})}
        for index in range(-(-max(map(len, influences)) // 4) if influences else 0):
            rows = [(list(each.items())[4 * index:] + [(0, 0)] * 4)[:4] for each in influences]
            found[f"JOINTS_{index}"] = self.accessor([[s for s, _ in r] for r in rows], USHORT)
            found[f"WEIGHTS_{index}"] = self.accessor([[w for _, w in r] for r in rows])
        if morphs:
            fields["targets"] = [{"POSITION": self.accessor(deltas)} for deltas in morphs]
        return {"attributes": found, **fields}

    def mesh(self, *primitives, **fields):
        return self.add("meshes", primitives=list(primitives), **fields)

    def point_mesh(self, point, influences=None, morph=None, **fields):
        """A triangle with one corner at `point` and the others 0.1 away, all deformed alike."""
        x, y, z = point
        corners = [[x, y, z], [x + 0.1, y, z], [x, y, z + 0.1]]
        return self.mesh(self.primitive(corners, influences and [influences] * 3,
                                        morph and [[morph] * 3], **fields))

    def channel(self, node, path, times, values, interpolation="LINEAR"):
        """One entry for `animation`. With no node, `path` is a KHR_animation_pointer."""
        target = {"node": node, "path": path}
        if node is None:
            target = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": path}}}
        output = values if isinstance(values, int) else self.accessor(values)
        return target, {"input": self.accessor(times), "output": output,
                        "interpolation": interpolation}

    def animation(self, name, channels, **fields):
        return self.add(
            "animations", name=name, samplers=[sampler for _, sampler in channels],
            channels=[{"sampler": i, "target": target} for i, (target, _) in enumerate(channels)],
            **fields)

    def text(self, **buffer):
        buffers = {"buffers": [{"byteLength": len(self.buffer), **buffer}]} if self.buffer else {}
        return json.dumps({**buffers, **self.json}).encode()

    def glb(self):
        chunks = [(b"JSON", padded(self.text(), b" ")), (b"BIN\0", self.buffer)]
        body = b"".join(struct.pack("<I", len(data)) + kind + data for kind, data in chunks if data)
        return b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body

    def save(self, path):
        """Writes a .glb, or else a .gltf with its buffer in a data URI. Returns the path."""
        uri = "data:application/octet-stream;base64," + base64.b64encode(self.buffer).decode()
        binary = Path(path).suffix.lower() == ".glb"
        Path(path).write_bytes(self.glb() if binary else self.text(uri=uri))
        return path
