/* ufbx as a peer: reading FBX. It only loads; it neither triangulates nor bakes curves. */
#include "../peer.h"

#include <ufbx.h>

#include <stdlib.h>
#include <string.h>

typedef struct side_state {
    const peer_read_job *job;
    peer_contents contents;
} side_state;

static bool has_keys(const ufbx_anim_stack *stack) {
    for (size_t layer = 0; layer < stack->layers.count; layer++) {
        const ufbx_anim_value_list values = stack->layers.data[layer]->anim_values;
        for (size_t i = 0; i < 3 * values.count; i++) {
            const ufbx_anim_curve *curve = values.data[i / 3]->curves[i % 3];
            if (curve && curve->keyframes.count) {
                return true;
            }
        }
    }
    return false;
}

static bool load(side_state *state) {
    const ufbx_load_opts options = {.file_format = UFBX_FILE_FORMAT_FBX};
    ufbx_scene *scene = ufbx_load_memory(state->job->bytes, state->job->size, &options, NULL);
    if (!scene) {
        return false;
    }
    state->contents = (peer_contents){0};
    for (size_t i = 0; i < scene->anim_stacks.count; i++) {
        state->contents.clip_count += has_keys(scene->anim_stacks.data[i]);
    }
    for (size_t i = 0; i < scene->meshes.count; i++) {
        const ufbx_mesh *mesh = scene->meshes.data[i];
        state->contents.triangle_count += mesh->num_triangles * mesh->instances.count;
    }
    ufbx_free_scene(scene);
    return true;
}

static void run(void *context) {
    load(context);
}

static void read_contents(void *context, void *result) {
    *(peer_contents *)result = ((const side_state *)context)->contents;
}

static bool prepare(const char *work, const void *job, peer_side *side) {
    if (strcmp(work, "read") != 0 || !load(&(side_state){.job = job})) {
        return false;
    }
    side_state *state = calloc(1, sizeof *state);
    if (state) {
        state->job = job;
        *side = (peer_side){state, run, read_contents, free};
    }
    return state;
}

const peer_library ulna_bench_peer = {PEER_VERSION, "ufbx", prepare};
