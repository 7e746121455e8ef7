#version 450
#extension GL_GOOGLE_include_directive : require
/* The wall, and a floor that fades into it. The floor has no depth, so it hides nothing. */
#include "lighting.glsl"

layout(location = 0) in vec2 screen;
layout(location = 0) out vec4 target;

layout(constant_id = 10) const bool HAS_GROUND = true;

const vec3 WALL_TOP = vec3(0.055, 0.07, 0.105), WALL_BOTTOM = vec3(0.13, 0.155, 0.205);
const vec3 GROUND = vec3(0.3, 0.32, 0.36);

float grid_lines(vec2 cell) {
    vec2 width = max(fwidth(cell), 1e-6);
    vec2 lines = clamp((0.012 - abs(fract(cell + 0.5) - 0.5)) / width + 0.5, 0, 1);
    lines *= clamp(1 - 8 * width, 0, 1);
    return max(lines.x, lines.y);
}

void main() {
    vec3 wall = mix(WALL_TOP, WALL_BOTTOM, smoothstep(-1.2, 0.6, screen.y));
    vec3 aside = screen.x * view.right.xyz - screen.y * view.up.xyz;
    vec3 origin = view.eye.xyz + (1 - view.eye.w) * aside;
    vec3 ray = view.forward.xyz + view.eye.w * aside;
    float reach = (origin.y - view.ground.y) / max(-ray.y, 1e-6);
    vec3 position = origin + reach * ray;
    float lines = grid_lines((position.xz + view.grid.xy) / view.grid.z);
    float from_centre = distance(position.xz, view.ground.xz);
    target = vec4(wall, 1);
    if (HAS_GROUND && reach > 0 && ray.y < -1e-6 && from_centre < view.ground.w) {
        const vec3 up = vec3(0, 1, 0);
        vec3 color = GROUND * (1 - 0.22 * lines);
        vec3 studio = SKY_COLOR + SUN_COLOR * (sunlight(position) * max(view.sun.y, 0) / PI);
        vec3 lit = view.sun.w * color * studio +
                   scene_lights(Reflector(up, up, color, vec3(0), 1), position);
        float fade = 1 - smoothstep(0.1, 1, from_centre / view.ground.w);
        target.rgb = mix(wall, tone_map(lit), fade * fade);
    }
}
