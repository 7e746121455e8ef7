/* Morph targets and each option of skinning, on a synthetic sheet of 10,000 vertices. */
#include "import/model/model.h"
#include "rows.h"
#include "runtime/base/algebra.h"

#include <string.h>

enum {
    SIDE = 100,
    VERTEX_COUNT = SIDE * SIDE,
    INDEX_COUNT = 6 * (SIDE - 1) * (SIDE - 1),
    VECTOR_FLOATS = 3 * VERTEX_COUNT,
    JOINT_COUNT = 32,
    TARGET_COUNT = 52,
    ACTIVE_COUNT = 8,
    REPEATS = 10
};

typedef struct sheet_row {
    const char *name;
    uint32_t influences;
    float stretch;       /* Added to every joint's scale along x. */
    float target_radius; /* The mean, as a share of the side; 0 for no targets. */
    bool normalized, tangents;
    ulna_skinning_method method;
} sheet_row;

typedef struct sheet {
    const ulna_mesh *mesh;
    ulna_skinning skinning; /* Its outputs lie end to end, from `positions` on. */
    size_t output_size;
    float *bind;          /* Positions, then normals. */
    float *deltas;        /* The same for each target. */
    float *volatile copy; /* The baseline's output. Volatile, so that every repeat is kept. */
} sheet;

/* The joints lie along y, and each vertex follows the nearest few. */
static void fill_vertex(ulna_model_mesh *mesh, uint32_t vertex) {
    const uint32_t row = vertex / SIDE, column = vertex % SIDE, count = mesh->influence_count;
    mesh->positions[vertex] = (ulna_vec3){(float)column / SIDE, (float)row / SIDE, 0};
    memcpy(mesh->tangents + 4 * vertex, (const float[]){1, 0, 0, 1}, sizeof(float[4]));
    for (uint32_t i = 0; i < count; i++) {
        mesh->slots[vertex * count + i] = (uint16_t)(row * (JOINT_COUNT - count) / SIDE + i);
        mesh->weights[vertex * count + i] = 0.1F + (float)demo_random(vertex * count + i);
    }
}

/* A bump at a random place on the sheet. */
static ulna_model_morph make_target(const ulna_model_mesh *mesh, uint32_t number, float radius,
                                    ulna_arena *arena) {
    const ulna_vec3 centre = {(float)demo_random(3 * number), (float)demo_random(3 * number + 1),
                              0};
    radius *= 0.5F + (float)demo_random(3 * number + 2);
    ulna_model_morph morph = {.vertices = BENCH_NEW(arena, VERTEX_COUNT, uint32_t),
                              .positions = BENCH_NEW(arena, VERTEX_COUNT, ulna_vec3),
                              .normals = BENCH_NEW(arena, VERTEX_COUNT, ulna_vec3)};
    for (uint32_t vertex = 0; vertex < VERTEX_COUNT; vertex++) {
        const ulna_vec3 offset = vec3_sub(mesh->positions[vertex], centre);
        if (vec3_length(offset) < radius) {
            morph.positions[morph.count].z = 0.1F * (radius - vec3_length(offset));
            morph.normals[morph.count] = vec3_scale(offset, 0.1F);
            morph.vertices[morph.count++] = vertex;
        }
    }
    return morph;
}

