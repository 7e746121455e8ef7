#include "model_check.h"

#include "arrange.h"

#include <libdeflate.h>
#include <string.h>

static bool within(uint32_t value, uint32_t lowest, uint32_t highest) {
    return value >= lowest && value <= highest;
}

static bool counts_are_valid(const ulna_psx_model *model) {
    const bool animation =
        model->magic == ULNA_PSX_SKIN_MAGIC
            ? within(model->bone_count, 1, ULNA_PSX_MAX_BONES) &&
                  within(model->clip_count, 1, ULNA_PSX_MAX_CLIPS) &&
                  within(model->fps, 1, ULNA_PSX_MAX_FPS)
            : !model->bone_count && !model->clip_count && !model->frame_count && !model->fps;
    const uint32_t bits = model->texture_bits;
    return animation && within(model->vertex_count, 1, ULNA_PSX_MAX_VERTICES) &&
           within(model->triangle_count, 1, ULNA_PSX_MAX_INDICES / 3) &&
           within(model->batch_count, 1, PSX_MAX_BATCHES) &&
           within(model->run_count, 1, PSX_MAX_RUNS) &&
           within(model->texture_width, 1, ULNA_PSX_MAX_TEXTURE_SIDE) &&
           within(model->texture_height, 1, ULNA_PSX_MAX_TEXTURE_SIDE) &&
           (bits == 0 || bits == 4 || bits == 8) && model->names_size <= UINT16_MAX &&
           model->flags <= ULNA_PSX_MODEL_DOUBLE_SIDED &&
           model->unit_shift >= -ULNA_PSX_MAX_UNIT_SHIFT &&
           model->unit_shift <= ULNA_PSX_MAX_UNIT_SHIFT;
}

static bool box_is_valid(const ulna_psx_model *model) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (model->low[axis] < -ULNA_PSX_MAX_POSITION || model->low[axis] > model->high[axis] ||
            model->high[axis] > ULNA_PSX_MAX_POSITION) {
            return false;
        }
    }
    return true;
}

static bool corner_is_valid(uint32_t offset, uint32_t vertex_count) {
    return offset % sizeof(psx_point) == 0 && offset / sizeof(psx_point) < vertex_count;
}

static bool triangles_are_valid(const psx_triangle *triangles, uint32_t count, bool seam,
                                uint32_t vertex_count) {
    for (uint32_t i = 0; i < count; i++) {
        const psx_corners corners = psx_triangle_corners(&triangles[i], seam);
        if (!corner_is_valid(corners.a, vertex_count) ||
            !corner_is_valid(corners.b, vertex_count) ||
            !corner_is_valid(corners.c, vertex_count)) {
            return false;
        }
    }
    return true;
}

/* The vertices in some runs, or 0 if one of them is damaged. */
static uint32_t count_vertices(const ulna_psx_model *model, const psx_run *runs, uint32_t count) {
    uint32_t vertices = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!runs[i].vertex_count || (runs[i].bone && runs[i].bone >= model->bone_count)) {
            return 0;
        }
        vertices += runs[i].vertex_count;
    }
    return vertices;
}

static bool batches_are_valid(const ulna_psx_model *model) {
    const psx_batch *batches = ulna_psx_at(model, model->batches);
    const psx_run *runs = ulna_psx_at(model, model->runs);
    const psx_triangle *triangles = ulna_psx_at(model, model->triangles);
    uint32_t run = 0, triangle = 0, left = model->vertex_count;
    for (const psx_batch *batch = batches; batch < batches + model->batch_count; batch++) {
        const uint32_t size = left < PSX_BATCH_VERTICES ? left : PSX_BATCH_VERTICES;
        if (!size || batch->run_count > model->run_count - run ||
            batch->triangle_count > model->triangle_count - triangle ||
            count_vertices(model, runs + run, batch->run_count) != size ||
            !triangles_are_valid(triangles + triangle, batch->triangle_count, false, size)) {
            return false;
        }
        run += batch->run_count;
        triangle += batch->triangle_count;
        left -= size;
    }
    return !left && run == model->run_count &&
           triangles_are_valid(triangles + triangle, model->triangle_count - triangle, true,
                               model->vertex_count);
}

