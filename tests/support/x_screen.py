"""An X server without a monitor, for tests of programs that open a window."""
import os
import struct
import subprocess

from pictures import Picture
from ulna_cli import ENVIRONMENT

# Graphics drivers leak, and are unloaded before a suppression could name them.
WITH_DRIVERS = {**ENVIRONMENT, "ASAN_OPTIONS": ENVIRONMENT["ASAN_OPTIONS"] + ":detect_leaks=0"}


class Screen:
    """Lasts until the test ends. Programs reach it through `environment`."""

    def __init__(self, test, width, height):
        reader, writer = os.pipe()
        server = subprocess.Popen(
            ["Xvfb", "-displayfd", str(writer), "-screen", "0", f"{width}x{height}x24",
             "-nolisten", "tcp", "-noreset", "-nocursor", "-fbdir", test.folder],
            pass_fds=[writer], stderr=subprocess.DEVNULL)
        test.addCleanup(server.wait)
        test.addCleanup(server.terminate)
        os.close(writer)
        with os.fdopen(reader) as pipe:
            number = int(pipe.readline())
        self.memory = test.folder / "Xvfb_screen0"
        self.environment = {**WITH_DRIVERS, "DISPLAY": f":{number}"}
        self.environment.pop("WAYLAND_DISPLAY", None)

    def xdotool(self, *arguments):
        return subprocess.check_output(["xdotool", *map(str, arguments)], env=self.environment,
                                       text=True, timeout=60).strip()

    def picture(self):
        """What is on the screen. The server keeps it as an XWD file of blue, green, red, unused."""
        data = self.memory.read_bytes()
        header = struct.unpack_from(">25I", data)
        width, height, start = header[4], header[5], header[0] + 12 * header[19]
        pixels = bytearray(data[start:start + 4 * width * height])
        pixels[0::4], pixels[2::4] = pixels[2::4], pixels[0::4]
        pixels[3::4] = b"\xff" * (width * height)
        return Picture(width, height, bytes(pixels))
