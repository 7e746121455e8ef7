"""The console runtime on an emulated console, against the same source on the host."""
import json
import struct
import subprocess
import sys
import unittest

import ps1_emulator
from ps1_emulator import PROGRAMS, host_trace, trace
from ulna_cli import ENVIRONMENT, ROOT, CommandTest

NTSC, PAL = 0, 1
FRAMES_A_SECOND = {NTSC: 59.826, PAL: 49.761}
BACKGROUND = 1 | 2 << 5 | 3 << 10


@unittest.skipIf(ps1_emulator.MISSING, ps1_emulator.MISSING)
class Emulator(CommandTest):
    def pack(self, scene):
        exe = self.folder / "scene.exe"
        exe.write_bytes(ps1_emulator.append_data((PROGRAMS / "player.exe").read_bytes(), scene))
        return exe

    def stress_scene(self, video):
        return self.pack(subprocess.check_output([PROGRAMS / "stress_scene", str(video)],
                                                 env=ENVIRONMENT))

    def test_poses_and_packets_equal_the_hosts(self):
        for video, rate in FRAMES_A_SECOND.items():
            with self.subTest(video=video):
                exe = self.stress_scene(video)
                frames, wanted = trace(exe, 12, 11), host_trace(exe, 12, 11)
                self.assertEqual(len(frames), 12)
                for frame, want in zip(frames, wanted, strict=True):
                    self.assertTrue(frame == want, f"the frame at {frame.time} s differs")
                    self.assertAlmostEqual(frame.time, frame.blanks / rate, delta=1e-4)
                    self.assertEqual(frame.animators[0].state,
                                     "finished" if frame.time >= 1 else "playing")
                    self.assertGreater(len(frame.packets), 100)
                # In some frames, a triangle at the camera hides the rest.
                self.assertGreaterEqual(sum(len(set(frame.pixels)) > 100 for frame in frames), 4)
                commands = {packet[0] >> 24 for frame in frames for packet in frame.packets}
                self.assertEqual(commands, {0x30, 0x34})

    def test_both_framebuffers_give_the_same_picture(self):
        exe = self.stress_scene(NTSC)
        first, second = trace(exe, 2, 2)[-1], trace(exe, 3, 1)[-1]
        self.assertTrue(first.pixels == second.pixels)
        self.assertEqual(len(first.pixels), ps1_emulator.WIDTH * ps1_emulator.HEIGHT)
        self.assertIn(BACKGROUND, first.pixels)

    def test_a_light_scene_takes_one_blank_a_frame(self):
        scene = bytearray((PROGRAMS / "figure.scene").read_bytes())
        for video in (NTSC, PAL):
            struct.pack_into("<I", scene, 16, video)
            self.assertEqual(trace(self.pack(scene), 41, 0)[0].blanks, 40)

    def test_a_heavy_scene_drops_frames_and_keeps_time(self):
        exe = self.stress_scene(PAL)
        (frame,) = trace(exe, 21, 0)
        self.assertGreater(frame.blanks, 25)
        self.assertTrue(frame == host_trace(exe, 2, frame.blanks)[-1])

    def test_a_crash_is_reported(self):
        program = bytearray((PROGRAMS / "player.exe").read_bytes())
        struct.pack_into("<I", program, ps1_emulator.SECTOR, 0xD)  # BREAK
        with self.assertRaisesRegex(AssertionError, "crashed.*80010000"):
            ps1_emulator.run(program)

    def test_the_player_is_mips1(self):
        (flags,) = struct.unpack_from("<I", (PROGRAMS / "player.elf").read_bytes(), 0x24)
        self.assertEqual(flags >> 28, 0)

    def test_three_times_fewer_cycles_than_the_plain_method(self):
        """Emulated cycles repeat exactly, however busy the machine is."""
        report = json.loads(subprocess.check_output(
            [sys.executable, "-B", ROOT / "bench" / "ps1" / "run.py", "--json"]))
        self.assertEqual([report[count] for count in ("vertices", "triangles", "bones")],
                         [500, 900, 20])
        plain, ulna = report["plain"], report["ulna"]
        self.assertGreater(ulna["triangles_drawn"], 400)
        self.assertAlmostEqual(ulna["triangles_drawn"], plain["triangles_drawn"], delta=2)
        self.assertGreaterEqual(plain["cycles"], 3 * ulna["cycles"])


if __name__ == "__main__":
    unittest.main()
