/* The one texture: a tile for each of the source's, and a white one for faces that have none. */
#include "ps1/bake/job.h"
#include "ps1/bake/palette.h"
#include "runtime/base/sort.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = ULNA_PSX_MAX_TEXTURE_SIDE };

/* UVs may stray this far past an edge without making the picture repeat. */
#define SLACK 0.01F

typedef struct tile {
    uint32_t texture; /* ULNA_NONE for white. */
    float cutoff;
    ps1_window window;
    ulna_picture picture; /* At the most detail that it can get. */
    uint32_t corner[2], size[2];
} tile;

typedef struct painter {
    ps1_job *job;
    uint32_t *material_tiles; /* 1 + the tile of 1 + a material, or 0 if no face has it. */
    tile *tiles;
    uint32_t tile_count, material_count;
    uint32_t size[2];
} painter;

static tile *tile_of(const painter *paint, const ps1_corner *corner) {
    return &paint->tiles[paint->material_tiles[corner->material + 1] - 1];
}

static tile describe_tile(const ulna_model *model, const ulna_material *material) {
    tile made = {.texture = material->textures[ULNA_TEXTURE_BASE_COLOR].texture,
                 .window = {{FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX}, {0}}};
    const ulna_texture *texture = made.texture == ULNA_NONE ? NULL : &model->textures[made.texture];
    if (!texture || texture->image == ULNA_NONE || !model->images[texture->image].bytes) {
        made.texture = ULNA_NONE;
        return made;
    }
    made.window.wrap[0] = texture->wrap_u;
    made.window.wrap[1] = texture->wrap_v;
    made.cutoff = material->alpha_mode == ULNA_ALPHA_MASK    ? fminf(material->alpha_cutoff, 1)
                  : material->alpha_mode == ULNA_ALPHA_BLEND ? 0.5F
                                                             : 0;
    return made;
}

static bool look_alike(const ulna_model *model, const tile *a, const tile *b) {
    if (a->texture == ULNA_NONE || b->texture == ULNA_NONE) {
        return a->texture == b->texture;
    }
    return model->textures[a->texture].image == model->textures[b->texture].image &&
           a->window.wrap[0] == b->window.wrap[0] && a->window.wrap[1] == b->window.wrap[1] &&
           a->cutoff == b->cutoff;
}

static ulna_result add_material(painter *paint, uint32_t index) {
    ulna_model *model = paint->job->model;
    const ulna_material material =
        index == ULNA_NONE ? ulna_default_material() : model->materials[index];
    paint->tiles[paint->tile_count] = describe_tile(model, &material);
    uint32_t found = 0;
    while (!look_alike(model, &paint->tiles[found], &paint->tiles[paint->tile_count])) {
        found++;
    }
    paint->tile_count += found == paint->tile_count;
    paint->material_tiles[index + 1] = found + 1;
    paint->material_count++;
    return material.alpha_mode != ULNA_ALPHA_BLEND
               ? ULNA_OK
               : ulna_model_warn(model, paint->job->error,
                                 "the material \"%s\" is translucent; it is drawn solid, but for "
                                 "texels under half opaque",
                                 material.name ? material.name : "");
}

static ulna_result list_tiles(painter *paint) {
    ps1_job *job = paint->job;
    paint->material_tiles = PS1_NEW(job, job->model->material_count + 1, uint32_t);
    paint->tiles = PS1_NEW(job, job->desc.triangle_count, tile);
    if (!paint->material_tiles || !paint->tiles) {
        return ulna_failure(job->error);
    }
    ulna_result result = ULNA_OK;
    for (uint32_t i = 0; i < job->corner_count && !result; i += 3) {
        const uint32_t material = job->corners[i].material;
        result = paint->material_tiles[material + 1] ? ULNA_OK : add_material(paint, material);
    }
    if (!result && paint->material_count > 1 && !job->options.single_material) {
        return ULNA_FAIL(job->error, ULNA_ERROR_LIMIT,
                         "%u materials, and the limit is 1; merge their colours and "
                         "textures with --single-material",
                         paint->material_count);
    }
    return result;
}

