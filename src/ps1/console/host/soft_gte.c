/* The GTE commands that the runtime uses, in software. Sums are taken to stay within 44 bits. */
#include "../fixed.h"
#include "../gte.h"

static int32_t half(const uint32_t *words, uint32_t index) {
    return (int16_t)(words[index / 2] >> index % 2 * 16);
}

static void set_result(psx_gte *gte, uint32_t row, int64_t sum, int32_t lowest) {
    const int32_t value = (int32_t)(sum >> 12);
    gte->data[GTE_MAC1 + row] = (uint32_t)value;
    gte->data[GTE_IR1 + row] = (uint32_t)psx_clamp(value, lowest, INT16_MAX);
}

/* `offset` may be NULL. */
static void multiply(psx_gte *gte, uint32_t matrix, const int32_t vector[3], const uint32_t *offset,
                     int32_t lowest) {
    for (uint32_t row = 0; row < 3; row++) {
        int64_t sum = offset ? (int64_t)(int32_t)offset[row] * ULNA_PSX_ONE : 0;
        for (uint32_t column = 0; column < 3; column++) {
            sum += (int64_t)half(gte->control + matrix, row * 3 + column) * vector[column];
        }
        set_result(gte, row, sum, lowest);
    }
}

/* H / depth in 16.16. The hardware seeds a reciprocal from a table and takes one Newton step. */
static int64_t perspective(uint32_t distance, uint32_t depth) {
    if (distance >= depth * 2) {
        return 0x1FFFF;
    }
    while (depth < 0x8000) {
        depth *= 2;
        distance *= 2;
    }
    const int32_t entry = (int32_t)(depth - 0x7FC0) >> 7;
    const int32_t seed = psx_clamp((0x40000 / (entry + 0x100) + 1) / 2, 0x101, 0x200);
    const int32_t correction = (0x2000080 - (int32_t)depth * seed) >> 8;
    const int64_t reciprocal = (0x80 + correction * seed) >> 8;
    const int64_t quotient = (distance * reciprocal + 0x8000) >> 16;
    return quotient < 0x1FFFF ? quotient : 0x1FFFF;
}

static void project(psx_gte *gte) {
    const int32_t depth = psx_clamp((int32_t)gte->data[GTE_MAC3], 0, UINT16_MAX);
    const int64_t factor = perspective(gte->control[GTE_H] & 0xFFFF, (uint32_t)depth);
    uint32_t xy = 0;
    for (uint32_t axis = 0; axis < 2; axis++) {
        const int64_t place =
            factor * (int32_t)gte->data[GTE_IR1 + axis] + (int32_t)gte->control[GTE_OFX + axis];
        xy |= ((uint32_t)psx_clamp((int32_t)(place >> 16), -1024, 1023) & 0xFFFF) << axis * 16;
    }
    gte->data[GTE_SZ3] = (uint32_t)depth;
    gte->data[GTE_SXY0] = gte->data[GTE_SXY1];
    gte->data[GTE_SXY1] = gte->data[GTE_SXY2];
    gte->data[GTE_SXY2] = xy;
}

static void light(psx_gte *gte, const int32_t normal[3]) {
    multiply(gte, GTE_LIGHT, normal, NULL, 0);
    const uint32_t *result = gte->data + GTE_IR1;
    const int32_t shares[3] = {(int32_t)result[0], (int32_t)result[1], (int32_t)result[2]};
    multiply(gte, GTE_LIGHT_COLOR, shares, gte->control + GTE_AMBIENT, 0);

    uint32_t color = gte->data[GTE_RGBC] & 0xFF000000;
    for (uint32_t channel = 0; channel < 3; channel++) {
        const int64_t base = gte->data[GTE_RGBC] >> channel * 8 & 0xFF;
        set_result(gte, channel, base * 16 * result[channel], 0);
        color |= (uint32_t)psx_clamp((int32_t)gte->data[GTE_MAC1 + channel] >> 4, 0, 255)
                 << channel * 8;
    }
    gte->data[GTE_RGB2] = color;
}

static void measure_area(psx_gte *gte) {
    const uint32_t *points = gte->data + GTE_SXY0;
    int64_t area = 0;
    for (uint32_t corner = 0; corner < 3; corner++) {
        const int32_t rise =
            half(points, (corner + 1) % 3 * 2 + 1) - half(points, (corner + 2) % 3 * 2 + 1);
        area += (int64_t)half(points, corner * 2) * rise;
    }
    gte->data[GTE_MAC0] = (uint32_t)area;
}

void ulna_psx_gte_run(psx_gte *gte, uint32_t command) {
    if (command == GTE_NCLIP) {
        measure_area(gte);
        return;
    }
    const int32_t vector[3] = {half(gte->data, 0), half(gte->data, 1), half(gte->data, 2)};
    if (command == GTE_NCCS) {
        light(gte, vector);
        return;
    }
    const bool moves = command == GTE_TRANSFORM || command == GTE_RTPS;
    multiply(gte, command == GTE_ILLUMINATE ? GTE_LIGHT : GTE_ROTATION, vector,
             moves ? gte->control + GTE_TRANSLATION : NULL, INT16_MIN);
    if (command == GTE_RTPS) {
        project(gte);
    }
}
