/* Textures, and the search for their images: in the file, and then near it. */
#include "import/fbx/mesh.h"

#include "import/model/base64.h"
#include "import/model/media_type.h"

/* What the scene's `images` holds under a file name. Under an offset it holds what that record
 * made. */
enum { IMAGE_BY_NAME, CONTENT_BY_NAME };

/* The authors' paths for a file. Either may be empty. */
typedef struct file_names {
    fbx_text relative, absolute;
} file_names;

static file_names names_of(const fbx_record *record) {
    const fbx_record *absolute = fbx_child(record, "FileName");
    return (file_names){fbx_string(fbx_child(record, "RelativeFilename"), 0),
                        fbx_string(absolute ? absolute : fbx_child(record, "Filename"), 0)};
}

static fbx_text identity_of(file_names names) {
    return names.absolute.size ? names.absolute : names.relative;
}

static fbx_record *content_of(const fbx_object *video) {
    for (fbx_record *field = video ? video->record->children : NULL; field; field = field->next) {
        if (fbx_is(field->name, "Content") && fbx_string(field, 0).size > 0) {
            return field;
        }
    }
    return NULL;
}

bool ulna_fbx_prepare_textures(fbx_scene *scene) {
    const uint32_t count = scene->graph.counts[FBX_TEXTURE];
    scene->model->textures = FBX_KEPT(scene, count, ulna_texture);
    scene->model->images = FBX_KEPT(scene, count, ulna_image);
    bool ready = scene->model->textures && scene->model->images;
    /* Of the Videos with one file name, only one need carry the file. */
    for (const fbx_object *video = scene->graph.first[FBX_VIDEO]; ready && video;
         video = video->next_of_kind) {
        fbx_record *content = content_of(video);
        ready = !content ||
                ulna_fbx_map_add(&scene->images, CONTENT_BY_NAME,
                                 identity_of(names_of(video->record)), content, scene->source);
    }
    return ready;
}

/* Text files hold the bytes as base64, perhaps in several strings that are each padded. */
static ulna_result read_content(const fbx_scene *scene, const fbx_record *content,
                                ulna_image *image) {
    size_t room = 0, size = 0;
    for (uint32_t i = 0; i < content->value_count; i++) {
        room += fbx_string(content, i).size;
    }
    unsigned char *bytes = FBX_KEPT(scene, room, unsigned char);
    if (!bytes) {
        return ulna_failure(scene->error);
    }
    for (uint32_t i = 0; i < content->value_count; i++) {
        const fbx_text text = fbx_string(content, i);
        const unsigned char *piece = (const unsigned char *)text.chars;
        size_t piece_size = text.size;
        const ulna_result result =
            scene->graph.tree.binary
                ? ULNA_OK
                : ulna_base64_decode(text.chars, text.size, scene->source->scratch, &piece,
                                     &piece_size, scene->error);
        if (result != ULNA_OK) {
            return result;
        }
        memcpy(bytes + size, piece, piece_size);
        size += piece_size;
    }
    image->bytes = bytes;
    image->size = size;
    return ULNA_OK;
}

static const char *with_slashes(const fbx_scene *scene, fbx_text path) {
    char *copy = ulna_arena_text(scene->model->arena, path.chars, path.size, scene->error);
    for (char *at = copy; at && *at; at++) {
        *at = (char)(*at == '\\' ? '/' : *at);
    }
    return copy;
}

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool is_fatal(ulna_result result) {
    return result == ULNA_ERROR_MEMORY || result == ULNA_ERROR_LIMIT;
}

/* `refusal` gets the reason if the path that the file gives first was refused. */
static ulna_result search_files(const fbx_scene *scene, const char *relative, const char *absolute,
                                ulna_image *image, ulna_error *refusal) {
    const ulna_source *source = scene->source;
    const char *model = base_name(source->path), *dot = strrchr(model, '.');
    const int stem = (int)(dot ? (size_t)(dot - model) : strlen(model));
    const char *name = image->name;
    const char *const places[] = {
        relative,
        name,
        ulna_arena_format(source->scratch, source->error, "%.*s.fbm/%s", stem, model, name),
        ulna_arena_format(source->scratch, source->error, "textures/%s", name),
        ulna_arena_format(source->scratch, source->error, "Textures/%s", name),
        absolute};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        if (!places[i]) {
            return ulna_failure(source->error);
        }
        const unsigned char *bytes;
        const ulna_result result =
            *places[i]
                ? ulna_source_load(source, places[i], scene->model->arena, &bytes, &image->size)
                : ULNA_ERROR_NOT_FOUND;
        if (result == ULNA_OK || is_fatal(result)) {
            image->bytes = result == ULNA_OK ? bytes : NULL;
            return result;
        }
        if (i == 0 && result == ULNA_ERROR_FILE) {
            *refusal = *source->error;
        }
    }
    image->size = 0;
    return ULNA_ERROR_NOT_FOUND;
}

