/* .mtl files: the diffuse colour, its opacity and its texture. */
#include "import/model/media_type.h"
#include "import/obj/obj.h"

#include <math.h>
#include <string.h>

static char *rest_of_line(const ulna_source *source, bvh_scanner *scan) {
    const char *text;
    const size_t length = ulna_bvh_name(scan, &text);
    return ulna_arena_text(source->model->arena, text, length, source->error);
}

/* Exporters on Windows write backslashes, and some put quotes around a path. */
static char *path_on_line(const ulna_source *source, bvh_scanner *scan) {
    char *path = rest_of_line(source, scan);
    for (char *at = path; at && *at; at++) {
        *at = (char)(*at == '\\' ? '/' : *at == '"' && !at[1] ? '\0' : *at);
    }
    return path && *path == '"' ? path + 1 : path;
}

static ulna_result remember(json_t *table, const char *name, uint32_t index, ulna_error *error) {
    return json_object_set_new_nocheck(table, name, json_integer(index))
               ? ULNA_FAIL(error, ULNA_ERROR_MEMORY, "out of memory")
               : ULNA_OK;
}

ulna_result ulna_obj_material(obj_materials *materials, bvh_scanner *scan, uint32_t *index) {
    ulna_model *model = materials->source->model;
    const char *name = rest_of_line(materials->source, scan);
    const json_t *known = name ? json_object_get(materials->numbers, name) : NULL;
    if (known) {
        *index = (uint32_t)json_integer_value(known);
        return ULNA_OK;
    }
    model->materials = ulna_arena_grow(model->arena, model->materials, model->material_count,
                                       sizeof *model->materials, scan->error);
    if (!name || !model->materials) {
        return ulna_failure(scan->error);
    }
    *index = model->material_count++;
    model->materials[*index] = ulna_default_material();
    model->materials[*index].name = name;
    model->materials[*index].metallic = 0;
    return remember(materials->numbers, name, *index, scan->error);
}

/* Tries the path, and then its last part beside the model. Without either, `*data` is NULL. */
static ulna_result load_or_warn(const ulna_source *source, const char *path, ulna_arena *arena,
                                const unsigned char **data, size_t *size) {
    ulna_result result = ulna_source_load(source, path, arena, data, size);
    const ulna_error first = *source->error;
    const char *slash = strrchr(path, '/');
    if (result && slash) {
        result = ulna_source_load(source, slash + 1, arena, data, size);
    }
    if (result != ULNA_ERROR_NOT_FOUND && result != ULNA_ERROR_FILE) {
        return result;
    }
    *data = NULL;
    *size = 0;
    return ulna_model_warn(source->model, source->error, "a file is left out: %s", first.message);
}

static ulna_result add_texture(obj_materials *materials, const char *path, uint32_t *index) {
    const ulna_source *source = materials->source;
    ulna_model *model = source->model;
    const json_t *known = json_object_get(materials->files, path);
    if (known) {
        *index = (uint32_t)json_integer_value(known);
        return ULNA_OK;
    }
    model->images = ulna_arena_grow(model->arena, model->images, model->image_count,
                                    sizeof *model->images, source->error);
    model->textures = ulna_arena_grow(model->arena, model->textures, model->texture_count,
                                      sizeof *model->textures, source->error);
    if (!model->images || !model->textures) {
        return ulna_failure(source->error);
    }
    const unsigned char *bytes;
    size_t size;
    const ulna_result result = load_or_warn(source, path, model->arena, &bytes, &size);
    if (result) {
        return result;
    }
    const char *type = bytes ? ulna_image_media_type(bytes, size) : NULL;
    *index = model->texture_count++;
    model->textures[*index] = (ulna_texture){.image = model->image_count};
    model->images[model->image_count++] =
        (ulna_image){path, type ? type : ULNA_UNKNOWN_MEDIA_TYPE, bytes, size};
    return remember(materials->files, path, *index, source->error);
}

static void skip_word(bvh_scanner *scan) {
    ulna_bvh_at_line_end(scan);
    while (scan->at < scan->end && (unsigned char)*scan->at > ' ') {
        scan->at++;
    }
}

