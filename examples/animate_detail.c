/* A distant character: fewer joints, and clips sampled ten times a second. */
#include "hero.h"

int main(int argc, char **argv) {
    ulna_animator_desc kind = {.asset = hero_asset(argc, argv)};
    const character near = character_create(kind);

    const ulna_skeleton *skeleton = ulna_asset_skeleton(kind.asset);
    float *keep = take(ulna_skeleton_joint_count(skeleton) * sizeof *keep);
    ulna_skeleton_mask_branch(skeleton, ulna_skeleton_find_joint(skeleton, "Root"), 1, keep);
    ulna_skeleton_mask_branch(skeleton, ulna_skeleton_find_joint(skeleton, "Tail1"), 0, keep);
    const ulna_detail_desc fewer = {skeleton, ulna_asset_skin(kind.asset), keep};
    const size_t size = ulna_detail_size(&fewer);
    ulna_error error;
    require(!ulna_detail_create(&fewer, take(size), size, &kind.detail, &error), error.message);
    const character far = character_create(kind);

    ulna_tween *tween = ulna_tween_create(far.animator, 0, take(ulna_tween_size(far.animator)));
    int sampled = 0;
    for (int i = 0; i < 60; i++) {
        ulna_animator_advance(near.animator, near.logic, STEP, NULL);
        sampled += ulna_animator_pose_every(far.animator, near.logic, ULNA_SECOND / 10, tween,
                                            &far.job, far.pose);
        /* Draw far.pose with ulna_detail_skeleton and ulna_detail_skin. */
    }
    printf("%u of %u joints, sampled in %d of 60 frames\n",
           ulna_skeleton_joint_count(ulna_detail_skeleton(kind.detail)),
           ulna_skeleton_joint_count(skeleton), sampled);
}
