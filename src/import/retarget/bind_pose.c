#include "import/retarget/bind_pose.h"

#include "runtime/retarget/retarget.h"

typedef struct binder {
    const ulna_stance *rest;
    const ulna_matrix **inverse_binds; /* For each joint, or NULL where it stays at rest. */
    ulna_matrix *matrices;
    ulna_pose *pose;
} binder;

static const ulna_model_skin *largest_skin(const ulna_model *model) {
    const ulna_model_skin *largest = model->skins;
    for (uint32_t i = 1; i < model->skin_count; i++) {
        largest = model->skins[i].slot_count > largest->slot_count ? &model->skins[i] : largest;
    }
    return largest;
}

/* `space` takes the mesh's own space to the model's. */
static ulna_stance take_binds(const binder *bind, const ulna_matrix *space) {
    const ulna_skeleton *skeleton = bind->rest->skeleton;
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        const uint32_t parent = ulna_skeleton_parents(skeleton)[joint];
        ulna_matrix bound;
        bind->matrices[joint] =
            bind->inverse_binds[joint] && ulna_matrix_invert(bind->inverse_binds[joint], &bound)
                ? ulna_matrix_mul(space, &bound)
                : joint_descend(parent == ULNA_NO_PARENT ? &ULNA_MATRIX_IDENTITY
                                                         : &bind->matrices[parent],
                                bind->rest->pose, joint);
    }
    ulna_pose_from_model(skeleton, bind->matrices, bind->pose);
    return ulna_stance_measure(skeleton, bind->pose, &bind->rest->bones);
}

static const ulna_link *link_of(const ulna_retarget *driver, uint32_t joint) {
    for (uint32_t i = 1; i < driver->link_count; i++) {
        if (driver->links[i].joint == joint) {
            return &driver->links[i];
        }
    }
    return NULL;
}

/* Baked clips key only what the links drive, so the rest has to do for all else. */
static ulna_stance keep_to_links(const binder *bind, const ulna_matrix *space,
                                 const ulna_retarget *driver) {
    const ulna_skeleton *skeleton = bind->rest->skeleton;
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        bind->inverse_binds[joint] = link_of(driver, joint) ? bind->inverse_binds[joint] : NULL;
    }
    take_binds(bind, space);
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        const ulna_transform bound = ulna_pose_joint(bind->pose, joint);
        ulna_transform local = ulna_pose_joint(bind->rest->pose, joint);
        if (bind->inverse_binds[joint]) {
            local.rotation = bound.rotation;
            local.translation =
                link_of(driver, joint)->is_moved ? bound.translation : local.translation;
        }
        ulna_pose_set_joint(bind->pose, joint, &local);
    }
    return ulna_stance_measure(skeleton, bind->pose, &bind->rest->bones);
}

static bool stands_bound(const binder *bind, const ulna_retarget *driver) {
    /* A mesh may have other axes and units than its rig. */
    const ulna_stance raw = take_binds(bind, &ULNA_MATRIX_IDENTITY);
    const float scale = bind->rest->leg_length / raw.leg_length;
    if (!is_usable(scale)) {
        return false;
    }
    const ulna_matrix space = ulna_matrix_from_transform(
        &(ulna_transform){.rotation = quat_mul(bind->rest->squared, quat_conjugate(raw.squared)),
                          .scale = {scale, scale, scale}});
    const ulna_stance bound =
        driver ? keep_to_links(bind, &space, driver) : take_binds(bind, &space);
    return ulna_stance_is_even(&bound) && ulna_stance_is_natural(&bound);
}

ulna_result ulna_bind_pose_find(const ulna_model *model, const ulna_stance *rest,
                                const ulna_retarget *driver, ulna_arena *arena,
                                const ulna_pose **standing, ulna_error *error) {
    *standing = NULL;
    if (model->skin_count == 0 || ulna_stance_is_even(rest)) {
        return ULNA_OK;
    }
    binder bind = {.rest = rest,
                   .inverse_binds = ULNA_NEW(arena, model->node_count, const ulna_matrix *, error),
                   .matrices = ULNA_NEW(arena, model->node_count, ulna_matrix, error)};
    void *memory = ulna_arena_allocate(arena, 1, ulna_pose_size(rest->skeleton), error);
    if (!bind.inverse_binds || !bind.matrices || !memory) {
        return ulna_failure(error);
    }
    bind.pose = ulna_pose_create(rest->skeleton, memory);
    const ulna_model_skin *skin = largest_skin(model);
    for (uint32_t slot = 0; slot < skin->slot_count; slot++) {
        bind.inverse_binds[skin->nodes[slot]] = &skin->inverse_binds[slot];
    }
    *standing = stands_bound(&bind, driver) ? bind.pose : NULL;
    return ULNA_OK;
}
