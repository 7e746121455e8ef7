/*
 * Binding an animator. The same walk runs twice: without memory it only adds up what it would
 * take, and with memory it fills that in.
 */
#include "runtime/animator/calm.h"
#include "runtime/animator/history.h"
#include "runtime/animator/mirror.h"
#include "runtime/animator/plan.h"
#include "runtime/animator/pose.h"
#include "runtime/animator/root.h"
#include "runtime/animator/space.h"
#include "runtime/animator/sync.h"

typedef struct builder {
    const ulna_plan *plan;
    ulna_animator *animator; /* NULL while measuring. */
    ulna_bound_point *points;
    ulna_pose *spare;
    uint64_t size, history_size;
    ulna_result result;
} builder;

/* NULL while measuring, and after a failure. */
static void *take(builder *build, uint64_t count, uint64_t size) {
    const uint32_t offset = ulna_blob_reserve(&build->size, count, size, ULNA_ALIGNMENT);
    return build->animator && !build->result ? ulna_at(build->animator, offset) : NULL;
}

static ulna_bound_clip bind_clip(builder *build, const ulna_clip *clip) {
    const ulna_plan *plan = build->plan;
    ulna_bound_clip bound = {.duration = ulna_clip_duration(clip),
                             .events = ULNA_CLIP_TABLE(ulna_stored_event, clip, events),
                             .event_count = ulna_clip_event_count(clip),
                             .clip = clip};
    const size_t size = ulna_binding_size(clip, plan->skeleton);
    void *memory = take(build, size, 1);
    if (memory) {
        const ulna_result result = ulna_binding_create(clip, plan->skeleton, memory, size,
                                                       &bound.binding, NULL, plan->error);
        build->result = result == ULNA_ERROR_BIND_NO_MATCH && plan->desc->detail ? ULNA_OK : result;
    }
    return bound;
}

static void trace_clip(builder *build, const ulna_clip *clip, ulna_bound_clip *bound) {
    const uint32_t parts = build->plan->desc->root_motion;
    ulna_path_key *keys = take(build, parts ? ulna_path_room(clip) : 0, sizeof *keys);
    if (keys && bound && bound->binding && build->animator->root_joint != ULNA_NONE) {
        ulna_root_trace(bound, build->animator->root_joint, parts, keys);
    }
}

static void choose_root(builder *build) {
    const ulna_plan *plan = build->plan;
    const ulna_animator_desc *desc = plan->desc;
    const char *name = desc->root_joint;
    if (!name && desc->graph && desc->graph->root_joint) {
        name = ulna_graph_string(desc->graph, desc->graph->root_joint);
    }
    /* The first layer's points come first. */
    const uint32_t point_count =
        plan->layer_count > 1
            ? ulna_plan_state(plan, ulna_plan_layer(plan, 1).states.first).points.first
            : plan->point_count;
    uint32_t joint = name ? ulna_plan_find_joint(plan, name) : ULNA_NONE;
    if (name && joint == ULNA_NONE) {
        ulna_error_prefix(plan->error, "root joint");
        build->result = ULNA_ERROR_NOT_FOUND;
    } else if (desc->root_motion) {
        joint = name ? ulna_plan_kept_joint(plan, joint)
                     : ulna_root_find(plan->skeleton, build->points, point_count,
                                      (uint32_t *)(void *)build->spare);
        build->animator->root_joint = joint;
    }
}

/* Points that name one clip share its binding and its path. */
static void bind_points(builder *build) {
    const ulna_plan *plan = build->plan;
    ulna_bound_point *points = build->points = take(build, plan->point_count, sizeof *points);
    for (uint32_t i = 0; i < plan->point_count; i++) {
        if (ulna_plan_point(plan, i).original == i) {
            const ulna_bound_clip bound = bind_clip(build, ulna_plan_clip(plan, i));
            if (points) {
                points[i].clip = bound;
            }
        }
    }
    if (points && !build->result) {
        choose_root(build);
    }
    for (uint32_t i = 0; i < plan->point_count; i++) {
        const ulna_stored_point stored = ulna_plan_point(plan, i);
        if (stored.original == i) {
            trace_clip(build, ulna_plan_clip(plan, i), points ? &points[i].clip : NULL);
        }
        if (points) {
            points[i] = (ulna_bound_point){.at = {stored.at[0], stored.at[1]},
                                           .mirror = stored.mirror,
                                           .clip = points[stored.original].clip};
        }
    }
}

