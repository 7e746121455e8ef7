"""A small skin with three clips, and scene files around it."""
import json

from gltf_builder import Gltf
from ulna_cli import ROOT, CommandTest

CLIPS = {"Idle": 2, "Walk": 1, "Wave": 0.5}  # Seconds.
IDLE, WALK, WAVE = range(3)
FRAME = {"ntsc": 566124 / 33868800, "pal": 680628 / 33868800}
LUA_CONTRACT = ROOT / "tests" / "lua" / "contract.lua"


def hero_model():
    """An upright triangle a metre tall, which each clip lifts by 0.1 m more than the last."""
    gltf = Gltf()
    root = gltf.node("Root")
    triangle = gltf.primitive([[-0.5, 0, 0], [0.5, 0, 0], [0, 1, 0]], [{0: 1}] * 3,
                              attributes={"TEXCOORD_0": gltf.accessor([[0, 1], [1, 1], [0.5, 0]])})
    gltf.node("Body", mesh=gltf.mesh(triangle), skin=gltf.skin([root]))
    for index, (name, seconds) in enumerate(CLIPS.items()):
        gltf.animation(name, [gltf.channel(root, "translation", [0, seconds],
                                           [[0, 0, 0], [0, 0.1 * (index + 1), 0]])])
    return gltf


def actor(name="hero", animator=None, **fields):
    return {"name": name, "animator": {"skin": "hero.skn", **(animator or {})}, **fields}


def track(name, *keys, **fields):
    return {"property": name, "keys": keys, **fields}


class SceneTest(CommandTest):
    """The folder holds hero.skn."""
    skin = None

    def setUp(self):
        super().setUp()
        if not SceneTest.skin:
            self.ulna("ps1", "import", hero_model().save(self.folder / "h.glb"), "-o", "hero.skn")
            SceneTest.skin = (self.folder / "hero.skn").read_bytes()
        (self.folder / "hero.skn").write_bytes(SceneTest.skin)

    def write(self, name, content):
        text = content if isinstance(content, str) else json.dumps(content)
        (self.folder / name).write_bytes(text.encode())
        return name

    def scene(self, *objects, **fields):
        return self.write("scene.json", {"objects": objects, **fields})

    def rows(self, scene, status=0):
        done = self.ulna("ps1", "budget", scene, "--json", status=status)
        self.messages = done.stderr
        return {row["name"]: row for row in json.loads(done.stdout)["rows"]}

    def assert_refused(self, scene, *parts):
        message = self.refusal("ps1", "budget", scene)
        for part in parts:
            self.assertIn(part, message)
