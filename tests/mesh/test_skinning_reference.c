/* Random meshes and poses against textbook skinning, one vertex at a time in doubles. */
#include "runtime/base/algebra.h"
#include "support/mesh_fixture.h"

typedef struct vertex {
    double position[3], normal[3], tangent[3], sign;
} vertex;

typedef struct influence {
    uint32_t node;
    double weight;
} influence;

static void add_scaled(double *sum, const float *values, double factor, int count) {
    for (int i = 0; i < count; i++) {
        sum[i] += factor * values[i];
    }
}

static vertex morphed_vertex(const ulna_model_mesh *mesh, uint32_t index, const float *weights) {
    vertex v = {.sign = mesh->tangents[4 * index + 3]};
    add_scaled(v.position, (const float *)&mesh->positions[index], 1, 3);
    add_scaled(v.normal, (const float *)&mesh->normals[index], 1, 3);
    add_scaled(v.tangent, &mesh->tangents[4 * index], 1, 3);
    for (uint32_t i = 0; weights && i < mesh->morph_count; i++) {
        const ulna_model_morph *morph = &mesh->morphs[i];
        const ulna_vec3 *deltas[] = {morph->positions, morph->normals, morph->tangents};
        double *sums[] = {v.position, v.normal, v.tangent};
        for (uint32_t k = 0; k < 3 * morph->count; k++) {
            if (morph->vertices[k / 3] == index && deltas[k % 3]) {
                add_scaled(sums[k % 3], (const float *)&deltas[k % 3][k / 3], weights[i], 3);
            }
        }
    }
    return v;
}

/* Each entry has the whole weight of its node; repeats have none. */
static uint32_t influences_of(const ulna_model *model, uint32_t index, influence *list) {
    const uint32_t count = model->meshes[0].influence_count;
    const uint16_t *slots = model->meshes[0].slots + index * count;
    const float *weights = model->meshes[0].weights + index * count;
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += weights[i];
    }
    if (sum == 0) {
        list[0] = (influence){model->node_count - 1, 1};
        return 1;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = 0;
        while (slots[first] != slots[i]) {
            first++;
        }
        list[i] = (influence){slots[i], 0};
        list[first].weight += weights[i] / sum;
    }
    return count;
}

/* Adds a vertex under one matrix. Its inverse transpose is scaled to the matrix's own size. */
static void add_transformed(vertex *sum, const vertex *v, const ulna_matrix *matrix,
                            double weight) {
    const float(*m)[4] = matrix->m;
    double cofactors[3][3], size = 0, cofactor_size = 0, determinant = 0;
    for (int i = 0; i < 9; i++) {
        const int r = i / 3, c = i % 3;
        cofactors[r][c] = (double)m[(r + 1) % 3][(c + 1) % 3] * m[(r + 2) % 3][(c + 2) % 3] -
                          (double)m[(r + 1) % 3][(c + 2) % 3] * m[(r + 2) % 3][(c + 1) % 3];
        size += (double)m[r][c] * m[r][c];
        cofactor_size += cofactors[r][c] * cofactors[r][c];
        determinant += cofactors[r][c] * m[r][c] / 3;
    }
    const double handedness = determinant < 0 ? -1 : 1;
    for (int i = 0; i < 9; i++) {
        const int r = i / 3, c = i % 3;
        sum->position[r] += weight * (m[r][c] * v->position[c] + m[r][3] / 3.0);
        sum->tangent[r] += weight * m[r][c] * v->tangent[c];
        sum->normal[r] +=
            weight * handedness * sqrt(size / cofactor_size) * cofactors[r][c] * v->normal[c];
    }
    sum->sign += weight * handedness * v->sign;
}

static vertex skin_linearly(const vertex *v, const influence *list, uint32_t count,
                            const ulna_matrix *nodes) {
    vertex sum = {0};
    for (uint32_t i = 0; i < count; i++) {
        add_transformed(&sum, v, &nodes[list[i].node], list[i].weight);
    }
    return sum;
}

