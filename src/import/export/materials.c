/* Materials, textures and images. */
#include "import/base/json.h"
#include "import/export/accessors.h"
#include "import/export/properties.h"
#include "import/export/steps.h"
#include "import/gltf/pointer.h"
#include "import/model/media_type.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct image_format {
    const char *media_type;
    const char *extension; /* NULL for glTF's own formats. */
} image_format;

typedef struct written_image {
    const image_format *format; /* NULL if the image was left out. */
    uint32_t index;
} written_image;

static const image_format *find_format(const ulna_image *image) {
    static const image_format formats[] = {{"image/png", NULL},
                                           {"image/jpeg", NULL},
                                           {"image/webp", "EXT_texture_webp"},
                                           {"image/ktx2", "KHR_texture_basisu"},
                                           {"image/avif", "EXT_texture_avif"}};
    const char *media_type = ulna_image_media_type(image->bytes, image->size);
    for (size_t i = 0; media_type && i < sizeof formats / sizeof *formats; i++) {
        if (strcmp(media_type, formats[i].media_type) == 0) {
            return &formats[i];
        }
    }
    return NULL;
}

static written_image write_image(ulna_document *document, const ulna_image *image) {
    const image_format *format = find_format(image);
    if (!format) {
        ULNA_DOCUMENT_WARN(document, "image \"%s\" is left out: %s", image->name,
                           image->bytes ? "glTF cannot hold its format; convert it to PNG or JPEG"
                                        : "the asset does not hold its file");
        return (written_image){0};
    }
    json_t *object = json_pack("{s:s*,s:s,s:o}", "name", *image->name ? image->name : NULL,
                               "mimeType", format->media_type, "bufferView",
                               ulna_export_view(document, image->bytes, image->size, 0));
    return (written_image){format, ulna_document_push(document, document->root, "/images", object)};
}

static void write_texture(ulna_document *document, const ulna_texture *texture,
                          const written_image *images) {
    static const int wraps[] = {GLTF_REPEAT, GLTF_CLAMP_TO_EDGE, GLTF_MIRRORED_REPEAT};
    json_t *object = ulna_document_add(document, "/textures", "");
    if (texture->image == ULNA_NONE || !images[texture->image].format) {
        return;
    }
    const written_image *image = &images[texture->image];
    char source[64] = "/source";
    if (image->format->extension) {
        snprintf(source, sizeof source, "/extensions/%s/source", image->format->extension);
        ulna_document_use_extension(document, image->format->extension, true);
    }
    ulna_document_set(document, object, source, json_integer(image->index));
    json_t *sampler =
        json_pack("{s:i,s:i,s:i}", "magFilter", texture->nearest ? GLTF_NEAREST : GLTF_LINEAR,
                  "wrapS", wraps[texture->wrap_u], "wrapT", wraps[texture->wrap_v]);
    const uint32_t index = ulna_document_push(document, document->root, "/samplers", sampler);
    ulna_document_set(document, object, "/sampler", json_integer(index));
}

/* Viewers fail on a texture without an image, so nothing may refer to one. */
static bool texture_is_usable(ulna_document *document, json_int_t texture) {
    return texture >= 0 && texture < ULNA_NONE &&
           json_object_size(ulna_document_item(document, "/textures", (uint32_t)texture)) > 0;
}

/* glTF's extensions name their textures alike: "clearcoatTexture", "sheenColorTexture". */
static bool names_texture(const char *key) {
    const char *suffix = strstr(key, "Texture");
    return suffix && strcmp(suffix, "Texture") == 0;
}

/* The highest set that a texture's object or its transform names. */
static json_int_t uv_set_of(json_t *use) {
    json_t *transform =
        json_object_get(json_object_get(use, "extensions"), "KHR_texture_transform");
    const json_int_t own = json_integer_value(json_object_get(use, "texCoord"));
    const json_int_t overriding = json_integer_value(json_object_get(transform, "texCoord"));
    return own > overriding ? own : overriding;
}

/* Declares the extensions within preserved JSON, and removes the textures that it cannot have. */
static void adopt(ulna_document *document, json_t *object, bool lists_extensions) {
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe(object, next, key, value) {
        if (lists_extensions) {
            ulna_document_use_extension(document, key, false);
        }
        const json_int_t texture = json_integer_value(json_object_get(value, "index"));
        if (names_texture(key) &&
            (!texture_is_usable(document, texture) || uv_set_of(value) >= ULNA_MAX_UV_SETS)) {
            json_object_del(object, key);
        } else if (strcmp(key, "extras") != 0) {
            adopt(document, value, strcmp(key, "extensions") == 0);
        }
    }
}