static ulna_model_mesh make_mesh(const sheet_row *row, ulna_arena *arena) {
    const size_t weight_count = (size_t)VERTEX_COUNT * row->influences;
    ulna_model_mesh mesh = {.vertex_count = VERTEX_COUNT,
                            .positions = BENCH_NEW(arena, VERTEX_COUNT, ulna_vec3),
                            .tangents = BENCH_NEW(arena, 4 * VERTEX_COUNT, float),
                            .influence_count = row->influences,
                            .slots = BENCH_NEW(arena, weight_count, uint16_t),
                            .weights = BENCH_NEW(arena, weight_count, float),
                            .index_count = INDEX_COUNT,
                            .indices = BENCH_NEW(arena, INDEX_COUNT, uint32_t),
                            .part_count = 1,
                            .parts = BENCH_NEW(arena, 1, ulna_mesh_part),
                            .morph_count = row->target_radius > 0 ? TARGET_COUNT : 0,
                            .morphs = BENCH_NEW(arena, TARGET_COUNT, ulna_model_morph)};
    mesh.parts[0] = (ulna_mesh_part){0, INDEX_COUNT, ULNA_NONE};
    for (uint32_t vertex = 0; vertex < VERTEX_COUNT; vertex++) {
        fill_vertex(&mesh, vertex);
    }
    static const uint32_t corners[] = {0, 1, SIDE, SIDE, 1, SIDE + 1};
    for (uint32_t i = 0; i < INDEX_COUNT; i++) {
        const uint32_t square = i / 6;
        mesh.indices[i] = square + square / (SIDE - 1) + corners[i % 6];
    }
    for (uint32_t i = 0; i < mesh.morph_count; i++) {
        mesh.morphs[i] = make_target(&mesh, i, row->target_radius, arena);
    }
    return mesh;
}

static ulna_model *make_model(const sheet_row *row, ulna_arena *arena) {
    ulna_model *model = ulna_model_create();
    if (!model) {
        bench_fail("out of memory");
    }
    model->node_count = JOINT_COUNT;
    model->nodes = BENCH_NEW(arena, JOINT_COUNT, ulna_model_node);
    model->skin_count = model->mesh_count = 1;
    model->skins = BENCH_NEW(arena, 1, ulna_model_skin);
    model->skins[0] = (ulna_model_skin){JOINT_COUNT, BENCH_NEW(arena, JOINT_COUNT, uint32_t),
                                        BENCH_NEW(arena, JOINT_COUNT, ulna_matrix)};
    for (uint32_t i = 0; i < JOINT_COUNT; i++) {
        model->nodes[i] = ulna_default_node();
        model->skins[0].nodes[i] = i;
        model->skins[0].inverse_binds[i] = ULNA_MATRIX_IDENTITY;
    }
    model->nodes[0].mesh = model->nodes[0].skin = 0;
    model->meshes = BENCH_NEW(arena, 1, ulna_model_mesh);
    model->meshes[0] = make_mesh(row, arena);
    return model;
}

/* The asset begins on a cache line, as a mapped file does. */
static const ulna_mesh *build_mesh(const sheet_row *row, ulna_arena *arena) {
    bench_subject subject = {.model = make_model(row, arena)};
    subject.asset = bench_build(&subject, (ulna_build_options){0});
    const size_t size = subject.asset.size;
    const ulna_bytes copy = {memcpy(bench_allocate(arena, size, 1), subject.asset.data, size),
                             size};
    bench_subject_release(&subject);
    return ulna_asset_mesh(bench_open(arena, copy).asset, 0);
}

/* Slot 0, which is all that a face uses, does not turn. */
static const ulna_matrix *make_palette(const sheet_row *row, ulna_arena *arena) {
    ulna_matrix *palette = BENCH_NEW(arena, JOINT_COUNT, ulna_matrix);
    for (uint32_t i = 0; i < JOINT_COUNT; i++) {
        const ulna_quat twist = quat_normalize((ulna_quat){0, 0.1F * (float)i, 0, 1});
        palette[i] = ulna_matrix_from_transform(
            &(ulna_transform){.rotation = twist, .scale = {1 + row->stretch, 1, 1}});
    }
    return palette;
}

static void add_targets(sheet *state, ulna_arena *arena) {
    float *weights = BENCH_NEW(arena, TARGET_COUNT, float);
    for (uint32_t i = 0; i < ACTIVE_COUNT; i++) {
        weights[i * TARGET_COUNT / ACTIVE_COUNT] = (float)(i + 1) / ACTIVE_COUNT;
    }
    state->skinning.morph_weights = weights;
    state->skinning.scratch = bench_allocate(arena, ulna_mesh_scratch_size(state->mesh), 1);
    state->deltas = BENCH_NEW(arena, TARGET_COUNT * 2 * VECTOR_FLOATS, float);
    for (uint32_t i = 0; i < TARGET_COUNT; i++) {
        float *deltas = state->deltas + i * 2 * VECTOR_FLOATS;
        ulna_mesh_read_morph(state->mesh, i, deltas, deltas + VECTOR_FLOATS, NULL);
    }
}

