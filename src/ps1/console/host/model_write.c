#include "model_write.h"

#include "arrange.h"
#include "model_check.h"

#include <math.h>
#include <string.h>

static void *part(ulna_psx_model *model, uint32_t offset) {
    return (uint8_t *)model + offset;
}

static ulna_psx_model header_for(const ulna_psx_model_desc *desc, const psx_arrangement *order) {
    ulna_psx_model header = {.magic = desc->bone_count ? ULNA_PSX_SKIN_MAGIC : ULNA_PSX_MESH_MAGIC,
                             .version = ULNA_PSX_MODEL_VERSION,
                             .flags = desc->flags,
                             .unit_shift = desc->unit_shift,
                             .fps = desc->bone_count ? desc->fps : 0,
                             .vertex_count = desc->vertex_count,
                             .triangle_count = desc->triangle_count,
                             .bone_count = desc->bone_count,
                             .clip_count = desc->clip_count,
                             .batch_count = order->batch_count,
                             .run_count = order->run_count,
                             .texture_width = desc->texture_width,
                             .texture_height = desc->texture_height,
                             .texture_bits = desc->texture_bits};
    for (uint32_t i = 0; i < desc->clip_count; i++) {
        header.frame_count =
            psx_count_up(header.frame_count, desc->clips[i].frame_count, UINT32_MAX);
        header.names_size += (uint32_t)strlen(desc->clips[i].name) + 1;
    }
    for (uint32_t i = 0; i < desc->bone_count; i++) {
        header.names_size += (uint32_t)strlen(desc->bones[i].name) + 1;
    }
    ulna_psx_lay_out(&header);
    return header;
}

ulna_psx_model ulna_psx_model_measure(const ulna_psx_model_desc *desc) {
    psx_arrangement order;
    ulna_psx_arrange(desc, &order);
    return header_for(desc, &order);
}

static void write_vertices(ulna_psx_model *model, const ulna_psx_model_desc *desc,
                           const psx_arrangement *order) {
    psx_vertex *stored = part(model, model->vertices);
    for (uint32_t i = 0; i < desc->vertex_count; i++) {
        const ulna_psx_vertex_desc *v = &desc->vertices[i];
        stored[order->places[i]] = (psx_vertex){
            psx_pair(v->position[0], v->position[1]), psx_pair(v->position[2], v->normal[2]),
            psx_pair(v->normal[0], v->normal[1]),
            psx_pair(v->color[0] | v->color[1] << 8, v->color[2])};
    }
}

/* The batch that holds a whole triangle; seams get one past the last. */
static uint32_t batch_of(const ulna_psx_triangle_desc *triangle, const psx_arrangement *order) {
    uint32_t batches[3];
    for (uint32_t i = 0; i < 3; i++) {
        batches[i] = order->places[triangle->vertices[i]] / PSX_BATCH_VERTICES;
    }
    return batches[0] == batches[1] && batches[0] == batches[2] ? batches[0] : order->batch_count;
}

static psx_triangle pack_triangle(const ulna_psx_triangle_desc *triangle,
                                  const psx_arrangement *order, bool seam) {
    uint32_t at[3];
    int32_t uv[3];
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t place = order->places[triangle->vertices[i]];
        at[i] = (seam ? place : place % PSX_BATCH_VERTICES) * ULNA_PSX_SCRATCH_PER_VERTEX;
        uv[i] = triangle->uv[i][0] | triangle->uv[i][1] << 8;
    }
    return (psx_triangle){seam ? at[0] | at[1] << 16 : at[0] | at[1] << 10 | at[2] << 20,
                          psx_pair(uv[0], seam ? (int32_t)at[2] : 0), psx_pair(uv[1], uv[2])};
}

static void write_triangles(ulna_psx_model *model, const ulna_psx_model_desc *desc,
                            psx_arrangement *order) {
    uint32_t starts[PSX_MAX_BATCHES + 2] = {0};
    for (uint32_t i = 0; i < desc->triangle_count; i++) {
        starts[batch_of(&desc->triangles[i], order) + 1]++;
    }
    for (uint32_t batch = 0; batch < order->batch_count; batch++) {
        order->batches[batch].triangle_count = (uint16_t)starts[batch + 1];
        starts[batch + 1] += starts[batch];
    }
    psx_triangle *stored = part(model, model->triangles);
    for (uint32_t i = 0; i < desc->triangle_count; i++) {
        const uint32_t batch = batch_of(&desc->triangles[i], order);
        stored[starts[batch]++] =
            pack_triangle(&desc->triangles[i], order, batch == order->batch_count);
    }
    memcpy(part(model, model->batches), order->batches, order->batch_count * sizeof(psx_batch));
    memcpy(part(model, model->runs), order->runs, order->run_count * sizeof(psx_run));
}

