"""Drives `ulna view` under Xvfb, with the validation layer on, and looks at the screen."""
import itertools
import shutil
import subprocess
import time
import unittest

from gltf_builder import Gltf
from pictures import read_png
from ulna_cli import ROOT, ULNA, CommandTest
from x_screen import WITH_DRIVERS, Screen

WIDTH, HEIGHT, ROW, PATIENCE = 320, 266, 13, 60
ABOVE = HEIGHT - 2 * ROW  # The picture's height, over a panel of two rows.
CHARACTER = ROOT / "assets" / "character.glb"


def sign(color, clips):
    """A square of one colour, with clips that slide it along X."""
    gltf = Gltf()
    material = gltf.add("materials", doubleSided=True, extensions={"KHR_materials_unlit": {}},
                        pbrMetallicRoughness={"baseColorFactor": [*color, 1]})
    corners = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 0, 0], [1, 1, 0], [0, 1, 0]]
    node = gltf.node("Sign", mesh=gltf.mesh(gltf.primitive(corners, material=material)))
    for name in clips:
        gltf.animation(name, [gltf.channel(node, "translation", [0, 2], [[0, 0, 0], [0.5, 0, 0]])])
    return gltf


def places_of(rgba, color):
    """Where the pixels are that have just those of red, green and blue."""
    full = [[(value > 200) if wanted else (value < 60) for value in rgba[channel::4]]
            for channel, wanted in enumerate(color)]
    return [(i % WIDTH, i // WIDTH) for i, each in enumerate(zip(*full)) if all(each)]


def middle(places):
    return [sum(axis) / len(places) for axis in zip(*places)]


def share_changed(one, other):
    return sum(abs(a - b) > 8 for a, b in zip(one, other)) / len(one)


class View(CommandTest):
    def start(self, *arguments):
        self.screen = Screen(self, WIDTH, HEIGHT)
        self.messages = self.folder / "messages.txt"
        with self.messages.open("w") as messages:
            self.viewer = subprocess.Popen(
                [ULNA, "view", *map(str, arguments), "--size", f"{WIDTH}x{HEIGHT}", "--validate"],
                env=self.screen.environment, cwd=self.folder, stderr=messages)
        self.addCleanup(self.viewer.wait)
        self.addCleanup(self.viewer.kill)
        self.window = self.screen.xdotool("search", "--sync", "--name", " path")
        self.screen.xdotool("windowmove", self.window, 0, 0, "mousemove", 100, 100)

    def finish(self):
        """The exit status also says that the validation layer was silent."""
        self.screen.xdotool("key", "q")
        self.assertEqual(self.viewer.wait(PATIENCE), 0, self.messages.read_text())

    def until(self, look, good):
        deadline = time.monotonic() + PATIENCE
        while not good(seen := look()):
            self.assertIsNone(self.viewer.poll(), self.messages.read_text())
            self.assertLess(time.monotonic(), deadline, f"the title is '{self.title()}'")
            time.sleep(0.02)
        return seen

    def title(self):
        return self.screen.xdotool("getwindowname", self.window)

    def do(self, actions, words=""):
        """Sends input, and waits for the title to hold the words."""
        if actions:
            self.screen.xdotool(*actions.split())
        self.until(self.title, lambda title: words in title)

    def see(self, good, height=ABOVE):
        return self.until(lambda: self.screen.picture().rgba[:4 * WIDTH * height], good)

    def see_as_rendered(self, *arguments):
        self.ulna("render", *arguments, "--size", f"{WIDTH}x{ABOVE}", "-o", "want.png",
                  env=WITH_DRIVERS)
        wanted = read_png(self.folder / "want.png").rgba
        return self.see(lambda rgba: share_changed(rgba, wanted) < 0.001)

    def test_clips_times_and_overlays_show_what_render_draws(self):
        hero = self.import_asset(CHARACTER)
        names = [clip["name"] for clip in self.info(hero)["clips"]]
        self.start(hero, "--clip", names[1], "--time", 0.25)
        self.do("key f", f"{names[1]} (2 of {len(names)})  0.25 of")
        seen = [self.see_as_rendered(hero, "--clip", names[1], "--time", 0.25)]
        self.do("key Down Right Right Right Right Left", f"{names[2]} (3 of {len(names)})  0.10 of")
        scene = [hero, "--clip", names[2], "--time", 0.1]
        seen.append(self.see_as_rendered(*scene))
        self.do("key s w", "skeleton, weights")
        seen.append(self.see_as_rendered(*scene, "--skeleton", "--weights"))
        self.do("key s bracketright bracketright bracketleft bracketright", "weights of Spine")
        seen.append(self.see_as_rendered(*scene, "--weights-of", "Spine"))
        self.do("key c", "meshlet path, clusters")
        seen.append(self.see_as_rendered(*scene, "--path", "meshlet", "--clusters"))
        self.do("key c p p", "cpu path |")
        self.see_as_rendered(*scene)
        for one, other in itertools.combinations(seen, 2):
            self.assertGreater(share_changed(one, other), 0.005)
        self.finish()

    def test_the_mouse_scrubs_orbits_zooms_and_pans(self):
        red = 1, 0, 0
        self.start(sign(red, ["slide"]).save(self.folder / "sign.glb"))

        def see_sign(good):
            return places_of(self.see(lambda rgba: (p := places_of(rgba, red)) and good(p)), red)

        playing = see_sign(lambda places: True)
        see_sign(lambda places: places != playing)
        timeline = HEIGHT - ROW - 5
        self.do(f"mousemove 0 {timeline} mousedown 1", "0.00 of 2.00 s  paused")
        self.do(f"mousemove {WIDTH // 2} {timeline} mouseup 1 key f", "1.00 of 2.00 s  paused")
        start = places_of(self.see_as_rendered("sign.glb", "--clip", "slide", "--time", 320 / 319),
                          red)

        # The camera starts 30 degrees round from the front; at 90 it sees the square's edge.
        self.do("mousemove 200 100 mousedown 1 mousemove 69 100 mouseup 1")
        self.see(lambda rgba: len(places_of(rgba, red)) < len(start) / 5)
        self.do("key f click --repeat 5 --delay 1 5")
        far = see_sign(lambda places: 0.22 < len(places) / len(start) < 0.28)
        self.do("mousemove 100 100 mousedown 3 mousemove 160 80 mouseup 3")
        see_sign(lambda places: 52 < middle(places)[0] - middle(far)[0] < 68
                 and -25 < middle(places)[1] - middle(far)[1] < -12)

        self.do(f"key f windowsize {self.window} 160 133")
        see_sign(lambda places: 0.15 < len(places) / len(start) < 0.25)
        self.finish()

    def test_a_graph_follows_its_parameters_and_its_file(self):
        graph = self.folder / "graph.json"
        shutil.copy(ROOT / "assets" / "character.graph.json", graph)
        self.start(self.import_asset(CHARACTER), "--graph", graph)
        self.do("key Right Right shift+Right", "graph: move + free | speed = 1.2")
        self.do("key space shift+Tab Return", "move + wave  paused")
        self.do("key space", "move + free")
        speed_row = HEIGHT - 4 * ROW + 5
        self.do(f"mousemove 50 {speed_row} mousedown 1 mousemove 150 {speed_row} mouseup 1",
                "speed = 2.2")

        text = graph.read_text()
        graph.write_text(text.replace('"run"', '"gallop"'))
        self.do("", "That cannot be played")
        self.assertIn("rest pose", self.title())
        self.assertIn("gallop", self.messages.read_text())
        graph.write_text(text.replace('"free"', '"loose"'))
        self.do("", "graph: idle + loose")
        self.do("key Right Right", "speed = 0.2")
        graph.write_text(text)
        self.do("", "graph: move + free | speed = 0.2")
        self.finish()

    def test_a_changed_file_is_shown_and_a_broken_one_is_survived(self):
        red, green, blue = (1, 0, 0), (0, 1, 0), (0, 0, 1)
        path = sign(red, ["first", "slide"]).save(self.folder / "sign.glb")
        self.start(path, "--clip", "slide", "--time", 1)
        self.see(lambda rgba: places_of(rgba, red))
        sign(green, ["slide", "other", "third"]).save(path)
        self.do("", "slide (1 of 3)  1.00 of 2.00 s")
        self.see(lambda rgba: places_of(rgba, green))

        path.write_bytes(path.read_bytes()[:100])
        self.do("", "Not reloaded")
        self.assertIn("sign.glb", self.messages.read_text())
        self.see(lambda rgba: places_of(rgba, green))

        sign(blue, []).save(self.folder / "new.glb").replace(path)
        self.do("", "rest pose")
        self.see(lambda rgba: places_of(rgba, blue))
        self.assertNotIn("Not reloaded", self.title())
        self.finish()

    def test_it_says_what_is_missing(self):
        model = sign((1, 0, 0), []).save(self.folder / "sign.glb")
        no_display = {key: value for key, value in WITH_DRIVERS.items() if "DISPLAY" not in key}
        no_driver = {**Screen(self, WIDTH, HEIGHT).environment, "VK_ICD_FILENAMES": "/none",
                     "VK_DRIVER_FILES": "/none"}
        for environment, words in (no_display, "ulna render"), (no_driver, "mesa-vulkan-drivers"):
            self.assertIn(words, self.ulna("view", model, status=1, env=environment).stderr)

    def test_only_the_viewer_needs_glfw_and_x11(self):
        model = sign((1, 0, 0), []).save(self.folder / "sign.glb")
        for library in "libglfw.so.3", "libX11.so.6":
            (self.folder / library).touch()
        environment = {**WITH_DRIVERS, "LD_LIBRARY_PATH": str(self.folder)}
        self.ulna("info", model, env=environment)
        refused = self.ulna("view", model, status=1, env=environment)
        self.assertIn("install libglfw3", refused.stderr)


if __name__ == "__main__":
    unittest.main()
