"""`ulna render`, under the validation layer: what is drawn where, and what is refused."""
import json
import math
import os
import struct
import subprocess
import unittest

from gltf_builder import Gltf, rotation
from pictures import Picture, read_film, read_png, write_png
from ulna_cli import ENVIRONMENT, ROOT, ULNA, CommandTest

CHARACTER = ROOT / "assets" / "character.glb"
RED, GREEN, BLUE = [1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1]
SIDE = 48


def pixels(picture):
    return list(struct.iter_unpack("4B", picture.rgba))


def agreement(first, second, tolerance=2):
    """The share of pixels that are alike."""
    pairs = list(zip(pixels(first), pixels(second), strict=True))
    return sum(max(abs(x - y) for x, y in zip(a, b)) <= tolerance for a, b in pairs) / len(pairs)


def outline(picture):
    """The left, top, right and bottom of what stands before a backdrop without ground."""
    every = pixels(picture)
    places = [divmod(i, picture.width) for i, each in enumerate(every)
              if max(abs(x - y) for x, y in zip(each, every[i - i % picture.width])) > 4]
    rows, columns = zip(*places)
    return min(columns), min(rows), max(columns), max(rows)


def at(picture, x, y):
    """The colour at a point of a Board."""
    column, row = int((x + 4) / 8 * SIDE), int((4 - y) / 8 * SIDE)
    return pixels(picture)[row * SIDE + column][:3]


