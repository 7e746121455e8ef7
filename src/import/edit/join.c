/* Joining another file's clips to a model, and saying what did not match. */
#include "import/edit/adopt.h"
#include "import/edit/helpers.h"
#include "import/edit/targets.h"
#include "import/edit/transfer.h"
#include "ulna/edit.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { NAMES_SHOWN = 16, LONGEST_NAME_SHOWN = 48 };

typedef struct joiner {
    ulna_model *model;
    const ulna_model *source;
    const char *label;
    ulna_fit fit;
    ulna_target_map targets;
    ulna_arena *scratch;
    ulna_error *error;
} joiner;

/* Names for a warning. All zeros is an empty list. */
typedef struct name_list {
    char text[NAMES_SHOWN * (LONGEST_NAME_SHOWN + 4) + 8];
    uint32_t count;
} name_list;

static void list_name(name_list *list, const char *name) {
    const size_t length = strlen(list->text);
    if (list->count < NAMES_SHOWN) {
        snprintf(list->text + length, sizeof list->text - length, "%s\"%.*s\"", length ? ", " : "",
                 LONGEST_NAME_SHOWN, name ? name : "");
    } else if (list->count == NAMES_SHOWN) {
        snprintf(list->text + length, sizeof list->text - length, ", ...");
    }
    list->count++;
}

static ulna_result warn_of(const joiner *join, const char *what, const name_list *list) {
    return list->count ? ulna_model_warn(join->model, join->error, "%s: %s (%u): %s", join->label,
                                         what, list->count, list->text)
                       : ULNA_OK;
}

/* Marks the nodes and morphs that some clip animates. Other targets are listed at once. */
static void note_animated(const joiner *join, const ulna_clip_desc *clip, bool *nodes, bool *morphs,
                          name_list *others) {
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        const ulna_channel_address address = ulna_channel_address_of(clip, i);
        if (address.schema == ULNA_SCHEMA_NODE) {
            nodes[address.object] = true;
        } else if (address.schema == ULNA_SCHEMA_MORPH) {
            memset(morphs + join->targets.from.starts[address.object] + address.first, true,
                   ulna_channel_sampler(clip, i)->array_size);
        }
    }
    for (uint32_t i = 0; i < clip->target_count; i++) {
        const ulna_target *target = &clip->targets[i];
        if (target->schema >= ULNA_SCHEMA_LIGHT && target->schema <= ULNA_SCHEMA_GENERIC &&
            join->targets.partners[target->schema][target->object] == ULNA_NONE) {
            list_name(others, ulna_model_target_name(join->source, target));
        }
    }
}

static ulna_result report_unused(const joiner *join) {
    const ulna_model *source = join->source;
    const ulna_match_side *morph_side = &join->targets.from.side;
    bool *nodes = ULNA_NEW(join->scratch, source->node_count, bool, join->error);
    bool *morphs = ULNA_NEW(join->scratch, morph_side->count, bool, join->error);
    if (!nodes || !morphs) {
        return ulna_failure(join->error);
    }
    name_list joints = {0};
    name_list others = {0};
    for (uint32_t i = 0; i < source->clip_count; i++) {
        note_animated(join, &source->clips[i].desc, nodes, morphs, &others);
    }
    for (uint32_t i = 0; i < source->node_count; i++) {
        if (nodes[i] && join->fit.from.partners[i] == ULNA_NONE) {
            list_name(&joints, source->nodes[i].name);
        }
    }
    for (uint32_t i = 0; i < morph_side->count; i++) {
        if (morphs[i] && morph_side->partners[i] == ULNA_NONE) {
            list_name(&others, morph_side->names[i]);
        }
    }
    const ulna_result result = warn_of(join, "animated joints that the model lacks", &joints);
    return result ? result
                  : warn_of(join, "animated morphs or objects that the model lacks", &others);
}

static ulna_result report_fit(const joiner *join) {
    const ulna_fit_rig *rig = &join->fit.to;
    name_list missing = {0};
    for (uint32_t i = 0; i < join->model->node_count; i++) {
        const uint32_t joint =
            ulna_is_scale_helper(join->model, i) ? join->model->nodes[i].parent : i;
        if (rig->skinned[i] && rig->partners[joint] == ULNA_NONE) {
            list_name(&missing, join->model->nodes[joint].name);
        }
    }
    const ulna_result result = warn_of(join, "joints that it lacks, and leaves at rest", &missing);
    if (result || !join->fit.doubtful) {
        return result;
    }
    return ulna_model_warn(join->model, join->error,
                           "%s: its bones differ from the model's in length or direction, so its "
                           "clips may distort the model; export them from the model's own rig",
                           join->label);
}

