#include "runtime/binding/binding.h"

#include "runtime/clip/evaluate.h"
#include "runtime/clip/stored.h"

const ulna_clip *ulna_binding_clip(const ulna_binding *binding) {
    return binding->clip;
}

const ulna_skeleton *ulna_binding_skeleton(const ulna_binding *binding) {
    return binding->skeleton;
}

void ulna_binding_mask(const ulna_binding *binding, float *mask) {
    for (size_t joint = 0; joint < binding->decoder.base->joint_count; joint++) {
        const ulna_track_source *sources = &binding->sources[3 * joint];
        mask[joint] = sources[0].kind || sources[1].kind || sources[2].kind ? 1 : 0;
    }
}

void ulna_binding_sample(const ulna_binding *binding, ulna_time time, ulna_pose *pose) {
    const ulna_pose *base = binding->decoder.base;
    uint64_t written = 0;
    if (binding->decoder.lanes) {
        ULNA_KERNEL_CHOOSE(ulna_joints_decode)(&binding->decoder, time, pose);
        written = ulna_pose_properties_offset(base->joint_count);
    }
    if (written < base->size) {
        memcpy(ulna_at(pose, written), ulna_const_at(base, written),
               (size_t)(base->size - written));
    }
    if (binding->keyed_joints) {
        ulna_program_run(binding->keyed_joints, time, pose);
    }
    if (binding->properties) {
        ulna_properties_sample(binding->properties, time, ulna_pose_edit_properties(pose));
    }
}

ulna_transform ulna_binding_sample_joint(const ulna_binding *binding, ulna_time time,
                                         uint32_t joint) {
    const ulna_clip *clip = binding->clip;
    ulna_transform local = ulna_pose_joint(binding->decoder.base, joint);
    void *const values[3] = {&local.translation, &local.rotation, &local.scale};
    for (uint32_t property = ULNA_NODE_TRANSLATION; property <= ULNA_NODE_SCALE; property++) {
        const ulna_track_source *source = &binding->sources[3 * joint + property - 1];
        if (source->kind == ULNA_SOURCE_KEYS) {
            ulna_clip_evaluate(clip, source->index, time, property == ULNA_NODE_ROTATION,
                               values[property - 1]);
        } else if (source->kind == ULNA_SOURCE_PACKED) {
            const ulna_packed_track track = {.joint = source->joint,
                                             .property = property,
                                             .storage = ULNA_STORED_PACKED,
                                             .kinds = source->kinds,
                                             .record = source->index};
            ulna_packed_track_sample(ulna_clip_packed_joints(clip), ulna_clip_skeleton(clip),
                                     &track, time, values[property - 1]);
        }
    }
    return local;
}
