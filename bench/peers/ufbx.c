/* ufbx as a peer: loading FBX, and making indexed triangles and baked keys of it. */
#include "../peer.h"

#include <ufbx.h>

#include <stdlib.h>
#include <string.h>

typedef struct side_state {
    const peer_read_job *job;
    bool bakes;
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

typedef struct vertex {
    float position[3], normal[3], uv[2];
    uint32_t point; /* Stands for its weights and morph deltas. */
} vertex;

static vertex vertex_at(const ufbx_mesh *mesh, uint32_t corner) {
    const ufbx_vec3 position = ufbx_get_vertex_vec3(&mesh->vertex_position, corner);
    const ufbx_vec3 normal = mesh->vertex_normal.exists
                                 ? ufbx_get_vertex_vec3(&mesh->vertex_normal, corner)
                                 : ufbx_zero_vec3;
    const ufbx_vec2 uv =
        mesh->vertex_uv.exists ? ufbx_get_vertex_vec2(&mesh->vertex_uv, corner) : ufbx_zero_vec2;
    return (vertex){{(float)position.x, (float)position.y, (float)position.z},
                    {(float)normal.x, (float)normal.y, (float)normal.z},
                    {(float)uv.x, (float)uv.y},
                    mesh->vertex_indices.data[corner]};
}

static bool index_triangles(const ufbx_mesh *mesh) {
    const size_t count = 3 * mesh->num_triangles;
    vertex *vertices = malloc(count * sizeof *vertices);
    uint32_t *indices = malloc(count * sizeof *indices);
    bool done = vertices && indices;
    for (size_t face = 0, filled = 0; done && face < mesh->faces.count; face++) {
        filled += 3 * ufbx_triangulate_face(indices + filled, count - filled, mesh,
                                            mesh->faces.data[face]);
    }
    for (size_t i = 0; done && i < count; i++) {
        vertices[i] = vertex_at(mesh, indices[i]);
    }
    const ufbx_vertex_stream stream = {vertices, count, sizeof *vertices};
    done = done && ufbx_generate_indices(&stream, 1, indices, count, NULL, NULL) > 0;
    free(vertices);
    free(indices);
    return done;
}

static bool bake(const ufbx_scene *scene) {
    bool done = true;
    for (size_t i = 0; done && i < scene->meshes.count; i++) {
        done = scene->meshes.data[i]->num_triangles == 0 || index_triangles(scene->meshes.data[i]);
    }
    for (size_t i = 0; done && i < scene->anim_stacks.count; i++) {
        ufbx_baked_anim *baked =
            ufbx_bake_anim(scene, scene->anim_stacks.data[i]->anim, NULL, NULL);
        done = baked != NULL;
        ufbx_free_baked_anim(baked);
    }
    return done;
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
    const bool done = !state->bakes || bake(scene);
    ufbx_free_scene(scene);
    return done;
}

static void run(void *context) {
    load(context);
}

static void read_contents(void *context, void *result) {
    *(peer_contents *)result = ((const side_state *)context)->contents;
}

static bool prepare(const char *work, const void *job, peer_side *side) {
    side_state tried = {.job = job, .bakes = strcmp(work, "read/baked") == 0};
    if ((!tried.bakes && strcmp(work, "read") != 0) || !load(&tried)) {
        return false;
    }
    side_state *state = calloc(1, sizeof *state);
    if (state) {
        *state = tried;
        *side = (peer_side){state, run, read_contents, free};
    }
    return state;
}

const peer_library ulna_bench_peer = {PEER_VERSION, "ufbx", prepare};
