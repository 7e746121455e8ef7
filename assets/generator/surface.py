"""Closed surfaces as grids of points, and their triangles, normals and texture coordinates."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

from algebra import ZERO, Vec
from palette import Colour

TEXTURE_SIZE = 256
MARGIN = 2  # Texels around a tile, so that filtering does not reach its neighbours.

Weights = dict[str, float]
Grid = list[list[Vec]]  # Rows that close on themselves; the last column repeats the first.


@dataclass(frozen=True)
class Tile:
    """A rectangle of the texture. Its painter is given a point and that point's row number."""
    left: int
    top: int
    width: int
    height: int
    paint: Callable[[Vec, float], Colour]


@dataclass(frozen=True)
class Surface:
    """Columns run counter-clockwise about the direction in which the rows advance."""
    points: Grid
    weights: list[list[Weights]]
    tile: Tile
    us: list[float]  # Texels from the texture's edge, for each column.
    vs: list[float]  # And for each row.
    morphs: dict[str, Grid] = field(default_factory=dict)
    painted_as: str | None = None  # The morph in which the paint is not stretched.


@dataclass(frozen=True)
class Ring:
    centre: Vec
    width: float  # Radii.
    depth: float
    weights: Weights


def spread(start: int, size: int, shares: Sequence[float]) -> list[float]:
    """Divides a tile's side among bands, and returns their edges."""
    scale = (size - 2 * MARGIN) / sum(shares)
    return [start + MARGIN + edge * scale for edge in accumulate(shares, initial=0.0)]


def loft(rings: Sequence[Ring], sides: int, back: Vec, tile: Tile,
         axis: Vec | None = None, widths: Sequence[float] = ()) -> Surface:
    """A tube with its seam towards `back`. Rings face along `axis`, or else along the tube.

    The sides share the tile evenly, or by their `widths`.
    """
    points = []
    for row, ring in enumerate(rings):
        before, after = rings[max(row - 1, 0)], rings[min(row + 1, len(rings) - 1)]
        along = axis or (after.centre - before.centre).unit()
        seam = back.across(along)
        angles = [math.tau * (column % sides) / sides for column in range(sides + 1)]
        points.append([ring.centre + seam * (ring.depth * math.cos(angle))
                       + along.cross(seam) * (ring.width * math.sin(angle)) for angle in angles])
    return Surface(points, [[ring.weights] * (sides + 1) for ring in rings], tile,
                   spread(tile.left, tile.width, widths or [1] * sides),
                   spread(tile.top, tile.height, [1] * (len(rings) - 1)))


def with_twin(left: Surface) -> list[Surface]:
    """A surface of the left side, and its mirror image, which shares its tile."""
    def renamed(weights: Weights) -> Weights:
        return {name.replace("Left", "Right"): weight for name, weight in weights.items()}

    return [left, replace(left, us=left.us[::-1],
                          points=[[point.on_side(-1) for point in row[::-1]]
                                  for row in left.points],
                          weights=[list(map(renamed, row[::-1])) for row in left.weights])]


Corner = tuple[int, int]


def triangles(points: Grid) -> list[tuple[Corner, Corner, Corner]]:
    """Diagonals mirror about the middle column. Rows that are one point lose their slivers."""
    found = []
    columns = len(points[0]) - 1
    for row in range(len(points) - 1):
        for column in range(columns):
            a, b, c, d = (row, column), (row, column + 1), (row + 1, column + 1), (row + 1, column)
            found += [(a, b, c), (a, c, d)] if column < columns / 2 else [(a, b, d), (b, c, d)]
    return [corners for corners in found if len({points[i][j] for i, j in corners}) == 3]


def normals(points: Grid) -> dict[Vec, Vec]:
    """Keyed by position, so that seams and tips are smooth."""
    sums: dict[Vec, Vec] = {}
    for corners in triangles(points):
        a, b, c = (points[row][column] for row, column in corners)
        for here, ahead, behind in ((a, b, c), (b, c, a), (c, a, b)):
            first, second = (ahead - here).unit(), (behind - here).unit()
            weighted = first.cross(second).unit() * math.acos(first.dot(second))
            sums[here] = sums.get(here, ZERO) + weighted
    return {point: total.unit() for point, total in sums.items()}
