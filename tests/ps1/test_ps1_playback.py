"""The four ways to start playback, and what timelines move: packed, then traced."""
import math
import unittest

import ps1_emulator
from gltf_builder import Gltf
from ps1_scenes import FRAME, IDLE, WALK, WAVE, SceneTest, actor, hero_model, track
from ulna_cli import ULNA

STILL = {"play_on_start": False}
NO_PLAYER = not (ps1_emulator.PROGRAMS / "player.exe").exists()
NO_LUA = not (ULNA.parent / "examples" / "scripted").exists()


def corners(packet):
    """The screen positions of a triangle."""
    stride = len(packet) // 3
    return [((word & 0xFFFF ^ 0x8000) - 0x8000, (word >> 16 ^ 0x8000) - 0x8000)
            for word in packet[1::stride]]


@unittest.skipIf(NO_PLAYER, "needs gcc-mipsel-linux-gnu")
class PackedTest(SceneTest):
    def pack(self, scene):
        self.messages = self.ulna("ps1", "pack", scene, "-o", "scene.exe").stderr
        return self.folder / "scene.exe"

    def frames(self, scene, count, step):
        return ps1_emulator.host_trace(self.pack(scene), count, step)

    def assert_animator(self, animator, state, clip, time):
        self.assertEqual((animator.state, animator.clip), (state, clip))
        self.assertAlmostEqual(animator.time, time, delta=0.001)


@unittest.skipIf(NO_LUA, "needs liblua5.4-dev")
class FourWays(PackedTest):
    """Object 0 starts by its component, 1 by a timeline, 2 by a standalone clip, 3 by Lua."""

    def four_ways(self, video):
        self.write("wave.json", {"tracks": [track("play", [0.6, {"clip": "Wave", "loop": False}])]})
        self.write("go.lua", """
            function Update(frame)
              if frame == 20 then Animator.Play(self, "Wave", false) end
              if Animator.IsFinished(self) then Animator.Play(self, "Walk") end
            end""")
        scene = self.scene(
            actor("component", {"default_clip": "Walk", "speed": 2, "loop": False}),
            actor("timeline", STILL, position=[1, 0, 0]),
            actor("clip", STILL, position=[2, 0, 0], animation="wave.json"),
            actor("lua", STILL, position=[3, 0, 0], script="go.lua"), video=video,
            timelines=[{"start": 0.1, "tracks": [track("play", [0.2, "Wave"], object="timeline")]}])
        exe = self.pack(scene)
        self.assertRegex(self.messages, "no Lua.* 2 calls were recorded")
        return exe

    def check(self, frames, video):
        frame_time = FRAME[video]
        wave_starts = 20 * frame_time
        walk_starts = wave_starts + math.ceil(0.5 / frame_time) * frame_time
        for frame in frames:
            now = frame.blanks * frame_time

            def once(clip, since):
                return ("playing", clip, since) if since < 0.5 else ("finished", clip, 0.5)

            waiting = ("stopped", IDLE, 0)
            wanted = [("playing", WALK, 2 * now) if now < 0.5 else ("finished", WALK, 1),
                      waiting if now < 0.3 else ("playing", WAVE, (now - 0.3) % 0.5),
                      waiting if now < 0.6 else once(WAVE, now - 0.6),
                      waiting if now < wave_starts else once(WAVE, now - wave_starts)
                      if now < walk_starts else ("playing", WALK, (now - walk_starts) % 1)]
            for index, want in enumerate(wanted):
                with self.subTest(video=video, blanks=frame.blanks, object=index):
                    self.assert_animator(frame.animators[index], *want)
        self.assertGreater(frames[-1].time, walk_starts + 1)

    def test_on_the_host(self):
        for video in FRAME:
            self.check(ps1_emulator.host_trace(self.four_ways(video), 20, 7), video)

    @unittest.skipIf(ps1_emulator.MISSING, ps1_emulator.MISSING)
    def test_in_the_emulator(self):
        for video in FRAME:
            exe = self.four_ways(video)
            frames = ps1_emulator.trace(exe, 6, 23)
            self.check(frames, video)
            self.assertEqual(frames, ps1_emulator.host_trace(exe, 6, 23))


