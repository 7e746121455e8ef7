/* The error bound, held against the source's keys played in doubles. */
#include "import/model/model.h"
#include "support/mesh_fixture.h"
#include "support/motion.h"
#include "support/sample_model.h"

enum { MAX_JOINTS = 24 };
static const float SHELL = 0.05F;

typedef struct subject {
    const ulna_model *model;
    const ulna_skeleton *skeleton;
    const ulna_clip *clip;
    const ulna_binding *binding;
    ulna_pose *pose;
} subject;

static subject compress(ulna_model *model, float error, float shell) {
    const ulna_asset *asset =
        build_asset(model, &(ulna_build_options){.tolerance = {error, shell}});
    subject made = {model, ulna_asset_skeleton(asset), ulna_asset_clip(asset, 0), NULL, NULL};
    made.binding = rig_bind(made.clip, made.skeleton, NULL);
    made.pose = rig_rest_pose(made.skeleton);
    return made;
}

/* Over the joints and 26 points on each one's shell. */
static double error_at(const subject *played, ulna_time time) {
    exact_matrix wanted[MAX_JOINTS], got[MAX_JOINTS];
    motion_play(played->model, time, wanted);
    ulna_binding_sample(played->binding, time, played->pose);
    exact_model(played->skeleton, played->pose, got);
    double worst = 0;
    for (uint32_t i = 0; i < 27 * played->model->node_count; i++) {
        const int x = (int)(i % 3) - 1, y = (int)(i / 3 % 3) - 1, z = (int)(i / 9 % 3) - 1;
        const double reach = SHELL / fmax(1, sqrt(x * x + y * y + z * z));
        double squared = 0;
        for (int row = 0; row < 3; row++) {
            const double *a = got[i / 27].m[row], *b = wanted[i / 27].m[row];
            const double gap =
                a[3] - b[3] + reach * (x * (a[0] - b[0]) + y * (a[1] - b[1]) + z * (a[2] - b[2]));
            squared += gap * gap;
        }
        worst = squared > worst || isnan(squared) ? squared : worst;
    }
    return sqrt(worst);
}

static void assert_within_bound(const subject *played, float error, uint64_t *seed) {
    const ulna_clip_desc *desc = &played->model->clips->desc;
    /* What floats lose, even in exact keys. */
    const double rounding = 4e-6;
    assert_true(ulna_clip_max_error(played->clip) <= error);
    for (uint32_t i = 0; i < desc->sampler_count; i += 3) {
        for (uint32_t key = 0; key < desc->samplers[i].key_count; key++) {
            assert_near(error_at(played, desc->samplers[i].times[key]), 0,
                        ulna_clip_max_error(played->clip) + rounding);
        }
    }
    for (int i = 0; i < 150; i++) {
        const double share = random_between(seed, 0, 1);
        assert_near(error_at(played, (ulna_time)(share * (double)desc->duration)), 0, 10 * error);
    }
}

static void assert_same_bits_everywhere(const subject *played, uint64_t *seed) {
    ulna_pose *first = rig_rest_pose(played->skeleton);
    for (int i = 0; i < 20; i++) {
        const double share = random_between(seed, -0.1F, 1.1F);
        const ulna_time time = (ulna_time)(share * (double)ulna_clip_duration(played->clip));
        ulna_binding_sample(played->binding, time, first);
        FOR_EACH_ISA (isa) {
            ulna_binding_sample(played->binding, time, played->pose);
            assert_memory_equal(played->pose, first, ulna_pose_size(played->skeleton));
        }
        for (uint32_t joint = 0; joint < played->model->node_count; joint++) {
            const ulna_transform alone = ulna_binding_sample_joint(played->binding, time, joint);
            const ulna_transform whole = ulna_pose_joint(first, joint);
            assert_memory_equal(&alone, &whole, sizeof alone);
        }
    }
}

static uint32_t count_stored(const ulna_clip *clip, ulna_storage storage) {
    const uint32_t count = ulna_clip_channel_count(clip);
    ulna_channel_info *channels = test_memory(count * sizeof *channels);
    ulna_clip_channels(clip, channels);
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++) {
        found += channels[i].storage == storage;
    }
    return found;
}

static void every_kind_of_motion_holds_the_bound(void **state) {
    static const float errors[] = {1e-4F, 2e-3F, 2e-5F};
    for (uint64_t round = 0; round < MOTION_KINDS * 6; round++) {
        uint64_t seed = round;
        const motion_kind kind = round % MOTION_KINDS;
        const float error = errors[round / MOTION_KINDS % 3];
        const uint32_t joints = 1 + random_below(&seed, MAX_JOINTS);
        const uint32_t frames = round < MOTION_KINDS ? 40 : 1 + random_below(&seed, 50);
        ulna_model *model = motion_model(kind, joints, frames, &seed);
        const subject played = compress(model, error, SHELL);
        assert_within_bound(&played, error, &seed);
        assert_same_bits_everywhere(&played, &seed);
        /* Keeping everything as keys would hold any bound. */
        if (round < MOTION_KINDS && kind != MOTION_MIXED) {
            assert_int_equal(count_stored(played.clip, ULNA_STORED_AS_KEYS), 0);
        }
        ulna_model_destroy(model);
    }
}

