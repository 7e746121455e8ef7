#include "support/stage.h"

#include "runtime/base/algebra.h"

static void forget(void *user) {
    stage_feature *feature = user;
    feature->asked = 0;
    memset(feature->offers, 0, sizeof feature->offers);
}

static bool take(void *user, const ulna_offer *offer) {
    stage_feature *feature = user;
    feature->asked++;
    const bool own = offer->handle >= feature->first_handle && offer->handle < feature->end_handle;
    if (own) {
        feature->offers[offer->handle] = *offer;
    }
    return own;
}

stage *stage_of(uint32_t matrices, ulna_frame_desc desc) {
    stage *made = memset(test_memory(sizeof *made), 0, sizeof *made);
    made->classic.end_handle = STAGE_HANDLES;
    desc.ring_size = made->ring_size =
        ulna_frame_ring_size(matrices * sizeof(ulna_matrix), desc.frames_in_flight);
    desc.ring = made->ring = test_memory(desc.ring_size);
    desc.meshlets = (ulna_feature){forget, take, &made->meshlets};
    desc.classic = (ulna_feature){forget, take, &made->classic};
    const size_t size = ulna_frame_size(&desc);
    assert_ok(ulna_frame_create(&desc, test_memory(size), size, &made->frame, &made->error),
              &made->error);
    return made;
}

ulna_result stage_play(stage *on, ulna_update update) {
    update.frame = on->frame;
    ulna_frame_begin(on->frame);
    ulna_frame_run(&update);
    return ulna_frame_end(on->frame, &on->counters, &on->error);
}

const ulna_figure *figure_from(ulna_figure_desc desc) {
    const size_t size = ulna_figure_size(&desc);
    const ulna_figure *figure;
    ulna_error error;
    assert_ok(ulna_figure_create(&desc, test_memory(size), size, &figure, &error), &error);
    return figure;
}

const ulna_figure *figure_of_joints(const ulna_skeleton *skeleton) {
    const uint32_t count = ulna_skeleton_joint_count(skeleton);
    uint16_t *joints = test_memory(count * sizeof *joints);
    ulna_matrix *binds = test_memory(count * sizeof *binds);
    for (uint32_t i = 0; i < count; i++) {
        joints[i] = (uint16_t)i;
        binds[i] = ULNA_MATRIX_IDENTITY;
    }
    return figure_from((ulna_figure_desc){.skeleton = skeleton, .skin = {joints, binds, count}});
}
