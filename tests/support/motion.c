#include "support/motion.h"

#include "import/model/model.h"
#include "support/mesh_fixture.h"

/* A wave for each of three components. */
typedef struct wave {
    ulna_vec3 sizes, rates, phases;
} wave;

static ulna_vec3 wave_at(const wave *shape, double seconds) {
    return (ulna_vec3){shape->sizes.x * (float)sin(shape->rates.x * seconds + shape->phases.x),
                       shape->sizes.y * (float)sin(shape->rates.y * seconds + shape->phases.y),
                       shape->sizes.z * (float)sin(shape->rates.z * seconds + shape->phases.z)};
}

static ulna_quat rotation_at(motion_kind kind, const wave *shape, double seconds, uint64_t *seed) {
    if (kind == MOTION_JUMPING) {
        return random_rotation(seed);
    }
    const ulna_vec3 v = wave_at(shape, seconds);
    if (kind == MOTION_HINGES) {
        return rotation_degrees(90 * v.x, 0.6, 0.48, 0.64);
    }
    if (kind == MOTION_SPINNING) {
        return rotation_degrees(300 * shape->rates.x * seconds, 0.6, 0, 0.8);
    }
    const ulna_vec3 noise = random_vec3(seed, 0, kind == MOTION_NOISY ? 0.02F : 0);
    const ulna_quat q = {v.x + noise.x, v.y + noise.y, v.z + noise.z, 1};
    const float length =
        sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + 1) * (random_below(seed, 9) ? 1.0F : -1.0F);
    return (ulna_quat){q.x / length, q.y / length, q.z / length, 1 / length};
}

static ulna_quat value_at(motion_kind kind, uint32_t property, const wave *shape, double seconds,
                          uint64_t *seed) {
    if (property == ULNA_NODE_ROTATION) {
        return rotation_at(kind, shape, seconds, seed);
    }
    const ulna_vec3 v = kind == MOTION_JUMPING ? random_vec3(seed, -9, 9) : wave_at(shape, seconds);
    if (property == ULNA_NODE_SCALE) {
        return (ulna_quat){fmaxf(0, 0.6F + 1.5F * v.x), 1 + v.y / 2, -1 + v.z / 2, 0};
    }
    const float travel = kind == MOTION_TRAVELLING ? 25 * (float)seconds : 0;
    return (ulna_quat){v.x / 3, v.y / 3, v.z / 3 + travel, 0};
}

static ulna_sampler make_sampler(ulna_model *model, motion_kind kind, uint32_t property,
                                 uint32_t frame_count, uint64_t *seed) {
    wave shape;
    shape.sizes = random_vec3(seed, 0.05F, 0.7F);
    shape.rates = random_vec3(seed, 0.5F, 8);
    shape.phases = random_vec3(seed, 0, 6);
    const bool mixed = kind == MOTION_MIXED;
    const ulna_interpolation curve = mixed ? random_below(seed, 3) : ULNA_LINEAR;
    const uint32_t count =
        mixed && random_below(seed, 2) ? 1 + random_below(seed, frame_count) : frame_count;
    const bool off_frames = mixed && random_below(seed, 3) == 0;
    const size_t width = property == ULNA_NODE_ROTATION ? 4 : 3,
                 parts = curve == ULNA_CUBIC ? 3 : 1;
    ulna_time *times = fixture_allocate(model, count, sizeof *times);
    float *values = fixture_allocate(model, count * parts * width, sizeof *values);
    for (size_t key = 0; key < count; key++) {
        times[key] = (ulna_time)(key * frame_count / count) * MOTION_FRAME;
        times[key] -= off_frames && key > 0 ? random_below(seed, MOTION_FRAME / 2) : 0;
        const ulna_quat value =
            value_at(kind, property, &shape, ulna_time_to_seconds(times[key]), seed);
        for (size_t i = 0; i < parts * width; i++) {
            values[key * parts * width + i] = random_between(seed, -0.3F, 0.3F);
        }
        float *place = &values[(key * parts + parts / 2) * width];
        const float side = curve == ULNA_CUBIC && value.w < 0 ? -1 : 1;
        memcpy(place, (float[]){side * value.x, side * value.y, side * value.z, side * value.w},
               width * sizeof *place);
    }
    return (ulna_sampler){width == 4 ? ULNA_FLOAT4 : ULNA_FLOAT3, 1, curve, count, times, values,
                          count * parts * width * sizeof *values};
}

