"""Damaged files are refused with their place, and long ones imported, within a cap on memory."""
import resource
import struct
import unittest
import zlib

from ulna_cli import CommandTest, has_address_sanitizer, positions

MEBIBYTE = 1 << 20
HEADER = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400)
BVH = "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zrotation\n}\nMOTION\n"


def cap(size):
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (size, size))


def binary(records, start=len(HEADER)):
    """Encodes a list of (name, encoded values, children) that begins at a byte offset."""
    data = b""
    for name, values, children in records:
        body = name + b"".join(values)
        body += binary(children, start + len(data) + 13 + len(body))
        data += struct.pack("<IIIB", start + len(data) + 13 + len(body), len(values),
                            sum(map(len, values)), len(name)) + body
    return data + bytes(13)


def mesh_file(count, stream):
    """A mesh whose Vertices claim to be `count` doubles, deflated."""
    def whole(number):
        return b"L" + struct.pack("<q", number)

    def text(string):
        return b"S" + struct.pack("<I", len(string)) + string

    vertices = b"d" + struct.pack("<III", count, 1, len(stream)) + stream
    return HEADER + binary([
        (b"Objects", [], [(b"Model", [whole(1), text(b""), text(b"Mesh")], []),
                          (b"Geometry", [whole(2), text(b""), text(b"Mesh")],
                           [(b"Vertices", [vertices], [])])]),
        (b"Connections", [], [(b"C", [text(b"OO"), whole(2), whole(1)], [])])])


def ring(count):
    models = "".join(f'Model: {i + 1}, "Model::n", "" {{\n}}\n' for i in range(count))
    links = "".join(f'C: "OO",{i + 1},{(i + 1) % count + 1}\n' for i in range(count))
    return f"; FBX 7.4.0\nObjects: {{\n{models}}}\nConnections: {{\n{links}}}\n"


@unittest.skipIf(has_address_sanitizer(), "the sanitizer needs terabytes of address space")
class Capped(CommandTest):
    def assert_refused(self, data, pattern):
        (self.folder / "bad").write_bytes(data.encode() if isinstance(data, str) else data)
        done = self.ulna("import", "bad", "-o", "out.ulna", status=1,
                         preexec_fn=cap(128 * MEBIBYTE))
        self.assertRegex(done.stderr, pattern)
        self.assertFalse((self.folder / "out.ulna").exists())

    def test_arrays_that_claim_too_much(self):
        self.assert_refused(mesh_file(0xFFFFFFFF, bytes(8)), r"byte \d+: .*claims 4294967295")
        self.assert_refused(mesh_file(100_000_000, bytes(MEBIBYTE)),
                            r"byte \d+: .*claims 100000000")
        self.assert_refused(mesh_file(3000, zlib.compress(bytes(range(240)))),
                            r"byte \d+: .*does not hold its 3000")

    def test_deep_nesting(self):
        self.assert_refused("; FBX 7.4.0\n" + "A: {\n" * 1_000_000, "line 66: .*nested deeper")
        self.assert_refused("HIERARCHY\nROOT a\n{\n" + "JOINT a\n{\n" * 1_000_000,
                            r"line \d+: more joints than the limit")

    def test_a_long_cycle(self):
        self.assert_refused(ring(30_000), r"line \d+: .*form a cycle")

    def test_frames_that_are_only_announced(self):
        self.assert_refused(BVH + "Frames: 16000000\nFrame Time: 0.01\n0 0 0\n",
                            "line 8: .*too short for 16000000 frames")

    def test_a_hundred_thousand_frames(self):
        rows = "".join(f"{frame % 100} 0 {frame % 360}\n" for frame in range(100_000))
        (self.folder / "long.bvh").write_text(BVH + "Frames: 100000\nFrame Time: 0.01\n" + rows)
        self.ulna("import", "long.bvh", "-o", "long.ulna", preexec_fn=cap(128 * MEBIBYTE))
        pose = self.pose("long.ulna", "--clip-index", 0, "--time", 999.42)
        self.assert_near(positions(pose)["Hips"], [0.42, 0, 0])


if __name__ == "__main__":
    unittest.main()