static bool load_image(fbx_scene *scene, file_names names, const fbx_record *content,
                       ulna_image *image) {
    const char *relative = with_slashes(scene, names.relative);
    const char *absolute = with_slashes(scene, names.absolute);
    if (!relative || !absolute) {
        return false;
    }
    image->name = base_name(*relative ? relative : absolute);
    ulna_error refusal = {0};
    ulna_result result = content ? read_content(scene, content, image) : ULNA_ERROR_NOT_FOUND;
    if (result != ULNA_OK && !is_fatal(result)) {
        result = scene->source->options->skip_image_files
                     ? ULNA_OK
                     : search_files(scene, relative, absolute, image, &refusal);
    }
    if (is_fatal(result)) {
        return false;
    }
    *scene->error = (ulna_error){0};
    const char *type = image->bytes ? ulna_image_media_type(image->bytes, image->size) : NULL;
    image->media_type = type ? type : ULNA_UNKNOWN_MEDIA_TYPE;
    if (refusal.code != ULNA_OK && result != ULNA_OK) {
        return ulna_model_warn(scene->model, scene->error, "an image is left out: %s",
                               refusal.message) == ULNA_OK;
    }
    return result == ULNA_OK ||
           ulna_model_warn(scene->model, scene->error,
                           "the image \"%.200s\" is missing; put it beside the model, or embed it",
                           image->name) == ULNA_OK;
}

/* A texture without a file, such as a procedural one, has no image. */
static bool find_image(fbx_scene *scene, const fbx_object *texture, uint32_t *index) {
    ulna_model *model = scene->model;
    const fbx_object *video = ulna_fbx_source(texture, FBX_VIDEO);
    file_names names = names_of(texture->record);
    names = identity_of(names).size == 0 && video ? names_of(video->record) : names;
    const fbx_text identity = identity_of(names);
    const fbx_record *content = content_of(video);
    if (!content && identity.size > 0) {
        content = ulna_fbx_map_get(&scene->images, CONTENT_BY_NAME, identity);
    }
    *index = ULNA_NONE;
    if (!content && identity.size == 0) {
        return true;
    }
    void **slot =
        content ? ulna_fbx_map_slot(&scene->images, content->offset, FBX_NO_TEXT, scene->source)
                : ulna_fbx_map_slot(&scene->images, IMAGE_BY_NAME, identity, scene->source);
    if (!slot) {
        return false;
    }
    if (!*slot) {
        *slot = &model->images[model->image_count++];
        if (!load_image(scene, names, content, *slot)) {
            return false;
        }
    }
    *index = (uint32_t)((ulna_image *)*slot - model->images);
    return true;
}

static ulna_wrap wrap_of(const fbx_scene *scene, const fbx_object *texture, const char *property) {
    return ulna_fbx_property_integer(&scene->graph, texture, property, 0) ? ULNA_WRAP_CLAMP
                                                                          : ULNA_WRAP_REPEAT;
}

/* The file's v runs up from the bottom, and the model's down from the top. */
static void read_mapping(const fbx_scene *scene, const fbx_mesh *build, const fbx_object *texture,
                         ulna_texture_use *use) {
    const fbx_graph *graph = &scene->graph;
    const fbx_vector offset = fbx_input_of(scene, texture, "Translation", 0).rest;
    const fbx_vector scale = fbx_input_of(scene, texture, "Scaling", 1).rest;
    const double angle = fbx_input_of(scene, texture, "Rotation", 0).rest.v[2] * FBX_DEGREE;
    const fbx_text set =
        fbx_string(ulna_fbx_property(graph, texture, fbx_text_of("UVSet")), fbx_first_value(graph));
    use->uv_set = set.size > 0 && fbx_same(set, build->second_uv_set);
    use->offset[0] = (float)(offset.v[0] - sin(angle) * scale.v[1]);
    use->offset[1] = (float)(1 - cos(angle) * scale.v[1] - offset.v[1]);
    use->rotation = (float)angle;
    use->scale[0] = (float)scale.v[0];
    use->scale[1] = (float)scale.v[1];
}

bool ulna_fbx_use_texture(fbx_scene *scene, const fbx_mesh *build, const fbx_object *texture,
                          ulna_texture_use *use) {
    ulna_model *model = scene->model;
    ulna_texture *made = ulna_fbx_map_get(&scene->images, texture->record->offset, FBX_NO_TEXT);
    if (!made) {
        uint32_t image;
        if (!find_image(scene, texture, &image)) {
            return false;
        }
        if (image == ULNA_NONE) {
            return true;
        }
        made = &model->textures[model->texture_count++];
        *made = (ulna_texture){image, wrap_of(scene, texture, "WrapModeU"),
                               wrap_of(scene, texture, "WrapModeV"), false};
        if (!ulna_fbx_map_add(&scene->images, texture->record->offset, FBX_NO_TEXT, made,
                              scene->source)) {
            return false;
        }
    }
    use->texture = (uint32_t)(made - model->textures);
    read_mapping(scene, build, texture, use);
    return true;
}