ulna_model *motion_model(motion_kind kind, uint32_t joint_count, uint32_t frame_count,
                         uint64_t *seed) {
    ulna_model *model = ulna_model_create();
    const ulna_skeleton *rig = rig_random(seed, joint_count);
    model->nodes = fixture_allocate(model, joint_count, sizeof *model->nodes);
    model->clips = fixture_allocate(model, 1, sizeof *model->clips);
    model->node_count = joint_count;
    model->clip_count = 1;
    ulna_target *targets = fixture_allocate(model, joint_count, sizeof *targets);
    ulna_sampler *samplers = fixture_allocate(model, 3 * joint_count, sizeof *samplers);
    ulna_channel *channels = fixture_allocate(model, 3 * joint_count, sizeof *channels);
    uint32_t count = 0;
    for (uint32_t joint = 0; joint < joint_count; joint++) {
        ulna_model_node *node = &model->nodes[joint];
        *node = ulna_default_node();
        node->parent = ulna_skeleton_joint(rig, joint).parent;
        node->rest = ulna_skeleton_joint(rig, joint).rest;
        node->rest.scale = (ulna_vec3){1, node->rest.scale.y < 0 ? -1 : 1, 1};
        targets[joint] = (ulna_target){ULNA_SCHEMA_NODE, joint, NULL};
        const bool keyed[] = {node->parent == ULNA_NONE, true,
                              kind == MOTION_SCALING && random_below(seed, 3) == 0};
        for (uint32_t property = ULNA_NODE_TRANSLATION; property <= ULNA_NODE_SCALE; property++) {
            if (keyed[property - 1]) {
                samplers[count] = make_sampler(model, kind, property, frame_count, seed);
                channels[count] = (ulna_channel){joint, property, 0, count};
                count++;
            }
        }
    }
    model->clips->frame_time = MOTION_FRAME;
    model->clips->desc = (ulna_clip_desc){.duration = (frame_count - 1) * MOTION_FRAME,
                                          .targets = targets,
                                          .samplers = samplers,
                                          .channels = channels,
                                          .target_count = joint_count,
                                          .sampler_count = count,
                                          .channel_count = count};
    return model;
}

/* Slerp's weights for two unit quaternions, along the shorter arc. */
static void arc_weights(const float *a, const float *b, double share, double weights[2]) {
    double cosine = 0;
    for (int i = 0; i < 4; i++) {
        cosine += (double)a[i] * b[i];
    }
    const double angle = fmax(acos(fmin(fabs(cosine), 1)), 1e-9);
    weights[0] = sin((1 - share) * angle) / sin(angle);
    weights[1] = copysign(sin(share * angle) / sin(angle), cosine);
}

static void play_sampler(const ulna_sampler *sampler, ulna_time time, double *value) {
    const size_t width = ulna_value_components(sampler->type);
    const size_t stride = sampler->interpolation == ULNA_CUBIC ? 3 * width : width;
    size_t key = 0;
    while (key + 1 < sampler->key_count && sampler->times[key + 1] <= time) {
        key++;
    }
    const float *a = (const float *)sampler->values + key * stride + (stride - width) / 2;
    const bool held = key + 1 == sampler->key_count || sampler->interpolation == ULNA_STEP;
    const float *b = held ? a : a + stride;
    const double h = held ? 1 : ulna_time_to_seconds(sampler->times[key + 1] - sampler->times[key]);
    const double u = held ? 0 : ulna_time_to_seconds(time - sampler->times[key]) / h;
    double weights[2] = {1 - u, u};
    if (width == 4) {
        arc_weights(a, b, u, weights);
    }
    for (size_t i = 0; i < width; i++) {
        value[i] = weights[0] * a[i] + weights[1] * b[i];
        if (sampler->interpolation == ULNA_CUBIC) {
            value[i] = a[i] + (3 - 2 * u) * u * u * (b[i] - a[i]) +
                       h * u * (1 - u) * ((1 - u) * a[width + i] - u * (b - width)[i]);
        }
    }
}

void motion_play(const ulna_model *model, ulna_time time, exact_matrix *matrices) {
    const ulna_clip_desc *clip = &model->clips->desc;
    const ulna_channel *channel = clip->channels, *end = channel + clip->channel_count;
    for (uint32_t joint = 0; joint < model->node_count; joint++) {
        const ulna_model_node *node = &model->nodes[joint];
        const ulna_vec3 t = node->rest.translation, s = node->rest.scale;
        double values[3][4] = {{t.x, t.y, t.z}, {0, 0, 0, 1}, {s.x, s.y, s.z}};
        for (; channel < end && channel->target == joint; channel++) {
            play_sampler(&clip->samplers[channel->sampler], time, values[channel->property - 1]);
        }
        matrices[joint] = exact_compose(node->parent == ULNA_NONE ? NULL : &matrices[node->parent],
                                        values[0], values[1], values[2]);
    }
}
