#include "import/retarget/bake.h"

#include "import/edit/adopt.h"
#include "import/edit/posing.h"
#include "import/edit/timeline.h"
#include "import/edit/transfer.h"
#include "runtime/base/trig.h"
#include "runtime/retarget/retarget.h"

/*
 * Two rigs take different ways between the same two frames. Where a joint strays by 4 degrees half
 * way, the frames are halved. This is the cosine of half that angle.
 */
#define CLOSE_COSINE 0.99939F
#define SHORTEST_FRAME (ULNA_SECOND / 240)

typedef struct baker {
    const ulna_retarget *retarget;
    ulna_editor editor;
    ulna_pose *source, *target;
    void *scratch;
    uint32_t *channels; /* Those of the source that key transforms. */
    uint32_t channel_count;
    ulna_timeline keys;
    ulna_quat *rotations[ULNA_MAX_LINKS];
    ulna_vec3 *translations[ULNA_MAX_LINKS]; /* Of the links that move. */
} baker;

static void pose_at(const baker *bake, ulna_time time) {
    ulna_pose_from_keys(&bake->editor.from.desc, time, bake->source);
    ulna_retarget_pose(bake->retarget, bake->source, bake->scratch, bake->target);
}

static void store_key(const baker *bake, uint32_t key) {
    for (uint32_t i = 1; i < bake->retarget->link_count; i++) {
        const ulna_transform local = ulna_pose_joint(bake->target, bake->retarget->links[i].joint);
        const bool flips = key && quat_dot(bake->rotations[i][key - 1], local.rotation) < 0;
        bake->rotations[i][key] = quat_scale(local.rotation, flips ? -1 : 1);
        if (bake->translations[i]) {
            bake->translations[i][key] = local.translation;
        }
    }
}

static void sample_frames(baker *bake) {
    ulna_editor *editor = &bake->editor;
    bake->keys = ulna_timeline_of(editor, bake->channels, bake->channel_count);
    for (uint32_t i = 1; i < bake->retarget->link_count; i++) {
        bake->rotations[i] = ulna_editor_allocate(editor, bake->keys.count, sizeof(ulna_quat));
        if (bake->retarget->links[i].is_moved) {
            bake->translations[i] =
                ulna_editor_allocate(editor, bake->keys.count, sizeof(ulna_vec3));
        }
    }
    for (uint32_t key = 0; key < bake->keys.count && !editor->result; key++) {
        pose_at(bake, bake->keys.times[key]);
        store_key(bake, key);
    }
}

static bool strays_between_frames(const baker *bake) {
    bool strays = false;
    for (uint32_t key = 1; key < bake->keys.count && !strays; key++) {
        if (bake->keys.times[key] - bake->keys.times[key - 1] < SHORTEST_FRAME) {
            continue;
        }
        pose_at(bake, (bake->keys.times[key - 1] + bake->keys.times[key]) / 2);
        for (uint32_t i = 1; i < bake->retarget->link_count; i++) {
            const ulna_quat *keys = &bake->rotations[i][key - 1];
            const ulna_quat truth =
                ulna_pose_joint(bake->target, bake->retarget->links[i].joint).rotation;
            strays |=
                fabsf(quat_dot(ulna_quat_slerp(keys[0], keys[1], 0.5F), truth)) < CLOSE_COSINE;
        }
    }
    return strays;
}

static void add_channel(baker *bake, uint32_t link, uint32_t property, ulna_value_type type,
                        const void *values) {
    ulna_editor_add(
        &bake->editor,
        (ulna_channel_address){ULNA_SCHEMA_NODE, bake->retarget->links[link].joint, property, 0},
        &(ulna_sampler){type, 1, bake->keys.interpolation, bake->keys.count, bake->keys.times,
                        values, (size_t)bake->keys.count * ulna_value_size(type)});
}

static void list_channels(baker *bake) {
    const ulna_clip_desc *clip = &bake->editor.from.desc;
    bake->channels = ulna_editor_allocate(&bake->editor, clip->channel_count, sizeof(uint32_t));
    for (uint32_t i = 0; bake->channels && i < clip->channel_count; i++) {
        if (ulna_is_transform(ulna_channel_address_of(clip, i))) {
            bake->channels[bake->channel_count++] = i;
        }
    }
}

static void bake_channels(baker *bake) {
    ulna_time *frame = &bake->editor.from.frame_time;
    /* A source of a few far keys has no frames worth keeping, and its feet would sink between. */
    while (*frame > ULNA_SECOND / 20) {
        *frame = *frame % 2 ? 0 : *frame / 2;
    }
    *frame = *frame ? *frame : ULNA_SECOND / 60;
    sample_frames(bake);
    while (!bake->editor.result && bake->keys.interpolation == ULNA_LINEAR && *frame % 2 == 0 &&
           *frame / 2 >= SHORTEST_FRAME && strays_between_frames(bake)) {
        *frame /= 2;
        sample_frames(bake);
    }
    for (uint32_t i = 1; i < bake->retarget->link_count; i++) {
        if (bake->translations[i]) {
            add_channel(bake, i, ULNA_NODE_TRANSLATION, ULNA_FLOAT3, bake->translations[i]);
        }
        add_channel(bake, i, ULNA_NODE_ROTATION, ULNA_FLOAT4, bake->rotations[i]);
    }
}

static ulna_pose *rest_pose(ulna_editor *editor, const ulna_skeleton *skeleton) {
    void *memory = ulna_editor_allocate(editor, 1, ulna_pose_size(skeleton));
    return memory ? ulna_pose_create(skeleton, memory) : NULL;
}

ulna_result ulna_retarget_bake(const ulna_retarget *retarget, const ulna_model_clip *from,
                               ulna_model *model, ulna_model_clip *to, ulna_error *error) {
    ulna_arena scratch = {0};
    baker bake = {.retarget = retarget, .editor = ulna_editor_begin(model, from, &scratch, error)};
    bake.editor.keys = &scratch;
    bake.editor.from.baked_error = 0; /* The new keys are the truth that the bound refers to. */
    bake.source = rest_pose(&bake.editor, retarget->source);
    bake.target = rest_pose(&bake.editor, retarget->target);
    bake.scratch = ulna_editor_allocate(&bake.editor, 1, retarget->info.scratch_size);
    list_channels(&bake);
    bake_channels(&bake);
    ulna_editor_adopt(&bake.editor);
    const ulna_result result = ulna_editor_finish(&bake.editor, to);
    ulna_arena_release(&scratch);
    return result;
}
