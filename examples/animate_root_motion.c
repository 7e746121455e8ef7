/* The clip moves the character through the world, and its pose stays on the spot. */
#include "hero.h"

int main(int argc, char **argv) {
    const character hero = character_create(
        (ulna_animator_desc){.asset = hero_asset(argc, argv), .root_motion = ULNA_ROOT_MOTION});
    require(!ulna_player_play(hero.animator, hero.logic, "run", NULL, NULL), "there is no run");

    float travelled = 0;
    ulna_step step = {0};
    for (int i = 0; i < 140; i++) {
        ulna_animator_advance(hero.animator, hero.logic, STEP, &step);
        travelled += step.root.translation.z; /* A game hands step.root to its controller. */
    }
    ulna_animator_pose(hero.animator, hero.logic, &hero.job, hero.pose);
    const uint32_t root = ulna_animator_root_joint(hero.animator);
    printf("travelled %.2f m; %s is at %.2f\n", travelled,
           ulna_skeleton_joint(ulna_animator_skeleton(hero.animator), root).name,
           ulna_pose_joint(hero.pose, root).translation.z);
}