static void a_bound_that_floats_cannot_hold_leaves_exact_keys(void **state) {
    uint64_t seed = 1;
    ulna_model *model = motion_model(MOTION_SMOOTH, 6, 20, &seed);
    const subject played = compress(model, 1e-9F, SHELL);
    assert_int_equal(count_stored(played.clip, ULNA_STORED_PACKED), 0);
    assert_true(ulna_clip_max_error(played.clip) == 0);
    ulna_model_destroy(model);
}

static void one_long_track_under_a_huge_rig_stays_as_keys(void **state) {
    uint64_t seed = 6;
    ulna_model *model = motion_model(MOTION_SMOOTH, 1, 600, &seed);
    assert_int_equal(count_stored(compress(model, 0, 0).clip, ULNA_STORED_PACKED), 2);
    ulna_model_node *nodes = fixture_allocate(model, 4000, sizeof *nodes);
    for (model->node_count = 0; model->node_count < 4000; model->node_count++) {
        nodes[model->node_count] = model->nodes[0];
        nodes[model->node_count].parent = model->node_count ? 0 : ULNA_NONE;
    }
    model->nodes = nodes;
    assert_int_equal(count_stored(compress(model, 0, 0).clip, ULNA_STORED_AS_KEYS), 2);
    ulna_model_destroy(model);
}

static void hinges_take_far_less_than_free_joints(void **state) {
    size_t sizes[2];
    for (int i = 0; i < 2; i++) {
        uint64_t seed = 2;
        ulna_model *model = motion_model(i ? MOTION_HINGES : MOTION_SMOOTH, 20, 100, &seed);
        sizes[i] = ulna_clip_stored_size(compress(model, 1e-4F, SHELL).clip);
        ulna_model_destroy(model);
    }
    assert_true(sizes[0] < 20 * 100 * sizeof(ulna_quat) / 4);
    assert_true(sizes[1] < sizes[0] * 2 / 3);
}

static void joints_that_move_together_share_their_cost(void **state) {
    size_t sizes[2];
    for (int together = 0; together < 2; together++) {
        uint64_t seed = 7;
        ulna_model *model = motion_model(MOTION_NOISY, 20, 100, &seed);
        ulna_clip_desc *desc = &model->clips->desc;
        ulna_sampler *samplers = fixture_allocate(model, desc->sampler_count, sizeof *samplers);
        /* The root's translation, then a rotation for each joint. */
        for (uint32_t i = 0; i < desc->sampler_count; i++) {
            const bool rotates = desc->samplers[i].type == ULNA_FLOAT4;
            samplers[i] = desc->samplers[together && rotates ? 1 : i];
        }
        desc->samplers = samplers;
        const subject played = compress(model, 1e-4F, SHELL);
        assert_within_bound(&played, 1e-4F, &seed);
        assert_same_bits_everywhere(&played, &seed);
        sizes[together] = ulna_clip_stored_size(played.clip);
        ulna_model_destroy(model);
    }
    assert_true(sizes[1] < sizes[0] * 2 / 3);
}

/* The decoder changes its way at 64, 96, 128 and 1,024 lanes. */
static void rigs_of_every_size_play_the_same_bits(void **state) {
    static const uint32_t joint_counts[] = {20, 21, 31, 32, 41, 42, 150, 345};
    for (size_t i = 0; i < sizeof joint_counts / sizeof *joint_counts; i++) {
        uint64_t seed = i;
        ulna_model *model = motion_model(MOTION_SMOOTH, joint_counts[i], 24, &seed);
        const subject played = compress(model, 1e-3F, SHELL);
        assert_int_equal(count_stored(played.clip, ULNA_STORED_AS_KEYS), 0);
        assert_same_bits_everywhere(&played, &seed);
        ulna_model_destroy(model);
    }
}

static void every_instruction_set_compresses_to_the_same_bytes(void **state) {
    uint64_t seed = 3;
    ulna_model *model = motion_model(MOTION_SCALING, 12, 40, &seed);
    const ulna_clip *first = NULL;
    FOR_EACH_ISA (isa) {
        const ulna_clip *clip = compress(model, 0, 0).clip;
        first = first ? first : clip;
        assert_int_equal(ulna_clip_stored_size(clip), ulna_clip_stored_size(first));
        assert_memory_equal(clip, first, ulna_clip_stored_size(first));
    }
    ulna_model_destroy(model);
}

