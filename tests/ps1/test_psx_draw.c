/* Packets against the same picture worked out in doubles. */
#include "psx_fixture.h"

enum { ROOM = 20000, CLEARANCE = 3 };
enum { TRIANGLES = 200, TABLE = 2048, PAGE = 0x9A, CLUT = 0x7801, U_OFFSET = 32, V_OFFSET = 64 };

typedef struct subject {
    ulna_psx_model_desc desc;
    ulna_psx_view view;
    ulna_psx_transform transform;
    ulna_psx_material material;
    uint32_t memory[TABLE + ROOM];
    uint32_t words; /* Of packets. */
} subject;

typedef struct corner {
    double x, y, depth, color[3];
    double seen[3]; /* In the camera's space. */
} corner;

static double dot(const int16_t row[3], const double v[3]) {
    return (row[0] * v[0] + row[1] * v[1] + row[2] * v[2]) / ULNA_PSX_ONE;
}

/* By Rodrigues' formula. A `direction` of -1 turns back. */
static void rotate(const int16_t q[4], double direction, double v[3]) {
    const double sine = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2]) + 1e-30;
    const double angle = direction * 2 * atan2(sine, q[3]), along = dot(q, v) * ULNA_PSX_ONE / sine;
    const double old[3] = {v[0], v[1], v[2]};
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t j = (i + 1) % 3, k = (i + 2) % 3;
        v[i] = old[i] * cos(angle) + (q[j] * old[k] - q[k] * old[j]) / sine * sin(angle) +
               q[i] / sine * along * (1 - cos(angle));
    }
}

static double brightness(const subject *s, const double normal[3], uint32_t channel) {
    const ulna_psx_lights *lights = &s->view.lights;
    double sum = lights->ambient[channel];
    for (uint32_t i = 0; i < 3; i++) {
        sum +=
            lights->colors[i][channel] * fmax(0, dot(lights->directions[i], normal)) / ULNA_PSX_ONE;
    }
    return s->material.flags & ULNA_PSX_LIT ? sum / ULNA_PSX_ONE : 1;
}

static corner expected_corner(const subject *s, uint32_t triangle, uint32_t index) {
    static const ulna_psx_matrix identity = {{{4096, 0, 0}, {0, 4096, 0}, {0, 0, 4096}}, {0}};
    const ulna_psx_vertex_desc *v = &s->desc.vertices[s->desc.triangles[triangle].vertices[index]];
    const ulna_psx_matrix *bone = s->desc.bone_count ? &s->desc.matrices[v->bone] : &identity;
    const double position[] = {v->position[0], v->position[1], v->position[2]};
    const double normal[] = {v->normal[0], v->normal[1], v->normal[2]};
    double p[3], n[3];
    for (uint32_t i = 0; i < 3; i++) {
        p[i] = (dot(bone->m[i], position) + bone->t[i]) * s->transform.scale[i] / ULNA_PSX_UNIT;
        n[i] = dot(bone->m[i], normal) * copysign(1, s->transform.scale[i]);
    }
    rotate(s->transform.rotation, 1, p);
    rotate(s->transform.rotation, 1, n);
    corner out;
    const double white = s->material.flags & ULNA_PSX_TEXTURED ? 128 : 255;
    for (uint32_t i = 0; i < 3; i++) {
        p[i] += s->transform.position[i] - s->view.camera.position[i];
        out.color[i] =
            fmin(255, white * brightness(s, n, i) * v->color[i] * s->material.color[i] / 255 / 255);
    }
    rotate(s->view.camera.rotation, -1, p);
    memcpy(out.seen, p, sizeof p);
    out.depth = -p[2];
    out.x = 160 + 256 * p[0] / out.depth;
    out.y = 120 - 256 * p[1] / out.depth;
    return out;
}

static subject *random_subject(uint64_t *seed, uint32_t bones, uint8_t flags) {
    subject *s = test_memory(sizeof *s);
    s->desc = psx_random_desc(seed, 170, TRIANGLES, bones);
    s->view = psx_random_view(seed);
    s->view.camera = psx_random_transform(seed, 100000);
    s->transform = psx_random_transform(seed, 500);
    double ahead[3] = {0, 0, -9000};
    rotate(s->view.camera.rotation, 1, ahead);
    for (uint32_t i = 0; i < 3; i++) {
        s->transform.position[i] += s->view.camera.position[i] + (int32_t)ahead[i];
        s->transform.scale[i] = (int32_t)(random_between(seed, 0.5F, 1.5F) * ULNA_PSX_UNIT);
        s->transform.scale[i] *= random_below(seed, 4) ? 1 : -1;
    }
    s->material = (ulna_psx_material){{255, 140, 60}, flags, PAGE, CLUT, {U_OFFSET, V_OFFSET}, 0};
    return s;
}

