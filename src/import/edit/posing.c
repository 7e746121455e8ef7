#include "import/edit/posing.h"

#include "import/edit/transfer.h"
#include "runtime/clip/evaluate.h"

void ulna_pose_from_keys(const ulna_clip_desc *clip, ulna_time time, ulna_pose *pose) {
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        const ulna_channel_address address = ulna_channel_address_of(clip, i);
        if (ulna_is_transform(address)) {
            ulna_transform local = ulna_pose_joint(pose, (uint32_t)address.object);
            void *const parts[] = {&local.translation, &local.rotation, &local.scale};
            ulna_sampler_evaluate(ulna_channel_sampler(clip, i), time,
                                  address.property == ULNA_NODE_ROTATION,
                                  parts[address.property - ULNA_NODE_TRANSLATION]);
            ulna_pose_set_joint(pose, (uint32_t)address.object, &local);
        }
    }
}
