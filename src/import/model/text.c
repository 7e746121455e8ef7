#include "import/model/text.h"

#include <errno.h>
#include <jansson.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

const char *ulna_text_make_valid(ulna_arena *arena, const char *text, ulna_error *error) {
    if (!text) {
        return "";
    }
    errno = 0;
    json_t *accepted = json_string(text);
    if (accepted) {
        json_decref(accepted);
        return text;
    }
    if (errno == ENOMEM) {
        ulna_error_set(error, ULNA_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    char *escaped = ulna_arena_allocate(arena, strlen(text) + 1, 3, error);
    for (char *end = escaped; end && *text; text++) {
        const unsigned char byte = (unsigned char)*text;
        end += snprintf(end, 4, byte > 127 ? "%%%02X" : "%c", byte);
    }
    return escaped;
}

typedef struct text_pass {
    ulna_arena *arena;
    ulna_error *error;
    bool failed;
} text_pass;

/* Visits the text pointer at `offset` in each item. */
static void visit(text_pass *pass, void *items, uint32_t count, size_t size, size_t offset) {
    for (size_t i = 0; items && i < count && !pass->failed; i++) {
        const char **text = (const char **)((char *)items + i * size + offset);
        *text = ulna_text_make_valid(pass->arena, *text, pass->error);
        pass->failed = !*text;
    }
}

/* A description's tables are constant, so this visits and returns a copy. */
static void *visit_copy(text_pass *pass, const void *items, uint32_t count, size_t size,
                        size_t offset) {
    void *copy = count ? ulna_arena_copy(pass->arena, items, count, size, pass->error) : NULL;
    pass->failed |= count && !copy;
    visit(pass, copy, count, size, offset);
    return copy;
}

#define NAMES(items, count, type) items, count, sizeof(type), offsetof(type, name)

ulna_result ulna_model_make_text_valid(ulna_model *model, ulna_error *error) {
    text_pass pass = {model->arena, error, false};
    visit(&pass, NAMES(model->nodes, model->node_count, ulna_model_node));
    visit(&pass, NAMES(model->meshes, model->mesh_count, ulna_model_mesh));
    visit(&pass, NAMES(model->values, model->value_count, ulna_model_value));
    visit(&pass, NAMES(model->materials, model->material_count, ulna_material));
    visit(&pass, NAMES(model->images, model->image_count, ulna_image));
    visit(&pass, NAMES(model->lights, model->light_count, ulna_light));
    visit(&pass, NAMES(model->cameras, model->camera_count, ulna_camera));
    visit(&pass, model->warnings, model->warning_count, sizeof *model->warnings, 0);
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        const ulna_model_mesh *mesh = &model->meshes[i];
        visit(&pass, NAMES(mesh->morphs, mesh->morph_count, ulna_model_morph));
    }
    for (uint32_t i = 0; i < model->clip_count; i++) {
        ulna_clip_desc *clip = &model->clips[i].desc;
        visit(&pass, NAMES(clip, 1, ulna_clip_desc));
        clip->events = visit_copy(&pass, NAMES(clip->events, clip->event_count, ulna_event));
        clip->markers = visit_copy(&pass, NAMES(clip->markers, clip->marker_count, ulna_marker));
    }
    return pass.failed ? ulna_failure(error) : ULNA_OK;
}