static void write_preserved(ulna_document *document, json_t *object,
                            const ulna_material *material) {
    if (!material->extensions || !*material->extensions) {
        return;
    }
    json_t *extensions;
    ulna_json_load(material->extensions, strlen(material->extensions), JSON_ALLOW_NUL, &extensions,
                   NULL, document->error);
    if (!json_is_object(extensions)) {
        json_decref(extensions);
        ULNA_DOCUMENT_WARN(document, "material \"%s\": its extensions are not a JSON object",
                           material->name);
        return;
    }
    adopt(document, extensions, true);
    ulna_document_set(document, object, "/extensions", extensions);
}

static void fit_material(ulna_material *material, bool *changed) {
    const float brightest =
        fmaxf(material->emissive[0], fmaxf(material->emissive[1], material->emissive[2]));
    if (brightest > 1) {
        for (int i = 0; i < 3; i++) {
            material->emissive[i] /= brightest;
        }
        material->emissive_strength *= brightest;
    }
    ulna_clamp_floats(material->base_color, 4, 0, 1, changed);
    ulna_clamp_floats(&material->metallic, 1, 0, 1, changed);
    ulna_clamp_floats(&material->roughness, 1, 0, 1, changed);
    ulna_clamp_floats(material->emissive, 3, 0, 1, changed);
    ulna_clamp_floats(&material->emissive_strength, 1, 0, FLT_MAX, changed);
    ulna_clamp_floats(&material->alpha_cutoff, 1, 0, FLT_MAX, changed);
    ulna_clamp_floats(&material->occlusion_strength, 1, 0, 1, changed);
}

static void write_material(ulna_document *document, ulna_material material) {
    static const char *const alpha_modes[] = {GLTF_ALPHA_MODE_NAMES};
    json_t *object = ulna_document_add(document, "/materials", material.name);
    write_preserved(document, object, &material);
    ulna_document_reach(document, object, "/pbrMetallicRoughness");
    for (ulna_texture_slot slot = 0; slot < ULNA_TEXTURE_SLOT_COUNT; slot++) {
        const ulna_texture_use *use = &material.textures[slot];
        if (texture_is_usable(document, use->texture)) {
            ulna_document_set(
                document, object, ulna_gltf_texture_path(slot),
                json_pack("{s:i,s:i}", "index", (int)use->texture, "texCoord", (int)use->uv_set));
        }
    }
    ulna_document_set(document, object, "/alphaMode",
                      json_string(alpha_modes[material.alpha_mode]));
    ulna_document_set(document, object, "/doubleSided", json_boolean(material.double_sided));
    if (material.unlit) {
        ulna_document_reach(document, object, "/extensions/KHR_materials_unlit");
    }
    bool changed = false;
    fit_material(&material, &changed);
    ulna_export_note_clamping(document, "material", material.name, changed);
    const ulna_material defaults = ulna_default_material();
    ulna_export_properties(document, object, ULNA_SCHEMA_MATERIAL, &material, &defaults);
}

void ulna_export_materials(ulna_document *document) {
    const ulna_model *model = document->model;
    written_image *images = ULNA_SCRATCH(document, model->image_count, written_image);
    if (!images) {
        return;
    }
    for (uint32_t i = 0; i < model->image_count; i++) {
        images[i] = write_image(document, &model->images[i]);
    }
    for (uint32_t i = 0; i < model->texture_count; i++) {
        write_texture(document, &model->textures[i], images);
    }
    for (uint32_t i = 0; i < model->material_count; i++) {
        write_material(document, model->materials[i]);
    }
}

static json_int_t count_uv_sets(json_t *object) {
    json_int_t most = 0;
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        const json_int_t count = names_texture(key) ? uv_set_of(value) + 1 : count_uv_sets(value);
        most = count > most && count <= ULNA_MAX_UV_SETS ? count : most;
    }
    return most;
}

uint32_t ulna_export_uv_sets_read(ulna_document *document, uint32_t material) {
    return (uint32_t)count_uv_sets(ulna_document_item(document, "/materials", material));
}
