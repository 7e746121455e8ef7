/*
 * What the animate_*.c examples share. Each takes the built-in character, imported by
 *
 *     ulna import assets/character.glb --graph assets/character.graph.json -o hero.ulna
 */
#ifndef HERO_H
#define HERO_H

#include "host.h"

#define STEP (ULNA_SECOND / 60)

typedef struct character {
    const ulna_animator *animator; /* Shared by every character of a kind. */
    ulna_logic *logic;
    ulna_pose_job job;
    ulna_pose *pose;
} character;

static inline const ulna_asset *hero_asset(int argc, char **argv) {
    require(argc == 2, "give the path of hero.ulna");
    return load_asset(argv[1]);
}

static inline character character_create(ulna_animator_desc desc) {
    character made = {0};
    ulna_error error;
    const size_t size = ulna_animator_size(&desc);
    require(!ulna_animator_create(&desc, take(size), size, &made.animator, &error), error.message);
    made.logic = ulna_logic_create(made.animator, take(ulna_logic_size(made.animator)));
    made.job.scratch = take(ulna_animator_scratch_size(made.animator));
    made.job.history = ulna_history_create(made.animator, take(ulna_history_size(made.animator)));
    made.pose = take(ulna_pose_size(ulna_animator_skeleton(made.animator)));
    return made;
}

static inline void character_run(const character *hero, int steps) {
    for (int i = 0; i < steps; i++) {
        ulna_animator_advance(hero->animator, hero->logic, STEP, NULL);
        ulna_animator_pose(hero->animator, hero->logic, &hero->job, hero->pose);
    }
}

static inline float height_of(const character *hero, const char *joint) {
    const ulna_skeleton *skeleton = ulna_animator_skeleton(hero->animator);
    return ulna_pose_socket(skeleton, hero->pose, ulna_skeleton_find_joint(skeleton, joint))
        .m[1][3];
}

#endif