/* Dual quaternion linear blending, as Kavan and others give it. */
static vertex skin_dually(const vertex *v, const influence *list, uint32_t count,
                          const ulna_transform *rigid) {
    influence heaviest = list[0];
    for (uint32_t i = 1; i < count; i++) {
        heaviest = list[i].weight > heaviest.weight ? list[i] : heaviest;
    }
    double real[4] = {0}, dual[4] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const ulna_quat q = rigid[list[i].node].rotation;
        const ulna_vec3 t = rigid[list[i].node].translation;
        const ulna_quat moved = quat_mul((ulna_quat){t.x, t.y, t.z, 0}, q);
        const double weight = copysign(list[i].weight, quat_dot(q, rigid[heaviest.node].rotation));
        add_scaled(real, (const float *)&q, weight, 4);
        add_scaled(dual, (const float *)&moved, weight / 2, 4);
    }
    const double squared =
        real[0] * real[0] + real[1] * real[1] + real[2] * real[2] + real[3] * real[3];
    float t[3];
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        t[i] = (float)(2 / squared *
                       (real[3] * dual[i] - dual[3] * real[i] + real[j] * dual[k] -
                        real[k] * dual[j]));
    }
    const ulna_quat rotation = {(float)real[0], (float)real[1], (float)real[2], (float)real[3]};
    const ulna_matrix blend = ulna_matrix_from_transform(
        &(ulna_transform){{t[0], t[1], t[2]}, quat_normalize(rotation), {1, 1, 1}});
    vertex result = {0};
    add_transformed(&result, v, &blend, 1);
    return result;
}

static void assert_direction(const float *got, const double *want, bool raw) {
    const double length = sqrt(want[0] * want[0] + want[1] * want[1] + want[2] * want[2]);
    for (int i = 0; i < 3; i++) {
        assert_near(got[i], raw ? want[i] : want[i] / length, raw ? 2e-5 : 2e-5 / fmin(length, 1));
    }
}

static void assert_vertex(const skinned *got, uint32_t index, const vertex *want, bool raw) {
    assert_direction((const float *)&got->positions[index], want->position, true);
    assert_direction((const float *)&got->normals[index], want->normal, raw);
    assert_direction(&got->tangents[4 * index], want->tangent, raw);
    assert_near(got->tangents[4 * index + 3], want->sign < 0 ? -1 : 1, 0);
}

static ulna_transform random_rigid(uint64_t *seed) {
    const ulna_vec3 translation = random_vec3(seed, -1, 1);
    return (ulna_transform){translation, random_rotation(seed), {1, 1, 1}};
}

enum { RIGID, SCALED, MIRRORED, SHEARED, KIND_COUNT };

static ulna_matrix random_matrix(uint32_t kind, uint64_t *seed) {
    ulna_transform outer = random_rigid(seed);
    const ulna_transform inner = random_rigid(seed);
    const float scale = kind == RIGID ? 1 : random_between(seed, 0.3F, 2);
    outer.scale = (ulna_vec3){scale, kind == MIRRORED ? -scale : scale, scale};
    if (kind == SHEARED) {
        outer.scale.x *= random_below(seed, 2) ? 1.5F : -0.1F;
        outer.scale.z *= 0.7F;
    }
    const ulna_matrix a = ulna_matrix_from_transform(&outer),
                      b = ulna_matrix_from_transform(&inner);
    return ulna_matrix_mul(&a, &b);
}

enum { MAX_JOINTS = 400, MORPH_COUNT = 6 };

typedef struct pose {
    ulna_matrix nodes[MAX_JOINTS + 1];
    /* For dual quaternions, every joint is one matrix of any kind and then a rigid motion. */
    ulna_matrix common;
    ulna_transform rigid[MAX_JOINTS + 1];
} pose;

