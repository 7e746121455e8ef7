"""One frame of the character, and the controls that clips pose it with."""

import math
from dataclasses import dataclass, field

from algebra import ZERO, Quat, Vec, X, Y, Z, euler, shortest_turn, turn
from skeleton import ANKLE, ARM_DEGREES, ARM_DIRECTION, BALL, HEEL, JOINTS, SIDES, offset

TOE_OUT_DEGREES = 7


@dataclass
class Pose:
    travel: float = 0  # Of the root, along +Z.
    hips: Vec = ZERO  # From their place above the root.
    rotations: dict[str, Quat] = field(default_factory=dict)
    blink: float = 0
    smile: float = 0

    def rotation(self, joint: str) -> Quat:
        return self.rotations.get(joint, Quat())

    def translation(self, joint: str) -> Vec:
        return offset(joint) + {"Root": Z * self.travel, "Hips": self.hips}.get(joint, ZERO)

    def bend(self, joints: str, pitch: float = 0, yaw: float = 0, roll: float = 0) -> None:
        """Shares a turn evenly among the joints named, on top of what they have."""
        names = joints.split()
        share = euler(pitch / len(names), yaw / len(names), roll / len(names))
        for name in names:
            self.rotations[name] = self.rotation(name) * share

    def arm(self, prefix: str, out: float, forward: float, elbow: float, *, twist: float = 0,
            wrist: float = 0) -> None:
        """Degrees from hanging straight. Twisting turns the thumb outward."""
        side = SIDES[prefix]
        along = ARM_DIRECTION.on_side(side)
        hinge = along.cross(Z)
        shrug = turn(Y, -side * forward * 0.1) * turn(Z, side * (out - 20) * 0.16)
        self.rotations |= {
            prefix + "Shoulder": shrug,
            prefix + "UpperArm": shrug.inverse() * turn(X, -forward)
            * turn(Z, side * (out - ARM_DEGREES)) * turn(along, -side * twist),
            prefix + "LowerArm": turn(hinge, elbow),
            prefix + "Hand": turn(hinge, wrist),
        }

    def leg(self, prefix: str, place: Vec, heel_up: float = 0, planted: float = 1) -> None:
        """Moves the foot by `place` from where it rests in model space. Pose the hips first.

        The foot rolls over its ball as the heel comes up, and over its heel as the toes do, so
        that what touches the ground stays put. The toes bend as far as the foot is `planted`.
        """
        side = SIDES[prefix]
        pivot = BALL if heel_up > 0 else HEEL
        rolled = pivot - ANKLE + turn(X, heel_up).apply(ANKLE - pivot)
        heading = turn(Y, side * TOE_OUT_DEGREES)
        ankle = ANKLE.on_side(side) + place + heading.apply(rolled)
        shin = self.reach(prefix, ankle, heading.apply(Z))
        self.rotations[prefix + "Foot"] = shin.inverse() * heading * turn(X, heel_up)
        self.rotations[prefix + "Toes"] = turn(X, -max(heel_up, 0) * planted)

    def reach(self, prefix: str, ankle: Vec, knee_direction: Vec) -> Quat:
        """Solves the thigh and the shin, and returns the shin's rotation in model space."""
        pelvis = self.rotation("Hips")
        hip = (JOINTS["Hips"].position + Z * self.travel + self.hips
               + pelvis.apply(offset(prefix + "UpperLeg")))
        thigh, shin = offset(prefix + "LowerLeg"), offset(prefix + "Foot")
        distance, along = (ankle - hip).length(), (ankle - hip).unit()
        if distance >= thigh.length() + shin.length():
            raise ValueError(f"the {prefix} foot is out of reach, at {distance:.3f} m")
        down = (distance ** 2 + thigh.dot(thigh) - shin.dot(shin)) / (2 * distance)
        out = math.sqrt(thigh.dot(thigh) - down ** 2)
        knee = hip + along * down + knee_direction.across(along) * out

        upper = shortest_turn(thigh, knee - hip)
        lower = shortest_turn(upper.apply(shin), ankle - knee) * upper
        self.rotations[prefix + "UpperLeg"] = pelvis.inverse() * upper
        self.rotations[prefix + "LowerLeg"] = upper.inverse() * lower
        return lower
