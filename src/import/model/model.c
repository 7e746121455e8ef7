#include "import/model/model.h"

#include "runtime/base/algebra.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct owned_model {
    ulna_model model;
    ulna_arena arena;
} owned_model;

ulna_model *ulna_model_create(void) {
    owned_model *owned = calloc(1, sizeof *owned);
    if (!owned) {
        return NULL;
    }
    owned->model.arena = &owned->arena;
    return &owned->model;
}

void ulna_model_destroy(ulna_model *model) {
    if (model) {
        ulna_arena_release(model->arena);
        free(model);
    }
}

void *ulna_model_allocate(ulna_model *model, size_t count, size_t size, ulna_error *error) {
    return ulna_arena_allocate(model->arena, count, size, error);
}

ulna_model_node ulna_default_node(void) {
    return (ulna_model_node){.name = "",
                             .parent = ULNA_NONE,
                             .rest = ULNA_TRANSFORM_IDENTITY,
                             .mesh = ULNA_NONE,
                             .skin = ULNA_NONE,
                             .attachments = {.light = ULNA_NONE, .camera = ULNA_NONE}};
}

ulna_material ulna_default_material(void) {
    ulna_material material = {.name = "",
                              .extensions = "",
                              .base_color = {1, 1, 1, 1},
                              .metallic = 1,
                              .roughness = 1,
                              .emissive_strength = 1,
                              .alpha_cutoff = 0.5F,
                              .normal_scale = 1,
                              .occlusion_strength = 1};
    for (int slot = 0; slot < ULNA_TEXTURE_SLOT_COUNT; slot++) {
        material.textures[slot] = (ulna_texture_use){.texture = ULNA_NONE, .scale = {1, 1}};
    }
    return material;
}

ulna_light ulna_default_light(void) {
    return (ulna_light){.name = "",
                        .type = ULNA_POINT_LIGHT,
                        .color = {1, 1, 1},
                        .intensity = 1,
                        .outer_cone_angle = 0.785398163F};
}

ulna_camera ulna_default_camera(void) {
    return (ulna_camera){.name = "", .yfov = 0.785398163F, .xmag = 1, .ymag = 1, .znear = 0.1F};
}

ulna_result ulna_model_warn(ulna_model *model, ulna_error *error, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    const char *warning = ulna_arena_format(model->arena, error, "%s", text);
    const char **warnings = ulna_arena_grow(model->arena, model->warnings, model->warning_count,
                                            sizeof *warnings, error);
    if (!warning || !warnings) {
        return ulna_failure(error);
    }
    model->warnings = warnings;
    warnings[model->warning_count++] = warning;
    return ULNA_OK;
}

const char *ulna_model_target_name(const ulna_model *model, const ulna_target *target) {
    switch (target->schema) {
    case ULNA_SCHEMA_NODE:
    case ULNA_SCHEMA_MORPH:
        return model->nodes[target->object].name;
    case ULNA_SCHEMA_LIGHT:
        return model->lights[target->object].name;
    case ULNA_SCHEMA_CAMERA:
        return model->cameras[target->object].name;
    case ULNA_SCHEMA_MATERIAL:
        return model->materials[target->object].name;
    case ULNA_SCHEMA_GENERIC:
        return model->values[target->object].name;
    default:
        return target->name;
    }
}

void ulna_model_rest_matrices(const ulna_model *model, ulna_matrix *matrices) {
    for (uint32_t i = 0; i < model->node_count; i++) {
        const ulna_model_node *node = &model->nodes[i];
        const ulna_matrix local = ulna_matrix_from_transform(&node->rest);
        matrices[i] =
            node->parent == ULNA_NONE ? local : ulna_matrix_mul(&matrices[node->parent], &local);
    }
}

ulna_result ulna_model_skeleton(const ulna_model *model, const ulna_destination *properties,
                                ulna_arena *arena, const ulna_skeleton **skeleton,
                                ulna_error *error) {
    ulna_joint *joints = ULNA_NEW(arena, model->node_count, ulna_joint, error);
    if (!joints) {
        return ulna_failure(error);
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        const ulna_model_node *node = &model->nodes[i];
        joints[i] = (ulna_joint){node->name, node->parent, node->rest};
    }
    const ulna_skeleton_desc desc = {joints, model->node_count, properties};
    const size_t size = ulna_skeleton_size(&desc);
    void *memory = ulna_arena_allocate(arena, size, 1, error);
    return memory ? ulna_skeleton_create(&desc, memory, size, skeleton, error)
                  : ulna_failure(error);
}
