/* Packing a vertex into its page and the side streams. */
#include "import/meshlets/output.h"

static uint32_t pack_fraction(float value) {
    return (uint32_t)lrintf(value * PAGE_FRACTION_ONE) & 0xFFFF;
}

static uint32_t pack_direction(ulna_vec3 v) {
    v = vec3_normalize_or(v, (ulna_vec3){0, 0, 1});
    v = vec3_scale(v, 1 / (fabsf(v.x) + fabsf(v.y) + fabsf(v.z)));
    const float x = v.z < 0 ? copysignf(1 - fabsf(v.y), v.x) : v.x;
    const float y = v.z < 0 ? copysignf(1 - fabsf(v.x), v.y) : v.y;
    return pack_fraction(x) | pack_fraction(y) << 16;
}

static ulna_page_vertex pack_vertex(const meshlets_job *job, corner vertex) {
    const ulna_page_grid *grid = &job->grid;
    const page_influences *influences = &job->influences[vertex.shape];
    const ulna_vec3 at = job->positions[vertex.shape];
    const float position[3] = {at.x, at.y, at.z};
    ulna_page_vertex packed = {.normal = pack_direction(job->normals[vertex.facing])};
    for (int i = 0; i < 3; i++) {
        packed.position[i] =
            grid_number(position[i], grid->position_origin[i], grid->position_step) |
            (uint32_t)influences->weights[i + 1] << PAGE_POSITION_BITS;
    }
    for (size_t i = 0; job->info.uvs[0] && i < 2; i++) {
        packed.uv[i] = grid_number(job->info.uvs[0][2 * (size_t)vertex.paint + i],
                                   grid->uv_origin[i], grid->uv_step);
    }
    for (int i = 0; i < ULNA_CLUSTER_INFLUENCES; i++) {
        packed.uv[i / 2] |= job->shared->slots[influences->slots[i]].place
                            << (PAGE_UV_BITS + i % 2 * PAGE_JOINT_BITS);
    }
    return packed;
}

void ulna_output_vertex(meshlets_output *out, corner vertex) {
    const meshlets_job *job = out->job;
    const ulna_page_vertex packed = pack_vertex(job, vertex);
    output_add(out, MESHLETS_VERTICES, &packed, 1);
    if (job->info.has_tangents) {
        const float *t = job->tangents + 4 * (size_t)vertex.facing;
        const uint32_t word = (pack_direction((ulna_vec3){t[0], t[1], t[2]}) & ~1U) | (t[3] < 0);
        output_add(out, MESHLETS_TANGENTS, &word, 1);
    }
    if (job->info.colors) {
        uint16_t color[4];
        for (size_t i = 0; i < 4; i++) {
            const float value = float_max(job->info.colors[4 * (size_t)vertex.paint + i], 0);
            color[i] = (uint16_t)grid_number(value, 0, job->grid.color_step);
        }
        output_add(out, MESHLETS_COLORS, color, 1);
    }
    if (job->info.uvs[1]) {
        output_add(out, MESHLETS_SECOND_UVS, job->info.uvs[1] + 2 * (size_t)vertex.paint, 1);
    }
    if (job->info.morph_count) {
        output_add(out, MESHLETS_MORPH_INDICES, &vertex.shape, 1);
    }
}
