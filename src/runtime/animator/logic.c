/* Making a logic block, and reading and writing its parameters. */
#include "runtime/animator/mixer.h"
#include "runtime/base/trig.h"

#include <assert.h>

size_t ulna_logic_size(const ulna_animator *animator) {
    return (size_t)ulna_round_up(sizeof(ulna_logic) + animator->layer_count * sizeof(ulna_mixer) +
                                     animator->parameter_count * sizeof(float),
                                 ULNA_ALIGNMENT);
}

ulna_logic *ulna_logic_create(const ulna_animator *animator, void *memory) {
    ulna_logic *logic = memset(memory, 0, ulna_logic_size(animator));
    logic->heading.cos = 1;
    for (uint32_t i = 0; i < animator->parameter_count; i++) {
        ulna_animator_set_parameter(animator, logic, i, animator->view.parameters[i].value);
    }
    for (uint32_t i = 0; i < animator->layer_count; i++) {
        ulna_mixer_start(animator, ulna_parameters(animator, logic), &logic->mixers[i],
                         animator->layers[i].stored.states.first, &(ulna_play){.speed = 1});
    }
    return logic;
}

void ulna_animator_set_parameter(const ulna_animator *animator, ulna_logic *logic,
                                 uint32_t parameter, float value) {
    assert(parameter < animator->parameter_count);
    if (!(fabsf(value) > ULNA_LEAST_NUMBER && fabsf(value) <= ULNA_MAX_NUMBER)) {
        value = fabsf(value) > ULNA_MAX_NUMBER ? copysignf(ULNA_MAX_NUMBER, value) : 0;
    }
    const bool is_number = animator->view.parameters[parameter].type == ULNA_PARAMETER_NUMBER;
    ulna_edit_parameters(animator, logic)[parameter] = is_number || value == 0 ? value : 1;
}

float ulna_animator_parameter(const ulna_animator *animator, const ulna_logic *logic,
                              uint32_t parameter) {
    assert(parameter < animator->parameter_count);
    return ulna_parameters(animator, logic)[parameter];
}

ulna_root_motion ulna_logic_root(const ulna_logic *logic) {
    return (ulna_root_motion){{(float)logic->x, (float)logic->y, (float)logic->z},
                              ulna_atan2((float)logic->heading.sin, (float)logic->heading.cos)};
}
