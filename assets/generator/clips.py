"""The five clips. Each ends as it began, apart from the root's travel, so all of them can loop."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from algebra import Vec, curve, cycle, ease, mix, progress
from posing import Pose
from skeleton import SIDES

FPS = 30
TAIL = ("Tail1", "Tail2", "Tail3")

# When each foot lands, as a phase of the cycle: the same in the walk and the run.
LANDINGS = {"Left": 0.2, "Right": 0.7}


@dataclass(frozen=True)
class Clip:
    name: str
    frames: int  # The keys are one more.
    pose: Callable[[float], Pose]  # At a phase from 0 to 1.
    steps: tuple[tuple[float, str], ...] = ()  # Phase and foot.
    is_gait: bool = False  # Its steps are sync markers too.


def blink(phase: float, frames: int, *at_frames: int) -> float:
    return sum(curve(phase * frames - at, ((-2, 0), (0, 1), (1, 1), (5, 0))) for at in at_frames)


def wag(pose: Pose, phase: float, sideways: float, lift: float = 0, bounce: float = 0) -> None:
    """Each joint of the tail trails the one before it."""
    for index, joint in enumerate(TAIL):
        late = phase - 0.11 * index
        pose.bend(joint, pitch=lift / (index + 1) + bounce * cycle(2 * late),
                  yaw=sideways * cycle(late))


def plant_feet(pose: Pose) -> None:
    for prefix, side in SIDES.items():
        pose.leg(prefix, Vec(0.02 * side, 0, 0))


def idle(phase: float) -> Pose:
    breath, sway = cycle(2 * phase), cycle(phase - 0.25)
    glance = curve(phase, ((0.12, 0), (0.22, 1), (0.42, 1), (0.55, -0.7), (0.74, -0.7), (0.88, 0)))
    pose = Pose(hips=Vec(0.018 * sway, -0.012 + 0.004 * breath, 0),
                blink=blink(phase, 120, 18, 56, 98),
                smile=curve(phase, ((0.52, 0), (0.6, 0.6), (0.76, 0.6), (0.88, 0))))
    pose.bend("Hips", yaw=3 * glance, roll=2.5 * sway)
    pose.bend("Spine Chest", pitch=1 - 2 * cycle(2 * phase - 0.1), yaw=5 * glance, roll=-3.5 * sway)
    pose.bend("Neck Head", pitch=1.5 * cycle(2 * phase - 0.2) - 1, yaw=17 * glance,
              roll=-4 * glance)
    for prefix, side in SIDES.items():
        pose.arm(prefix, 21 + 2 * cycle(2 * phase - 0.15), -3 - 2 * side * sway, 17 + 3 * breath,
                 twist=-8, wrist=6)
    wag(pose, 2 * phase, 11)
    plant_feet(pose)
    return pose


@dataclass(frozen=True)
class Gait:
    stride: float  # Metres in a cycle.
    stance: float  # The share of a cycle for which a foot is down.
    lead: float  # How far ahead of the root it lands.
    lift: float
    peak: float  # How far through its swing it is highest.
    drive: float  # 0 eases a foot off and onto its spot; 1 flings it at an even speed.
    heel_up: tuple[tuple[float, float], ...]  # Degrees, by phase since landing.


WALK = Gait(0.76, 0.6, 0.185, 0.05, 0.42, 0.1,
            ((0, -18), (0.12, 0), (0.33, 0), (0.68, 48), (0.96, -18)))
RUN = Gait(1.7, 0.3, 0.19, 0.2, 0.42, 0.4,
           ((0, -4), (0.06, 0), (0.1, 0), (0.42, 78), (0.55, 78), (0.92, -12), (1, -4)))


def stride(pose: Pose, gait: Gait, phase: float) -> None:
    pose.travel = gait.stride * phase
    for prefix, side in SIDES.items():
        since = (phase - LANDINGS[prefix]) % 1
        swing = progress(since, gait.stance, 1)
        spot = (phase - since) * gait.stride + gait.lead
        advance = gait.stride * mix(ease(swing), swing, gait.drive)
        lift = gait.lift * math.sin(math.pi * swing ** math.log(0.5, gait.peak))
        pose.leg(prefix, Vec(-0.008 * side, lift, spot + advance), curve(since, gait.heel_up),
                 planted=1 - ease(swing, 0, 0.4))


def walk(phase: float) -> Pose:
    left = phase - LANDINGS["Left"]
    twist, weight = cycle(left), cycle(left - 0.3)
    pose = Pose(hips=Vec(0.016 * weight, -0.021 - 0.016 * cycle(2 * left - 0.04), 0))
    pose.bend("Hips", pitch=2, yaw=-8 * twist, roll=3.5 * cycle(left - 0.2))
    pose.bend("Spine Chest", pitch=2 + 1.5 * cycle(2 * left - 0.2), yaw=16 * twist,
              roll=-5.5 * cycle(left - 0.22))
    pose.bend("Neck Head", pitch=-4 + 2 * cycle(2 * left - 0.35), yaw=-6 * twist,
              roll=3 * cycle(left - 0.15))
    for prefix, side in SIDES.items():
        pose.arm(prefix, 20, -2 - 28 * side * cycle(left - 0.03),
                 27 - 15 * side * cycle(left - 0.1), twist=-6,
                 wrist=4 - 10 * side * cycle(left - 0.2))
    wag(pose, left - 0.15, 13, lift=2, bounce=4)
    stride(pose, WALK, phase)
    return pose


def run(phase: float) -> Pose:
    left = phase - LANDINGS["Left"]
    twist = cycle(left + 0.1)
    pose = Pose(hips=Vec(0.01 * cycle(left - 0.15), -0.035 - 0.032 * cycle(2 * left - 0.26), 0.01),
                smile=0.55)
    pose.bend("Hips", pitch=10, yaw=-10 * twist, roll=3 * cycle(left - 0.12))
    pose.bend("Spine Chest", pitch=7 + 3 * cycle(2 * left - 0.35), yaw=26 * twist,
              roll=-4 * cycle(left - 0.15))
    pose.bend("Neck Head", pitch=-14 + 3 * cycle(2 * left - 0.5), yaw=-13 * twist)
    for prefix, side in SIDES.items():
        pose.arm(prefix, 25, -8 - 48 * side * twist, 80 - 16 * side * cycle(left + 0.03),
                 twist=-14, wrist=5 - 10 * side * cycle(left - 0.08))
    wag(pose, left - 0.05, 9, lift=-8, bounce=9)
    stride(pose, RUN, phase)
    return pose


JUMP_FRAMES, TAKE_OFF, TOUCH_DOWN = 45, 13, 28


def jump_height(frame: float) -> float:
    """Of the hips: a crouch and a push, free fall, and a landing that the knees take up."""
    flight = progress(frame, TAKE_OFF, TOUCH_DOWN)
    fall = 9.81 / 2 * ((TOUCH_DOWN - TAKE_OFF) / FPS) ** 2 * flight * (1 - flight)
    push = 0.185 * progress(frame, TAKE_OFF - 4, TAKE_OFF) ** 2
    give = 0.17 * (1 - (1 - progress(frame, TOUCH_DOWN, TOUCH_DOWN + 4)) ** 2)
    return (curve(frame, ((0, -0.012), (TAKE_OFF - 4, -0.17), (TOUCH_DOWN + 4, -0.17),
                          (JUMP_FRAMES - 2, -0.027))) + push + fall - give)


def jump(phase: float) -> Pose:
    frame = phase * JUMP_FRAMES
    flight = progress(frame, TAKE_OFF, TOUCH_DOWN)
    crouch = curve(frame, ((0, 0), (9, 1), (15, -0.2), (24, 0.15), (32, 0.9), (44, 0)))
    nod = curve(frame, ((0, 0), (9, -16), (16, -8), (27, 4), (33, -2), (38, 3), (45, 0)))
    shift = curve(frame, ((0, 0), (8, -0.04), (13, 0.07), (28, -0.08), (34, -0.03), (44, 0)))
    pose = Pose(travel=0.7 * flight, hips=Vec(0, jump_height(frame), shift),
                blink=blink(phase, JUMP_FRAMES, TOUCH_DOWN + 2),
                smile=curve(frame, ((10, 0), (16, 1), (32, 1), (44, 0))))
    pose.bend("Hips", pitch=16 * crouch)
    pose.bend("Spine Chest", pitch=18 * crouch)
    pose.bend("Neck Head", pitch=nod)
    out = curve(frame, ((9, 21), (17, 88), (23, 80), (32, 34), (44, 21)))
    forward = curve(frame, ((0, -3), (9, -52), (15, 28), (25, 8), (33, 34), (45, -3)))
    lift = curve(frame, ((0, 0), (10, 6), (17, -26), (28, 20), (35, -20), (45, 0)))
    tuck = math.sin(math.pi * flight)
    for prefix, side in SIDES.items():
        pose.arm(prefix, out, forward, 17 + 22 * tuck + 12 * crouch, twist=40 * tuck - 8, wrist=6)
        heel_up = curve(frame, ((9, 0), (15, 48), (22, 25), (28, 22), (31, 0)))
        place = Vec(0.02 * side, 0.43 * 4 * flight * (1 - flight),
                    pose.travel + 0.05 * side * tuck)
        pose.leg(prefix, place, heel_up, planted=1 - tuck)
    wag(pose, phase, 0, lift)
    return pose


def wave(phase: float) -> Pose:
    raised = curve(phase, ((0.02, 0), (0.2, 1), (0.78, 1), (0.98, 0)))
    waving = curve(phase, ((0.1, 0), (0.24, 1), (0.72, 1), (0.86, 0)))
    beat = 5 * phase
    pose = Pose(hips=Vec(0.03 * raised, -0.012 - 0.004 * waving * (1 + cycle(beat)), 0),
                blink=blink(phase, 75, 5, 48), smile=raised)
    pose.bend("Hips", yaw=4 * raised, roll=3 * raised)
    pose.bend("Spine Chest", pitch=-3 * raised, roll=-11 * raised + 1.5 * waving * cycle(beat))
    pose.bend("Neck Head", yaw=-6 * raised, roll=-5 * raised + 1.5 * waving * cycle(beat - 0.2))
    pose.arm("Left", 21 + 8 * raised, -3 - 5 * raised, 17 + 8 * raised, twist=-8, wrist=6)
    pose.arm("Right", mix(21, 92, raised) + 5 * waving * cycle(beat + 0.1), -3,
             mix(17, 44, ease(raised, 0, 0.6)) + 21 * waving * cycle(beat),
             twist=mix(-8, 68, raised), wrist=6 + 20 * waving * cycle(beat - 0.15))
    wag(pose, 4 * phase, 18 * raised, lift=8 * raised)
    plant_feet(pose)
    return pose


GAIT_STEPS = tuple((phase, prefix.lower()) for prefix, phase in LANDINGS.items())
CLIPS = (
    Clip("idle", 120, idle),
    Clip("walk", 30, walk, GAIT_STEPS, is_gait=True),
    Clip("run", 20, run, GAIT_STEPS, is_gait=True),
    Clip("jump", JUMP_FRAMES, jump,
         tuple((TOUCH_DOWN / JUMP_FRAMES, foot) for foot in ("left", "right"))),
    Clip("wave", 75, wave),
)
