/* An asset's meshes on another asset's skeleton. */
#include "runtime/base/algebra.h"
#include "runtime/skeleton/skeleton.h"
#include "ulna/asset.h"

enum { MAX_LEVELS = 64 };

/* Climbs from `joint` to one that `to` has, and takes what it passes into `inverse_bind`. */
static uint32_t find_carrier(const ulna_skeleton *from, uint32_t joint, const ulna_skeleton *to,
                             ulna_matrix *inverse_bind) {
    for (int level = 0; level <= MAX_LEVELS && joint != ULNA_NONE; level++) {
        const uint32_t found = ulna_skeleton_match(from, joint, to);
        if (found != ULNA_NONE || !inverse_bind) {
            return found;
        }
        const ulna_joint passed = ulna_skeleton_joint(from, joint);
        const ulna_matrix rest = ulna_matrix_from_transform(&passed.rest);
        *inverse_bind = ulna_matrix_mul(&rest, inverse_bind);
        joint = passed.parent;
    }
    return ULNA_NONE;
}

ulna_result ulna_asset_attach_skin(const ulna_asset *asset, const ulna_skeleton *skeleton,
                                   uint16_t *joints, ulna_matrix *inverse_binds, ulna_skin *skin,
                                   ulna_error *error) {
    const ulna_skeleton *own_skeleton = ulna_asset_skeleton(asset);
    const ulna_skin own = ulna_asset_skin(asset);
    for (uint32_t slot = 0; slot < own.slot_count; slot++) {
        ulna_matrix *inverse_bind = inverse_binds ? &inverse_binds[slot] : NULL;
        if (inverse_bind) {
            *inverse_bind = own.inverse_binds[slot];
        }
        const uint32_t joint = find_carrier(own_skeleton, own.joints[slot], skeleton, inverse_bind);
        if (joint == ULNA_NONE) {
            return ULNA_FAIL(error, ULNA_ERROR_NOT_FOUND,
                             "the meshes follow joint \"%s\", which the skeleton lacks",
                             ulna_skeleton_joint(own_skeleton, own.joints[slot]).name);
        }
        joints[slot] = (uint16_t)joint;
    }
    *skin = (ulna_skin){joints, inverse_binds ? inverse_binds : own.inverse_binds, own.slot_count};
    return ULNA_OK;
}

ulna_result ulna_asset_bind_skin(const ulna_asset *asset, const ulna_skeleton *skeleton,
                                 uint16_t *joints, ulna_skin *skin, ulna_error *error) {
    return ulna_asset_attach_skin(asset, skeleton, joints, NULL, skin, error);
}
