"""The texture's colours, in sRGB. Sixteen at most, to fit a 4-bit console texture."""

from enum import Enum


class Colour(Enum):
    FUR = 0xE2712F
    DARK_FUR = 0xB04A24
    PAW = 0x5A3630
    CREAM = 0xFFF1DC
    BLUSH = 0xF7A896
    TONGUE = 0xE8646E
    INK = 0x2A1A22
    IRIS = 0x7A4630
    WHITE = 0xFFFFFF
    JACKET = 0x2E9CA6
    DARK_JACKET = 0x1F7384
    SCARF = 0xFFC83D
    DARK_SCARF = 0xE89B26
    TROUSERS = 0x39456E
    BOOT = 0xD8453C
    LEATHER = 0x8A5A3A
