#include "import/edit/fit.h"

#include "import/edit/bones.h"
#include "import/edit/match.h"
#include "runtime/base/algebra.h"

/* Misfits of bones' directions: about 4 degrees on average, and about 18. */
#define CLOSE_MISFIT 0.002F
#define LOOSE_MISFIT 0.05F

/* Ratios this near to 1 come of how files round their numbers. */
#define SAME_RATIO 1e-4F
#define SAME_LENGTH 0.01F

/* So many bones do not all line up by chance. */
enum { TELLING_BONES = 4 };

typedef struct fitter {
    ulna_fit *fit;
    uint32_t count;  /* Nodes of the source, for each of which the arrays have room. */
    uint32_t *bones; /* The nodes at their ends. */
    uint32_t bone_count;
    float *ratios;
    uint32_t top;   /* The paired node without an anchor that has the most animation below it. */
    uint32_t *tops; /* Each paired node's own such ancestor. */
    bool *holders;  /* Nodes such as Blender's Armature, which exporters turn and scale freely. */
} fitter;

/* The root mean square of the lengths of a matrix's axes. */
static float mean_scale(const ulna_matrix *matrix) {
    float sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        sum += vec3_dot(matrix_column(matrix, axis), matrix_column(matrix, axis));
    }
    return sqrtf(sum / 3);
}

static bool name_nodes(const ulna_model *model, ulna_match_side *side, ulna_arena *arena,
                       ulna_error *error) {
    if (!ulna_match_side_create(side, model->node_count, arena, error)) {
        return false;
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        side->names[i] = model->nodes[i].name;
    }
    return true;
}

/* Nodes without names pair by their place, but only if the two hierarchies are the same. */
static void pair_unnamed(const ulna_fit *fit) {
    const ulna_model *a = fit->from.model;
    const ulna_model *b = fit->to.model;
    bool same = a->node_count == b->node_count;
    for (uint32_t i = 0; same && i < a->node_count; i++) {
        same = a->nodes[i].parent == b->nodes[i].parent &&
               (fit->from.partners[i] == i ||
                (ulna_is_unnamed(a->nodes[i].name) && ulna_is_unnamed(b->nodes[i].name)));
    }
    for (uint32_t i = 0; same && i < a->node_count; i++) {
        fit->from.partners[i] = fit->to.partners[i] = i;
    }
}

static bool survey_rig(ulna_fit_rig *rig, ulna_arena *arena, ulna_error *error) {
    const ulna_model *model = rig->model;
    rig->anchors = ULNA_NEW(arena, model->node_count, uint32_t, error);
    rig->gaps = ULNA_NEW(arena, model->node_count, ulna_matrix, error);
    rig->rests = ULNA_NEW(arena, model->node_count, ulna_matrix, error);
    rig->skinned = ULNA_NEW(arena, model->node_count, bool, error);
    if (!rig->anchors || !rig->gaps || !rig->rests || !rig->skinned) {
        return false;
    }
    ulna_model_rest_matrices(model, rig->rests);
    for (uint32_t i = 0; i < model->node_count; i++) {
        const uint32_t parent = model->nodes[i].parent;
        rig->anchors[i] = parent;
        rig->gaps[i] = ULNA_MATRIX_IDENTITY;
        if (parent != ULNA_NONE && rig->partners[parent] == ULNA_NONE) {
            const ulna_matrix local = ulna_matrix_from_transform(&model->nodes[parent].rest);
            rig->anchors[i] = rig->anchors[parent];
            rig->gaps[i] = ulna_matrix_mul(&rig->gaps[parent], &local);
        }
    }
    for (uint32_t i = 0; i < model->skin_count; i++) {
        for (uint32_t slot = 0; slot < model->skins[i].slot_count; slot++) {
            rig->skinned[model->skins[i].nodes[slot]] = true;
        }
    }
    return true;
}

bool ulna_fit_hangs_alike(const ulna_fit *fit, uint32_t node) {
    const uint32_t anchor = fit->from.anchors[node];
    return fit->to.anchors[fit->from.partners[node]] ==
           (anchor == ULNA_NONE ? ULNA_NONE : fit->from.partners[anchor]);
}

