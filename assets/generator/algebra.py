"""Vectors, rotations and easing. Space is glTF's: +Y up, the character facing +Z, +X its left."""

import math
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Vec:
    x: float
    y: float
    z: float

    def __add__(self, other: "Vec") -> "Vec":
        return Vec(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: "Vec") -> "Vec":
        return self + other * -1

    def __mul__(self, factor: float) -> "Vec":
        return Vec(self.x * factor, self.y * factor, self.z * factor)

    def dot(self, other: "Vec") -> float:
        return self.x * other.x + self.y * other.y + self.z * other.z

    def cross(self, other: "Vec") -> "Vec":
        return Vec(self.y * other.z - self.z * other.y,
                   self.z * other.x - self.x * other.z,
                   self.x * other.y - self.y * other.x)

    def length(self) -> float:
        return math.sqrt(self.dot(self))

    def unit(self) -> "Vec":
        return self * (1 / self.length())

    def towards(self, other: "Vec", share: float) -> "Vec":
        return self + (other - self) * share

    def across(self, axis: "Vec") -> "Vec":
        """The direction of this vector's part at right angles to a unit axis."""
        return (self - axis * self.dot(axis)).unit()

    def on_side(self, side: int) -> "Vec":
        """A point of the left side (1), or its twin on the right (-1)."""
        return Vec(self.x * side, self.y, self.z)

    def numbers(self) -> tuple[float, ...]:
        return (self.x, self.y, self.z)


ZERO, X, Y, Z = Vec(0, 0, 0), Vec(1, 0, 0), Vec(0, 1, 0), Vec(0, 0, 1)


@dataclass(frozen=True)
class Quat:
    axis: Vec = ZERO
    w: float = 1

    def __mul__(self, first: "Quat") -> "Quat":
        return Quat(first.axis * self.w + self.axis * first.w + self.axis.cross(first.axis),
                    self.w * first.w - self.axis.dot(first.axis))

    def inverse(self) -> "Quat":
        return Quat(self.axis * -1, self.w)

    def apply(self, vector: Vec) -> Vec:
        return (self * Quat(vector, 0) * self.inverse()).axis

    def numbers(self) -> tuple[float, ...]:
        return (*self.axis.numbers(), self.w)


def turn(axis: Vec, degrees: float) -> Quat:
    half = math.radians(degrees) / 2
    return Quat(axis * math.sin(half), math.cos(half))


def euler(pitch: float = 0, yaw: float = 0, roll: float = 0) -> Quat:
    """Degrees of bowing forward, turning to the left, and leaning to the right."""
    return turn(Y, yaw) * turn(X, pitch) * turn(Z, roll)


def shortest_turn(start: Vec, end: Vec) -> Quat:
    halfway = (start.unit() + end.unit()).unit()
    return Quat(start.unit().cross(halfway), start.unit().dot(halfway))


def mix(start: float, end: float, share: float) -> float:
    return start + (end - start) * share


def progress(value: float, start: float, end: float) -> float:
    """0 up to `start`, 1 from `end` on, and straight in between."""
    return min(max((value - start) / (end - start), 0), 1)


def ease(value: float, start: float = 0, end: float = 1) -> float:
    """Like progress, but it sets off and arrives gently."""
    share = progress(value, start, end)
    return share * share * (3 - 2 * share)


def curve(time: float, keys: Sequence[tuple[float, float]]) -> float:
    """Eases from each (time, value) to the next, and holds outside them."""
    return keys[0][1] + sum((after - before) * ease(time, start, end)
                            for (start, before), (end, after) in zip(keys, keys[1:]))


def cycle(phase: float) -> float:
    """1 at whole phases, and -1 halfway between them."""
    return math.cos(math.tau * phase)
