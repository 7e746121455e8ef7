"""Picture files, as bytes of red, green, blue and alpha."""
import ctypes
import ctypes.util
import struct
import zlib
from collections import namedtuple
from pathlib import Path

Picture = namedtuple("Picture", "width height rgba")
SIGNATURE, RGBA_8_BIT = b"\x89PNG\r\n\x1a\n", bytes([8, 6, 0, 0, 0])


def paeth(left, up, corner):
    return min(left, up, corner, key=lambda each: abs(left + up - corner - each))


PREDICTORS = {1: lambda left, up, corner: left, 2: lambda left, up, corner: up,
              3: lambda left, up, corner: (left + up) // 2, 4: paeth}


def read_png(path):
    """Takes 8-bit RGBA, not interlaced."""
    data = Path(path).read_bytes()
    assert data[:8] == SIGNATURE and data[24:29] == RGBA_8_BIT
    width, height = struct.unpack_from(">II", data, 16)
    packed, at = b"", 8
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        packed += data[at + 8:at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12
    filtered, stride = zlib.decompress(packed), 4 * width + 1
    rows = [bytes(4 + 4 * width)]  # Each row has a blank pixel before it.
    for start in range(0, stride * height, stride):
        row, above = bytearray(4) + filtered[start + 1:start + stride], rows[-1]
        if predict := PREDICTORS.get(filtered[start]):
            for i in range(4, len(row)):
                row[i] = (row[i] + predict(row[i - 4], above[i], above[i - 4])) & 255
        rows.append(row)
    return Picture(width, height, b"".join(row[4:] for row in rows[1:]))


def write_png(path, picture):
    stride = 4 * picture.width
    rows = b"".join(b"\0" + picture.rgba[y * stride:][:stride] for y in range(picture.height))
    chunks = [b"IHDR" + struct.pack(">II", *picture[:2]) + RGBA_8_BIT,
              b"IDAT" + zlib.compress(rows), b"IEND"]
    Path(path).write_bytes(SIGNATURE + b"".join(
        struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each))
        for each in chunks))


def read_film(path):
    """Each frame of a WebP as (the millisecond at which it ends, its picture), by libwebp."""
    class Data(ctypes.Structure):
        _fields_ = [("bytes", ctypes.c_char_p), ("size", ctypes.c_size_t)]

    webp, interface_version = ctypes.CDLL(ctypes.util.find_library("webpdemux")), 0x0107
    data = Path(path).read_bytes()
    webp.WebPAnimDecoderNewInternal.restype = ctypes.c_void_p
    decoder = ctypes.c_void_p(webp.WebPAnimDecoderNewInternal(
        ctypes.byref(Data(data, len(data))), None, interface_version))
    info, pixels, end = (ctypes.c_uint32 * 16)(), ctypes.c_void_p(), ctypes.c_int()
    assert webp.WebPAnimDecoderGetInfo(decoder, info)
    width, height, frames = info[0], info[1], []
    while webp.WebPAnimDecoderGetNext(decoder, ctypes.byref(pixels), ctypes.byref(end)):
        rgba = ctypes.string_at(pixels, 4 * width * height)
        frames.append((end.value, Picture(width, height, rgba)))
    webp.WebPAnimDecoderDelete(decoder)
    return frames


def console_pixels(picture):
    """As in the PlayStation's video RAM: five bits each of red, green and blue, from bit 0."""
    return [r >> 3 | g >> 3 << 5 | b >> 3 << 10
            for r, g, b, _ in struct.iter_unpack("4B", picture.rgba)]