static ulna_vec3 bone_in_model_space(const ulna_fit_rig *rig, uint32_t node) {
    return vec3_sub(matrix_column(&rig->rests[node], 3),
                    matrix_column(&rig->rests[rig->anchors[node]], 3));
}

static ulna_vec3 bone_in_anchor_space(const ulna_fit_rig *rig, uint32_t node) {
    return matrix_apply_point(&rig->gaps[node], rig->model->nodes[node].rest.translation);
}

static float reach(const ulna_fit_rig *rig) {
    float farthest = 0;
    for (uint32_t i = 0; i < rig->model->node_count; i++) {
        if (rig->partners[i] != ULNA_NONE) {
            farthest = fmaxf(farthest, vec3_length(matrix_column(&rig->rests[i], 3)));
        }
    }
    return farthest;
}

/* Lists the bones that are long enough to have a direction, and the ratios of their lengths. */
static void find_bones(fitter *work) {
    const ulna_fit *fit = work->fit;
    const float shortest_from = 1e-4F * reach(&fit->from);
    const float shortest_to = 1e-4F * reach(&fit->to);
    for (uint32_t i = 0; i < work->count; i++) {
        const uint32_t partner = fit->from.partners[i];
        if (partner == ULNA_NONE || fit->from.anchors[i] == ULNA_NONE ||
            !ulna_fit_hangs_alike(fit, i)) {
            continue;
        }
        const float from = vec3_length(bone_in_model_space(&fit->from, i));
        const float to = vec3_length(bone_in_model_space(&fit->to, partner));
        if (from > shortest_from && to > shortest_to && isnormal(to / from)) {
            work->ratios[work->bone_count] = to / from;
            work->bones[work->bone_count++] = i;
        }
    }
}

static void find_top(fitter *work, uint32_t *votes) {
    const ulna_fit_rig *from = &work->fit->from;
    for (uint32_t i = 0; i < work->count; i++) {
        const uint32_t anchor = from->anchors[i];
        work->tops[i] = from->partners[i] == ULNA_NONE ? ULNA_NONE
                        : anchor == ULNA_NONE          ? i
                                                       : work->tops[anchor];
    }
    for (uint32_t i = 0; i < from->model->clip_count; i++) {
        const ulna_clip_desc *clip = &from->model->clips[i].desc;
        for (uint32_t j = 0; j < clip->target_count; j++) {
            const ulna_target *target = &clip->targets[j];
            const uint32_t top =
                target->schema == ULNA_SCHEMA_NODE ? work->tops[target->object] : ULNA_NONE;
            if (top != ULNA_NONE) {
                votes[top]++;
                work->top =
                    work->top == ULNA_NONE || votes[top] > votes[work->top] ? top : work->top;
            }
        }
    }
}

static float settle_ratio(float ratio) {
    return fabsf(ratio - 1) < SAME_RATIO ? 1 : ratio;
}

/* Another character may well be half or twice as tall. Beyond that, the units differ. */
static float fit_scale(fitter *work) {
    const float ratio = ulna_median_ratio(work->ratios, work->bone_count);
    uint32_t agreeing = 0;
    for (uint32_t i = 0; i < work->bone_count; i++) {
        agreeing += fabsf(work->ratios[i] / ratio - 1) < SAME_LENGTH;
    }
    work->fit->same_rig = agreeing >= 2 && 4 * agreeing >= 3 * work->bone_count;
    work->fit->doubtful = !work->fit->same_rig && work->bone_count >= TELLING_BONES;
    return work->fit->same_rig || ratio < 0.5F || ratio > 2 ? settle_ratio(ratio) : 1;
}

/* How far the top's nodes rest from their partners, in all. */
static float distance_under(const fitter *work, const ulna_transform *world) {
    const ulna_fit *fit = work->fit;
    const ulna_matrix matrix = ulna_matrix_from_transform(world);
    float sum = 0;
    for (uint32_t i = 0; i < work->count; i++) {
        if (work->tops[i] == work->top) {
            const ulna_vec3 from =
                matrix_apply_point(&matrix, matrix_column(&fit->from.rests[i], 3));
            sum += vec3_length(
                vec3_sub(from, matrix_column(&fit->to.rests[fit->from.partners[i]], 3)));
        }
    }
    return sum;
}

