"""The binary side of a .glb file: buffer views, accessors and the container."""

import json
import struct
from collections.abc import Sequence
from typing import Any

Json = dict[str, Any]

COMPONENT_TYPES = {"B": 5121, "H": 5123, "f": 5126}
ELEMENT_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
VERTICES, INDICES = 34962, 34963


def padded(data: bytes, filler: bytes) -> bytes:
    return data + filler * (-len(data) % 4)


class Writer:
    def __init__(self) -> None:
        self.binary = b""
        self.views: list[Json] = []
        self.accessors: list[Json] = []

    def view(self, data: bytes, target: int | None = None) -> int:
        self.views.append({"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data),
                           **({"target": target} if target else {})})
        self.binary += padded(data, b"\0")
        return len(self.views) - 1

    def accessor(self, elements: Sequence[Sequence[float]], code: str = "f",
                 target: int | None = None, bounds: bool = False) -> int:
        """`code` is the struct module's for one component."""
        layout = struct.Struct(f"<{len(elements[0])}{code}")
        data = b"".join(layout.pack(*element) for element in elements)
        accessor: Json = {"bufferView": self.view(data, target), "count": len(elements),
                          "componentType": COMPONENT_TYPES[code],
                          "type": ELEMENT_TYPES[len(elements[0])]}
        if bounds:
            components = list(zip(*layout.iter_unpack(data)))
            accessor |= {"min": list(map(min, components)), "max": list(map(max, components))}
        self.accessors.append(accessor)
        return len(self.accessors) - 1

    def finish(self, document: Json) -> bytes:
        whole = document | {"accessors": self.accessors, "bufferViews": self.views,
                            "buffers": [{"byteLength": len(self.binary)}]}
        text = padded(json.dumps(whole, separators=(",", ":")).encode(), b" ")
        chunks = b"".join(struct.pack("<I4s", len(data), kind) + data
                          for kind, data in ((b"JSON", text), (b"BIN\0", self.binary)))
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
