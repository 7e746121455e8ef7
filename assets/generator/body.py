"""Everything below the head: a jacket, a scarf, paws, trousers, boots and a ringed tail."""

import math
from collections.abc import Callable
from dataclasses import replace

from algebra import Y, Z, Vec, ease
from palette import Colour
from skeleton import ANKLE, ELBOW_DISTANCE, HIP, KNEE, WRIST_DISTANCE, along_arm
from surface import Ring, Surface, Tile, Weights, loft, with_twin

BACK = Z * -1


def handed_on(position: float, first: str, *joins: tuple[float, float, str]) -> Weights:
    """Weights along a chain: each (start, end, joint) eases over from the joints before it."""
    weights = {first: 1.0}
    for start, end, joint in joins:
        weights = shared(weights, joint, ease(position, start, end))
    return weights


def shared(weights: Weights, joint: str, share: float) -> Weights:
    mixed = {name: weight * (1 - share) for name, weight in weights.items()} | {joint: share}
    return {name: weight for name, weight in mixed.items() if weight > 0}


def bands(*colours: Colour) -> Callable[[Vec, float], Colour]:
    """Paints a colour between each pair of rings. The last goes on to the end."""
    return lambda point, row: colours[min(int(row), len(colours) - 1)]


def paint_torso(point: Vec, row: float) -> Colour:
    front, x, y = point.z > 0, abs(point.x), point.y
    around = abs(math.degrees(math.atan2(point.x / 1.25, point.z)))
    pocket = front and 0.085 < x < 0.135 and 0.715 < y < 0.765
    layers = (
        (row < 2, Colour.TROUSERS),
        (around < 15 and y < 0.675, Colour.SCARF if around < 7 else Colour.LEATHER),
        (around < 15, Colour.CREAM),
        (around < 21 or y < 0.675, Colour.DARK_JACKET),
        (pocket, Colour.SCARF if y > 0.752 else Colour.DARK_JACKET),
        (around > 105 and 4.55 < row < 4.85, Colour.CREAM),
    )
    return next((colour for covered, colour in layers if covered), Colour.JACKET)


def torso_weights(point: Vec) -> Weights:
    weights = handed_on(point.y, "Hips", (0.64, 0.8, "Spine"), (0.76, 0.94, "Chest"),
                        (0.98, 1.08, "Neck"))
    side, outward = "Left" if point.x > 0 else "Right", ease(abs(point.x), 0.02, 0.14)
    weights = shared(weights, side + "UpperLeg", 0.45 * outward * ease(point.y, 0.68, 0.56))
    return shared(weights, side + "Shoulder", 0.4 * outward * ease(point.y, 0.84, 0.97))


def torso() -> Surface:
    rings = [Ring(Vec(0, y, z), width, depth, {}) for y, z, width, depth in (
        (0.525, 0, 0, 0), (0.57, 0, 0.15, 0.11), (0.65, 0, 0.168, 0.13),
        (0.642, 0.004, 0.188, 0.152), (0.75, 0.01, 0.18, 0.152), (0.87, 0.006, 0.162, 0.134),
        (0.97, 0, 0.146, 0.108), (1.06, 0, 0.06, 0.06))]
    tube = loft(rings, 12, BACK, Tile(0, 160, 96, 96, paint_torso), axis=Y)
    return replace(tube, weights=[list(map(torso_weights, row)) for row in tube.points])


def scarf() -> list[Surface]:
    collar = [Ring(Vec(0, y, 0.008), radius * 1.06, radius, {"Chest": 1 - neck, "Neck": neck})
              for y, radius, neck in ((0.965, 0.108, 0.1), (0.995, 0.148, 0.3),
                                      (1.045, 0.15, 0.6), (1.085, 0.1, 0.9))]
    end = [Ring(Vec(x, y, z), width, depth, {"Chest": 1}) for x, y, z, width, depth in (
        (0.055, 1, 0.118, 0.03, 0.024), (0.075, 0.92, 0.132, 0.044, 0.022),
        (0.088, 0.85, 0.136, 0.042, 0.016), (0.095, 0.81, 0.134, 0, 0))]
    return [loft(collar, 10, BACK, Tile(160, 160, 16, 72, bands(Colour.DARK_SCARF, Colour.SCARF)),
                 axis=Vec(0, 1, 0.12).unit()),
            loft(end, 4, BACK, Tile(176, 160, 16, 72,
                                    bands(Colour.SCARF, Colour.SCARF, Colour.DARK_SCARF)))]


