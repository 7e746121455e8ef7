/* Harder ways to play, each beside the plain way that bounds it from below. */
#include "demo/crowd.h"
#include "rows.h"

#include <string.h>

enum { CHARACTERS = 500, LAYERS = 8, VERTICES_IN_A_RUN = 200000 };

typedef struct troupe {
    const demo_cast *cast;
    uint32_t clips[CHARACTERS];
    ulna_time times[CHARACTERS];
    ulna_pose *poses[2];
    ulna_matrix *model, *palette;

    const ulna_retarget *retarget;
    const ulna_animator *animator;
    ulna_logic *logics[CHARACTERS];
    void *scratch;
} troupe;

/* The characters take turns at the first `clip_count` clips. */
static troupe *make_troupe(bench_session *bench, uint32_t clip_count) {
    const demo_cast *cast = bench_subject_cast(bench->subject);
    troupe *all = BENCH_NEW(&bench->arena, 1, troupe);
    all->cast = cast;
    for (uint32_t i = 0; i < CHARACTERS; i++) {
        all->clips[i] = i % clip_count;
        all->times[i] = demo_random_time(cast, all->clips[i], i);
    }
    all->poses[0] = bench_pose(&bench->arena, cast->skeleton);
    all->poses[1] = bench_pose(&bench->arena, cast->skeleton);
    all->model = BENCH_NEW(&bench->arena, cast->joint_count, ulna_matrix);
    all->palette = BENCH_NEW(&bench->arena, cast->skin.slot_count, ulna_matrix);
    return all;
}

static void write_palette(const troupe *all, const ulna_pose *pose) {
    ulna_pose_to_model(all->cast->skeleton, pose, all->model);
    ulna_palette_compute(&all->cast->skin, all->model, all->palette);
}

static void step_and_sample(troupe *all, uint32_t character) {
    const uint32_t clip = all->clips[character];
    all->times[character] = demo_loop(all->cast, clip, all->times[character] + DEMO_STEP);
    ulna_binding_sample(all->cast->bindings[clip], all->times[character], all->poses[0]);
}

static void play_clips(void *context) {
    troupe *all = context;
    for (uint32_t i = 0; i < CHARACTERS; i++) {
        step_and_sample(all, i);
        write_palette(all, all->poses[0]);
    }
}

static void play_retargeted(void *context) {
    troupe *all = context;
    for (uint32_t i = 0; i < CHARACTERS; i++) {
        step_and_sample(all, i);
        ulna_retarget_pose(all->retarget, all->poses[0], all->scratch, all->poses[1]);
        write_palette(all, all->poses[1]);
    }
}

static void play_layers(void *context) {
    const troupe *all = context;
    const ulna_pose_job job = {.scratch = all->scratch};
    for (uint32_t i = 0; i < CHARACTERS; i++) {
        ulna_animator_advance(all->animator, all->logics[i], DEMO_STEP, NULL);
        ulna_animator_pose(all->animator, all->logics[i], &job, all->poses[0]);
        write_palette(all, all->poses[0]);
    }
}

static void sample_layers(void *context) {
    troupe *all = context;
    for (uint32_t i = 0; i < CHARACTERS; i++) {
        for (uint32_t layer = 0; layer < LAYERS; layer++) {
            step_and_sample(all, (i + layer) % CHARACTERS);
        }
        write_palette(all, all->poses[0]);
    }
}

static void measure_troupe(bench_session *bench, const char *name, peer_side ours,
                           const char *baseline_name, peer_side baseline) {
    bench_measure(bench, &(bench_row){name, "character", CHARACTERS, ours, baseline_name,
                                      .baseline = baseline});
}

static void measure_varied(bench_session *bench, const char *name, const demo_cast *cast) {
    measure_troupe(bench, name,
                   (peer_side){.state = make_troupe(bench, cast->clip_count), .run = play_clips},
                   "same", (peer_side){.state = make_troupe(bench, 1), .run = play_clips});
}

static void measure_retargeted(bench_session *bench, const char *name, const demo_cast *cast) {
    troupe *all = make_troupe(bench, 1);
    all->retarget = bench_retarget_onto_itself(&bench->arena, cast->skeleton);
    if (all->retarget) {
        all->scratch =
            BENCH_NEW(&bench->arena, ulna_retarget_describe(all->retarget).scratch_size, char);
        measure_troupe(bench, name, (peer_side){.state = all, .run = play_retargeted}, "direct",
                       (peer_side){.state = all, .run = play_clips});
    }
}