/* Moves each face's UVs by whole periods towards 0 to 1, and widens its tile to take them in. */
static void frame_faces(const painter *paint) {
    const ps1_job *job = paint->job;
    for (ps1_corner *face = job->corners; face < job->corners + job->corner_count; face += 3) {
        ps1_window *window = &tile_of(paint, face)->window;
        for (int axis = 0; axis < 2; axis++) {
            const float low = fminf(fminf(face[0].uv[axis], face[1].uv[axis]), face[2].uv[axis]);
            const float high = fmaxf(fmaxf(face[0].uv[axis], face[1].uv[axis]), face[2].uv[axis]);
            const float period = window->wrap[axis] == ULNA_WRAP_MIRROR ? 2 : 1;
            const bool stays =
                window->wrap[axis] == ULNA_WRAP_CLAMP || (low >= -SLACK && high <= 1 + SLACK);
            const float shift = stays ? 0 : period * floorf((low + SLACK) / period);
            for (int k = 0; k < 3; k++) {
                face[k].uv[axis] -= shift;
            }
            window->low[axis] = fminf(window->low[axis], low - shift);
            window->high[axis] = fmaxf(window->high[axis], high - shift);
        }
    }
}

/* Snaps a window to the source's pixels, and returns how many the tile should have across it. */
static uint32_t settle_window(const painter *paint, ps1_window *window, int axis, uint32_t pixels) {
    /* A lone picture stays whole, so that a renderer can put another in its place. */
    const bool whole = paint->tile_count == 1;
    double low = window->low[axis], high = window->high[axis];
    low = low < -SLACK ? low : whole ? 0 : fmin(fmax(low, 0), 1 - 0.5 / pixels);
    high = high > 1 + SLACK ? high : whole ? 1 : fmin(high, 1);
    low = floor(low * pixels);
    high = fmax(ceil(high * pixels), low + 1);
    window->low[axis] = (float)(low / pixels);
    window->high[axis] = (float)(high / pixels);
    return (uint32_t)fmin(high - low, paint->job->options.texture_side);
}

static ulna_result load_tile(const painter *paint, tile *each) {
    ps1_job *job = paint->job;
    uint8_t white[4] = {255, 255, 255, 255};
    ulna_picture decoded = {0};
    if (each->texture != ULNA_NONE) {
        const ulna_image *image = &job->model->images[job->model->textures[each->texture].image];
        ulna_error cause;
        if (ulna_picture_decode(image->bytes, image->size, &decoded, &cause)) {
            each->texture = ULNA_NONE;
            if (ulna_model_warn(job->model, job->error, "the image \"%s\" is left out: %s",
                                image->name ? image->name : "", cause.message)) {
                return ulna_failure(job->error);
            }
        }
    }
    const ulna_picture source = decoded.pixels ? decoded : (ulna_picture){white, 1, 1};
    const uint32_t width = settle_window(paint, &each->window, 0, source.width);
    const uint32_t height = settle_window(paint, &each->window, 1, source.height);
    each->picture = decoded.pixels ? (ulna_picture){NULL, width, height} : source;
    each->picture.pixels = PS1_NEW(job, 4 * each->picture.width * each->picture.height, uint8_t);
    if (each->picture.pixels) {
        ulna_ps1_resample(&source, each->window, each->cutoff, &each->picture);
    }
    free(decoded.pixels);
    return each->picture.pixels ? ULNA_OK : ulna_failure(job->error);
}

static int compare_heights(const void *left, const void *right) {
    const tile *a = *(tile *const *)left, *b = *(tile *const *)right;
    const int order = ULNA_COMPARE(b->picture.height, a->picture.height);
    return order ? order : ULNA_COMPARE(a, b);
}

/* Lays the tiles on shelves, at `detail` 256ths of their size. False if they do not fit. */
static bool shelve(painter *paint, tile *const *tallest_first, uint32_t detail) {
    const uint32_t side = paint->job->options.texture_side;
    uint32_t x = 0, y = 0;
    paint->size[0] = paint->size[1] = 0;
    for (uint32_t i = 0; i < paint->tile_count; i++) {
        tile *each = tallest_first[i];
        each->size[0] = (each->picture.width * detail + SIDE - 1) / SIDE;
        each->size[1] = (each->picture.height * detail + SIDE - 1) / SIDE;
        if (x + each->size[0] > side) {
            x = 0;
            y = paint->size[1];
        }
        each->corner[0] = x;
        each->corner[1] = y;
        x += each->size[0];
        paint->size[0] = x > paint->size[0] ? x : paint->size[0];
        paint->size[1] = y + each->size[1] > paint->size[1] ? y + each->size[1] : paint->size[1];
    }
    return paint->size[1] <= side;
}

