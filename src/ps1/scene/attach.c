/* An object's "attach": the bone of another that it follows. */
#include "ps1/scene/reader.h"

#include "runtime/base/suggest.h"

typedef struct attach_fields {
    const char *object, *bone;
} attach_fields;

static const ulna_key attach_keys[] = {
    ULNA_KEY("object", ulna_key_read_name, attach_fields, object),
    ULNA_KEY("bone", ulna_key_read_name, attach_fields, bone),
    ULNA_COMMENT_KEY,
    {0},
};

static const char *object_name(const void *objects, uint32_t index) {
    return ((const ulna_ps1_object *)objects)[index].name;
}

static const char *bone_name(const void *skin, uint32_t bone) {
    return ulna_psx_bone_name(skin, bone);
}

static bool would_chain(const ulna_ps1_stage *stage, uint32_t prop, uint32_t holder) {
    bool chains = holder == prop || ulna_ps1_is_attached(stage, holder);
    for (uint32_t i = 0; i < prop; i++) {
        chains |= stage->objects[i].holder == prop;
    }
    return chains;
}

ulna_result ulna_ps1_read_attachment(ulna_ps1_reader *reader, json_t *value, uint32_t prop) {
    ulna_ps1_stage *stage = reader->stage;
    ulna_error *error = reader->keys.error;
    attach_fields fields = {0};
    const ulna_result result = ulna_keys_read(&reader->keys, attach_keys, value, &fields);
    if (result || !fields.object || !fields.bone) {
        return result ? result : ulna_ps1_needs(reader, fields.object ? "bone" : "object");
    }
    const uint32_t holder = ulna_name_find(
        (ulna_name_list){"object", object_name, stage->objects, stage->info.object_count},
        fields.object, error);
    if (holder == ULNA_NONE) {
        return ULNA_ERROR_NOT_FOUND;
    }
    const ulna_psx_model *skin = ulna_ps1_skin_of(stage, holder);
    if (!skin) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT, "\"%s\" has no animator, and so no bones",
                         fields.object);
    }
    if (would_chain(stage, prop, holder)) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT,
                         "an object cannot both hold one and be attached itself");
    }
    const uint32_t bone = ulna_name_find(
        (ulna_name_list){"bone", bone_name, skin, skin->bone_count}, fields.bone, error);
    if (bone == ULNA_NONE) {
        ulna_error_prefix(error, "a joint that moves no vertex needs --keep at import");
        return ULNA_ERROR_NOT_FOUND;
    }
    stage->objects[prop].holder = holder;
    stage->objects[prop].bone = bone;
    return ULNA_OK;
}
