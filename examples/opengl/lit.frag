in vec3 surface_normal;
in vec2 surface_uv;

uniform sampler2D color_map;
uniform vec3 base_color;

out vec4 color;

void main() {
    float sun = max(dot(normalize(surface_normal), normalize(vec3(1.0, 2.0, 2.0))), 0.0);
    vec3 lit = base_color * texture(color_map, surface_uv).rgb * (0.25 + 0.75 * sun);
    color = vec4(pow(lit, vec3(1.0 / 2.2)), 1.0);
}