/* An option takes up to three numbers, of which two are kept, or else one word. */
static void read_option_values(bvh_scanner *scan, float values[2]) {
    int count = 0;
    for (double number; count < 3 && !ulna_bvh_at_line_end(scan); count++) {
        bvh_scanner ahead = {scan->start, scan->at, scan->end, NULL};
        if (ulna_bvh_number(&ahead, &number)) {
            break;
        }
        scan->at = ahead.at;
        if (count < 2) {
            values[count] = (float)number;
        }
    }
    if (count == 0) {
        skip_word(scan);
    }
}

static ulna_result read_map(obj_materials *materials, bvh_scanner *scan, ulna_texture_use *use) {
    float scale[2] = {1, 1}, offset[2] = {0, 0}, ignored[2];
    while (!ulna_bvh_at_line_end(scan) && *scan->at == '-') {
        float *values = ulna_bvh_accept(scan, "-s")   ? scale
                        : ulna_bvh_accept(scan, "-o") ? offset
                                                      : ignored;
        if (values == ignored) {
            skip_word(scan);
        }
        read_option_values(scan, values);
    }
    /* The file's v runs up from the bottom. */
    *use = (ulna_texture_use){.texture = ULNA_NONE,
                              .offset = {offset[0], 1 - scale[1] - offset[1]},
                              .scale = {scale[0], scale[1]}};
    const char *path = path_on_line(materials->source, scan);
    if (!path) {
        return ulna_failure(scan->error);
    }
    return *path ? add_texture(materials, path, &use->texture) : ULNA_OK;
}

static ulna_result read_property(obj_materials *materials, bvh_scanner *scan,
                                 ulna_material *material) {
    float *color = material->base_color;
    ulna_texture_use *map = &material->textures[ULNA_TEXTURE_BASE_COLOR];
    uint32_t count = 0;
    ulna_result result = ULNA_OK;
    if (ulna_bvh_accept(scan, "Kd")) {
        result = ulna_obj_numbers(scan, 1, 3, color, &count);
        for (uint32_t i = count; i < 3; i++) {
            color[i] = color[0];
        }
    } else if (ulna_bvh_accept(scan, "d")) {
        result = ulna_obj_numbers(scan, 1, 1, &color[3], &count);
        material->alpha_mode = color[3] < 1 ? ULNA_ALPHA_BLEND : material->alpha_mode;
    } else if (ulna_bvh_accept(scan, "map_d")) {
        material->alpha_mode = ULNA_ALPHA_MASK;
    } else if (ulna_bvh_accept(scan, "map_Kd")) {
        result = read_map(materials, scan, map);
    }
    /* A texture replaces the colour, which exporters leave at any grey or at black. */
    const bool replaced =
        map->texture != ULNA_NONE && materials->source->model->images[map->texture].bytes;
    for (int i = 0; i < 4; i++) {
        color[i] = replaced && i < 3 ? 1 : fminf(fmaxf(color[i], 0), 1);
    }
    return result;
}

static ulna_result read_library(obj_materials *materials, bvh_scanner *scan) {
    uint32_t current = ULNA_NONE;
    for (; ulna_bvh_skip_space(scan); ulna_obj_skip_line(scan)) {
        ulna_result result = ULNA_OK;
        if (ulna_bvh_accept(scan, "newmtl")) {
            result = ulna_obj_material(materials, scan, &current);
        } else if (current != ULNA_NONE) {
            result = read_property(materials, scan, &materials->source->model->materials[current]);
        }
        if (result) {
            return result;
        }
    }
    return ULNA_OK;
}

ulna_result ulna_obj_library(obj_materials *materials, bvh_scanner *scan) {
    const ulna_source *source = materials->source;
    const char *path = path_on_line(source, scan);
    if (!path) {
        return ulna_failure(source->error);
    }
    if (!*path || json_object_get(materials->files, path)) {
        return ULNA_OK;
    }
    const unsigned char *data = NULL;
    size_t size = 0;
    ulna_result result = remember(materials->files, path, ULNA_NONE, source->error);
    result = result ? result : load_or_warn(source, path, source->scratch, &data, &size);
    if (result || !data) {
        return result;
    }
    const char *text = (const char *)data;
    const bool marked = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0;
    bvh_scanner library = {text, text + (marked ? 3 : 0), text + size, source->error};
    result = read_library(materials, &library);
    if (result) {
        ulna_error_prefix(source->error, "%.200s, line %zu", path, ulna_bvh_line(&library));
    }
    return result;
}
