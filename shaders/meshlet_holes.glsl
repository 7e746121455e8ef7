/* What the cluster raster's fragments get, and whether their material leaves a hole there. */
#include "material.glsl"

layout(location = 0) flat in uvec3 names;
layout(location = 1) in vec4 uvs;
layout(location = 2) in float alpha;

bool is_hole() {
    Surface surface = Surface(names.z, true, vec3(0), vec3(0), vec3(0), vec3(0), vec4(0), uvs,
                              dFdx(uvs), dFdy(uvs), vec4(alpha));
    return COVERAGE != COVER_ALL && !covers(names.z, base_color(surface).a);
}
