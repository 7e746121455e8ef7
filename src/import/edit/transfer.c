#include "import/edit/transfer.h"

#include "import/edit/timeline.h"
#include "runtime/base/algebra.h"
#include "runtime/clip/evaluate.h"

#include <string.h>

#define ROUNDING 1e-5F

enum { PARTS = 3 };

static const struct part {
    uint32_t property;
    ulna_value_type type;
    size_t offset, size;
} parts[PARTS] = {
    {ULNA_NODE_TRANSLATION, ULNA_FLOAT3, offsetof(ulna_transform, translation), sizeof(ulna_vec3)},
    {ULNA_NODE_ROTATION, ULNA_FLOAT4, offsetof(ulna_transform, rotation), sizeof(ulna_quat)},
    {ULNA_NODE_SCALE, ULNA_FLOAT3, offsetof(ulna_transform, scale), sizeof(ulna_vec3)},
};

/* What one clip does with a node of the source. */
typedef struct node_motion {
    uint32_t channels[PARTS]; /* 1 + the index, or 0. */
    bool driven;              /* It, or an ancestor, has a channel. */
    bool gap_moves;           /* A node between it and its anchor leaves its rest. */
    bool passes_motion_on;    /* It has no partner, and it or its gap moves. */
    bool shapes_samples;      /* A sampled node's local transform depends on it. */
    char *samples[PARTS];     /* If it is sampled. */
    ulna_transform sample;    /* The latest. */
} node_motion;

bool ulna_is_transform(ulna_channel_address address) {
    return address.schema == ULNA_SCHEMA_NODE && address.property <= ULNA_NODE_SCALE;
}

static bool leaves_rest(const ulna_sampler *keys, const ulna_transform *rest, int part) {
    float values[4];
    memcpy(values, (const char *)rest + parts[part].offset, parts[part].size);
    const size_t width = parts[part].size / sizeof(float);
    bool leaves = false;
    for (size_t i = 0; i < keys->values_size / sizeof(float) && !leaves; i++) {
        const bool is_tangent = keys->interpolation == ULNA_CUBIC && i / width % 3 != 1;
        const float still = is_tangent ? 0 : values[i % width];
        leaves = fabsf(((const float *)keys->values)[i] - still) > 1e-6F * (1 + fabsf(still));
    }
    return leaves;
}

static void survey_motion(const ulna_fit *fit, const ulna_clip_desc *clip, node_motion *motions) {
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        const ulna_channel_address address = ulna_channel_address_of(clip, i);
        if (ulna_is_transform(address)) {
            const int part = (int)address.property - ULNA_NODE_TRANSLATION;
            node_motion *motion = &motions[address.object];
            motion->channels[part] = i + 1;
            motion->driven = true;
            motion->passes_motion_on |=
                fit->from.partners[address.object] == ULNA_NONE &&
                leaves_rest(ulna_channel_sampler(clip, i),
                            &fit->from.model->nodes[address.object].rest, part);
        }
    }
    for (uint32_t i = 0; i < fit->from.model->node_count; i++) {
        const uint32_t parent = fit->from.model->nodes[i].parent;
        if (parent != ULNA_NONE) {
            motions[i].driven |= motions[parent].driven;
            motions[i].gap_moves = motions[parent].passes_motion_on;
            motions[i].passes_motion_on |=
                motions[i].gap_moves && fit->from.partners[i] == ULNA_NONE;
        }
    }
}

static ulna_matrix frame_matrix(ulna_frame frame) {
    return ulna_matrix_from_transform(&(ulna_transform){
        .rotation = frame.rotation, .scale = {frame.scale, frame.scale, frame.scale}});
}

/* `undo` inverted, times `matrix`. What is flattened cannot be undone, and is passed over. */
static ulna_matrix relative_to(const ulna_matrix *undo, const ulna_matrix *matrix) {
    ulna_matrix inverse;
    return ulna_matrix_invert(undo, &inverse) ? ulna_matrix_mul(&inverse, matrix) : *matrix;
}