static bool draw(subject *s, uint32_t room) {
    const ulna_psx_model *model = psx_store(&s->desc);
    for (uint32_t i = 0; i < TABLE; i++) {
        s->memory[i] = ULNA_PSX_LINK_MASK;
    }
    uint32_t *packets = s->memory + TABLE;
    ulna_psx_canvas canvas = {s->memory,
                              TABLE,
                              packets,
                              packets + room,
                              test_memory(ulna_psx_scratch_size(model)),
                              test_memory(ULNA_PSX_FAST_SIZE),
                              s->memory};
    const bool drawn =
        ulna_psx_draw(&canvas, &s->view, model, s->desc.matrices, &s->transform, &s->material);
    s->words = (uint32_t)(canvas.next - packets);
    return drawn;
}

static uint32_t triangle_of(const uint32_t *packet) {
    return (packet[3] & 0xFFFF) - (U_OFFSET | V_OFFSET << 8);
}

/* Returns the sum of the depths. */
static double assert_corners(const subject *s, uint32_t triangle, const uint32_t *packet,
                             uint32_t stride) {
    double depths = 0;
    for (uint32_t i = 0; i < 3; i++) {
        const corner want = expected_corner(s, triangle, i);
        const uint32_t *words = packet + 1 + i * stride;
        assert_near((int16_t)words[1] + 0.5, want.x, 0.8);
        assert_near((int16_t)(words[1] >> 16) + 0.5, want.y, 0.8);
        for (uint32_t channel = 0; channel < 3; channel++) {
            assert_near((words[0] >> channel * 8 & 0xFF) + 0.5, want.color[channel], 1.2);
        }
        depths += want.depth;
    }
    return depths;
}

static void assert_textured_packet(const subject *s, const uint32_t *packet, uint32_t entry) {
    assert_int_equal(packet[0] >> 24, 9);
    assert_int_equal(packet[1] >> 24, 0x34);
    assert_int_equal(packet[3] >> 16, CLUT);
    assert_int_equal(packet[6] >> 16, PAGE);
    const uint32_t triangle = triangle_of(packet);
    for (uint32_t i = 1; i < 3; i++) {
        const uint8_t *uv = s->desc.triangles[triangle].uv[i];
        assert_int_equal(packet[3 + 3 * i] & 0xFFFF, (uv[0] + U_OFFSET) | (uv[1] + V_OFFSET) << 8);
    }
    assert_near(entry + 0.5, assert_corners(s, triangle, packet, 3) / 32, 1.2);
}

/* Positive if the front shows. */
static double facing(const subject *s, uint32_t triangle) {
    const corner a = expected_corner(s, triangle, 0), b = expected_corner(s, triangle, 1);
    const corner c = expected_corner(s, triangle, 2);
    const int32_t *scale = s->transform.scale;
    return ((b.y - a.y) * (c.x - a.x) - (b.x - a.x) * (c.y - a.y)) *
           copysign(1, (double)scale[0] * scale[1] * scale[2]);
}

static void links_front_faces_by_depth(void **state) {
    uint64_t seed = 1;
    for (uint32_t round = 0; round < 40; round++) {
        subject *s = random_subject(&seed, 1 + round % 4 * 5,
                                    ULNA_PSX_TEXTURED | (round % 5 ? ULNA_PSX_LIT : 0));
        assert_true(draw(s, TRIANGLES * 10));
        uint32_t linked[TRIANGLES] = {0};
        for (uint32_t entry = 0; entry < TABLE; entry++) {
            for (uint32_t link = s->memory[entry]; link != ULNA_PSX_LINK_MASK;
                 link = s->memory[link / 4] & ULNA_PSX_LINK_MASK) {
                assert_textured_packet(s, &s->memory[link / 4], entry);
                linked[triangle_of(&s->memory[link / 4])]++;
            }
        }
        for (uint32_t triangle = 0; triangle < TRIANGLES; triangle++) {
            /* Whole pixels can turn a sliver over. */
            if (fabs(facing(s, triangle)) > 200) {
                assert_int_equal(linked[triangle], facing(s, triangle) > 0);
            }
        }
    }
}

static void draws_both_sides_and_without_a_texture(void **state) {
    uint64_t seed = 2;
    subject *s = random_subject(&seed, 4, ULNA_PSX_TEXTURED | ULNA_PSX_DOUBLE_SIDED);
    assert_true(draw(s, TRIANGLES * 10));
    assert_int_equal(s->words, TRIANGLES * 10);
    uint32_t order[TRIANGLES];
    for (uint32_t i = 0; i < TRIANGLES; i++) {
        order[i] = triangle_of(&s->memory[TABLE + i * 10]);
    }

    s->material.flags = ULNA_PSX_LIT;
    s->desc.flags = ULNA_PSX_MODEL_DOUBLE_SIDED;
    assert_false(draw(s, TRIANGLES * 7 - 1));
    assert_int_equal(s->words, 0);
    assert_true(draw(s, TRIANGLES * 7));
    for (uint32_t i = 0; i < TRIANGLES; i++) {
        const uint32_t *packet = &s->memory[TABLE + i * 7];
        assert_int_equal(packet[0] >> 24, 6);
        assert_int_equal(packet[1] >> 24, 0x30);
        assert_corners(s, order[i], packet, 2);
    }
}

static double volume(const double a[3], const double b[3], const double c[3]) {
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
           a[2] * (b[0] * c[1] - b[1] * c[0]);
}