class Timelines(PackedTest):
    def test_orders_speed_and_visibility(self):
        frames = self.frames(self.scene(actor(animation={"tracks": [
            track("play", [0, "Walk"], [0.25, "Walk"]),
            track("control", [0.45, "pause"], [0.65, "resume"], [1.05, "stop"]),
            track("speed", [0, 1], [0.65, 2], interpolation="step"),
            track("visible", [0, True], [1.25, False])]}), video="pal"), 8, 10)
        times = [frame.time for frame in frames]
        for frame, want in zip(frames[1:], [
                ("playing", times[1]), ("playing", times[2] - 0.25), ("paused", 0.2),
                ("playing", 0.2 + 2 * (times[4] - 0.65)), ("playing", 0.2 + 2 * (times[5] - 0.65)),
                ("stopped", 0), ("stopped", 0)], strict=True):
            self.assert_animator(frame.animators[0], want[0], WALK, want[1])
        self.assertEqual([len(frame.packets) for frame in frames], [1] * 7 + [0])

    def assert_seen(self, frames, world, eye=lambda time: [0, 0, 4]):
        """Projects the corners that `world` gives for each time, as a 90 degree camera does."""
        for frame in frames:
            (packet,) = frame.packets
            for x, y, z in world(frame.time):
                left, up, back = eye(frame.time)
                want = (160 + 120 * (x - left) / (back - z), 120 - 120 * (y - up) / (back - z))
                self.assertLess(min(math.dist(want, got) for got in corners(packet)), 2,
                                f"at {frame.time} s")

    def filmed(self, count, step, timelines=(), **fields):
        hero = actor(animator=STILL, renderer={"double_sided": True}, **fields)
        camera = {"position": [0, 0, 4], "target": [0, 0, 0], "fov": 90}
        return self.frames(self.scene(hero, camera=camera, timelines=timelines), count, step)

    def test_a_looping_clip_turns_moves_and_scales_its_object_for_ever(self):
        def world(time):
            phase = time % 2
            turn, size = math.pi * phase, 1 + phase
            return [(phase + size * (x * math.cos(turn) - y * math.sin(turn)),
                     size * (x * math.sin(turn) + y * math.cos(turn)), 0)
                    for x, y in [(-0.5, 0), (0.5, 0), (0, 1)]]

        self.assert_seen(self.filmed(40, 11, animation={"loop": True, "tracks": [
            track("position", [0, [0, 0, 0]], [2, [2, 0, 0]]), track("scale", [0, 1], [2, 3]),
            track("rotation", [0, [0, 0, 0]], [2, [0, 0, 360]])]}), world)

    def test_the_camera_cuts_without_passing_through(self):
        def cut(name, z):
            return track(name, [0, [0, 0, z]], [0.11, [2, 1, z]], object="camera",
                         interpolation="step")

        self.assert_seen(self.filmed(12, 1, [{"tracks": [cut("position", 4), cut("target", 0)]}]),
                         lambda time: [(0, 1, 0)],
                         lambda time: [0, 0, 4] if time < 0.11 else [2, 1, 4])

    def test_clips_of_model_files_move_objects(self):
        for name, where in [("hero", "timelines"), ("Cube", "animation")]:
            gltf = Gltf()
            gltf.animation("Slide", [gltf.channel(gltf.node(name), "translation", [0, 1],
                                                  [[-1, 0, 0], [1, 0, 2]])])
            gltf.save(self.folder / "slide.glb")
            source = {"file": "slide.glb", "clip": "Slide"}
            frames = self.filmed(8, 10, **{where: [source] if where == "timelines" else source})
            self.assert_seen(frames, lambda time: [(2 * min(time, 1) - 1, 1, 2 * min(time, 1))])
        self.assert_refused(self.scene(actor(), timelines=["slide.glb"]), "moves no node")


class Appearance(PackedTest):
    def test_the_default_camera_frames_a_scene_of_any_size_anywhere(self):
        for size, far in [(1, 0), (0.001, 0), (300, 0), (1, 5000)]:
            objects = [actor(str(i), scale=size, position=[far + i * size, 0, 0]) for i in range(2)]
            (frame,) = self.frames(self.scene(*objects), 1, 1)
            xs, ys = zip(*(corner for packet in frame.packets for corner in corners(packet)))
            self.assertEqual(len(xs), 6)
            self.assertTrue(0 < min(xs) and max(xs) < 320 and 0 < min(ys) and max(ys) < 240)
            self.assertGreater(max(xs) - min(xs), 160)

    def test_a_clip_that_is_not_played_does_not_push_the_camera_back(self):
        gltf = hero_model()
        gltf.animation("Leap", [gltf.channel(0, "translation", [0, 1], [[0, 0, 0], [0, 5, 0]])])
        self.ulna("ps1", "import", gltf.save(self.folder / "leap.glb"), "-o", "hero.skn")
        leap = {"tracks": [track("play", [0, "Leap"])]}
        for fields, least_height in [({}, 150), ({"animation": leap}, 25)]:
            for frame in self.frames(self.scene(actor(**fields)), 2, 59):
                ys = [y for _, y in corners(frame.packets[0])]
                self.assertTrue(0 < min(ys) < max(ys) - least_height and max(ys) < 240, ys)

    def test_the_renderer_sets_colour_and_lighting(self):
        def color(renderer, **fields):
            (frame,) = self.frames(self.scene(actor(renderer=renderer), **fields), 1, 1)
            return list(frame.packets[0][0].to_bytes(4, "little")[:3])

        self.assert_near(color({"color": "#ff8000", "lit": False}), [255, 128, 0], 2)
        self.assert_near(color({}, ambient=[0, 0.5, 0], lights=[
            {"from": [0, math.sqrt(3), 1], "color": [1, 0, 0]}]), [128, 128, 0], 3)

    @unittest.skipIf(ps1_emulator.MISSING, ps1_emulator.MISSING)
    def test_a_renderer_brings_its_own_texture(self):
        for name, color in [("red.png", [1, 0, 0]), ("green.png", [0, 1, 0])]:
            self.ulna("ps1", "preview", self.scene(background=color), "-o", name)
        exe = self.pack(self.scene(*(
            actor(name, position=[2 * i, 0, 0], renderer={"texture": name, "lit": False})
            for i, name in enumerate(["red.png", "green.png"])), dither=False))
        (frame,) = ps1_emulator.trace(exe)
        middles = sorted([sum(axis) // 3 for axis in zip(*corners(each))] for each in frame.packets)
        self.assertEqual([frame.pixels[y * 320 + x] & 0x7FFF for x, y in middles], [31, 31 << 5])


if __name__ == "__main__":
    unittest.main()