static void bind_state(builder *build, uint32_t index) {
    const ulna_plan *plan = build->plan;
    const ulna_stored_state stored = ulna_plan_state(plan, index);
    const uint32_t count = stored.points.count;
    uint32_t room = 1;
    for (uint32_t i = 0; i < count && count > 1; i++) {
        const uint32_t original = ulna_plan_point(plan, stored.points.first + i).original;
        const uint32_t needed = ulna_segment_room(ulna_plan_clip(plan, original));
        room = needed > room ? needed : room;
    }
    const bool is_plane = stored.kind == ULNA_STATE_PLANE;
    ulna_segment *segments = take(build, count * room, sizeof *segments);
    ulna_triangle *triangles =
        take(build, is_plane ? ulna_triangle_room(count) : 0, sizeof *triangles);
    if (!segments) {
        return;
    }
    ulna_bound_state *states = build->animator->states, *state = &states[index];
    *state = (ulna_bound_state){.stored = stored,
                                .points = build->points + stored.points.first,
                                .triangles = triangles,
                                .name = ulna_plan_state_name(plan, index)};
    if (stored.parent != ULNA_NONE) {
        const ulna_bound_state *parent = &states[stored.parent];
        state->outer = parent->stored.transitions.count ? parent : parent->outer;
    }
    ulna_state_guard(&plan->view, state);
    for (uint32_t i = 0; i < count; i++) {
        state->points[i].segments = segments + i * room;
    }
    if (count > 0) {
        ulna_state_segment(state);
        ulna_state_mark_cells(state);
    }
    if (is_plane) {
        ulna_plane_triangulate(state);
    }
}

/* Gives each state of an additive layer the pose that it subtracts. */
static void bind_references(builder *build, const ulna_stored_layer *layer) {
    const ulna_plan *plan = build->plan;
    const ulna_clip *clip = ulna_plan_reference(plan, layer);
    ulna_bound_clip common = {0};
    if (clip) {
        common = bind_clip(build, clip);
        trace_clip(build, clip, &common);
    }
    for (uint32_t i = layer->states.first; i < layer->states.first + layer->states.count; i++) {
        if (ulna_plan_state(plan, i).kind >= ULNA_STATE_EMPTY) {
            continue;
        }
        ulna_pose *pose = take(build, ulna_pose_size(plan->skeleton), 1);
        if (pose) {
            ulna_bound_state *state = &build->animator->states[i];
            const bool own = !clip && state->stored.points.count > 0;
            ulna_clip_show(build->animator, own ? &state->points[0].clip : &common, 0,
                           own && state->points[0].mirror, build->spare, pose);
            state->reference = pose;
        }
    }
}

static const float *bind_mask(builder *build, ulna_run entries) {
    const ulna_plan *plan = build->plan;
    float *mask =
        entries.count ? take(build, ulna_skeleton_joint_count(plan->skeleton), sizeof *mask) : NULL;
    for (uint32_t i = 0; mask && i < entries.count; i++) {
        const ulna_stored_mask *entry = &plan->view.masks[entries.first + i];
        const char *name = ulna_graph_string(plan->desc->graph, entry->joint);
        const uint32_t joint = ulna_plan_kept_joint(plan, ulna_plan_find_joint(plan, name));
        if (joint != ULNA_NONE) {
            ulna_skeleton_mask_branch(plan->skeleton, joint, entry->weight, mask);
        }
    }
    return mask;
}

static bool needs_history(const ulna_plan *plan, ulna_run states) {
    bool needed = !plan->desc->graph;
    for (uint32_t i = states.first; i < states.first + states.count && !needed; i++) {
        const ulna_run ways = plan->view.states[i].transitions;
        for (uint32_t way = ways.first; way < ways.first + ways.count; way++) {
            needed = needed || plan->view.transitions[way].inertial;
        }
    }
    return needed;
}