static bool fits_far_better(const fitter *work, const ulna_transform *world) {
    return distance_under(work, world) < 0.5F * distance_under(work, &work->fit->world);
}

/* One file may simply lack the nodes above the top, and still hold the same local transforms. */
static void try_same_locals(fitter *work) {
    ulna_fit *fit = work->fit;
    ulna_matrix undo;
    if (!ulna_fit_hangs_alike(fit, work->top) ||
        !ulna_matrix_invert(&fit->from.gaps[work->top], &undo)) {
        return;
    }
    const ulna_matrix matrix = ulna_matrix_mul(&fit->to.gaps[fit->from.partners[work->top]], &undo);
    ulna_transform world = ulna_matrix_to_transform(&matrix, &ULNA_TRANSFORM_IDENTITY);
    if (work->bone_count > 0) {
        const float factor = settle_ratio(fit->world.scale.x / mean_scale(&matrix));
        world.scale = vec3_scale(world.scale, factor);
    }
    if (fits_far_better(work, &world)) {
        fit->world = world;
    }
}

/* Or it may have other axes without saying so, as BVH must. */
static void try_other_axes(fitter *work, const ulna_bearings *bones) {
    ulna_fit *fit = work->fit;
    const ulna_transform world = {.rotation = ulna_bearings_best_turn(bones),
                                  .scale = fit->world.scale};
    if (ulna_bearings_misfit(bones, fit->world.rotation) > LOOSE_MISFIT &&
        ulna_bearings_misfit(bones, world.rotation) < CLOSE_MISFIT &&
        (bones->count >= TELLING_BONES || fits_far_better(work, &world))) {
        fit->world = world;
    }
}

/* The frame that a node has if both files rest in one pose. */
static ulna_frame frame_at_rest(const ulna_fit *fit, uint32_t node) {
    const ulna_matrix world = ulna_matrix_from_transform(&fit->world);
    const ulna_matrix from = ulna_matrix_mul(&world, &fit->from.rests[node]);
    ulna_matrix undo;
    if (ulna_matrix_invert(&from, &undo)) {
        const ulna_matrix frame = ulna_matrix_mul(&undo, &fit->to.rests[fit->from.partners[node]]);
        const float scale = mean_scale(&frame);
        if (isnormal(scale)) {
            return (ulna_frame){ulna_matrix_to_transform(&frame, &ULNA_TRANSFORM_IDENTITY).rotation,
                                settle_ratio(scale)};
        }
    }
    return (ulna_frame){ULNA_QUAT_IDENTITY, 1};
}

static bool takes_axes_to_axes(ulna_quat turn) {
    const ulna_vec3 x = quat_rotate(turn, (ulna_vec3){1, 0, 0});
    const ulna_vec3 y = quat_rotate(turn, (ulna_vec3){0, 1, 0});
    return fabsf(x.x) + fabsf(x.y) + fabsf(x.z) + fabsf(y.x) + fabsf(y.y) + fabsf(y.z) < 2.001F;
}

/* A holder has paired nodes below it, is no joint of a skin, and stands at the origin. */
static void find_holders(fitter *work) {
    const ulna_fit *fit = work->fit;
    const float near = 1e-4F * reach(&fit->from);
    for (uint32_t i = 0; i < work->count; i++) {
        if (fit->from.partners[i] != ULNA_NONE && fit->from.anchors[i] != ULNA_NONE) {
            work->holders[fit->from.anchors[i]] = true;
        }
    }
    for (uint32_t i = 0; i < work->count; i++) {
        const uint32_t anchor = fit->from.anchors[i];
        work->holders[i] = work->holders[i] && (anchor == ULNA_NONE || work->holders[anchor]) &&
                           !fit->to.skinned[fit->from.partners[i]] &&
                           vec3_length(matrix_column(&fit->from.rests[i], 3)) <= near &&
                           takes_axes_to_axes(fit->frames[i].rotation);
    }
}

/*
 * A bone's offset from its anchor is the same in any pose, so offsets show whether all joints share
 * one frame. If they do not, but the rest poses are alike, each keeps its frame at rest.
 */