/* Stores a name at the offset `*next`, which it returns and advances. */
static uint32_t add_name(ulna_psx_model *model, const char *name, uint32_t *next) {
    const uint32_t offset = *next, size = (uint32_t)strlen(name) + 1;
    memcpy(part(model, model->names + offset), name, size);
    *next += size;
    return offset;
}

static uint32_t frame_rate(const ulna_psx_clip_desc *clip) {
    if (!clip->duration) {
        return 0;
    }
    const uint64_t rate =
        (((uint64_t)(clip->frame_count - 1) << 32) + clip->duration / 2) / clip->duration;
    return rate < UINT32_MAX ? (uint32_t)rate : UINT32_MAX;
}

static void write_animation(ulna_psx_model *model, const ulna_psx_model_desc *desc) {
    uint32_t next_name = 0;
    ulna_psx_bone *bones = part(model, model->bones);
    for (uint32_t i = 0; i < desc->bone_count; i++) {
        bones[i].name = add_name(model, desc->bones[i].name, &next_name);
        bones[i].bind = desc->bones[i].bind;
    }
    ulna_psx_clip *clips = part(model, model->clips);
    for (uint32_t i = 0, frame = 0; i < desc->clip_count; frame += desc->clips[i++].frame_count) {
        const ulna_psx_clip_desc *clip = &desc->clips[i];
        clips[i] = (ulna_psx_clip){.name = add_name(model, clip->name, &next_name),
                                   .duration = clip->duration,
                                   .first_frame = frame,
                                   .frame_count = clip->frame_count,
                                   .frame_rate = frame_rate(clip)};
    }
    memcpy(part(model, model->matrices), desc->matrices, ulna_psx_matrices_size(model));
}

static void write_texture(ulna_psx_model *model, const ulna_psx_model_desc *desc) {
    const uint32_t bits = desc->texture_bits;
    memcpy(part(model, model->palette), desc->palette, sizeof(uint16_t) << bits);
    const uint32_t row_size = ulna_psx_texture_cells(desc->texture_width, bits) * 2;
    const uint8_t *texel = desc->texels;
    for (uint32_t y = 0; y < desc->texture_height; y++) {
        uint8_t *row = part(model, model->texels + y * row_size);
        for (uint32_t x = 0; x < desc->texture_width; x++) {
            row[x * bits / 8] |= (uint8_t)(*texel++ << x * bits % 8);
        }
    }
}

static void measure_frame(ulna_psx_model *model, const ulna_psx_model_desc *desc, uint32_t frame) {
    int32_t places[ULNA_PSX_MAX_VERTICES][3];
    for (uint32_t i = 0; i < desc->vertex_count; i++) {
        const int16_t *p = desc->vertices[i].position;
        const ulna_psx_matrix *bone = &ulna_psx_model_frame(model, frame)[desc->vertices[i].bone];
        for (uint32_t axis = 0; axis < 3; axis++) {
            const int32_t value = places[i][axis] =
                model->bone_count ? psx_dot(bone->m[axis], p[0], p[1], p[2]) + bone->t[axis]
                                  : p[axis];
            model->low[axis] = value < model->low[axis] ? value : model->low[axis];
            model->high[axis] = value > model->high[axis] ? value : model->high[axis];
        }
    }
    for (uint32_t i = 0; i < 3 * desc->triangle_count; i++) {
        const uint16_t *corners = desc->triangles[i / 3].vertices;
        const int32_t *from = places[corners[i % 3]], *to = places[corners[(i + 1) % 3]];
        const double x = to[0] - from[0], y = to[1] - from[1], z = to[2] - from[2];
        const uint32_t length = (uint32_t)ceil(sqrt(x * x + y * y + z * z));
        model->longest_edge = length > model->longest_edge ? length : model->longest_edge;
    }
}

static void measure_frames(ulna_psx_model *model, const ulna_psx_model_desc *desc) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        model->low[axis] = INT32_MAX;
        model->high[axis] = INT32_MIN;
    }
    for (uint32_t frame = 0; frame == 0 || frame < model->frame_count; frame++) {
        measure_frame(model, desc, frame);
    }
}

ulna_psx_model *ulna_psx_model_write(const ulna_psx_model_desc *desc, void *memory) {
    psx_arrangement order;
    ulna_psx_arrange(desc, &order);
    const ulna_psx_model header = header_for(desc, &order);
    ulna_psx_model *model = memset(memory, 0, header.size);
    *model = header;
    write_vertices(model, desc, &order);
    write_triangles(model, desc, &order);
    if (desc->bone_count) {
        write_animation(model, desc);
    }
    if (desc->texture_bits) {
        write_texture(model, desc);
    }
    measure_frames(model, desc);
    model->checksum = ulna_psx_model_checksum(model);
    return model;
}
