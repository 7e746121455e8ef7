"""A small two-legged rig for tests of the command, and poses of it worked out independently."""
import math

from gltf_builder import Gltf, rotation, translation_matrix

# Name, parent and offset. No joint is turned at rest.
JOINTS = [("Hips", None, [0, 1, 0]), ("Spine", "Hips", [0, 0.3, 0.02]),
          ("Head", "Spine", [0, 0.25, 0]), ("Arm", "Spine", [0.2, 0.15, 0]),
          ("Hand", "Arm", [0.4, 0, 0.1]), ("Leg", "Hips", [-0.1, -0.1, 0]),
          ("Foot", "Leg", [0, -0.8, 0.05])]
IDENTITY = [0, 0, 0, 1]
TRAVEL = [0.5, 0, 2]
SWINGS = {"Hips": ("y", 40), "Spine": ("z", 30), "Arm": ("y", -70), "Leg": ("x", 50)}


def multiply(a, b):
    (ax, ay, az, aw), (bx, by, bz, bw) = a, b
    return [aw * bx + ax * bw + ay * bz - az * by, aw * by + ay * bw + az * bx - ax * bz,
            aw * bz + az * bw + ax * by - ay * bx, aw * bw - ax * bx - ay * by - az * bz]


def inverse(q):
    return [-q[0], -q[1], -q[2], q[3]]


def turned(q, v):
    return multiply(multiply(q, [*v, 0]), inverse(q))[:3]


def added(a, b, factor=1):
    return [x + factor * y for x, y in zip(a, b)]


def walk_locals(time):
    """Each joint's translation and rotation, `time` seconds into a walk that lasts one."""
    return {name: (added(offset, TRAVEL, time * (parent is None)),
                   rotation(SWINGS[name][0],
                            SWINGS[name][1] * time) if name in SWINGS else IDENTITY)
            for name, parent, offset in JOINTS}


def walk_pose(time):
    """The same in model space."""
    pose, local = {None: ([0, 0, 0], IDENTITY)}, walk_locals(time)
    for name, parent, _ in JOINTS:
        (place, turn), (offset, own) = pose[parent], local[name]
        pose[name] = added(place, turned(turn, offset)), multiply(turn, own)
    del pose[None]
    return pose


def walk_fingertip(time):
    """The first vertex of the rig's mesh, which lies 0.1 along the hand's X."""
    place, turn = walk_pose(time)["Hand"]
    return added(place, turned(turn, [0.1, 0, 0]))


def build_rig(clip=None, mesh=False, prefix="", unit=1, space=IDENTITY, frames=None, holder=None,
              rest_time=0, **extras):
    """The rig as an exporter might write it, with the walk as `clip` if that is given.

    Lengths are `unit` times larger and the whole is turned by `space`. `frames` turns each joint's
    own axes. `holder` has the fields of a node above the hips, which nothing here makes up for.
    """
    gltf, frames = Gltf(), frames or {}
    nodes = {None: gltf.node(**holder) if holder else None}

    def local(name, parent, time):
        offset, turn = walk_locals(time)[name]
        before = inverse(frames.get(parent, IDENTITY)) if parent else space
        return ([unit * x for x in turned(before, offset)],
                multiply(multiply(before, turn), frames.get(name, IDENTITY)))

    channels = []
    for name, parent, _ in JOINTS:
        offset, turn = local(name, parent, rest_time)
        nodes[name] = gltf.node(prefix + name, nodes[parent], translation=offset, rotation=turn)
        for part, path in enumerate(("translation", "rotation")):
            channels.append(gltf.channel(nodes[name], path, [0, 1],
                                         [local(name, parent, time)[part] for time in (0, 1)]))
    if clip is not None:
        gltf.animation(clip, channels, **extras)
    if mesh:
        tip = turned(inverse(frames.get("Hand", IDENTITY)), [0.1 * unit, 0, 0])
        gltf.node("Body", mesh=gltf.point_mesh(added(tip, [1, 2, 3]), {0: 1}),
                  skin=gltf.skin([nodes["Hand"]], [translation_matrix(-1, -2, -3)]))
    return gltf


def nearest(vertices, point):
    return min(vertices, key=lambda vertex: math.dist(vertex, point))
