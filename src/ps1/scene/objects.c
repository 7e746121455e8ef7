/* A scene's objects, with their animators and mesh renderers. */
#include "ps1/scene/reader.h"

#include "runtime/base/suggest.h"

#include <string.h>

typedef struct animator_fields {
    const char *skin, *default_clip;
    float speed;
    bool enabled, loop, play_on_start;
} animator_fields;

typedef struct renderer_fields {
    json_t *texture;
    ulna_vec3 color;
    bool lit, double_sided;
} renderer_fields;

typedef struct object_fields {
    const char *name, *mesh;
    ulna_transform transform;
    bool visible;
    json_t *animator, *renderer, *script;
} object_fields;

static const ulna_key animator_keys[] = {
    ULNA_KEY("skin", ulna_key_read_path, animator_fields, skin),
    ULNA_KEY("enabled", ulna_key_read_switch, animator_fields, enabled),
    ULNA_KEY("default_clip", ulna_key_read_name, animator_fields, default_clip),
    ULNA_KEY("speed", ulna_ps1_read_number, animator_fields, speed),
    ULNA_KEY("loop", ulna_key_read_switch, animator_fields, loop),
    ULNA_KEY("play_on_start", ulna_key_read_switch, animator_fields, play_on_start),
    ULNA_COMMENT_KEY,
    {0},
};

static const ulna_key renderer_keys[] = {
    ULNA_KEY("texture", ulna_ps1_read_json, renderer_fields, texture),
    ULNA_KEY("color", ulna_ps1_read_color, renderer_fields, color),
    ULNA_KEY("lit", ulna_key_read_switch, renderer_fields, lit),
    ULNA_KEY("double_sided", ulna_key_read_switch, renderer_fields, double_sided),
    ULNA_COMMENT_KEY,
    {0},
};

static const ulna_key object_keys[] = {
    ULNA_KEY("name", ulna_key_read_name, object_fields, name),
    ULNA_KEY("position", ulna_ps1_read_vector, object_fields, transform.translation),
    ULNA_KEY("rotation", ulna_ps1_read_rotation, object_fields, transform.rotation),
    ULNA_KEY("scale", ulna_ps1_read_scale, object_fields, transform.scale),
    ULNA_KEY("visible", ulna_key_read_switch, object_fields, visible),
    ULNA_KEY("mesh", ulna_key_read_path, object_fields, mesh),
    ULNA_KEY("animator", ulna_ps1_read_json, object_fields, animator),
    ULNA_KEY("renderer", ulna_ps1_read_json, object_fields, renderer),
    ULNA_KEY("script", ulna_ps1_read_json, object_fields, script),
    /* Read once every object is known. */
    {.name = "animation", .read = ulna_key_pass_over},
    {.name = "attach", .read = ulna_key_pass_over},
    ULNA_COMMENT_KEY,
    {0},
};

static const char *clip_name(const void *skin, uint32_t clip) {
    return ulna_psx_clip_name(skin, clip);
}

ulna_result ulna_ps1_find_clip(const ulna_psx_model *skin, const char *name, uint32_t *clip,
                               ulna_error *error) {
    *clip =
        ulna_name_find((ulna_name_list){"clip", clip_name, skin, skin->clip_count}, name, error);
    return *clip == ULNA_NONE ? ULNA_ERROR_NOT_FOUND : ULNA_OK;
}

static ulna_ps1_object *add_object(ulna_ps1_stage *stage, const char *name) {
    ulna_ps1_object *object = &stage->objects[stage->info.object_count++];
    *object = (ulna_ps1_object){.name = name,
                                .transform = ULNA_TRANSFORM_IDENTITY,
                                .asset = ULNA_NONE,
                                .sheet = ULNA_NONE,
                                .holder = ULNA_NONE,
                                .animator = {ULNA_PSX_UNIT, 0, true, true, true}};
    return object;
}

static const ulna_psx_model *model_of(const ulna_ps1_reader *reader,
                                      const ulna_ps1_object *object) {
    return reader->stage->assets[object->asset].model;
}

static ulna_result load_model(ulna_ps1_reader *reader, const char *path, uint32_t magic,
                              ulna_ps1_object *object) {
    const ulna_result result = ulna_ps1_load_asset(reader, path, &object->asset);
    if (result || model_of(reader, object)->magic == magic) {
        return result;
    }
    return ULNA_FAIL(reader->keys.error, ULNA_ERROR_ARGUMENT, "%s is %s", path,
                     magic == ULNA_PSX_SKIN_MAGIC
                         ? "a static mesh; give it as the object's \"mesh\", without an animator"
                         : "skinned; give it as the \"skin\" of an \"animator\"");
}

/* A NULL name is the first clip. */
static ulna_result set_default_clip(ulna_ps1_reader *reader, const char *name,
                                    ulna_ps1_object *object) {
    const ulna_psx_model *skin = model_of(reader, object);
    uint32_t clip = 0;
    if (name && ulna_ps1_find_clip(skin, name, &clip, reader->keys.error)) {
        return ULNA_ERROR_NOT_FOUND;
    }
    object->animator.default_clip = (uint8_t)clip;
    if (skin->clip_count) {
        const double seconds = ulna_time_to_seconds(ulna_ps1_clip_duration(skin, clip));
        ulna_ps1_show_until(
            reader, ulna_time_from_seconds(seconds * ULNA_PSX_UNIT / object->animator.speed));
    }
    return ULNA_OK;
}