static ulna_result arrange_tiles(painter *paint) {
    ps1_job *job = paint->job;
    tile **order = PS1_NEW(job, paint->tile_count, tile *);
    if (!order) {
        return ulna_failure(job->error);
    }
    for (uint32_t i = 0; i < paint->tile_count; i++) {
        order[i] = &paint->tiles[i];
    }
    qsort(order, paint->tile_count, sizeof(tile *), compare_heights);
    for (uint32_t detail = SIDE; detail > 0; detail--) {
        if (shelve(paint, order, detail)) {
            return ULNA_OK;
        }
    }
    return ULNA_FAIL(job->error, ULNA_ERROR_LIMIT,
                     "its %u textures do not fit in one of %u pixels a side; raise --texture-size",
                     paint->tile_count, job->options.texture_side);
}

static ulna_result make_texture(const painter *paint) {
    ps1_job *job = paint->job;
    const size_t width = paint->size[0], count = width * paint->size[1];
    const ulna_picture atlas = {PS1_NEW(job, 4 * count, uint8_t), paint->size[0], paint->size[1]};
    uint8_t *scaled = PS1_NEW(job, 4 * count, uint8_t);
    uint8_t *texels = PS1_NEW(job, count, uint8_t);
    uint16_t *palette = PS1_NEW(job, 256, uint16_t);
    if (!atlas.pixels || !scaled || !texels || !palette) {
        return ulna_failure(job->error);
    }
    /* Gaps take a colour that is there anyway, and so cost no entry of the palette. */
    for (size_t i = 0; i < count; i++) {
        memcpy(atlas.pixels + 4 * i, paint->tiles[0].picture.pixels, 4);
    }
    for (const tile *each = paint->tiles; each < paint->tiles + paint->tile_count; each++) {
        const size_t row_size = 4 * (size_t)each->size[0];
        ulna_ps1_resample(&each->picture, PS1_WHOLE_PICTURE, 0.5F,
                          &(ulna_picture){scaled, each->size[0], each->size[1]});
        for (size_t row = 0; row < each->size[1]; row++) {
            memcpy(atlas.pixels + 4 * ((each->corner[1] + row) * width + each->corner[0]),
                   scaled + row * row_size, row_size);
        }
    }
    job->desc.texture_bits = job->options.texture_bits;
    job->desc.palette = palette;
    job->desc.texels = texels;
    return ulna_ps1_quantize(&atlas, &job->desc.texture_bits, palette, texels, job->error);
}

static void place_corners(const painter *paint) {
    ps1_job *job = paint->job;
    for (uint32_t i = 0; i < job->corner_count; i++) {
        const tile *each = tile_of(paint, &job->corners[i - i % 3]);
        for (int axis = 0; axis < 2; axis++) {
            const double low = each->window.low[axis], size = each->size[axis];
            const double share = (job->corners[i].uv[axis] - low) / (each->window.high[axis] - low);
            job->triangles[i / 3].uv[i % 3][axis] =
                (uint8_t)(each->corner[axis] + fmin(fmax(floor(share * size), 0), size - 1));
        }
    }
    job->desc.texture_width = paint->size[0];
    job->desc.texture_height = paint->size[1];
}

/* A model without pictures keeps its UVs, for a texture that a renderer brings. */
static void leave_blank(painter *paint) {
    const uint32_t side = paint->size[0] = paint->size[1] = paint->job->options.texture_side;
    for (uint32_t i = 0; i < paint->tile_count; i++) {
        paint->tiles[i] = (tile){.window = PS1_WHOLE_PICTURE, .size = {side, side}};
    }
}

ulna_result ulna_ps1_paint(ps1_job *job) {
    painter paint = {.job = job};
    ulna_result result = list_tiles(&paint);
    if (result) {
        return result;
    }
    frame_faces(&paint);
    bool textured = false;
    for (uint32_t i = 0; i < paint.tile_count && !result; i++) {
        result = load_tile(&paint, &paint.tiles[i]);
        textured |= paint.tiles[i].texture != ULNA_NONE;
    }
    if (textured) {
        result = result ? result : arrange_tiles(&paint);
        result = result ? result : make_texture(&paint);
    } else {
        leave_blank(&paint);
    }
    if (!result) {
        place_corners(&paint);
    }
    return result;
}
