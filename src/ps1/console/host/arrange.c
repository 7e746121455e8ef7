/*
 * Loading a bone costs as much as several seams, so each bone's vertices stay together. Within a
 * bone they spread breadth first, which keeps a batch compact; the next bone is the one that
 * shares the most edges with the batch.
 */
#include "arrange.h"

enum { NOWHERE = UINT16_MAX };

typedef struct bone_state {
    uint32_t left;   /* Vertices not placed. */
    uint32_t cursor; /* No earlier vertex of the bone is unplaced. */
    uint32_t edges;  /* That join it to the batch. */
    uint32_t seed;   /* A vertex of it that touches the batch, if `edges`. */
} bone_state;

typedef struct walk {
    const ulna_psx_model_desc *desc;
    psx_arrangement *out;
    uint32_t placed;
    bone_state bones[ULNA_PSX_MAX_BONES];
    /* Each vertex's list of the corners that use it. */
    uint16_t first_corner[ULNA_PSX_MAX_VERTICES], next_corner[ULNA_PSX_MAX_INDICES];
    uint16_t queue[ULNA_PSX_MAX_VERTICES], queued_in_run[ULNA_PSX_MAX_VERTICES];
    uint32_t head, tail;
} walk;

static void index_corners(walk *w) {
    for (uint32_t vertex = 0; vertex < w->desc->vertex_count; vertex++) {
        w->out->places[vertex] = w->first_corner[vertex] = w->queued_in_run[vertex] = NOWHERE;
        w->bones[w->desc->vertices[vertex].bone].left++;
    }
    for (uint32_t corner = 0; corner < w->desc->triangle_count * 3; corner++) {
        uint16_t *first = &w->first_corner[w->desc->triangles[corner / 3].vertices[corner % 3]];
        w->next_corner[corner] = *first;
        *first = (uint16_t)corner;
    }
}

static void reach(walk *w, uint32_t vertex, uint32_t from_bone) {
    const uint32_t bone = w->desc->vertices[vertex].bone;
    if (w->out->places[vertex] != NOWHERE) {
        return;
    }
    if (bone != from_bone) {
        w->bones[bone].edges++;
        w->bones[bone].seed = vertex;
    } else if (w->queued_in_run[vertex] != w->out->run_count) {
        w->queued_in_run[vertex] = (uint16_t)w->out->run_count;
        w->queue[w->tail++] = (uint16_t)vertex;
    }
}

static void place(walk *w, uint32_t vertex, uint32_t bone) {
    w->out->places[vertex] = (uint16_t)w->placed++;
    w->bones[bone].left--;
    for (uint32_t corner = w->first_corner[vertex]; corner != NOWHERE;
         corner = w->next_corner[corner]) {
        for (uint32_t i = 0; i < 3; i++) {
            reach(w, w->desc->triangles[corner / 3].vertices[i], bone);
        }
    }
}

static uint32_t next_vertex(walk *w, uint32_t bone) {
    if (w->head < w->tail) {
        return w->queue[w->head++];
    }
    uint32_t *cursor = &w->bones[bone].cursor;
    while (w->desc->vertices[*cursor].bone != bone || w->out->places[*cursor] != NOWHERE) {
        ++*cursor;
    }
    return *cursor;
}

static uint32_t nearest_bone(const walk *w) {
    uint32_t best = 0;
    for (uint32_t bone = 1; bone < ULNA_PSX_MAX_BONES; bone++) {
        if (w->bones[bone].left &&
            (!w->bones[best].left || w->bones[bone].edges > w->bones[best].edges)) {
            best = bone;
        }
    }
    return best;
}

static void begin_batch(walk *w) {
    w->out->batches[w->out->batch_count++] = (psx_batch){0};
    for (uint32_t bone = 0; bone < ULNA_PSX_MAX_BONES; bone++) {
        w->bones[bone].edges = 0;
    }
}

void ulna_psx_arrange(const ulna_psx_model_desc *desc, psx_arrangement *arrangement) {
    walk w = {.desc = desc, .out = arrangement};
    arrangement->batch_count = arrangement->run_count = 0;
    index_corners(&w);
    uint32_t bone = 0;
    while (w.placed < desc->vertex_count) {
        const bool continues = w.bones[bone].left;
        bone = continues ? bone : nearest_bone(&w);
        uint32_t vertex =
            !continues && w.bones[bone].edges ? w.bones[bone].seed : next_vertex(&w, bone);
        if (w.placed % PSX_BATCH_VERTICES == 0) {
            begin_batch(&w);
        }
        arrangement->batches[arrangement->batch_count - 1].run_count++;
        psx_run *run = &arrangement->runs[arrangement->run_count++];
        const uint32_t first = w.placed;
        w.head = w.tail = 0;
        place(&w, vertex, bone);
        while (w.bones[bone].left && w.placed % PSX_BATCH_VERTICES) {
            place(&w, next_vertex(&w, bone), bone);
        }
        *run = (psx_run){(uint16_t)bone, (uint16_t)(w.placed - first)};
    }
}

/* Stops short of wrapping round, so that a size far past its limit still looks it. */
static uint32_t reserve(ulna_psx_model *header, uint64_t count, size_t item_size) {
    const uint32_t offset = header->size;
    const uint64_t end = (offset + count * item_size + 3) & ~UINT64_C(3);
    header->size = end < INT32_MAX ? (uint32_t)end : INT32_MAX - 3;
    return offset;
}

void ulna_psx_lay_out(ulna_psx_model *header) {
    const uint32_t bits = header->texture_bits;
    const uint64_t row = ulna_psx_texture_cells(header->texture_width, bits);
    header->size = sizeof *header;
    header->batches = reserve(header, header->batch_count, sizeof(psx_batch));
    header->runs = reserve(header, header->run_count, sizeof(psx_run));
    header->vertices = reserve(header, header->vertex_count, sizeof(psx_vertex));
    header->triangles = reserve(header, header->triangle_count, sizeof(psx_triangle));
    reserve(header, 1, sizeof(uint32_t)); /* Drawing reads a word ahead. */
    header->bones = reserve(header, header->bone_count, sizeof(ulna_psx_bone));
    header->clips = reserve(header, header->clip_count, sizeof(ulna_psx_clip));
    header->names = reserve(header, header->names_size, 1);
    header->matrices = reserve(header, (uint64_t)header->frame_count * header->bone_count,
                               sizeof(ulna_psx_matrix));
    header->palette = reserve(header, bits ? 1U << bits : 0, sizeof(uint16_t));
    header->texels = reserve(header, row * header->texture_height, sizeof(uint16_t));
}