static ulna_result read_animator(ulna_ps1_reader *reader, json_t *value, ulna_ps1_object *object) {
    animator_fields fields = {.speed = 1, .enabled = true, .loop = true, .play_on_start = true};
    ulna_result result = ulna_keys_read(&reader->keys, animator_keys, value, &fields);
    if (result || !fields.skin) {
        return result ? result : ulna_ps1_needs(reader, "skin");
    }
    object->animator = (ulna_psx_animator_desc){.speed = ulna_ps1_fixed_speed(fields.speed),
                                                .enabled = fields.enabled,
                                                .loop = fields.loop,
                                                .play_on_start = fields.play_on_start};
    result = ulna_ps1_under(reader, "skin",
                            load_model(reader, fields.skin, ULNA_PSX_SKIN_MAGIC, object));
    result = result ? result
                    : ulna_ps1_under(reader, "default_clip",
                                     set_default_clip(reader, fields.default_clip, object));
    if (result || (fields.speed >= 0.01F && fields.speed <= 8)) {
        return result;
    }
    return ulna_ps1_add_warning(
        reader, ulna_arena_format(reader->keys.arena, reader->keys.error,
                                  "the speed of \"%s\" is %g, and is clamped to %s", object->name,
                                  fields.speed, fields.speed > 8 ? "8" : "0.01"));
}

static ulna_result read_texture(ulna_ps1_reader *reader, json_t *value, ulna_ps1_object *object) {
    if (!value || json_is_boolean(value)) {
        object->sheet =
            json_is_false(value) ? ULNA_NONE : ulna_ps1_own_sheet(reader->stage, object->asset);
        return ULNA_OK;
    }
    if (!json_is_string(value)) {
        return ulna_key_refuse(&reader->keys, "true, false, or a PNG or JPEG file", value);
    }
    const char *path;
    const ulna_result result = ulna_key_read_path(&reader->keys, value, &path);
    return result ? result
                  : ulna_ps1_load_sheet(reader, path, model_of(reader, object), &object->sheet);
}

/* NULL gives the defaults. */
static ulna_result read_renderer(ulna_ps1_reader *reader, json_t *value, ulna_ps1_object *object) {
    if (object->asset == ULNA_NONE) {
        return value ? ULNA_FAIL(reader->keys.error, ULNA_ERROR_ARGUMENT,
                                 "there is nothing to draw; add a \"mesh\" or an \"animator\"")
                     : ULNA_OK;
    }
    renderer_fields fields = {.color = {1, 1, 1},
                              .lit = true,
                              .double_sided =
                                  model_of(reader, object)->flags & ULNA_PSX_MODEL_DOUBLE_SIDED};
    ulna_result result = value ? ulna_keys_read(&reader->keys, renderer_keys, value, &fields) : 0;
    result = result
                 ? result
                 : ulna_ps1_under(reader, "texture", read_texture(reader, fields.texture, object));
    if (!result) {
        ulna_ps1_color_bytes(fields.color, object->material.color);
        object->material.flags = (uint8_t)((object->sheet != ULNA_NONE ? ULNA_PSX_TEXTURED : 0) |
                                           (fields.lit ? ULNA_PSX_LIT : 0) |
                                           (fields.double_sided ? ULNA_PSX_DOUBLE_SIDED : 0));
    }
    return result;
}

static ulna_result warn_of_namesake(ulna_ps1_reader *reader, const ulna_ps1_object *object) {
    for (const ulna_ps1_object *other = reader->stage->objects; other < object; other++) {
        if (strcmp(other->name, object->name) == 0) {
            return ulna_ps1_add_warning(
                reader, ulna_arena_format(reader->keys.arena, reader->keys.error,
                                          "object %u is called \"%s\" too; scripts and timelines "
                                          "reach only the first of that name",
                                          reader->stage->info.object_count, object->name));
        }
    }
    return ULNA_OK;
}

ulna_result ulna_ps1_read_object(void *user, json_t *entry) {
    ulna_ps1_reader *reader = user;
    object_fields fields = {.transform = ULNA_TRANSFORM_IDENTITY, .visible = true};
    ulna_result result = ulna_keys_read(&reader->keys, object_keys, entry, &fields);
    if (result || !fields.name) {
        return result ? result : ulna_ps1_needs(reader, "name");
    }
    ulna_ps1_object *object = add_object(reader->stage, fields.name);
    object->transform = fields.transform;
    if (fields.mesh && fields.animator) {
        result = ULNA_FAIL(reader->keys.error, ULNA_ERROR_ARGUMENT,
                           "an animator draws its own skin; remove the \"mesh\"");
    } else if (fields.animator) {
        result = ulna_ps1_under(reader, "animator", read_animator(reader, fields.animator, object));
    } else if (fields.mesh) {
        result = ulna_ps1_under(reader, "mesh",
                                load_model(reader, fields.mesh, ULNA_PSX_MESH_MAGIC, object));
    }
    object->animator.enabled = object->animator.enabled && fields.visible;
    result =
        result ? result
               : ulna_ps1_under(reader, "renderer", read_renderer(reader, fields.renderer, object));
    if (!result && fields.script) {
        result = ulna_ps1_under(reader, "script",
                                ulna_ps1_load_script(reader, fields.script, object->name));
    }
    return result ? result : warn_of_namesake(reader, object);
}

ulna_result ulna_ps1_add_lone_model(ulna_ps1_reader *reader, const char *path, const char *clip) {
    ulna_ps1_object *object = add_object(reader->stage, "model");
    const ulna_result result = ulna_ps1_load_asset(reader, path, &object->asset);
    if (result) {
        return result;
    }
    if (set_default_clip(reader, clip, object)) {
        ulna_error_prefix(reader->keys.error, "%s", path);
        return ULNA_ERROR_NOT_FOUND;
    }
    return read_renderer(reader, NULL, object);
}