/* Above the first layer, every other one is additive, and the rest cover a part of the body. */
static void measure_layers(bench_session *bench, const char *name, const demo_cast *cast) {
    troupe *all = make_troupe(bench, cast->clip_count < LAYERS ? cast->clip_count : LAYERS);
    ulna_state *states = BENCH_NEW(&bench->arena, LAYERS, ulna_state);
    ulna_mask_entry masks[LAYERS];
    ulna_graph_layer layers[LAYERS];
    for (uint32_t i = 0; i < LAYERS; i++) {
        states[i] =
            (ulna_state){.clip = ulna_clip_name(ulna_asset_clip(cast->asset, all->clips[i]))};
        masks[i] =
            (ulna_mask_entry){ulna_skeleton_joint(cast->skeleton, i % cast->joint_count).name, 1};
        const bool masked = i > 0 && i % 2 == 0;
        layers[i] = (ulna_graph_layer){.states = &states[i],
                                       .state_count = 1,
                                       .mask = masked ? &masks[i] : NULL,
                                       .mask_count = masked,
                                       .weight = i > 0 ? 0.5F : 1,
                                       .additive = i % 2};
    }
    ulna_arena *arena = &bench->arena;
    all->animator = bench_animator(arena, cast->asset,
                                   &(ulna_graph_desc){.layers = layers, .layer_count = LAYERS}, 0);
    all->scratch = BENCH_NEW(arena, ulna_animator_scratch_size(all->animator), char);
    for (uint32_t i = 0; i < CHARACTERS; i++) {
        all->logics[i] = ulna_logic_create(all->animator,
                                           BENCH_NEW(arena, ulna_logic_size(all->animator), char));
        ulna_animator_advance(all->animator, all->logics[i], all->times[i], NULL);
    }
    measure_troupe(bench, name, (peer_side){.state = all, .run = play_layers}, "sample",
                   (peer_side){.state = all, .run = sample_layers});
}

typedef struct deforming {
    demo_vertices vertices;
    const ulna_matrix *palette;
    uint32_t repeats;
    void *source;
    void *volatile copy; /* So that the compiler keeps every repeat. */
} deforming;

static void deform(void *context) {
    const deforming *state = context;
    for (uint32_t i = 0; i < state->repeats; i++) {
        demo_vertices_skin(&state->vertices, state->palette);
    }
}

static void copy_vertices(void *context) {
    const deforming *state = context;
    for (uint32_t i = 0; i < state->repeats; i++) {
        memcpy(state->copy, state->source,
               state->vertices.cast->vertex_count * sizeof(peer_vertex));
    }
}

static void measure_meshes(bench_session *bench, const char *name, const demo_cast *cast) {
    if (cast->vertex_count == 0) {
        return;
    }
    troupe *all = make_troupe(bench, 1);
    play_clips(all);
    deforming state = {.palette = all->palette,
                       .repeats = VERTICES_IN_A_RUN / cast->vertex_count + 1,
                       .source = BENCH_NEW(&bench->arena, cast->vertex_count, peer_vertex),
                       .copy = BENCH_NEW(&bench->arena, cast->vertex_count, peer_vertex)};
    memset(state.source, 1,
           cast->vertex_count * sizeof(peer_vertex)); /* Or its pages are all one. */
    ulna_error error;
    bench_require(demo_vertices_create(cast, &bench->arena, &state.vertices, &error), &error);
    for (uint32_t i = 0; i < cast->mesh_count; i++) {
        const ulna_mesh *mesh = state.vertices.meshes[i];
        ulna_skinning *skinning = &state.vertices.outputs[i];
        skinning->morph_weights = ulna_mesh_morph_weights(mesh, cast->skeleton, all->poses[0]);
        skinning->method = ulna_mesh_describe(mesh).skinning;
        skinning->scratch = BENCH_NEW(&bench->arena, ulna_mesh_scratch_size(mesh), char);
    }
    bench_measure(bench, &(bench_row){name,
                                      "vertex",
                                      (double)state.repeats * cast->vertex_count,
                                      {.state = &state, .run = deform},
                                      "memcpy",
                                      .baseline = {.state = &state, .run = copy_vertices}});
}

void bench_playback_rows(bench_session *bench) {
    static const struct {
        const char *name;
        void (*measure)(bench_session *bench, const char *name, const demo_cast *cast);
    } rows[] = {{"play/varied", measure_varied},
                {"play/layers", measure_layers},
                {"play/retargeted", measure_retargeted},
                {"play/meshes", measure_meshes}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (bench_wants(bench, rows[i].name) &&
            bench_subject_model(bench->subject)->clip_count > 0) {
            rows[i].measure(bench, rows[i].name, bench_subject_cast(bench->subject));
        }
    }
}
