"""A red panda's head.

The face is painted on, and its morphs slide rows of the head's grid over the skull: a blink
squeezes the painted eyes into lines, and a smile lets the painted mouth open. So nothing lies on
top of anything else, which a console without a depth buffer could not sort.
"""

import math
from collections.abc import Callable

from algebra import X, Y, Z, Vec, ease
from palette import Colour
from surface import Grid, Ring, Surface, Tile, loft, spread, with_twin

CENTRE = Vec(0, 1.255, 0.015)
RADII = Vec(0.262, 0.218, 0.225)
ON_HEAD = {"Head": 1.0}

# Degrees around from the nose, and up from the equator.
MERIDIANS = (0, 10, 20, 30, 44, 64, 88, 118, 150, 180)
AZIMUTHS = [-angle for angle in MERIDIANS[:0:-1]] + list(MERIDIANS)
LOWER_LIP, UPPER_LIP, LOWER_LID, EYE_MIDDLE, UPPER_LID = -47, -29, -7, 8, 23
# A blink stretches the narrow bands just outside the lids, so those are left plain.
ELEVATIONS = (-90, -63, LOWER_LIP, UPPER_LIP, -18, -9, LOWER_LID, EYE_MIDDLE, UPPER_LID, 26, 45,
              66, 90)

Expression = Callable[[int, int], float]  # Where a vertex's elevation slides to.


def skull(azimuth: float, elevation: float) -> Vec:
    def swell(around: float, up: float, width: float, height: float) -> float:
        return math.exp(-((abs(azimuth) - around) / width) ** 2 - ((elevation - up) / height) ** 2)

    if abs(elevation) == 90:
        return CENTRE + Y * math.copysign(RADII.y, elevation)
    muzzle, cheek, tuft = swell(0, -20, 21, 15), swell(70, -24, 40, 24), swell(88, -18, 14, 8)
    around, up = math.radians(abs(azimuth)), math.radians(elevation)
    wide = math.cos(up) * (1 + 0.1 * cheek + 0.17 * tuft)
    sideways = math.copysign(round(math.sin(around), 12), azimuth)
    return CENTRE + Vec(RADII.x * wide * sideways, RADII.y * math.sin(up),
                        RADII.z * wide * math.cos(around) + 0.058 * muzzle)


def at_rest(azimuth: int, elevation: int) -> float:
    lip = {0: -29, 10: -32, 20: -25.5}.get(abs(azimuth))
    if lip is None or elevation not in (LOWER_LIP, UPPER_LIP):
        return elevation
    return lip if elevation == UPPER_LIP else lip - 3.2


def smiling(azimuth: int, elevation: int) -> float:
    if elevation == UPPER_LIP:
        return {0: -29, 10: -29, 20: -24.5}.get(abs(azimuth), elevation)
    return elevation


def blinking(azimuth: int, elevation: int) -> float:
    lid = {10: 0, 20: 5, 30: 6, 44: -1}.get(abs(azimuth))
    if lid is None or elevation not in (LOWER_LID, EYE_MIDDLE, UPPER_LID):
        return at_rest(azimuth, elevation)
    # The upper half, with the highlight, all but vanishes.
    return lid + {LOWER_LID: -2.5, EYE_MIDDLE: 1.5, UPPER_LID: 1.7}[elevation]


def grid(expression: Expression) -> Grid:
    return [[skull(azimuth, expression(azimuth, elevation)) for azimuth in AZIMUTHS]
            for elevation in ELEVATIONS]


def paint_head(point: Vec, row: float) -> Colour:
    """Shapes are ellipses seen from the front, in metres from the head's centre."""
    x, y, z = (point - CENTRE).numbers()

    def within(across: float, up: float, width: float, height: float, mirror: bool = True) -> bool:
        """Both eyes catch the light on the same side, so highlights are not mirrored."""
        sideways = abs(x) - across if mirror else x - math.copysign(0.114, x) - across
        return z > 0 and math.hypot(sideways / width, (y - up) / height) < 1

    lip = ELEVATIONS.index(UPPER_LIP)
    mouth = row < lip and within(0, -0.092, 0.072, 0.064)
    layers = (
        (within(0.012, 0.052, 0.014, 0.015, mirror=False), Colour.WHITE),
        (within(0.114, 0.006, 0.028, 0.02) and not within(0.114, 0.03, 0.03, 0.027),
         Colour.IRIS),
        (within(0.114, 0.03, 0.043, 0.052), Colour.INK),
        (mouth and within(0, -0.148, 0.036, 0.02) and within(0, -0.092, 0.064, 0.057),
         Colour.TONGUE),
        (mouth or (row >= lip and y < -0.06 and within(0, -0.09, 0.0035, 0.2)), Colour.INK),
        (within(0.098, 0.122, 0.034, 0.018), Colour.CREAM),
        (within(0.185, -0.078, 0.032, 0.019), Colour.BLUSH),
        (within(0, -0.128, 0.122, 0.091), Colour.CREAM),
        (math.hypot((abs(x) - 0.225) / 0.14, (y + 0.125) / 0.115, (z - 0.07) / 0.16) < 1,
         Colour.CREAM),
        (math.hypot((y + 0.2) / 0.1, (z - 0.1) / 0.15) < 1, Colour.CREAM),
    )
    return next((colour for covered, colour in layers if covered), Colour.FUR)


def head() -> Surface:
    tile = Tile(0, 0, 256, 160, paint_head)
    # The face gets most of the texels.
    widths = [(b - a) * (1 - 0.85 * ease(abs(a + b) / 2, 50, 130))
              for a, b in zip(AZIMUTHS, AZIMUTHS[1:])]
    heights = [(b - a) * (1 - 0.85 * ease(abs(a + b) / 2, 40, 70))
               for a, b in zip(ELEVATIONS, ELEVATIONS[1:])]
    return Surface(grid(at_rest), [[ON_HEAD] * len(AZIMUTHS)] * len(ELEVATIONS), tile,
                   spread(tile.left, tile.width, widths), spread(tile.top, tile.height, heights),
                   {"blink": grid(blinking), "smile": grid(smiling)}, painted_as="smile")


def nose() -> Surface:
    tip = skull(0, -15)
    rings = [Ring(tip + Z * forward, width, width * 0.72, ON_HEAD)
             for forward, width in ((-0.022, 0.03), (0.006, 0.035), (0.022, 0))]
    return loft(rings, 6, Y * -1, Tile(240, 240, 16, 16, lambda point, row: Colour.INK))


def ear() -> Surface:
    base, tip = CENTRE + Vec(0.135, 0.125, -0.025), CENTRE + Vec(0.27, 0.345, -0.015)
    along = (tip - base).unit()

    def paint(point: Vec, row: float) -> Colour:
        height, sideways = (point - base).dot(along), (point - base).dot(X.across(along))
        if (point - base).dot(Z.across(along)) < 0:
            return Colour.DARK_FUR
        inside = math.hypot(sideways / 0.056, (height - 0.075) / 0.125) < 1
        return Colour.PAW if inside else Colour.CREAM

    rings = [Ring(base.towards(tip, share), width, depth, ON_HEAD) for share, width, depth in
             ((0, 0.095, 0.05), (0.42, 0.108, 0.046), (0.78, 0.066, 0.028), (1, 0, 0))]
    return loft(rings, 8, Z * -1, Tile(96, 160, 64, 72, paint),
                widths=(1, 1, 4, 9, 9, 4, 1, 1))


def surfaces() -> list[Surface]:
    return [head(), nose(), *with_twin(ear())]
