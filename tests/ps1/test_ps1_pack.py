"""`ulna ps1 pack`, read back by isoinfo, by Mednafen and by the definitions of ECMA-130."""
import functools
import json
import operator
import os
import shutil
import struct
import subprocess
import unittest

import ps1_emulator
from ulna_cli import ROOT, CommandTest

SECTOR = 2352


def remainder(dividend, divisor):
    """Of polynomials over two elements, as integers."""
    while (excess := dividend.bit_length() - divisor.bit_length()) >= 0:
        dividend ^= divisor << excess
    return dividend


def is_code_word(symbols):
    """Whether 1 and alpha are roots. Alpha is x, so a power of it is a shift."""
    at_alpha = functools.reduce(lambda total, symbol: total << 1 ^ symbol, symbols)
    return functools.reduce(operator.xor, symbols) == 0 and remainder(at_alpha, 0x11D) == 0


def codes_hold(sector):
    lowest_bit_first = "".join(f"{byte:08b}"[::-1] for byte in sector[16:2076])
    words = []
    for plane in (bytes(2) + sector[16::2], bytes(2) + sector[17::2]):
        words += [plane[column:1118:43] for column in range(43)]
        words += [[plane[(44 * m + 43 * n) % 1118] for m in range(43)] + list(plane[1118 + n::26])
                  for n in range(26)]
    return remainder(int(lowest_bit_first, 2), 0x18001801B) == 0 and all(map(is_code_word, words))


@unittest.skipIf(ps1_emulator.MISSING, ps1_emulator.MISSING)
class Pack(CommandTest):
    def setUp(self):
        super().setUp()
        self.ulna("ps1", "import", ROOT / "assets" / "character.glb", "-o", "hero.skn", "--fps", 2)

    def pack(self, output="game"):
        self.ulna("ps1", "pack", "hero.skn", "-o", output)

    def files(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()
                if path.is_file() and path.name != "hero.skn"}

    def sectors(self):
        track = self.files()["game.bin"]
        self.assertEqual(len(track) % SECTOR, 0)
        return [track[at:at + SECTOR] for at in range(0, len(track), SECTOR)]

    def test_the_extension_picks_the_files_and_the_bytes_repeat(self):
        self.pack("a b.EXE")
        self.pack("c.cue")
        self.pack("d.bin")
        self.pack(self.folder / "v1.2")
        files = self.files()
        self.assertEqual(sorted(files), ["a b.EXE", "c.bin", "c.cue", "d.bin", "d.cue", "v1.2.bin",
                                         "v1.2.cue", "v1.2.exe"])
        self.assertTrue(files["a b.EXE"] == files["v1.2.exe"] and files["c.bin"] == files["d.bin"])
        self.assertEqual(files["v1.2.cue"].decode().split(),
                         'FILE "v1.2.bin" BINARY TRACK 01 MODE2/2352 INDEX 01 00:00:00'.split())
        exe = files["v1.2.exe"]
        self.assertEqual((exe[:8], len(exe) % 2048), (b"PS-X EXE", 0))
        self.assertEqual(struct.unpack_from("<II", exe, 0x18), (0x80010000, len(exe) - 2048))

    @unittest.skipUnless(shutil.which("isoinfo"), "needs genisoimage")
    def test_isoinfo_reads_the_volume(self):
        self.pack()
        sectors = self.sectors()
        (self.folder / "game.iso").write_bytes(b"".join(each[24:2072] for each in sectors))

        def isoinfo(*flags):
            return subprocess.check_output(["isoinfo", "-i", self.folder / "game.iso", *flags])

        self.assertIn(b"System id: PLAYSTATION\n", isoinfo("-d"))
        self.assertIn(b"Volume size is: %d\n" % len(sectors), isoinfo("-d"))
        self.assertEqual(isoinfo("-f").split(), [b"/MAIN.EXE;1", b"/SYSTEM.CNF;1"])
        root = struct.unpack_from("<I", sectors[16], 24 + 158)[0]
        self.assertEqual(isoinfo("-p").split()[-2:], [b"1", b"%x" % root])
        self.assertIn(b"BOOT = cdrom:\\MAIN.EXE;1\r\n", isoinfo("-x", "/SYSTEM.CNF;1"))
        self.assertTrue(isoinfo("-x", "/MAIN.EXE;1") == self.files()["game.exe"])

    def test_sectors_have_their_addresses_and_codes(self):
        self.pack()
        sectors = self.sectors()
        for number, sector in enumerate(sectors):
            second, frame = divmod(number + 150, 75)
            self.assertEqual(sector[:16].hex(), f"00{'ff' * 10}0000{second:02}{frame:02}02")
            self.assertEqual((sector[16:20], sector[18] & 0x28), (sector[20:24], 0x08))
        for sector in sectors[15:40] + sectors[-1:]:
            self.assertTrue(codes_hold(sector))
        self.assertFalse(codes_hold(sectors[16][:-1] + bytes([sectors[16][-1] ^ 1])))

    def recognised_by_mednafen(self, sectors):
        """It reads SYSTEM.CNF to learn the region, and then ends for want of a BIOS."""
        (self.folder / "game.bin").write_bytes(b"".join(sectors))
        done = subprocess.run(
            [ps1_emulator.MEDNAFEN, "-force_module", "psx", "-sound", "0", "game.cue"],
            cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=120,
            env={**os.environ, "MEDNAFEN_HOME": self.folder / "home", "SDL_VIDEODRIVER": "dummy"})
        self.assertIn(b"Disc 1: ", done.stdout)
        return b"Disc 1: SCE" in done.stdout

    def test_mednafen_repairs_a_damaged_sector_from_its_parity(self):
        self.pack()
        sectors = [bytearray(each) for each in self.sectors()]
        sectors[16][25] ^= 0x55
        self.assertTrue(self.recognised_by_mednafen(sectors))
        sectors[16][2076:] = bytes(276)
        self.assertFalse(self.recognised_by_mednafen(sectors))

    def test_a_failure_changes_no_file(self):
        objects = [{"name": f"hero{i}", "animator": {"skin": "hero.skn"}} for i in range(17)]
        (self.folder / "crowd.json").write_text(json.dumps({"objects": objects}))
        for name in ("game.exe", "game.bin"):
            (self.folder / name).write_text("previous")
        (self.folder / "game.cue").mkdir()
        (self.folder / "skin.exe").symlink_to("hero.skn")
        before = self.files()
        for scene, output, words in [("crowd.json", "game.exe", "17"),
                                     ("hero.skn", "game", "game.cue"),
                                     ("hero.skn", "skin.exe", "destroy the input"),
                                     ("hero.skn", 'a"b', "double quote")]:
            self.assertIn(words, self.refusal("ps1", "pack", scene, "-o", output))
        self.assertTrue(self.files() == before)


if __name__ == "__main__":
    unittest.main()
