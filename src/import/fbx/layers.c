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