static void keyed_at_rest_is_not_the_same_as_unkeyed(void **state) {
    uint64_t seed = 4;
    ulna_model *model = motion_model(MOTION_HINGES, 1, 1, &seed);
    const ulna_quat keyed = *(const ulna_quat *)model->clips->desc.samplers[1].values;
    model->nodes->rest.rotation = keyed;
    const subject played = compress(model, 0, 0);
    assert_int_equal(count_stored(played.clip, ULNA_STORED_CONSTANT), 2);

    const ulna_skeleton *other = rig_create(&(ulna_joint){"", ULNA_NONE, AT_REST}, 1);
    const ulna_transform local =
        ulna_binding_sample_joint(rig_bind(played.clip, other, NULL), 0, 0);
    assert_near(local.rotation.x, keyed.x, 1e-6);
    ulna_model_destroy(model);
}

enum { MORPHS = 20, FRAMES = 90, VERTICES = 60 };

/* Each weight swells and fades, and is off for half of the time. */
static const float *animate_weights(ulna_model *model) {
    ulna_time *times = fixture_allocate(model, FRAMES, sizeof *times);
    float *weights = fixture_allocate(model, FRAMES * MORPHS, sizeof *weights);
    for (int frame = 0; frame < FRAMES; frame++) {
        times[frame] = frame * MOTION_FRAME;
        for (int morph = 0; morph < MORPHS; morph++) {
            weights[frame * MORPHS + morph] =
                fmaxf(0, sinf(0.01F * (float)(frame * morph) + (float)morph));
        }
    }
    static const ulna_target target = {ULNA_SCHEMA_MORPH, 1, NULL};
    static const ulna_channel channel = {0, ULNA_MORPH_WEIGHTS, 0, 0};
    ulna_sampler *sampler = fixture_allocate(model, 1, sizeof *sampler);
    *sampler = (ulna_sampler){
        ULNA_FLOAT, MORPHS, ULNA_LINEAR, FRAMES, times, weights, sizeof *weights * FRAMES * MORPHS};
    model->clips = fixture_allocate(model, 1, sizeof *model->clips);
    model->clip_count = 1;
    model->clips->frame_time = MOTION_FRAME;
    model->clips->desc = (ulna_clip_desc){
        "face", times[FRAMES - 1], &target, sampler, &channel, NULL, NULL, 1, 1, 1, 0, 0};
    return weights;
}

static double farthest_vertex(const ulna_model_mesh *mesh, const float *got, const float *wanted) {
    double shifts[VERTICES][3] = {{0}}, farthest = 0;
    for (int target = 0; target < MORPHS; target++) {
        const ulna_model_morph *morph = &mesh->morphs[target];
        const double gap = (double)got[target] - wanted[target];
        assert_true(wanted[target] != 0 || got[target] == 0);
        for (uint32_t i = 0; i < morph->count; i++) {
            shifts[morph->vertices[i]][0] += gap * morph->positions[i].x;
            shifts[morph->vertices[i]][1] += gap * morph->positions[i].y;
            shifts[morph->vertices[i]][2] += gap * morph->positions[i].z;
        }
    }
    for (int vertex = 0; vertex < VERTICES; vertex++) {
        const double *shift = shifts[vertex];
        farthest = fmax(farthest, hypot(hypot(shift[0], shift[1]), shift[2]));
    }
    return farthest;
}

static void morph_weights_hold_the_bound_and_keep_their_zeros(void **state) {
    uint64_t seed = 5;
    const float scale = 3, error = 1e-3F;
    ulna_model *model = fixture_model(1, VERTICES, 1);
    fixture_randomize(model, MORPHS, &seed);
    model->nodes[0].rest.scale = (ulna_vec3){scale, scale, scale};
    const float *weights = animate_weights(model);
    const subject played = compress(model, error, 0);
    assert_int_equal(count_stored(played.clip, ULNA_STORED_PACKED), 1);
    assert_true(ulna_clip_stored_size(played.clip) < FRAMES * MORPHS * sizeof *weights / 2);
    assert_true(ulna_clip_max_error(played.clip) <= error);
    for (int frame = 0; frame < FRAMES; frame++) {
        ulna_binding_sample(played.binding, frame * MOTION_FRAME, played.pose);
        const double shift = farthest_vertex(model->meshes, ulna_pose_properties(played.pose),
                                             weights + frame * MORPHS);
        assert_near(scale * shift, 0, ulna_clip_max_error(played.clip));
    }
    ulna_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_motion_holds_the_bound),
        cmocka_unit_test(a_bound_that_floats_cannot_hold_leaves_exact_keys),
        cmocka_unit_test(one_long_track_under_a_huge_rig_stays_as_keys),
        cmocka_unit_test(hinges_take_far_less_than_free_joints),
        cmocka_unit_test(joints_that_move_together_share_their_cost),
        cmocka_unit_test(rigs_of_every_size_play_the_same_bits),
        cmocka_unit_test(every_instruction_set_compresses_to_the_same_bytes),
        cmocka_unit_test(keyed_at_rest_is_not_the_same_as_unkeyed),
        cmocka_unit_test(morph_weights_hold_the_bound_and_keep_their_zeros),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