class Board(Gltf):
    """Squares of side 2 before a camera that sees from -4 to 4."""

    def __init__(self):
        super().__init__()
        lens = self.add("cameras", type="orthographic",
                        orthographic={"xmag": 4, "ymag": 4, "znear": 1, "zfar": 20})
        self.eye = self.node("Eye", camera=lens, translation=[0, 0, 10])

    def paint(self, color, texture=None, lit=False, **fields):
        surface = {"baseColorFactor": color, "metallicFactor": 0}
        surface.update({"baseColorTexture": texture} if texture else {})
        return self.add("materials", pbrMetallicRoughness=surface,
                        extensions=None if lit else {"KHR_materials_unlit": {}}, **fields)

    def texture(self, folder, width, colors, **fields):
        path = folder / "texture.png"
        write_png(path, Picture(width, len(colors) // width, bytes(sum(colors, []))))
        image = self.add("images", bufferView=self.view(path.read_bytes()), mimeType="image/png")
        sampler = self.add("samplers", magFilter=9728)
        return {"index": self.add("textures", source=image, sampler=sampler), **fields}

    def square(self, material, x=0, y=0, z=0, attributes=None, **fields):
        corners = [(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)]
        found = {"TEXCOORD_0": self.accessor([[(u + 1) / 2, (1 - v) / 2] for u, v in corners]),
                 **{name: self.accessor([value] * 6) for name, value in (attributes or {}).items()}}
        mesh = self.mesh(self.primitive([[u, v, 0] for u, v in corners], attributes=found,
                                        material=material))
        return self.node(mesh=mesh, translation=[x, y, z], **fields)


class RenderTest(CommandTest):
    def render(self, model, *arguments, size="96x72", output="out.png"):
        done = self.ulna("render", model, *arguments, "--size", size, "--validate", "--json",
                         "-o", output)
        self.report, self.warnings = json.loads(done.stdout), done.stderr
        return (read_png if output.endswith(".png") else read_film)(self.folder / output)

    def draw(self, board, *arguments, **options):
        return self.render(board.save(self.folder / "board.glb"), "--camera", "Eye", "--no-ground",
                           "--samples", 1, *arguments, size=f"{SIDE}x{SIDE}", **options)


class Characters(RenderTest):
    def test_the_classic_and_cpu_paths_agree(self):
        for shown in ("color", "shadow"):
            arguments = CHARACTER, "--clip", "jump", "--time", 0.6, "--pass", shown
            classic = self.render(*arguments, "--path", "classic", size="160x120")
            self.assertEqual(classic[:2], (160, 120))
            self.assertLessEqual({"skinned": 1, "virtualized": 0, "clusters": 0,
                                  "clusters_drawn": 0, "triangles": 1456}.items(),
                                 self.report.items())
            cpu = self.render(*arguments, "--path", "cpu", size="160x120")
            self.assertGreater(agreement(classic, cpu), 0.99)

    def test_the_shadow_map_follows_the_pose_and_spans_the_greys(self):
        early, late = (self.render(CHARACTER, "--clip", "wave", "--time", time, "--pass", "shadow")
                       for time in (0, 1))
        self.assertLess(agreement(early, late), 0.95)
        greys = {each[0] for each in pixels(late)}
        self.assertTrue({0, 254, 255} <= greys and len(greys) > 150)
        left, top, right, bottom = outline(late)
        self.assertTrue(96 / 2 < right - left < 95 and 72 / 2 < bottom - top < 71)

    def test_a_traveller_stays_large_and_in_view(self):
        gltf = Gltf()
        body = gltf.node("Body", mesh=gltf.mesh(gltf.primitive([[0, 0, 0], [1, 0, 0], [0, 2, 0]])))
        gltf.animation("Go", [gltf.channel(body, "translation", [0, 2], [[0, 0, 0], [0, 0, 40]])])
        arguments = gltf.save(self.folder / "go.glb"), "--clip", "Go", "--no-ground"
        start, end, later = (outline(self.render(*arguments, "--time", time)) for time in (0, 2, 9))
        self.assertEqual(end, later)
        self.assertGreater(start[0], end[0] + 5)
        for left, top, right, bottom in (start, end):
            self.assertTrue(0 < left and right < 95 and 0 < top and bottom < 71)
            self.assertGreater(bottom - top, 72 / 2)
        _, top, _, bottom = outline(self.render(*arguments, "--travel"))
        self.assertLess(bottom - top, 72 / 4)

    def test_something_flat_is_seen_from_above(self):
        board = Board()
        board.square(board.paint(RED), rotation=rotation("x", -90))
        _, top, _, bottom = outline(self.render(board.save(self.folder / "rug.glb"), "--no-ground"))
        self.assertGreater(bottom - top, 72 / 2)

    def test_a_wide_row_is_seen_along_its_length(self):
        board = Board()
        paint = board.paint(RED, doubleSided=True)
        for x in range(-12, 13, 3):
            board.square(paint, x, rotation=rotation("y", 45))
        _, top, _, bottom = outline(self.render(board.save(self.folder / "row.glb"), "--no-ground"))
        self.assertGreater(bottom - top, 72 / 2)

    def test_one_who_falls_is_large_both_standing_and_lying(self):
        gltf = Gltf()
        plank = gltf.primitive([[-0.3, 0, 0], [0.3, 0, 0], [0.3, 2, 0],
                                [-0.3, 0, 0], [0.3, 2, 0], [-0.3, 2, 0]])
        body = gltf.node("Body", mesh=gltf.mesh(plank))
        turns = [rotation("x", angle) for angle in (0, 0, -90)]
        gltf.animation("Fall", [gltf.channel(body, "rotation", [0, 3, 3.5], turns)])
        arguments = gltf.save(self.folder / "fall.glb"), "--clip", "Fall", "--no-ground"
        for time in (0, 3.5):
            _, top, _, bottom = outline(self.render(*arguments, "--time", time))
            self.assertTrue(0 < top and top + 72 / 2 < bottom < 71, (top, bottom))

    def test_a_cut_out_is_seen_from_its_front_however_wide(self):
        board = Board()
        board.square(board.paint(RED), scale=[6, 1, 1])
        picture = self.render(board.save(self.folder / "banner.glb"), "--no-ground")
        self.assertGreater(pixels(picture).count((255, 0, 0, 255)), 96 * 72 / 10)

    def test_a_skeleton_alone_is_drawn_with_a_shadow(self):
        limb = "JOINT {} {{ OFFSET {} -80 0 CHANNELS 0 End Site {{ OFFSET 0 0 9 }} }}\n"
        (self.folder / "legs.bvh").write_text(
            "HIERARCHY ROOT Hips { OFFSET 0 80 0 CHANNELS 1 Yrotation\n"
            + limb.format("LeftLeg", 20) + limb.format("RightLeg", -20)
            + "}\nMOTION\nFrames: 1\nFrame Time: 0.1\n0\n")
        picture = self.render("legs.bvh", "--no-ground")
        left, top, right, bottom = outline(picture)
        self.assertGreater(bottom - top, 72 / 2)
        row = pixels(picture)[36 * 96:37 * 96]
        orange, blue = (max(range(96), key=lambda i: row[i][hue] - row[i][2 - hue])
                        for hue in (0, 2))
        self.assertTrue(left <= blue < 48 < orange <= right)
        self.assertIn((0, 0, 0, 255), pixels(self.render("legs.bvh", "--pass", "shadow")))

    def test_a_film_of_a_crowd_is_one_draw_a_frame(self):
        film = self.render(CHARACTER, "--crowd", 7, "--clip", "walk", "--fps", 4, output="out.webp")
        self.assertEqual([end for end, _ in film], [250, 500, 750, 1000])
        self.assertEqual((self.report["skinned"], self.report["draws"]), (7, 1))
        self.assertLess(agreement(film[0][1], film[1][1], 8), 0.99)

    def test_a_graph_is_steered(self):
        arguments = CHARACTER, "--graph", ROOT / "assets" / "character.graph.json", "--time", 1
        standing = outline(self.render(*arguments, "--no-ground"))
        jumping = outline(self.render(*arguments, "--no-ground", "--set", "0.4:jump"))
        self.assertLess(jumping[3], standing[3] - 4)

    def test_overlays_show_weights_and_bones(self):
        board = Board()
        hips = board.node("Hips", translation=[-2, 0, -1])
        knee = board.node("Knee", hips, translation=[4, 0, 0])
        corners = [[-2, -3, 2], [2, -3, 2], [0, 3, 2]]
        mesh = board.mesh(*(board.primitive(corners, [{slot: 1}] * 3) for slot in (0, 1)))
        board.node("Body", mesh=mesh, skin=board.skin([hips, knee]))
        heat = self.draw(board, "--weights-of", "Knee")
        self.assertTrue(at(heat, 2, -1)[0] > 2 * at(heat, 2, -1)[2])
        self.assertTrue(at(heat, -2, -1)[2] > 2 * at(heat, -2, -1)[0])
        colors = self.draw(board, "--weights")
        self.assertGreater(math.dist(at(colors, 2, -1), at(colors, -2, -1)), 50)

        arguments = CHARACTER, "--no-ground"
        plain, boned = self.render(*arguments), self.render(*arguments, "--skeleton")
        self.assertEqual(outline(plain), outline(boned))
        self.assertLess(agreement(plain, boned), 0.995)


class Materials(RenderTest):
    def test_textures_and_vertex_colours_keep_their_values(self):
        board = Board()
        texels = [[200, 100, 50, 255], [0, 255, 0, 255], [0, 0, 255, 255], [30, 60, 90, 255]]
        texture = board.texture(self.folder, 2, texels)
        board.square(board.paint([1, 1, 1, 1], texture), -2, 2)
        moved = {"KHR_texture_transform": {"offset": [0, 1], "rotation": 1.5707963}}
        board.square(board.paint([1, 1, 1, 1], {**texture, "extensions": moved}), 2, 2)
        board.square(board.paint([1, 1, 1, 1], {**texture, "texCoord": 1}), -2, -2,
                     attributes={"TEXCOORD_1": [0.75, 0.25]})
        board.square(board.paint([1, 0.5, 1, 1]), 2, -2, attributes={"COLOR_0": [0, 1, 0.2140]})
        picture = self.draw(board)
        places = [(-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)]
        for (x, y), texel, turned in zip(places, texels, [2, 0, 3, 1]):
            self.assert_near(at(picture, x - 2, y + 2), texel[:3], 2)
            self.assert_near(at(picture, x + 2, y + 2), texels[turned][:3], 2)
            self.assert_near(at(picture, x - 2, y - 2), texels[1][:3], 2)
        self.assert_near(at(picture, 2, -2), (0, 188, 128), 2)

    def test_masks_cut_holes_and_blends_go_far_to_near(self):
        board = Board()
        holed = board.texture(self.folder, 2, [[255, 255, 255, 100], [255, 255, 255, 160]])
        board.square(board.paint(RED, holed, alphaMode="MASK"), -2, 0, 1)
        board.square(board.paint([1, 0, 0, 0.5], alphaMode="BLEND"), 2, 0, 2)
        board.square(board.paint([0, 1, 0, 0.5], alphaMode="BLEND"), 2, 0, 1)
        board.square(board.paint(BLUE), scale=[3.5, 1, 1])
        picture = self.draw(board)
        self.assertEqual([at(picture, x, 0) for x in (-2.5, -1.5)], [(0, 0, 255), (255, 0, 0)])
        self.assert_near(at(picture, 2, 0), (188, 137, 137), 3)

    def test_holes_cast_no_shadow(self):
        def shaded(mode):
            board = Board()
            holed = board.texture(self.folder, 2, [[255, 255, 255, 0], [255, 255, 255, 255]])
            board.square(board.paint(RED, holed, alphaMode=mode))
            return sum(each[0] < 255 for each in pixels(self.draw(board, "--pass", "shadow")))

        whole = shaded("OPAQUE")
        for mode in ("MASK", "BLEND"):
            self.assertAlmostEqual(shaded(mode) / whole, 0.5, delta=0.05)

    def test_only_fronts_show_even_in_a_mirror(self):
        board = Board()
        board.square(board.paint(RED), -2, 2, scale=[-1, 1, 1])
        board.square(board.paint(RED), 2, 2, rotation=rotation("y", 180))
        board.square(board.paint(RED, doubleSided=True), -2, -2, rotation=rotation("y", 180))
        board.square(board.paint(RED), 2, -2, scale=[1, 1, -1])
        for path in ("classic", "cpu"):
            picture = self.draw(board, "--path", path)
            self.assertEqual([at(picture, x, y) == (255, 0, 0) for y in (2, -2) for x in (-2, 2)],
                             [True, False, True, False])

    def test_a_normal_map_tilts_as_real_normals_do(self):
        board = Board()
        bump = board.texture(self.folder, 1, [[66, 204, 209, 255]])
        mapped, plain = (board.paint([0.5, 0.5, 0.5, 1], lit=True, normalTexture=each)
                         for each in (bump, None))
        board.square(mapped, -2, 2, attributes={"NORMAL": [0, 0, 1], "TANGENT": [1, 0, 0, 1]})
        board.square(mapped, 2, 2, attributes={"NORMAL": [0, 0, 1]})
        board.square(plain, -2, -2, attributes={"NORMAL": [-0.48, 0.6, 0.64]})
        board.square(plain, 2, -2, attributes={"NORMAL": [0, 0, 1]})
        picture = self.draw(board)
        self.assert_near(at(picture, -2, 2), at(picture, -2, -2), 3)
        self.assert_near(at(picture, 2, 2), at(picture, -2, -2), 3)
        self.assertGreater(at(picture, -2, -2)[0], at(picture, 2, -2)[0] + 20)

    def test_a_picture_that_cannot_be_decoded_is_named(self):
        board = Board()
        image = board.add("images", name="skin", mimeType="image/png",
                          bufferView=board.view(b"\x89PNG\r\n\x1a\n" + bytes(40)))
        board.square(board.paint(GREEN, {"index": board.add("textures", source=image)}))
        self.assertEqual(at(self.draw(board), 0, 0), (0, 255, 0))
        self.assertIn("image 'skin' is left out", self.warnings)


class Animated(RenderTest):
    def first_and_last(self, board, channels, *arguments):
        board.animation("Show", [board.channel(node, path, [0, 1], values, *rest)
                                 for node, path, values, *rest in channels])
        return [self.draw(board, "--clip", "Show", "--time", time, *arguments) for time in (0, 1)]

    def test_materials_and_visibility(self):
        board = Board()
        board.square(board.paint(RED), -2)
        group = board.node("Group")
        board.square(board.paint(BLUE), 2, parent=group)
        first, last = self.first_and_last(board, [
            (None, "/materials/0/pbrMetallicRoughness/baseColorFactor", [RED, GREEN]),
            (None, f"/nodes/{group}/extensions/KHR_node_visibility/visible",
             board.accessor([1, 0], 5121), "STEP")])
        self.assertEqual([at(first, -2, 0), at(first, 2, 0)], [(255, 0, 0), (0, 0, 255)])
        self.assertEqual([at(last, -2, 0), at(last, 2, 0)], [(0, 255, 0), at(last, 0, 0)])

    def test_a_camera_moves_and_zooms(self):
        board = Board()
        board.json["cameras"][0] = {"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}
        board.square(board.paint(RED))
        first, last = self.first_and_last(board, [
            (board.eye, "translation", [[0, 0, 10], [0.5, 0, 10]]),
            (None, "/cameras/0/perspective/yfov", [0.76101275, 0.39479112])])  # tan: 0.4, 0.2
        self.assertEqual(outline(first), (18, 18, 29, 29))
        self.assertEqual(outline(last), (6, 12, 29, 35))

    def test_a_spot_light_moves_and_changes_colour(self):
        board = Board()
        board.square(board.paint([1, 1, 1, 1], lit=True), scale=[3.5, 3.5, 1])
        board.json["extensions"] = {"KHR_lights_punctual": {"lights": [
            {"type": "spot", "intensity": 20, "spot": {"outerConeAngle": 0.4}}]}}
        lamp = board.node("Lamp", extensions={"KHR_lights_punctual": {"light": 0}})
        first, last = self.first_and_last(board, [
            (lamp, "translation", [[-2, 0, 4], [2, 0, 4]]),
            (None, "/extensions/KHR_lights_punctual/lights/0/color", [RED[:3], GREEN[:3]])],
            "--lights", "asset")
        for picture, x, channel in ((first, -2, 0), (last, 2, 1)):
            lit, dark = at(picture, x, 0), at(picture, -x, 0)
            self.assertTrue(lit[channel] > 200 and lit[1 - channel] < 80 and max(dark) < 80)


class Refusals(RenderTest):
    def test_wrong_usage(self):
        for words, said in [("--path fast", "classic, meshlet or cpu"), ("--pass z", "color or"),
                            ("--size 64", "WIDTHxHEIGHT"), ("--size 0x4", "WIDTHxHEIGHT"),
                            ("--size 4x-4", "WIDTHxHEIGHT"), ("--crowd 1.5", "whole"),
                            ("--fps 30", "name a .webp"), ("--time soon", "soon"),
                            ("--clip walk --graph own", "not both"), ("--set jump", "graph"),
                            ("--crowd 2 --travel", "on the spot"), ("-o out.gif", ".png or .webp")]:
            self.assertIn(said, self.refusal("render", CHARACTER, "-o", "out.png", *words.split(),
                                             status=2))

    def test_bad_input_leaves_the_output_as_it_was(self):
        (self.folder / "out.webp").write_text("before")
        for words, said in [("--clip wlak", "walk"), ("--weights-of Hed", "'Head'"),
                            ("--camera 0", "no camera"), ("--graph own", "no graph"),
                            ("--size 9000x9", "8192"), ("--crowd 200000", "at most 100000"),
                            ("--duration 3000", "limit of 10000"), ("--device Voodoo", "Voodoo")]:
            self.assertIn(said, self.refusal("render", CHARACTER, "-o", "out.webp", *words.split()))
        self.assertEqual((self.folder / "out.webp").read_text(), "before")

    def test_a_texture_is_not_written_over(self):
        board = Board()
        write_png(self.folder / "board.png", Picture(1, 1, bytes(4)))
        image = board.add("images", uri="board.png")
        board.square(board.paint(RED, {"index": board.add("textures", source=image)}))
        self.refusal("render", board.save(self.folder / "board.gltf"), "-o", "board.png")
        self.assertEqual(read_png(self.folder / "board.png").width, 1)

    def test_without_vulkan_it_says_what_to_install_and_the_rest_runs(self):
        (self.folder / "libvulkan.so.1").touch()
        no_loader = {"LD_LIBRARY_PATH": str(self.folder)}
        no_driver = dict.fromkeys(["VK_ICD_FILENAMES", "VK_DRIVER_FILES"], os.devnull)
        for change, package in ((no_loader, "libvulkan1"), (no_driver, "mesa-vulkan-drivers")):
            render, info = (subprocess.run([ULNA, *words, CHARACTER], env={**ENVIRONMENT, **change},
                                           cwd=self.folder, capture_output=True, text=True)
                            for words in (["render", "-o", "out.png"], ["info"]))
            self.assertEqual((render.returncode, info.returncode), (1, 0), render.stderr)
            self.assertIn(package, render.stderr)


class Benchmark(CommandTest):
    def test_a_row_is_timed_by_the_device_that_it_names(self):
        board = Board()
        board.square(board.paint(RED))
        report = subprocess.check_output([ULNA.with_name("ulna-bench"), "--only", "render/100",
                                          "--seconds", "0", "--json",
                                          board.save(self.folder / "board.glb")])
        (row,) = json.loads(report)["rows"]
        self.assertTrue(row["ns"] > 0 and row["baselines"]["cpu path"] > 0 and row["device"])


class Include(CommandTest):
    def test_it_compiles_for_opengl(self):
        source = ("uniform vec4 rows[96]; in vec4 point; in uvec4 slots; in vec4 weights;\n"
                  "#define ULNA_PALETTE_ROW(index) rows[index]\n"
                  + (ROOT / "shaders" / "ulna_skinning.h").read_text() +
                  "void main() { gl_Position = vec4(ulna_skin(UlnaVertex(point.xyz, point.xyz, "
                  "point), 0u, ulna_four_influences(slots, weights), true).position, 1.0); }\n")
        for version in ("330 core", "300 es"):
            (self.folder / "skin.vert").write_text(f"#version {version}\n{source}")
            subprocess.run(["glslangValidator", "--quiet", self.folder / "skin.vert"], check=True)


if __name__ == "__main__":
    unittest.main()