/* From the space of a node's parent in the source to that of its partner's parent. */
static ulna_matrix change_of_parent(const ulna_fit *fit, uint32_t node) {
    const uint32_t anchor = fit->from.anchors[node];
    ulna_matrix from = fit->from.gaps[node];
    ulna_matrix to = fit->to.gaps[fit->from.partners[node]];
    if (anchor == ULNA_NONE) {
        const ulna_matrix world = ulna_matrix_from_transform(&fit->world);
        from = ulna_matrix_mul(&world, &from);
    } else {
        const ulna_matrix frame = frame_matrix(fit->frames[anchor]);
        to = ulna_matrix_mul(&frame, &to);
    }
    bool same = true;
    for (int column = 0; column < 4; column++) {
        const ulna_vec3 axis = matrix_column(&to, column);
        same &=
            vec3_length(vec3_sub(axis, matrix_column(&from, column))) <= 1e-6F * vec3_length(axis);
    }
    return same ? ULNA_MATRIX_IDENTITY : relative_to(&to, &from);
}

/* False if the change stretches unevenly or mirrors, which keys cannot take one for one. */
static bool find_reframing(const ulna_fit *fit, uint32_t node, ulna_reframing *reframing) {
    const ulna_matrix change = change_of_parent(fit, node);
    *reframing = (ulna_reframing){ulna_matrix_to_transform(&change, &ULNA_TRANSFORM_IDENTITY),
                                  fit->frames[node]};
    const ulna_vec3 scale = reframing->before.scale;
    return fabsf(scale.y - scale.x) + fabsf(scale.z - scale.x) <= ROUNDING * scale.x;
}

static ulna_channel_address part_address(const ulna_fit *fit, uint32_t node, int part) {
    return (ulna_channel_address){ULNA_SCHEMA_NODE, fit->from.partners[node], parts[part].property,
                                  0};
}

/* Exporters drop a rotation's keys where it never changes, and leave its value as the rest. */
static void hold_rest_rotation(const ulna_fit *fit, uint32_t node, const ulna_reframing *reframing,
                               ulna_editor *editor) {
    static const ulna_time start = 0;
    const ulna_quat own = fit->to.model->nodes[fit->from.partners[node]].rest.rotation;
    const ulna_quat held = ulna_reframe(reframing, &fit->from.model->nodes[node].rest).rotation;
    const ulna_quat change = quat_mul(quat_conjugate(own), held);
    if (vec3_length((ulna_vec3){change.x, change.y, change.z}) <= ROUNDING) {
        return;
    }
    ulna_quat *value = ulna_editor_allocate(editor, 1, sizeof *value);
    if (value) {
        *value = held;
        ulna_editor_add(
            editor, part_address(fit, node, 1),
            &(ulna_sampler){ULNA_FLOAT4, 1, ULNA_LINEAR, 1, &start, value, sizeof held});
    }
}

static void map_keys(const ulna_fit *fit, uint32_t node, const node_motion *motion,
                     const ulna_reframing *reframing, ulna_editor *editor) {
    for (int part = 0; part < PARTS; part++) {
        if (motion->channels[part]) {
            const ulna_key_map map = ulna_key_map_reframing(reframing, parts[part].property);
            ulna_editor_map(editor, part_address(fit, node, part), motion->channels[part] - 1,
                            &map);
        } else if (parts[part].property == ULNA_NODE_ROTATION && fit->same_rig) {
            hold_rest_rotation(fit, node, reframing, editor);
        }
    }
}

/* The source's nodes at one time, in the model's space. */
static void pose_source(const ulna_fit *fit, const ulna_clip_desc *clip, const node_motion *motions,
                        ulna_time time, ulna_matrix *matrices) {
    const ulna_matrix world = ulna_matrix_from_transform(&fit->world);
    for (uint32_t i = 0; i < fit->from.model->node_count; i++) {
        const ulna_model_node *node = &fit->from.model->nodes[i];
        ulna_transform local = node->rest;
        for (int part = 0; part < PARTS; part++) {
            if (motions[i].channels[part]) {
                ulna_sampler_evaluate(ulna_channel_sampler(clip, motions[i].channels[part] - 1),
                                      time, parts[part].property == ULNA_NODE_ROTATION,
                                      (char *)&local + parts[part].offset);
            }
        }
        const ulna_matrix matrix = ulna_matrix_from_transform(&local);
        matrices[i] =
            ulna_matrix_mul(node->parent == ULNA_NONE ? &world : &matrices[node->parent], &matrix);
    }
}

static ulna_matrix partner_matrix(const ulna_fit *fit, const ulna_matrix *matrices, uint32_t node) {
    const ulna_matrix frame = frame_matrix(fit->frames[node]);
    return ulna_matrix_mul(&matrices[node], &frame);
}