/* Whether the ray through a pixel meets the front of a triangle. */
static bool ray_meets_front(const subject *s, double x, double y) {
    const double ray[3] = {x - 160, 120 - y, -256};
    const int32_t *scale = s->transform.scale;
    const double front = -copysign(1, (double)scale[0] * scale[1] * scale[2]);
    bool meets = false;
    for (uint32_t i = 0; i < s->desc.triangle_count; i++) {
        const corner a = expected_corner(s, i, 0), b = expected_corner(s, i, 1);
        const corner c = expected_corner(s, i, 2);
        meets |= front * volume(a.seen, b.seen, c.seen) > 0 &&
                 front * volume(ray, b.seen, c.seen) > 0 &&
                 front * volume(a.seen, ray, c.seen) > 0 && front * volume(a.seen, b.seen, ray) > 0;
    }
    return meets;
}

/* Counts only packets that the GPU would draw. */
static bool packets_cover(const subject *s, double x, double y) {
    bool covers = false;
    for (const uint32_t *packet = s->memory + TABLE; packet < s->memory + TABLE + s->words;
         packet += 7) {
        int32_t sides = 0;
        bool fits = true;
        for (uint32_t i = 0; i < 3; i++) {
            const uint32_t from = packet[2 + 2 * i], to = packet[2 + 2 * ((i + 1) % 3)];
            const int32_t left = (int16_t)from, top = (int16_t)(from >> 16);
            const int32_t width = (int16_t)to - left, height = (int16_t)(to >> 16) - top;
            sides += width * (y - top) > height * (x - left) ? 1 : -1;
            fits &= abs(width) < 1024 && abs(height) < 512;
        }
        covers |= fits && abs(sides) == 3;
    }
    return covers;
}

/* A model around the camera, with a few triangles that pass it on every side. */
static subject *surrounding_subject(uint64_t *seed, uint32_t bones, uint32_t triangle_count) {
    subject *s = random_subject(seed, bones, 0);
    s->desc.triangle_count = triangle_count;
    for (uint32_t i = 0; i < 3; i++) {
        s->transform.position[i] = s->view.camera.position[i];
        s->transform.scale[i] *= 4;
    }
    return s;
}

static void covers_what_rays_meet_around_the_camera(void **state) {
    uint64_t seed = 4;
    uint32_t covered = 0, wrong = 0;
    for (uint32_t round = 0; round < 60; round++) {
        subject *s = surrounding_subject(&seed, round % 3 * 4, 8);
        assert_true(draw(s, ROOM));
        for (uint32_t ray = 0; ray < 40; ray++) {
            const double x = random_between(&seed, 0, 320), y = random_between(&seed, 0, 240);
            const bool meets = ray_meets_front(s, x, y);
            bool is_clear = true;
            for (int32_t side = 0; side < 4; side++) {
                is_clear &= meets == ray_meets_front(s, x + (side & 1 ? CLEARANCE : -CLEARANCE),
                                                     y + (side & 2 ? CLEARANCE : -CLEARANCE));
            }
            covered += is_clear && meets;
            wrong += is_clear && meets != packets_cover(s, x, y);
        }
    }
    assert_true(covered > 200);
    assert_int_equal(wrong, 0);
}

static void pieces_stay_within_the_room(void **state) {
    uint64_t seed = 5;
    subject *s = surrounding_subject(&seed, 0, TRIANGLES);
    assert_true(draw(s, ROOM));
    assert_true(s->words > TRIANGLES * 7 + 2000);
    for (uint32_t room = TRIANGLES * 7; room < TRIANGLES * 7 + 2000; room += 131) {
        assert_true(draw(s, room));
        assert_in_range(s->words, 7, room);
    }
}

static void drops_what_is_behind_or_too_far(void **state) {
    uint64_t seed = 3;
    subject *s = random_subject(&seed, 0, ULNA_PSX_TEXTURED);
    const ulna_psx_vertex_desc vertices[] = {
        {.color = {255, 255, 255}}, {.position = {3000, 0, 0}}, {.position = {0, 3000, 0}}};
    s->desc.vertices = vertices;
    s->desc.vertex_count = 3;
    s->desc.triangles = &(ulna_psx_triangle_desc){.vertices = {0, 1, 2}};
    s->desc.triangle_count = 1;
    s->transform = psx_at(0, 0, 0);
    memset(s->material.color, 255, sizeof s->material.color);
    const int32_t cases[][2] = {{-5000, false}, {7, false},     {128, true},  {129, true},
                                {21835, false}, {70000, false}, {21834, true}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        s->view.camera = psx_at(0, 0, cases[i][0]);
        assert_true(draw(s, ROOM));
        assert_int_equal(s->words > 0, cases[i][1]);
    }
    assert_int_equal(s->memory[TABLE + 1], 0x34808080); /* White leaves a texture as it is. */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(links_front_faces_by_depth),
        cmocka_unit_test(draws_both_sides_and_without_a_texture),
        cmocka_unit_test(drops_what_is_behind_or_too_far),
        cmocka_unit_test(covers_what_rays_meet_around_the_camera),
        cmocka_unit_test(pieces_stay_within_the_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
