#include "runtime/animator/detail.h"

#include "runtime/base/algebra.h"
#include "runtime/skeleton/skeleton.h"

typedef struct layout {
    uint32_t anchors, origins, joints, offsets, slots, binds, skeleton;
    uint64_t size;
} layout;

/* The smaller skeleton gets the room of the full one, and its joints are listed beside it. */
static layout lay_out(const ulna_detail_desc *desc) {
    const uint32_t count = desc->skeleton->joint_count;
    layout at = {.size = sizeof(ulna_detail)};
    at.anchors = ULNA_RESERVE(&at.size, count, uint32_t);
    at.origins = ULNA_RESERVE(&at.size, count, uint32_t);
    at.joints = ULNA_RESERVE(&at.size, count, ulna_joint);
    at.offsets = ULNA_RESERVE(&at.size, count, ulna_matrix);
    at.slots = ULNA_RESERVE(&at.size, desc->skin.slot_count, uint16_t);
    at.binds = ulna_blob_reserve(&at.size, desc->skin.slot_count, sizeof(ulna_matrix), 16);
    at.skeleton = ulna_blob_reserve(&at.size, ulna_skeleton_stored_size(desc->skeleton) + 64, 1,
                                    ULNA_ALIGNMENT);
    return at;
}

size_t ulna_detail_size(const ulna_detail_desc *desc) {
    return desc->skeleton ? (size_t)lay_out(desc).size : 0;
}

/* Returns how many are kept. `offsets` gets each joint's rest matrix relative to its anchor. */
static uint32_t choose_joints(const ulna_detail_desc *desc, uint32_t *anchors, uint32_t *origins,
                              ulna_joint *kept, ulna_matrix *offsets) {
    const uint32_t count = desc->skeleton->joint_count;
    const uint16_t *parents = ulna_skeleton_parents(desc->skeleton);
    uint32_t *needed = memset(anchors, 0, count * sizeof *anchors), kept_count = 0;
    for (uint32_t i = count; i-- > 0;) {
        needed[i] |= desc->keep[i] > 0 || parents[i] == ULNA_NO_PARENT;
        if (needed[i] && parents[i] != ULNA_NO_PARENT) {
            needed[parents[i]] = true;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        ulna_joint joint = ulna_skeleton_joint(desc->skeleton, i);
        if (needed[i]) {
            joint.parent = joint.parent == ULNA_NONE ? ULNA_NONE : anchors[joint.parent];
            offsets[i] = ULNA_MATRIX_IDENTITY;
            origins[kept_count] = i;
            kept[kept_count] = joint;
            anchors[i] = kept_count++;
        } else {
            const ulna_matrix local = ulna_matrix_from_transform(&joint.rest);
            offsets[i] = ulna_matrix_mul(&offsets[joint.parent], &local);
            anchors[i] = anchors[joint.parent];
        }
    }
    return kept_count;
}

ulna_result ulna_detail_create(const ulna_detail_desc *desc, void *memory, size_t size,
                               const ulna_detail **detail, ulna_error *error) {
    *detail = NULL;
    if (!desc->skeleton || !desc->keep) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT, "a detail needs a skeleton and what to keep");
    }
    const layout at = lay_out(desc);
    ulna_result result = ulna_check_memory("detail", memory, size, at.size, error);
    if (result) {
        return result;
    }
    uint32_t *anchors = ulna_at(memory, at.anchors), *origins = ulna_at(memory, at.origins);
    ulna_joint *kept = ulna_at(memory, at.joints);
    ulna_matrix *offsets = ulna_at(memory, at.offsets), *binds = ulna_at(memory, at.binds);
    uint16_t *slots = ulna_at(memory, at.slots);
    const ulna_skeleton_desc smaller = {kept, choose_joints(desc, anchors, origins, kept, offsets),
                                        NULL};
    for (uint32_t slot = 0; slot < desc->skin.slot_count; slot++) {
        const uint32_t joint = desc->skin.joints[slot];
        if (joint >= desc->skeleton->joint_count) {
            return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT, "the skin is for another skeleton");
        }
        slots[slot] = (uint16_t)anchors[joint];
        binds[slot] = ulna_matrix_mul(&offsets[joint], &desc->skin.inverse_binds[slot]);
    }
    ulna_detail *made = memory;
    *made = (ulna_detail){
        desc->skeleton, NULL, anchors, origins, {slots, binds, desc->skin.slot_count}};
    result = ulna_skeleton_create(&smaller, ulna_at(memory, at.skeleton),
                                  (size_t)(at.size - at.skeleton), &made->skeleton, error);
    *detail = result ? NULL : made;
    return result;
}

const ulna_skeleton *ulna_detail_skeleton(const ulna_detail *detail) {
    return detail->skeleton;
}

ulna_skin ulna_detail_skin(const ulna_detail *detail) {
    return detail->skin;
}
