"""The joints, in an A pose. None is rotated at rest, so all share the model's axes."""

from dataclasses import dataclass

from algebra import ZERO, Vec, Z, turn

SIDES = {"Left": 1, "Right": -1}

ARM_DEGREES = 45  # Out from hanging straight down.
ARM_DIRECTION = turn(Z, ARM_DEGREES).apply(Vec(0, -1, 0))
SHOULDER = Vec(0.155, 0.955, 0)
ELBOW_DISTANCE, WRIST_DISTANCE = 0.18, 0.34
HIP, KNEE, ANKLE = Vec(0.09, 0.61, 0), Vec(0.095, 0.36, 0.012), Vec(0.1, 0.11, 0)
BALL = Vec(0.1, 0.015, 0.11)
HEEL = Vec(0.1, 0, -0.06)


@dataclass(frozen=True)
class Joint:
    parent: str | None
    position: Vec  # In model space.


def along_arm(distance: float) -> Vec:
    return SHOULDER + ARM_DIRECTION * distance


def chain(parent: str | None, positions: dict[str, Vec]) -> dict[str, Joint]:
    parents = [parent, *positions]
    return {name: Joint(above, positions[name]) for above, name in zip(parents, positions)}


def limbs(parent: str, left: dict[str, Vec]) -> dict[str, Joint]:
    joints: dict[str, Joint] = {}
    for prefix, side in SIDES.items():
        joints |= chain(parent, {prefix + name: at.on_side(side) for name, at in left.items()})
    return joints


JOINTS = {
    **chain(None, {"Root": ZERO, "Hips": Vec(0, 0.65, 0), "Spine": Vec(0, 0.75, 0),
                   "Chest": Vec(0, 0.87, 0), "Neck": Vec(0, 1.01, 0), "Head": Vec(0, 1.09, 0)}),
    **limbs("Chest", {"Shoulder": Vec(0.05, 0.965, 0), "UpperArm": SHOULDER,
                      "LowerArm": along_arm(ELBOW_DISTANCE), "Hand": along_arm(WRIST_DISTANCE)}),
    **limbs("Hips", {"UpperLeg": HIP, "LowerLeg": KNEE, "Foot": ANKLE, "Toes": BALL}),
    **chain("Hips", {"Tail1": Vec(0, 0.63, -0.11), "Tail2": Vec(0, 0.56, -0.28),
                     "Tail3": Vec(0, 0.6, -0.46)}),
}


def offset(name: str) -> Vec:
    """From the joint's parent, at rest."""
    joint = JOINTS[name]
    return joint.position - (JOINTS[joint.parent].position if joint.parent else ZERO)
