#include "import/read/proportion.h"

#include "import/base/limits.h"
#include "import/model/model.h"
#include "runtime/clip/format.h"

#include <string.h>

/* About the bytes that building takes for each. A key's bytes count more, as they take longer. */
enum { VERTEX = 128, INFLUENCE = 8, INDEX = 16, DELTA = 16, PART = 64, MORPH = 1024, KEY_BYTE = 4 };

static uint64_t length_of(const char *name) {
    return name ? strlen(name) : 0;
}

static uint64_t weigh_instance(const ulna_model *model, const ulna_model_node *node) {
    const ulna_model_mesh *mesh = &model->meshes[node->mesh];
    const uint64_t vertex = VERTEX + (uint64_t)mesh->influence_count * INFLUENCE;
    uint64_t weight = length_of(mesh->name) + mesh->vertex_count * vertex +
                      (uint64_t)mesh->index_count * INDEX + (uint64_t)mesh->part_count * PART;
    for (uint32_t i = 0; i < mesh->morph_count; i++) {
        weight += MORPH + length_of(mesh->morphs[i].name) + (uint64_t)mesh->morphs[i].count * DELTA;
    }
    return weight;
}

static uint64_t weigh_clip(const ulna_model *model, const ulna_clip_desc *clip) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < clip->target_count; i++) {
        /* Joints borrow their names from the skeleton; other targets keep a copy. */
        if (!ulna_schema_targets_joints(clip->targets[i].schema)) {
            bytes += length_of(ulna_model_target_name(model, &clip->targets[i]));
        }
    }
    for (uint32_t i = 0; i < clip->sampler_count; i++) {
        bytes += clip->samplers[i].values_size + clip->samplers[i].key_count * sizeof(ulna_time);
    }
    return bytes * KEY_BYTE;
}

ulna_result ulna_check_proportion(const ulna_model *model, uint64_t input_size, ulna_error *error) {
    const uint64_t limit = ULNA_FREE_MODEL_WEIGHT + ULNA_MAX_EXPANSION * input_size;
    uint64_t weight = 0;
    for (uint32_t i = 0; i < model->node_count && weight <= limit; i++) {
        weight += model->nodes[i].mesh == ULNA_NONE ? 0 : weigh_instance(model, &model->nodes[i]);
    }
    for (uint32_t i = 0; i < model->clip_count && weight <= limit; i++) {
        weight += weigh_clip(model, &model->clips[i].desc);
    }
    for (uint32_t i = 0; i < model->image_count; i++) {
        weight += model->images[i].size;
    }
    if (weight > limit) {
        return ULNA_FAIL(error, ULNA_ERROR_LIMIT,
                         "with a copy for each use of a mesh, keys or an image, its %llu bytes "
                         "grow past the limit of %d MiB and %d times their size; export fewer "
                         "instances, and repeat them in the game",
                         (unsigned long long)input_size, (int)(ULNA_FREE_MODEL_WEIGHT >> 20),
                         ULNA_MAX_EXPANSION);
    }
    return ULNA_OK;
}
