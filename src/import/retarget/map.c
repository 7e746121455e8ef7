#include "import/retarget/map.h"

#include "import/base/json.h"
#include "import/base/keys.h"
#include "import/edit/match.h"

#include <stdlib.h>

typedef struct choice {
    const ulna_skeleton *skeleton;
    uint32_t joint;
    bool is_stated;
} choice;

static ulna_result read_joint(const ulna_key_context *context, json_t *value, void *field) {
    choice *chosen = field;
    chosen->is_stated = true;
    if (json_is_null(value)) {
        return ULNA_OK;
    }
    if (!json_is_string(value)) {
        return ULNA_FAIL(context->error, ULNA_ERROR_ARGUMENT,
                         "give a joint's name in quotes, or null for none");
    }
    ulna_suggestion suggestion = {.typed = json_string_value(value)};
    chosen->joint = ulna_skeleton_find_joint(chosen->skeleton, suggestion.typed);
    if (chosen->joint != ULNA_NONE) {
        return ULNA_OK;
    }
    for (uint32_t i = 0; i < ulna_skeleton_joint_count(chosen->skeleton); i++) {
        ulna_suggest(&suggestion, ulna_skeleton_joint(chosen->skeleton, i).name);
    }
    return ulna_fail_unknown("joint", &suggestion, context->error);
}

/* A joint that the file gives to one bone is taken from any other that it was guessed for. */
static void apply_choices(const choice *choices, uint32_t *joints) {
    for (uint32_t bone = 0; bone < ULNA_BONE_COUNT; bone++) {
        for (uint32_t other = 0; other < ULNA_BONE_COUNT; other++) {
            joints[bone] = joints[bone] == choices[other].joint ? ULNA_NONE : joints[bone];
        }
        joints[bone] = choices[bone].is_stated ? choices[bone].joint : joints[bone];
    }
}

static ulna_result read_rig(const ulna_key_context *context, json_t *value, void *field) {
    ulna_mapped_rig *rig = field;
    ulna_key keys[ULNA_BONE_COUNT + 1] = {0};
    choice choices[ULNA_BONE_COUNT];
    for (uint32_t bone = 0; bone < ULNA_BONE_COUNT; bone++) {
        keys[bone] = (ulna_key){
            .name = ulna_bone_name(bone), .read = read_joint, .offset = bone * sizeof(choice)};
        choices[bone] = (choice){rig->skeleton, ULNA_NONE, false};
    }
    const ulna_result result = ulna_keys_read(context, keys, value, choices);
    apply_choices(choices, rig->bones.joints);
    return result;
}

ulna_result ulna_map_load(const char *path, ulna_mapped_rigs *rigs, ulna_arena *scratch,
                          ulna_error *error) {
    static const ulna_key keys[] = {
        {.name = "source", .read = read_rig, .offset = offsetof(ulna_mapped_rigs, source)},
        {.name = "target", .read = read_rig, .offset = offsetof(ulna_mapped_rigs, target)},
        {0}};
    ulna_bytes text;
    ulna_result result = ulna_file_read(path, &text, error);
    if (result) {
        return result;
    }
    json_t *root;
    result = ulna_json_parse(text.data, text.size, &root, error);
    result =
        result ? result : ulna_keys_read(&(ulna_key_context){scratch, "", error}, keys, root, rigs);
    json_decref(root);
    free(text.data);
    if (result) {
        ulna_error_prefix(error, "%s", path);
    }
    return result;
}
