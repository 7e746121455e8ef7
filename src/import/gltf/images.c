/* Images and textures. An image that cannot be had is a warning: the animation is still good. */
#include "import/gltf/buffers.h"
#include "import/gltf/format.h"
#include "import/gltf/steps.h"
#include "import/model/media_type.h"

#include <string.h>

static gltf_span load_from_uri(gltf_document *doc, const char *uri) {
    gltf_span bytes = {0};
    const ulna_result result = ulna_gltf_load_uri(doc, uri, doc->model->arena, &bytes);
    if (result == ULNA_OK) {
        return bytes;
    }
    if (result == ULNA_ERROR_MEMORY || result == ULNA_ERROR_LIMIT) {
        ulna_gltf_take(doc, result);
    }
    ulna_gltf_warn(doc, "an image is left out: %s", doc->source->error->message);
    return (gltf_span){0};
}

static gltf_span copy_from_view(gltf_document *doc, const json_t *json) {
    const gltf_span view = ulna_gltf_view(doc, json, NULL);
    unsigned char *copy = GLTF_NEW(doc, doc->model->arena, view.size, unsigned char);
    return copy ? (gltf_span){memcpy(copy, view.data, view.size), view.size} : (gltf_span){0};
}

/* Files are left for load_files. */
static void read_image(gltf_document *doc, const json_t *json, void *item) {
    ulna_image *image = item;
    const char *uri = ulna_gltf_text(doc, json, "uri");
    const bool is_file = uri && !ulna_gltf_is_data_uri(uri);
    const json_t *name = ulna_gltf_find(json, "name");
    image->name = ulna_gltf_copy_name(doc, !name && is_file ? ulna_gltf_find(json, "uri") : name);
    image->media_type = ulna_gltf_copy_name(doc, ulna_gltf_find(json, "mimeType"));
    if (!is_file && ulna_gltf_ok(doc) && (uri || ulna_gltf_find(json, "bufferView"))) {
        const gltf_span bytes = uri ? load_from_uri(doc, uri) : copy_from_view(doc, json);
        image->bytes = bytes.data;
        image->size = bytes.size;
    }
}

/* Images that name one file share its bytes, or its warning. */
static void load_files(gltf_document *doc) {
    const json_t *list = json_object_get(doc->root, "images");
    ulna_image *images = doc->model->images;
    json_t *seen = ulna_gltf_map_create(doc);
    for (uint32_t i = 0; i < doc->model->image_count && ulna_gltf_ok(doc); i++) {
        const char *uri = ulna_gltf_text(doc, json_array_get(list, i), "uri");
        if (uri && !ulna_gltf_is_data_uri(uri)) {
            const uint32_t earlier = ulna_gltf_map_get(seen, uri);
            const gltf_span bytes = earlier == ULNA_NONE
                                        ? load_from_uri(doc, uri)
                                        : (gltf_span){images[earlier].bytes, images[earlier].size};
            images[i].bytes = bytes.data;
            images[i].size = bytes.size;
            ulna_gltf_map_put(doc, seen, uri, i);
        }
    }
    json_decref(seen);
}

static void settle_media_type(ulna_image *image) {
    const char *found = ulna_image_media_type(image->bytes, image->size);
    if (found || !*image->media_type) {
        image->media_type = found ? found : ULNA_UNKNOWN_MEDIA_TYPE;
    }
    image->bytes = image->size ? image->bytes : NULL;
}

static ulna_wrap read_wrap(gltf_document *doc, const json_t *sampler, const char *field) {
    const uint32_t wrap = ulna_gltf_integer(doc, sampler, field, GLTF_REPEAT);
    if (wrap == GLTF_CLAMP_TO_EDGE) {
        return ULNA_WRAP_CLAMP;
    }
    return wrap == GLTF_MIRRORED_REPEAT ? ULNA_WRAP_MIRROR : ULNA_WRAP_REPEAT;
}

static void read_texture(gltf_document *doc, const json_t *json, void *item) {
    ulna_texture *texture = item;
    texture->image = ulna_gltf_reference(doc, json, "source", "images", false);
    /* WebP, KTX2 and DDS images are named by an extension each, all in the same way. */
    json_t *extensions = ulna_gltf_object(doc, json, "extensions");
    for (void *at = json_object_iter(extensions); at && texture->image == ULNA_NONE;
         at = json_object_iter_next(extensions, at)) {
        texture->image =
            ulna_gltf_reference(doc, json_object_iter_value(at), "source", "images", false);
    }
    const uint32_t index = ulna_gltf_reference(doc, json, "sampler", "samplers", false);
    const json_t *sampler = json_array_get(json_object_get(doc->root, "samplers"), index);
    texture->wrap_u = read_wrap(doc, sampler, "wrapS");
    texture->wrap_v = read_wrap(doc, sampler, "wrapT");
    texture->nearest = ulna_gltf_integer(doc, sampler, "magFilter", GLTF_LINEAR) == GLTF_NEAREST;
}

void ulna_gltf_read_textures(gltf_document *doc) {
    ulna_model *model = doc->model;
    model->images = ulna_gltf_read_table(doc, "images", "image", sizeof(ulna_image), read_image,
                                         &model->image_count);
    if (!doc->source->options->skip_image_files) {
        load_files(doc);
    }
    for (uint32_t i = 0; i < model->image_count && ulna_gltf_ok(doc); i++) {
        settle_media_type(&model->images[i]);
    }
    model->textures = ulna_gltf_read_table(doc, "textures", "texture", sizeof(ulna_texture),
                                           read_texture, &model->texture_count);
}
