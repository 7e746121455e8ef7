#include "runtime/ik/kernels.h"

ulna_ik_status ulna_two_bone_solve(const ulna_two_bone *job, const ulna_posing *posing) {
    ulna_ik_status status;
    ULNA_KERNEL_CHOOSE(ulna_two_bone_kernel)(job, posing, &status);
    return status;
}

ulna_ik_status ulna_look_at_solve(const ulna_look_at *job, const ulna_posing *posing) {
    ulna_ik_status status;
    ULNA_KERNEL_CHOOSE(ulna_look_at_kernel)(job, posing, &status);
    return status;
}
