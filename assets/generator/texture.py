"""Paints each surface's tile, and encodes the texture as a PNG with a 4-bit palette."""

import struct
import zlib
from bisect import bisect
from collections.abc import Sequence

from algebra import progress
from palette import Colour
from surface import TEXTURE_SIZE, Surface

Texels = list[list[Colour]]


def locate(edges: Sequence[float], texel: int) -> tuple[int, float]:
    """The band that a texel's centre lies in or beside, and how far across it."""
    band = min(max(bisect(edges, texel + 0.5) - 1, 0), len(edges) - 2)
    return band, progress(texel + 0.5, edges[band], edges[band + 1])


def paint_tile(surface: Surface, texels: Texels) -> None:
    tile = surface.tile
    points = surface.morphs[surface.painted_as] if surface.painted_as else surface.points
    for y in range(tile.top, tile.top + tile.height):
        row, up = locate(surface.vs, y)
        ring = [low.towards(high, up) for low, high in zip(points[row], points[row + 1])]
        for x in range(tile.left, tile.left + tile.width):
            column, across = locate(surface.us, x)
            texels[y][x] = tile.paint(ring[column].towards(ring[column + 1], across), row + up)


def chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def encode(texels: Texels) -> bytes:
    digits = {colour: f"{index:x}" for index, colour in enumerate(Colour)}
    rows = b"".join(b"\0" + bytes.fromhex("".join(map(digits.__getitem__, row))) for row in texels)
    header = struct.pack(">IIBBBBB", TEXTURE_SIZE, TEXTURE_SIZE, 4, 3, 0, 0, 0)
    palette = b"".join(colour.value.to_bytes(3, "big") for colour in Colour)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"PLTE", palette)
            + chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b""))


def paint(surfaces: Sequence[Surface]) -> bytes:
    texels = [[Colour.FUR] * TEXTURE_SIZE for _ in range(TEXTURE_SIZE)]
    for surface in surfaces:
        is_twin = surface.us[0] > surface.us[-1]
        if not is_twin:
            paint_tile(surface, texels)
    return encode(texels)
