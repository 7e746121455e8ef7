#include "import/compress/measure.h"
#include "import/compress/wide_error.h"

enum { STATE_PACKED = 9 * ULNA_LANES, STATE_SHIFT = 18 * ULNA_LANES };

WIDE_INLINE wbasis local_basis(const float *group) {
    return wbasis_from(wquat_load(group + ULNA_GROUP_ROTATION),
                       wvec3_load(group + ULNA_GROUP_SCALE));
}

WIDE_INLINE wf measure_member(const ulna_batch *batch, uint32_t index, uint32_t first) {
    const ulna_member *member = &batch->members[index];
    const float *exact = batch->exact + index * ULNA_GROUP_FLOATS + first;
    const float *packed = batch->packed + index * ULNA_GROUP_FLOATS + first;
    wbasis exact_basis = wbasis_identity(), packed_basis = exact_basis;
    wvec3 shift = wvec3_splat((ulna_vec3){0, 0, 0});
    if (member->parent != ULNA_NONE) {
        const float *parent = batch->states + member->parent * ULNA_MEASURE_STATE + first;
        exact_basis = wbasis_load(parent);
        packed_basis = wbasis_load(parent + STATE_PACKED);
        shift = wvec3_load(parent + STATE_SHIFT);
    }
    const wvec3 offset = wvec3_load(exact + ULNA_GROUP_TRANSLATION);
    const wvec3 slip = wvec3_sub(wvec3_load(packed + ULNA_GROUP_TRANSLATION), offset);
    shift = wvec3_add(shift, wbasis_apply(wbasis_sub(packed_basis, exact_basis), offset));
    shift = wvec3_add(shift, wbasis_apply(packed_basis, slip));
    exact_basis = wbasis_mul(exact_basis, local_basis(exact));
    packed_basis = wbasis_mul(packed_basis, local_basis(packed));

    float *state = batch->states + index * ULNA_MEASURE_STATE + first;
    wbasis_store(state, exact_basis);
    wbasis_store(state + STATE_PACKED, packed_basis);
    wvec3_store(state + STATE_SHIFT, shift);
    return wide_squared_error(shift, wbasis_sub(packed_basis, exact_basis), member->radius,
                              batch->bound);
}

void ULNA_KERNEL(ulna_batch_measure)(ulna_batch *batch) {
    for (uint32_t first = 0; first < ULNA_LANES; first += WIDE) {
        wf worst = wf_splat(0);
        for (uint32_t index = 0; index < batch->member_count; index++) {
            worst = wf_max(worst, measure_member(batch, index, first));
        }
        wf_store(batch->errors + first, worst);
    }
}
