"""Runs PlayStation programs in Mednafen, headless and without Sony's BIOS.

    @unittest.skipIf(ps1_emulator.MISSING, ps1_emulator.MISSING)
    class Walking(CommandTest):
        def test_console_matches_host(self):
            frames = ps1_emulator.trace(self.folder / "scene.exe", count=3, step=10)
            self.assertEqual(frames, ps1_emulator.host_trace(self.folder / "scene.exe", 3, 10))
"""
import os
import shutil
import struct
import subprocess
import tempfile
import threading
from dataclasses import dataclass, field
from pathlib import Path

from ulna_cli import ENVIRONMENT, ULNA

PROGRAMS = ULNA.parent / "ps1"
MEDNAFEN = shutil.which("mednafen", path=os.pathsep.join([*os.get_exec_path(), "/usr/games"]))
MISSING = ("needs gcc-mipsel-linux-gnu" if not (PROGRAMS / "boot_stub.bin").exists()
           else "needs mednafen" if not MEDNAFEN else "")

WIDTH, HEIGHT = 320, 240
STATES = ("stopped", "playing", "paused", "finished")
SECOND = 65536
SECTOR = 2048
TIMEOUT = 120


@dataclass
class Animator:
    enabled: bool
    state: str
    clip: int
    time: float


@dataclass
class Frame:
    """Frames are equal if all but their pixels are."""
    blanks: int
    time: float
    animators: dict = field(default_factory=dict)  # By the object's index.
    poses: dict = field(default_factory=dict)  # The same; a bone is 3x3 numbers, then 3.
    packets: list = field(default_factory=list, repr=False)  # GP0 words, in the order drawn.
    # Row by row, as in video RAM: red is bits 0-4, green 5-9 and blue 10-14. Not on the host.
    pixels: list = field(default_factory=list, repr=False, compare=False)


def append_data(program: bytes, data: bytes) -> bytes:
    """The bytes of a PS-EXE with `data` loaded after it."""
    whole = bytearray(program + data + bytes(-len(data) % SECTOR))
    struct.pack_into("<I", whole, 0x1C, len(whole) - SECTOR)
    return bytes(whole)


def parse_lines(lines):
    """Yields (tag, words) for each of the program's lines, up to its last."""
    for line in lines:
        if not line.startswith("@"):
            continue
        tag, *numbers = line[1:].split()
        if tag == "crash":
            raise AssertionError(f"the program crashed, with cause and address {numbers}")
        words = []
        for number in numbers:
            word, _, count = number.partition("*")
            words += [int(word, 16)] * int(count or "1", 16)
        yield tag, words
        if tag == "end":
            return


def run(program: bytes, pal: bool = False) -> list[tuple[str, list[int]]]:
    """Runs the bytes of a PS-EXE until it prints "@end", and returns its (tag, words) lines."""
    region = "eu" if pal else "na"
    with tempfile.TemporaryDirectory() as home:
        exe = Path(home) / "program.exe"
        exe.write_bytes(program)
        command = [MEDNAFEN, "-sound", "0", "-nothrottle", "1", "-video.driver", "softfb",
                   "-psx.bios_sanity", "0", "-psx.region_autodetect", "0",
                   "-psx.region_default", region, f"-psx.bios_{region}", PROGRAMS / "boot_stub.bin",
                   "-psx.dbg_level", "2", exe]
        environment = {**os.environ, "MEDNAFEN_HOME": home, "SDL_VIDEODRIVER": "dummy"}
        with subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                              encoding="latin-1") as emulator:
            watchdog = threading.Timer(TIMEOUT, emulator.kill)
            watchdog.start()
            try:
                lines = list(parse_lines(emulator.stdout))
            finally:
                watchdog.cancel()
                emulator.kill()
    if not lines or lines[-1][0] != "end":
        raise AssertionError(f"the program did not load, or hung after {len(lines)} lines")
    return lines[:-1]


def parse_frames(lines):
    frames = []
    for tag, words in lines:
        if tag == "frame":
            frames.append(Frame(words[0], words[1] / SECOND))
        elif tag == "animator":
            index, enabled, state, clip, time = words
            frames[-1].animators[index] = Animator(bool(enabled), STATES[state], clip,
                                                   time / SECOND)
            pose = frames[-1].poses[index] = []
        elif tag == "bone":
            pose.append([(word ^ 0x8000) - 0x8000 for word in words])
        elif tag == "packet":
            frames[-1].packets.append(words)
        elif tag == "row":
            frames[-1].pixels += [half for word in words for half in (word & 0xFFFF, word >> 16)]
    return frames


def traced_scene(exe: Path, count: int, step: int) -> tuple[bytes, bytes]:
    """Splits a packed PS-EXE into the player and its scene, which is set to print a trace."""
    whole = Path(exe).read_bytes()
    start = (PROGRAMS / "player.exe").stat().st_size
    scene = bytearray(whole[start:])
    assert scene.startswith(b"PSCN"), f"{exe} is not this build's player with a scene"
    struct.pack_into("<II", scene, 8, count, step)
    return whole[:start], bytes(scene)


def trace(exe, count=1, step=1):
    """`count` frames from the emulator, `step` vertical blanks apart, in the scene's region.

    With a step of 0 the player runs `count` frames in real time, and only the last is returned.
    """
    player, scene = traced_scene(exe, count, step)
    (pal,) = struct.unpack_from("<I", scene, 16)
    return parse_frames(run(player + scene, pal))


def host_trace(exe, count=1, step=1):
    """The same frames from the runtime on the host, without pixels."""
    done = subprocess.run([PROGRAMS / "host_trace"], input=traced_scene(exe, count, step)[1],
                          stdout=subprocess.PIPE, env=ENVIRONMENT, timeout=TIMEOUT, check=True)
    return parse_frames(parse_lines(done.stdout.decode().splitlines()))
