#include "ulna/ik.h"

static void refresh(const ulna_posing *posing) {
    if (posing->model) {
        ulna_pose_to_model(posing->skeleton, posing->pose, posing->model);
    }
}

void ulna_pose_process(const ulna_processor *processors, uint32_t count,
                       const ulna_posing *posing) {
    refresh(posing);
    for (uint32_t i = 0; i < count; i++) {
        if (processors[i].run) {
            processors[i].run(processors[i].job, posing);
            refresh(posing);
        }
    }
}

#define DEFINE_PROCESSOR(type, solver)                                                             \
    static void run_##type(const void *job, const ulna_posing *posing) {                           \
        solver(job, posing);                                                                       \
    }                                                                                              \
    ulna_processor type##_processor(const type *job) {                                             \
        return (ulna_processor){run_##type, job};                                                  \
    }

DEFINE_PROCESSOR(ulna_two_bone, ulna_two_bone_solve)
DEFINE_PROCESSOR(ulna_look_at, ulna_look_at_solve)
DEFINE_PROCESSOR(ulna_chain, ulna_chain_solve)
DEFINE_PROCESSOR(ulna_feet, ulna_feet_plant)
DEFINE_PROCESSOR(ulna_springs, ulna_springs_update)
