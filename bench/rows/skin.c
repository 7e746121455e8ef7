/* Skinning the model's meshes, in a pose of the crowd's. */
#include "demo/crowd.h"
#include "keys.h"
#include "rows.h"
#include "runtime/base/algebra.h"

enum { VERTICES_IN_A_RUN = 200000 };

/* For positions, as a share of the farthest one; for normals, as a distance between unit ones. */
#define POSITION_TOLERANCE 1e-4
#define NORMAL_TOLERANCE 1e-2

_Static_assert(PEER_INFLUENCES == ULNA_MAX_INFLUENCES, "peers get ulna's own vertex streams");

typedef struct skinning {
    demo_vertices vertices;
    peer_skin_job job;
} skinning;

static void skin(void *context) {
    const skinning *state = context;
    for (uint32_t i = 0; i < state->job.repeats; i++) {
        demo_vertices_skin(&state->vertices, state->job.palette);
    }
}

static void read_vertices(void *context, void *result) {
    const skinning *state = context;
    peer_vertex *vertex = result;
    for (uint32_t mesh = 0; mesh < state->job.mesh_count; mesh++) {
        const float *position = state->vertices.outputs[mesh].positions;
        const float *normal = state->vertices.outputs[mesh].normals;
        for (uint32_t i = 0; i < state->job.meshes[mesh].vertex_count; i++) {
            *vertex++ = (peer_vertex){{position[0], position[1], position[2]},
                                      {normal[0], normal[1], normal[2]}};
            position += 3;
            normal += 3;
        }
    }
}

/* Only where every slot turns and scales alike do all libraries mean the same by a normal. */
static bool keeps_angles(const peer_skin_job *job) {
    for (uint32_t i = 0; i < job->slot_count; i++) {
        const ulna_matrix *matrix = &job->palette[i];
        const float size = cbrtf(matrix_determinant(matrix));
        for (int axis = 0; axis < 3; axis++) {
            if (!(fabsf(vec3_length(matrix_column(matrix, axis)) - size) < 1e-3F * size)) {
                return false;
            }
        }
    }
    return true;
}

static ulna_vec3 direction(ulna_vec3 normal) {
    return vec3_normalize_or(normal, normal);
}

static bench_gap compare(void *context, const void *our_result, const void *their_result) {
    const skinning *state = context;
    const peer_vertex *ours = our_result;
    const peer_vertex *theirs = their_result;
    bench_gap positions = {0};
    bench_gap normals = {0, NORMAL_TOLERANCE};
    for (uint32_t i = 0; i < state->vertices.cast->vertex_count; i++) {
        bench_widen(&positions, vec3_length(vec3_sub(ours[i].position, theirs[i].position)));
        bench_widen(&normals,
                    vec3_length(vec3_sub(direction(ours[i].normal), direction(theirs[i].normal))));
        positions.allowed =
            fmax(positions.allowed, POSITION_TOLERANCE * vec3_length(ours[i].position));
    }
    return normals.found <= normals.allowed || !keeps_angles(&state->job) ? positions : normals;
}

static peer_mesh describe_mesh(const ulna_mesh *mesh, ulna_arena *arena) {
    const size_t count = ulna_mesh_describe(mesh).vertex_count;
    ulna_vec3 *positions = BENCH_NEW(arena, count, ulna_vec3);
    ulna_vec3 *normals = BENCH_NEW(arena, count, ulna_vec3);
    const ulna_vertex_streams streams = {
        .positions = (float *)positions,
        .normals = (float *)normals,
        .slots = BENCH_NEW(arena, count * PEER_INFLUENCES, uint16_t),
        .weights = BENCH_NEW(arena, count * PEER_INFLUENCES, float)};
    ulna_mesh_read_vertices(mesh, &streams);
    return (peer_mesh){(uint32_t)count, positions, normals, streams.slots, streams.weights};
}

void bench_skin_rows(bench_session *bench) {
    if (!bench_wants(bench, "skin") || bench_subject_cast(bench->subject)->vertex_count == 0) {
        return;
    }
    const demo_cast *cast = bench_subject_cast(bench->subject);
    demo_crowd character;
    skinning state;
    ulna_error error;
    bench_require(demo_crowd_create(cast, 1, 1, &bench->arena, &character, &error), &error);
    bench_require(demo_vertices_create(cast, &bench->arena, &state.vertices, &error), &error);
    demo_crowd_play(&character);

    peer_mesh *meshes = BENCH_NEW(&bench->arena, cast->mesh_count, peer_mesh);
    for (uint32_t i = 0; i < cast->mesh_count; i++) {
        meshes[i] = describe_mesh(state.vertices.meshes[i], &bench->arena);
    }
    state.job = (peer_skin_job){.repeats = VERTICES_IN_A_RUN / cast->vertex_count + 1,
                                .mesh_count = cast->mesh_count,
                                .meshes = meshes,
                                .slot_count = cast->skin.slot_count,
                                .palette = character.palettes};
    const bench_row row = {
        .name = "skin",
        .unit = "vertex",
        .units = (double)state.job.repeats * cast->vertex_count,
        .ulna = {&state, skin, read_vertices, NULL},
        .work = "skin",
        .job = &state.job,
        .result_size = cast->vertex_count * sizeof(peer_vertex),
        .compare = compare,
        .context = &state,
    };
    bench_measure(bench, &row);
}
