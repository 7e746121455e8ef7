/* The colours of the weights overlay. */
#include "scene.glsl"

/* One influence's share: of its joint's own colour, or of red against blue for a chosen joint. */
vec3 weight_color(uint joint, float weight) {
    vec3 heat = joint == view.tint_joint ? vec3(1, 0.1, 0.02) : vec3(0.02, 0.06, 0.4);
    return weight * mix(heat, distinct_color(joint), bvec3(view.tint_joint == NONE));
}