/* A colour's top byte would become part of a GPU command. */
static bool colors_are_valid(const ulna_psx_model *model) {
    const psx_vertex *vertices = ulna_psx_at(model, model->vertices);
    uint32_t bits = 0;
    for (uint32_t i = 0; i < model->vertex_count; i++) {
        bits |= vertices[i].color;
    }
    return bits >> 24 == 0;
}

size_t ulna_psx_name_length(const char *name) {
    size_t characters = 0;
    for (uint32_t bytes = 0; *name; name++) {
        const bool continues = (*name & 0xC0) == 0x80 && within(bytes, 1, 3);
        bytes = continues ? bytes + 1 : 1;
        characters += !continues;
    }
    return characters;
}

static bool name_is_valid(const ulna_psx_model *model, uint32_t offset, uint32_t longest) {
    const char *names = ulna_psx_at(model, model->names);
    return offset < model->names_size && !names[model->names_size - 1] &&
           ulna_psx_name_length(names + offset) <= longest;
}

static bool animation_is_valid(const ulna_psx_model *model) {
    for (uint32_t i = 0; i < model->bone_count; i++) {
        if (!name_is_valid(model, ulna_psx_model_bones(model)[i].name, ULNA_PSX_MAX_BONE_NAME)) {
            return false;
        }
    }
    uint32_t frame = 0;
    for (uint32_t i = 0; i < model->clip_count; i++) {
        const ulna_psx_clip *clip = &ulna_psx_model_clips(model)[i];
        if (!name_is_valid(model, clip->name, ULNA_PSX_MAX_CLIP_NAME) ||
            clip->duration > INT32_MAX || clip->first_frame != frame ||
            !within(clip->frame_count, 1, model->frame_count - frame)) {
            return false;
        }
        frame += clip->frame_count;
    }
    return frame == model->frame_count;
}

uint32_t ulna_psx_model_checksum(const ulna_psx_model *model) {
    const uint32_t header = libdeflate_crc32(0, model, offsetof(ulna_psx_model, checksum));
    return libdeflate_crc32(header, model + 1, model->size - sizeof *model);
}

static const char *check_header(const ulna_psx_model *model, size_t size) {
    if (size < sizeof model->magic ||
        (model->magic != ULNA_PSX_SKIN_MAGIC && model->magic != ULNA_PSX_MESH_MAGIC)) {
        return "it has neither the signature PSKN nor PMSH";
    }
    if (size < sizeof *model) {
        return "it is cut short";
    }
    if (model->version != ULNA_PSX_MODEL_VERSION) {
        return "it is of another version of the format";
    }
    if (!counts_are_valid(model) || !box_is_valid(model)) {
        return "a figure in its header is out of range";
    }
    ulna_psx_model expected = *model;
    ulna_psx_lay_out(&expected);
    if (memcmp(&expected, model, sizeof expected) != 0) {
        return "its header's offsets and counts disagree";
    }
    if (size != model->size) {
        return size < model->size ? "it is cut short" : "other bytes follow its end";
    }
    return model->checksum == ulna_psx_model_checksum(model)
               ? NULL
               : "it is damaged: its checksum is wrong";
}

const char *ulna_psx_model_check(const void *bytes, size_t size) {
    if (size && (uintptr_t)bytes % 4) {
        return "it is not aligned to four bytes in memory";
    }
    const ulna_psx_model *model = bytes;
    const char *fault = check_header(model, size);
    if (fault) {
        return fault;
    }
    if (ulna_psx_matrices_size(model) > ULNA_PSX_MAX_MATRICES) {
        return "its matrices are past their limit";
    }
    if (!batches_are_valid(model) || !colors_are_valid(model)) {
        return "its geometry is damaged";
    }
    return animation_is_valid(model) ? NULL : "its bones or clips are damaged";
}