static void bind_layer(builder *build, uint32_t index) {
    const ulna_plan *plan = build->plan;
    ulna_bound_layer layer = {.stored = ulna_plan_layer(plan, index), .history = ULNA_NONE};
    layer.mask = bind_mask(build, layer.stored.mask);
    if (layer.stored.additive) {
        bind_references(build, &layer.stored);
    }
    if (needs_history(plan, layer.stored.states)) {
        layer.history = (uint32_t)build->history_size;
        build->history_size += ulna_trail_size((uint32_t)ulna_pose_size(plan->skeleton));
    }
    if (build->animator) {
        build->animator->layers[index] = layer;
    }
}

static void bind_rig(builder *build) {
    const ulna_plan *plan = build->plan;
    const ulna_skeleton *skeleton = plan->skeleton;
    const size_t pose_size = ulna_pose_size(skeleton);
    ulna_bound_layer *layers = take(build, plan->layer_count, sizeof *layers);
    ulna_bound_state *states = take(build, plan->state_count, sizeof *states);
    void *mirror = take(build, ulna_mirror_size(skeleton), 1);
    void *difference = take(build, pose_size, 1);
    build->spare = take(build, pose_size, 1);
    ulna_animator *animator = build->animator;
    if (!animator) {
        return;
    }
    ulna_pose *nothing = ulna_pose_create(skeleton, difference);
    ulna_pose_difference(skeleton, nothing, nothing, nothing);
    const ulna_graph *graph = plan->desc->graph;
    *animator = (ulna_animator){.layers = layers,
                                .states = states,
                                .view = plan->view,
                                .layer_count = plan->layer_count,
                                .parameter_count = graph ? graph->parameters.count : 0,
                                .root_joint = ULNA_NONE,
                                .pose_size = (uint32_t)pose_size,
                                .skeleton = skeleton,
                                .mirror = ulna_mirror_create(skeleton, mirror),
                                .no_difference = nothing};
    animator->reflection[0] = animator->mirror->normal.x;
    animator->reflection[1] = animator->mirror->normal.z;
}

static builder walk(const ulna_plan *plan, void *memory) {
    builder build = {.plan = plan, .animator = memory, .size = sizeof(ulna_animator)};
    bind_rig(&build);
    bind_points(&build);
    for (uint32_t i = 0; i < plan->state_count; i++) {
        bind_state(&build, i);
    }
    for (uint32_t i = 0; i < plan->layer_count; i++) {
        bind_layer(&build, i);
    }
    build.size = ulna_round_up(build.size, ULNA_ALIGNMENT);
    return build;
}

size_t ulna_animator_size(const ulna_animator_desc *desc) {
    ulna_plan plan;
    const uint64_t size = ulna_plan_create(desc, &plan, NULL) ? 0 : walk(&plan, NULL).size;
    return size <= UINT32_MAX ? (size_t)size : 0;
}

ulna_result ulna_animator_create(const ulna_animator_desc *desc, void *memory, size_t size,
                                 const ulna_animator **animator, ulna_error *error) {
    *animator = NULL;
    ulna_plan plan;
    ulna_result result = ulna_plan_create(desc, &plan, error);
    if (result) {
        return result;
    }
    const builder measured = walk(&plan, NULL);
    if (measured.history_size > UINT32_MAX) {
        return ULNA_FAIL(error, ULNA_ERROR_LIMIT, "a history would be past the limit of 4 GiB");
    }
    result = ulna_check_memory("animator", memory, size, measured.size, error);
    if (result) {
        return result;
    }
    const builder built = walk(&plan, memset(memory, 0, (size_t)measured.size));
    built.animator->history_size = (uint32_t)built.history_size;
    *animator = built.result ? NULL : built.animator;
    return built.result;
}

const ulna_skeleton *ulna_animator_skeleton(const ulna_animator *animator) {
    return animator->skeleton;
}

uint32_t ulna_animator_root_joint(const ulna_animator *animator) {
    return animator->root_joint;
}

uint32_t ulna_animator_layer_count(const ulna_animator *animator) {
    return animator->layer_count;
}