static void randomize_pose(pose *p, uint32_t node_count, uint32_t kind, bool dual, uint64_t *seed) {
    p->common = random_matrix(kind, seed);
    for (uint32_t i = 0; i < node_count; i++) {
        p->rigid[i] = random_rigid(seed);
        const ulna_matrix motion = ulna_matrix_from_transform(&p->rigid[i]);
        p->nodes[i] = dual ? ulna_matrix_mul(&motion, &p->common)
                           : random_matrix(random_below(seed, kind + 1), seed);
    }
}

/* Puts joints that are not skewed under one parent that is. At times one has a stretch of its own.
 */
static void stretch_pose(pose *p, uint32_t node_count, uint64_t *seed) {
    const ulna_matrix parent = random_matrix(SHEARED, seed);
    const uint32_t odd_one = random_below(seed, 3 * node_count);
    for (uint32_t i = 0; i < node_count; i++) {
        ulna_matrix own = random_matrix(random_below(seed, SHEARED), seed);
        own.m[0][0] += i == odd_one ? 0.001F : 0;
        p->nodes[i] = ulna_matrix_mul(&parent, &own);
    }
}

static void check_random_mesh(uint32_t round, bool dual, bool stretched) {
    static const uint32_t joint_counts[] = {1, 3, 17, 60, MAX_JOINTS};
    static pose p;
    uint64_t seed = round;
    /* Every small count, and larger ones on and around the ends of blocks and of morph windows. */
    const uint32_t vertex_count =
        round % 2 ? 1 + round / 2 : 128 * (1 + round / 2 % 8) - 1 + round / 2 % 3;
    ulna_model *model = fixture_model(joint_counts[round % 5], vertex_count, round % 9);
    fixture_randomize(model, MORPH_COUNT, &seed);
    randomize_pose(&p, model->node_count, random_below(&seed, KIND_COUNT), dual, &seed);
    if (stretched) {
        stretch_pose(&p, model->node_count, &seed);
    }
    float weights[MORPH_COUNT];
    for (int i = 0; i < MORPH_COUNT; i++) {
        weights[i] = random_below(&seed, 2) ? random_between(&seed, -1, 1.5F) : 0;
    }
    const ulna_skinning options = {.morph_weights = random_below(&seed, 2) ? weights : NULL,
                                   .method =
                                       dual ? ULNA_SKINNING_DUAL_QUATERNION : ULNA_SKINNING_LINEAR,
                                   .raw_normals = random_below(&seed, 2)};
    const ulna_built_meshes built = fixture_build(model);
    assert_int_equal(ulna_mesh_describe(built.meshes[0]).vertex_count, vertex_count);
    const skinned got = fixture_skin(&built, p.nodes, options);

    for (uint32_t i = 0; i < vertex_count; i++) {
        const uint32_t source = fixture_source_vertex(built.meshes[0], i);
        influence list[ULNA_MAX_INFLUENCES];
        const uint32_t count = influences_of(model, source, list);
        const vertex v = morphed_vertex(&model->meshes[0], source, options.morph_weights);
        vertex prepared = {0};
        add_transformed(&prepared, &v, &p.common, 1);
        const vertex want = dual ? skin_dually(&prepared, list, count, p.rigid)
                                 : skin_linearly(&v, list, count, p.nodes);
        assert_vertex(&got, i, &want, options.raw_normals);
    }
    ulna_model_destroy(model);
}

static void linear_skinning_matches_the_reference(void **state) {
    for (uint32_t round = 0; round < 90; round++) {
        check_random_mesh(round, false, false);
    }
}

static void joints_under_a_stretched_parent_match_the_reference(void **state) {
    for (uint32_t round = 0; round < 45; round++) {
        check_random_mesh(round, false, true);
    }
}

static void dual_quaternions_match_the_reference(void **state) {
    for (uint32_t round = 0; round < 90; round++) {
        check_random_mesh(round, true, false);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(linear_skinning_matches_the_reference),
        cmocka_unit_test(joints_under_a_stretched_parent_match_the_reference),
        cmocka_unit_test(dual_quaternions_match_the_reference)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