static ulna_result fail_without_match(const joiner *join, const ulna_clip_desc *clip) {
    const char *moved = ulna_model_target_name(join->source, &clip->targets[0]);
    if (ulna_is_unnamed(moved)) {
        return ULNA_FAIL(join->error, ULNA_ERROR_BIND_NO_MATCH,
                         "clip \"%.80s\" matches no joint of the model: what it moves has no "
                         "name; export both with names",
                         clip->name ? clip->name : "");
    }
    ulna_suggestion suggestion = {.typed = moved};
    for (uint32_t i = 0; i < join->model->node_count; i++) {
        ulna_suggest(&suggestion, join->model->nodes[i].name ? join->model->nodes[i].name : "");
    }
    return ULNA_FAIL(join->error, ULNA_ERROR_BIND_NO_MATCH,
                     "clip \"%.80s\" matches no joint of the model: it moves \"%.80s\", and the "
                     "model's nearest name is \"%.80s\"; export both from one rig",
                     clip->name ? clip->name : "", suggestion.typed,
                     suggestion.nearest ? suggestion.nearest : "");
}

static ulna_result join_clip(const joiner *join, const ulna_model_clip *from, ulna_model_clip *to) {
    ulna_arena scratch = {0};
    ulna_editor editor = ulna_editor_begin(join->model, from, &scratch, join->error);
    editor.keys = &scratch;
    editor.from.baked_error *= fabsf(join->fit.world.scale.x);
    ulna_transfer_transforms(&join->fit, &editor);
    for (uint32_t i = 0; i < from->desc.channel_count; i++) {
        if (!ulna_is_transform(ulna_channel_address_of(&from->desc, i))) {
            ulna_target_map_transfer(&join->targets, &editor, i);
        }
    }
    if (!editor.result && from->desc.channel_count && !editor.builder.channel_count) {
        editor.result = fail_without_match(join, &from->desc);
    }
    ulna_editor_adopt(&editor);
    const ulna_result result = ulna_editor_finish(&editor, to);
    ulna_arena_release(&scratch);
    return result;
}

static ulna_result join_clips(const joiner *join) {
    ulna_model *model = join->model;
    const ulna_model *source = join->source;
    ulna_model_clip *clips = ULNA_NEW(model->arena, (size_t)model->clip_count + source->clip_count,
                                      ulna_model_clip, join->error);
    if (!clips) {
        return ulna_failure(join->error);
    }
    for (uint32_t i = 0; i < model->clip_count; i++) {
        clips[i] = model->clips[i];
    }
    model->clips = clips;
    ulna_result result = ULNA_OK;
    for (uint32_t i = 0; i < source->clip_count && !result; i++) {
        result = join_clip(join, &source->clips[i], &clips[model->clip_count++]);
    }
    return result;
}

static bool fit_source(joiner *join) {
    ulna_model *model = join->model;
    const uint32_t node_count = model->node_count;
    return ulna_fit_create(&join->fit, join->source, model, join->scratch, join->error) &&
           ulna_adopt_scale_helpers(&join->fit, model, join->scratch, join->error) == ULNA_OK &&
           (model->node_count == node_count ||
            ulna_fit_create(&join->fit, join->source, model, join->scratch, join->error));
}

static ulna_result join_all(joiner *join) {
    if (join->source->clip_count == 0) {
        return ULNA_FAIL(join->error, ULNA_ERROR_NOT_FOUND,
                         "it has no clip to join; export it with its animation");
    }
    if (!fit_source(join) || !ulna_target_map_create(&join->targets, &join->fit, join->model,
                                                     join->scratch, join->error)) {
        return ulna_failure(join->error);
    }
    ulna_result result = join_clips(join);
    result = result ? result
                    : ulna_model_adopt_notes(join->model, join->source, join->label, join->error);
    result = result ? result : report_unused(join);
    return result ? result : report_fit(join);
}

ulna_result ulna_model_join(ulna_model *model, const ulna_model *source, const char *label,
                            ulna_error *error) {
    ulna_arena scratch = {0};
    joiner join = {
        .model = model, .source = source, .label = label, .scratch = &scratch, .error = error};
    const ulna_result result = join_all(&join);
    ulna_arena_release(&scratch);
    if (result) {
        ulna_error_prefix(error, "%s", label);
    }
    return result;
}