static void fit_frames(fitter *work, float rest_misfit) {
    ulna_fit *fit = work->fit;
    ulna_bearings offsets = {0};
    for (uint32_t i = 0; i < work->bone_count; i++) {
        const uint32_t node = work->bones[i];
        if (!work->holders[fit->from.anchors[node]]) {
            ulna_bearings_add(&offsets, bone_in_anchor_space(&fit->to, fit->from.partners[node]),
                              bone_in_anchor_space(&fit->from, node));
        }
    }
    ulna_frame shared = {ulna_bearings_best_turn(&offsets), 1};
    if (ulna_bearings_misfit(&offsets, shared.rotation) >
        0.25F * ulna_bearings_misfit(&offsets, ULNA_QUAT_IDENTITY)) {
        shared.rotation = ULNA_QUAT_IDENTITY;
    }
    const float shared_misfit = ulna_bearings_misfit(&offsets, shared.rotation);
    const bool each_its_own = shared_misfit > CLOSE_MISFIT && rest_misfit < 0.25F * shared_misfit;
    fit->doubtful |= (each_its_own ? rest_misfit : shared_misfit) > LOOSE_MISFIT;

    uint32_t count = 0;
    for (uint32_t i = 0; i < work->count; i++) {
        if (fit->from.partners[i] != ULNA_NONE && !work->holders[i]) {
            work->ratios[count++] = fit->frames[i].scale;
        }
    }
    shared.scale = ulna_median_ratio(work->ratios, count);
    for (uint32_t i = 0; i < work->count; i++) {
        if (!work->holders[i]) {
            fit->frames[i].scale = shared.scale;
            fit->frames[i].rotation = each_its_own ? fit->frames[i].rotation : shared.rotation;
        }
    }
}

static void fit_rigs(fitter *work) {
    ulna_fit *fit = work->fit;
    find_bones(work);
    const float scale = fit_scale(work);
    fit->world.scale = (ulna_vec3){scale, scale, scale};
    ulna_bearings bones = {0};
    for (uint32_t i = 0; i < work->bone_count; i++) {
        ulna_bearings_add(&bones, bone_in_model_space(&fit->from, work->bones[i]),
                          bone_in_model_space(&fit->to, fit->from.partners[work->bones[i]]));
    }
    if (work->top != ULNA_NONE) {
        try_same_locals(work);
        try_other_axes(work, &bones);
    }
    for (uint32_t i = 0; i < work->count; i++) {
        if (fit->from.partners[i] != ULNA_NONE) {
            fit->frames[i] = frame_at_rest(fit, i);
        }
    }
    find_holders(work);
    fit_frames(work, ulna_bearings_misfit(&bones, fit->world.rotation));
}

bool ulna_fit_create(ulna_fit *fit, const ulna_model *source, const ulna_model *model,
                     ulna_arena *arena, ulna_error *error) {
    ulna_match_side from;
    ulna_match_side to;
    if (!name_nodes(source, &from, arena, error) || !name_nodes(model, &to, arena, error) ||
        !ulna_match_loosely(&from, &to, arena, error)) {
        return false;
    }
    const uint32_t count = source->node_count;
    *fit = (ulna_fit){.from = {.model = source, .partners = from.partners},
                      .to = {.model = model, .partners = to.partners},
                      .world = ULNA_TRANSFORM_IDENTITY,
                      .frames = ULNA_NEW(arena, count, ulna_frame, error)};
    pair_unnamed(fit);
    fitter work = {.fit = fit,
                   .count = count,
                   .bones = ULNA_NEW(arena, count, uint32_t, error),
                   .ratios = ULNA_NEW(arena, count, float, error),
                   .top = ULNA_NONE,
                   .tops = ULNA_NEW(arena, count, uint32_t, error),
                   .holders = ULNA_NEW(arena, count, bool, error)};
    uint32_t *votes = ULNA_NEW(arena, count, uint32_t, error);
    if (!fit->frames || !work.bones || !work.ratios || !work.tops || !work.holders || !votes ||
        !survey_rig(&fit->from, arena, error) || !survey_rig(&fit->to, arena, error)) {
        return false;
    }
    find_top(&work, votes);
    fit_rigs(&work);
    return true;
}