static void deform(void *context) {
    const sheet *state = context;
    for (int i = 0; i < REPEATS; i++) {
        ulna_mesh_skin(state->mesh, &state->skinning);
    }
}

static void copy_bind(void *context) {
    const sheet *state = context;
    for (int i = 0; i < REPEATS; i++) {
        memcpy(state->copy, state->bind, state->output_size);
    }
}

/* It skips weights of zero and does no skinning, and the compiler is free to vectorise it. */
static void morph_densely(void *context) {
    const sheet *state = context;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        float *restrict sum = memcpy(state->copy, state->bind, state->output_size);
        for (size_t target = 0; target < TARGET_COUNT; target++) {
            const float weight = state->skinning.morph_weights[target];
            const float *deltas = state->deltas + target * 2 * VECTOR_FLOATS;
            if (weight == 0) {
                continue;
            }
            for (int i = 0; i < 2 * VECTOR_FLOATS; i++) {
                sum[i] += weight * deltas[i];
            }
        }
    }
}

static void our_result(void *context, void *result) {
    const sheet *state = context;
    memcpy(result, state->skinning.positions, state->output_size);
}

static void dense_result(void *context, void *result) {
    const sheet *state = context;
    memcpy(result, state->copy, state->output_size);
}

static void measure(bench_session *bench, const sheet_row *row) {
    ulna_arena *arena = &bench->arena;
    const size_t float_count = 2 * VECTOR_FLOATS + (row->tangents ? 4 * VERTEX_COUNT : 0);
    float *output = BENCH_NEW(arena, float_count, float);
    sheet state = {.mesh = build_mesh(row, arena),
                   .skinning = {.palette = make_palette(row, arena),
                                .method = row->method,
                                .raw_normals = !row->normalized,
                                .positions = output,
                                .normals = output + VECTOR_FLOATS,
                                .tangents = row->tangents ? output + 2 * VECTOR_FLOATS : NULL},
                   .output_size = float_count * sizeof(float),
                   .bind = BENCH_NEW(arena, float_count, float),
                   .copy = BENCH_NEW(arena, float_count, float)};
    ulna_mesh_read_vertices(
        state.mesh,
        &(ulna_vertex_streams){.positions = state.bind, .normals = state.bind + VECTOR_FLOATS});
    bench_row timed = {.name = row->name,
                       .unit = "vertex",
                       .units = REPEATS * VERTEX_COUNT,
                       .ulna = {&state, deform, our_result, NULL},
                       .baseline_name = "memcpy",
                       .baseline = {&state, copy_bind, NULL, NULL},
                       .result_size = state.output_size};
    if (row->target_radius > 0) {
        add_targets(&state, arena);
        timed.baseline_name = "dense loop";
        timed.baseline = (peer_side){&state, morph_densely, dense_result, NULL};
    }
    bench_measure(bench, &timed);
}

void bench_mesh_rows(bench_session *bench) {
    static const sheet_row rows[] = {
        {.name = "morph/face", .target_radius = 0.25F},
        {.name = "morph/everywhere", .target_radius = 3},
        {.name = "deform/plain", .influences = 3},
        {.name = "deform/normalized", .influences = 3, .normalized = true},
        {.name = "deform/tangents", .influences = 3, .tangents = true},
        {.name = "deform/stretched", .influences = 3, .stretch = 0.5F},
        {.name = "deform/dual", .influences = 3, .method = ULNA_SKINNING_DUAL_QUATERNION},
        {.name = "deform/eight", .influences = 8}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (bench_wants(bench, rows[i].name)) {
            measure(bench, &rows[i]);
        }
    }
}