def arm() -> Surface:
    def weights(distance: float) -> Weights:
        return handed_on(distance, "LeftShoulder", (-0.065, 0.05, "LeftUpperArm"),
                         (ELBOW_DISTANCE - 0.07, ELBOW_DISTANCE + 0.07, "LeftLowerArm"),
                         (WRIST_DISTANCE - 0.05, WRIST_DISTANCE + 0.04, "LeftHand"))

    rings = [Ring(along_arm(distance), width, depth, weights(distance))
             for distance, width, depth in (
                 (-0.06, 0, 0), (0.005, 0.06, 0.062), (0.12, 0.058, 0.058), (0.18, 0.053, 0.053),
                 (0.245, 0.056, 0.056), (0.3, 0.064, 0.064), (0.315, 0.034, 0.038),
                 (0.385, 0.046, 0.064), (0.445, 0.036, 0.056), (0.475, 0, 0))]
    paint = bands(*[Colour.JACKET] * 4, Colour.CREAM, Colour.CREAM, Colour.PAW)
    return loft(rings, 8, BACK, Tile(192, 160, 24, 96, paint))


def thumb() -> Surface:
    rings = [Ring(along_arm(distance) + Z * forward, radius, radius, {"LeftHand": 1})
             for distance, forward, radius in ((0.35, 0.025, 0.026), (0.385, 0.085, 0.025),
                                               (0.405, 0.104, 0))]
    return loft(rings, 5, Y, Tile(240, 224, 16, 16, bands(Colour.PAW)))


def leg() -> Surface:
    def ring(y: float, radius: float) -> Ring:
        end = HIP if y > KNEE.y else ANKLE
        weights = handed_on(y, "Hips", (0.72, 0.54, "LeftUpperLeg"), (0.44, 0.28, "LeftLowerLeg"),
                            (0.18, 0.04, "LeftFoot"))
        return Ring(KNEE.towards(end, (y - KNEE.y) / (end.y - KNEE.y)), radius, radius, weights)

    rings = [ring(y, radius) for y, radius in (
        (0.65, 0.07), (0.55, 0.088), (0.42, 0.077), (0.36, 0.072), (0.255, 0.06), (0.258, 0.08),
        (0.205, 0.074), (0.08, 0.06))]
    paint = bands(*[Colour.TROUSERS] * 4, Colour.CREAM, Colour.CREAM, Colour.BOOT)
    return loft(rings, 8, BACK, Tile(216, 160, 24, 96, paint), axis=Y * -1)


def boot() -> Surface:
    def paint(point: Vec, row: float) -> Colour:
        return Colour.CREAM if point.y < 0.027 else Colour.BOOT

    rings = [Ring(Vec(ANKLE.x, height * 0.7, z), width, height,
                  handed_on(z, "LeftFoot", (0.06, 0.15, "LeftToes")))
             for z, width, height in ((-0.06, 0.058, 0.066), (0.03, 0.074, 0.082),
                                      (0.11, 0.084, 0.07), (0.18, 0.062, 0.052))]
    heel = Ring(Vec(ANKLE.x, 0.035, -0.082), 0, 0, rings[0].weights)
    toe = Ring(Vec(ANKLE.x, 0.028, 0.21), 0, 0, rings[-1].weights)
    tube = loft([heel, *rings, toe], 8, Y * -1, Tile(96, 232, 96, 24, paint), axis=Z)
    flat_soled = [[Vec(point.x, max(point.y, 0), point.z) for point in row] for row in tube.points]
    return replace(tube, points=flat_soled)


def tail() -> Surface:
    def paint(point: Vec, row: float) -> Colour:
        if row > 4.6:
            return Colour.PAW
        return Colour.CREAM if row > 1 and (row - 1) % 1.2 > 0.7 else Colour.FUR

    rings = [Ring(Vec(0, y, z), radius, radius,
                  handed_on(-z, "Hips", (0.04, 0.16, "Tail1"), (0.17, 0.39, "Tail2"),
                            (0.35, 0.56, "Tail3")))
             for y, z, radius in ((0.63, -0.09, 0.04), (0.58, -0.19, 0.066), (0.555, -0.3, 0.096),
                                  (0.58, -0.42, 0.112), (0.655, -0.52, 0.102),
                                  (0.745, -0.575, 0.064), (0.81, -0.59, 0))]
    return loft(rings, 8, Vec(0, -1, -1), Tile(240, 160, 16, 64, paint))


def surfaces() -> list[Surface]:
    limbs = [twin for left in (arm(), thumb(), leg(), boot()) for twin in with_twin(left)]
    return [torso(), *scarf(), tail(), *limbs]