static void sample_node(const ulna_fit *fit, const ulna_matrix *matrices, uint32_t node,
                        node_motion *motion, size_t key) {
    const uint32_t partner = fit->from.partners[node];
    const uint32_t anchor = fit->to.anchors[partner];
    ulna_matrix parent = fit->to.gaps[partner];
    if (anchor != ULNA_NONE) {
        const ulna_matrix above = partner_matrix(fit, matrices, fit->to.partners[anchor]);
        parent = ulna_matrix_mul(&above, &parent);
    }
    const ulna_matrix matrix = partner_matrix(fit, matrices, node);
    const ulna_matrix local = relative_to(&parent, &matrix);
    motion->sample = ulna_matrix_to_transform(&local, &motion->sample);
    for (int part = 0; part < PARTS; part++) {
        memcpy(motion->samples[part] + key * parts[part].size,
               (const char *)&motion->sample + parts[part].offset, parts[part].size);
    }
}

static ulna_timeline sample_times(const ulna_fit *fit, node_motion *motions, const uint32_t *nodes,
                                  uint32_t node_count, ulna_editor *editor) {
    for (uint32_t i = 0; i < node_count; i++) {
        const uint32_t anchor = fit->to.anchors[fit->from.partners[nodes[i]]];
        motions[nodes[i]].shapes_samples = true;
        if (anchor != ULNA_NONE) {
            motions[fit->to.partners[anchor]].shapes_samples = true;
        }
    }
    uint32_t *channels =
        ulna_editor_allocate(editor, editor->from.desc.channel_count, sizeof *channels);
    uint32_t count = 0;
    for (uint32_t i = fit->from.model->node_count; channels && i-- > 0;) {
        const uint32_t parent = fit->from.model->nodes[i].parent;
        if (parent != ULNA_NONE) {
            motions[parent].shapes_samples |= motions[i].shapes_samples;
        }
        for (int part = 0; motions[i].shapes_samples && part < PARTS; part++) {
            if (motions[i].channels[part]) {
                channels[count++] = motions[i].channels[part] - 1;
            }
        }
    }
    return ulna_timeline_of(editor, channels, count);
}

static void sample_nodes(const ulna_fit *fit, node_motion *motions, const uint32_t *nodes,
                         uint32_t node_count, ulna_editor *editor) {
    const ulna_timeline timeline = sample_times(fit, motions, nodes, node_count, editor);
    const uint32_t key_count = timeline.count;
    const ulna_time *times = timeline.times;
    ulna_matrix *matrices =
        ulna_editor_allocate(editor, fit->from.model->node_count, sizeof *matrices);
    for (uint32_t i = 0; i < node_count; i++) {
        node_motion *motion = &motions[nodes[i]];
        motion->sample = fit->to.model->nodes[fit->from.partners[nodes[i]]].rest;
        for (int part = 0; part < PARTS; part++) {
            motion->samples[part] = ulna_editor_allocate(editor, key_count, parts[part].size);
            ulna_editor_add(editor, part_address(fit, nodes[i], part),
                            &(ulna_sampler){parts[part].type, 1, timeline.interpolation, key_count,
                                            times, motion->samples[part],
                                            key_count * parts[part].size});
        }
    }
    for (uint32_t key = 0; key < key_count && !editor->result; key++) {
        pose_source(fit, &editor->from.desc, motions, times[key], matrices);
        for (uint32_t i = 0; i < node_count; i++) {
            sample_node(fit, matrices, nodes[i], &motions[nodes[i]], key);
        }
    }
}

void ulna_transfer_transforms(const ulna_fit *fit, ulna_editor *editor) {
    const uint32_t count = fit->from.model->node_count;
    node_motion *motions = ulna_editor_allocate(editor, count, sizeof *motions);
    uint32_t *sampled = ulna_editor_allocate(editor, count, sizeof *sampled);
    if (!motions || !sampled) {
        return;
    }
    survey_motion(fit, &editor->from.desc, motions);
    uint32_t sampled_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        ulna_reframing reframing;
        if (fit->from.partners[i] == ULNA_NONE || !motions[i].driven) {
            continue;
        }
        if (!motions[i].gap_moves && ulna_fit_hangs_alike(fit, i) &&
            find_reframing(fit, i, &reframing)) {
            map_keys(fit, i, &motions[i], &reframing, editor);
        } else {
            sampled[sampled_count++] = i;
        }
    }
    if (sampled_count) {
        sample_nodes(fit, motions, sampled, sampled_count, editor);
    }
}
