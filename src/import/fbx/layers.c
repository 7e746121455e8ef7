/* A property's value at a moment: its rest value, with each layer of the clip merged in. */
#include "import/fbx/animation.h"

static fbx_vector driver_value(const fbx_driver *driver, ulna_time time, fbx_vector value) {
    const fbx_components *components = &driver->components;
    for (int i = 0; i < 3; i++) {
        if (components->curves[i]) {
            value.v[i] = ulna_fbx_curve_value(components->curves[i], time);
        } else if (components->has_constant[i]) {
            value.v[i] = components->constants[i];
        }
    }
    return value;
}

static double layer_weight(const fbx_layer *layer, ulna_time time) {
    fbx_vector percent = {{layer->weight}};
    if (layer->weight_driver) {
        percent = driver_value(layer->weight_driver, time, percent);
    }
    return fbx_clamp(percent.v[0] / 100, 0, 1);
}

static double signed_power(double base, double exponent) {
    return exponent == 0 ? 1 : copysign(pow(fabs(base), exponent), base);
}

static fbx_vector merge_layer(const fbx_input *input, const fbx_driver *driver, ulna_time time,
                              fbx_vector below) {
    const fbx_layer *layer = driver->layer;
    const bool additive = layer->mode == FBX_ADDITIVE;
    const bool multiplies = input->meaning == FBX_SCALES && layer->multiplies_scales;
    const fbx_vector neutral = !additive ? below : multiplies ? FBX_ONES : (fbx_vector){{0}};
    const fbx_vector own = driver_value(driver, time, neutral);
    const double weight = layer_weight(layer, time);
    if (input->meaning == FBX_ANGLES && layer->composes_rotations) {
        const fbx_rotation from = ulna_fbx_from_euler(below, input->order);
        const fbx_rotation to = ulna_fbx_from_euler(own, input->order);
        return ulna_fbx_to_euler(
            ulna_fbx_slerp(from, additive ? fbx_compose(from, to) : to, weight), input->order);
    }
    const double kept = additive ? 1 : 1 - weight;
    for (int i = 0; i < 3; i++) {
        below.v[i] = multiplies ? signed_power(below.v[i], kept) * signed_power(own.v[i], weight)
                                : kept * below.v[i] + weight * own.v[i];
    }
    return below;
}

fbx_vector ulna_fbx_blend_layers(const fbx_input *input, fbx_moment at) {
    fbx_vector value = input->rest;
    for (const fbx_driver *driver = fbx_driver_in(input->animated->current, at.clip); driver;
         driver = fbx_driver_in(driver->next_of_property, at.clip)) {
        value = driver->layer->mode == FBX_OVERRIDE ? driver_value(driver, at.time, value)
                                                    : merge_layer(input, driver, at.time, value);
    }
    return value;
}

void ulna_fbx_vectors_at(const fbx_input *input, fbx_moments at, fbx_columns *values) {
    const fbx_driver *driver =
        input->animated ? fbx_driver_in(input->animated->current, at.clip) : NULL;
    const bool alone = driver && driver->layer->mode == FBX_OVERRIDE &&
                       !fbx_driver_in(driver->next_of_property, at.clip);
    for (size_t row = 0; !alone && row < at.count; row++) {
        fbx_set_row(values, row, fbx_vector_at(input, (fbx_moment){at.clip, at.times[row]}).v, 3);
    }
    for (int i = 0; alone && i < 3; i++) {
        const fbx_components *own = &driver->components;
        if (own->curves[i]) {
            ulna_fbx_curve_values(own->curves[i], at.times, at.count, values->v[i]);
        }
        for (size_t row = 0; !own->curves[i] && row < at.count; row++) {
            values->v[i][row] = own->has_constant[i] ? own->constants[i] : input->rest.v[i];
        }
    }
}
