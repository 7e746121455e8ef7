/* From a ulna_view to the shaders' View. */
#include "vulkan/axes.h"
#include "vulkan/renderer.h"

#include <string.h>

/* Sets a row of a clip matrix to: distance along `axis` from `eye`, times `scale`, plus `offset`.
 */
static void set_row(float matrix[4][4], int row, ulna_vec3 axis, ulna_vec3 eye, float scale,
                    float offset) {
    matrix[0][row] = axis.x * scale;
    matrix[1][row] = axis.y * scale;
    matrix[2][row] = axis.z * scale;
    matrix[3][row] = offset - vec3_dot(axis, eye) * scale;
}

/* Keeps a lens that a clip has animated to nothing from dividing by zero. */
static float not_zero(float value) {
    return copysignf(fmaxf(fabsf(value), 1e-20F), value);
}

static void write_camera(const ulna_viewpoint *camera, float aspect, vk_view_data *data) {
    const ulna_camera *lens = &camera->lens;
    const vk_axes axes = vk_axes_of(&camera->place);
    const ulna_vec3 eye = matrix_column(&camera->place, 3);
    const float half = fabsf(not_zero(lens->orthographic ? lens->ymag : tanf(lens->yfov / 2)));
    const float near = lens->znear, far = lens->zfar;
    float(*clip)[4] = data->clip_from_world;
    set_row(clip, 0, axes.right, eye, 1 / (half * aspect), 0);
    set_row(clip, 1, axes.up, eye, -1 / half, 0);
    if (lens->orthographic) {
        const float depth = not_zero(far - near);
        set_row(clip, 2, axes.forward, eye, -1 / depth, far / depth);
        set_row(clip, 3, axes.forward, eye, 0, 1);
    } else {
        const float slope = far > near ? near / (far - near) : 0;
        set_row(clip, 2, axes.forward, eye, -slope, near + slope * near);
        set_row(clip, 3, axes.forward, eye, 1, 0);
    }
    data->eye = (vk_vec4){eye, lens->orthographic ? 0 : 1};
    data->right.xyz = vec3_scale(axes.right, half * aspect);
    data->up.xyz = vec3_scale(axes.up, half);
    data->forward.xyz = axes.forward;
}

static void write_sun(const ulna_view *view, VkExtent2D size, vk_view_data *data) {
    const ulna_camera *lens = &view->sun.lens;
    const vk_axes axes = vk_axes_of(&view->sun.place);
    const ulna_vec3 eye = matrix_column(&view->sun.place, 3);
    const float depth = not_zero(lens->zfar - lens->znear);
    const float width = (float)size.width, height = (float)size.height;
    float(*clip)[4] = data->shadow_from_world;
    set_row(clip, 0, axes.right, eye, 1 / not_zero(lens->xmag), 0);
    set_row(clip, 1, axes.up, eye, -1 / not_zero(lens->ymag), 0);
    set_row(clip, 2, axes.forward, eye, 1 / depth, -lens->znear / depth);
    set_row(clip, 3, axes.forward, eye, 0, 1);
    data->sun = (vk_vec4){vec3_scale(axes.forward, -1), 1 - view->dimming};
    data->shadow_size.xyz =
        (ulna_vec3){width, height, 2 * fmaxf(lens->xmag / width, lens->ymag / height)};
}

/* The cone is that of KHR_lights_punctual. */
static vk_light_data light_data(const ulna_placed_light *placed) {
    const ulna_light *light = &placed->light;
    const bool spot = light->type == ULNA_SPOT_LIGHT;
    const float outer = cosf(light->outer_cone_angle);
    const float scale = spot ? 1 / fmaxf(cosf(light->inner_cone_angle) - outer, 1e-3F) : 0;
    const ulna_vec3 color = {fmaxf(light->color[0], 0), fmaxf(light->color[1], 0),
                             fmaxf(light->color[2], 0)};
    return (vk_light_data){
        {matrix_column(&placed->place, 3),
         light->type == ULNA_DIRECTIONAL_LIGHT ? -1 : fmaxf(light->range, 0)},
        {vk_axes_of(&placed->place).forward, scale},
        {vec3_scale(color, fmaxf(light->intensity, 0)), spot ? -outer * scale : 1}};
}

bool ulna_vk_view_write(ulna_renderer *renderer, const ulna_view *view) {
    ulna_gpu *gpu = renderer->gpu;
    if (view->light_count > ULNA_MAX_VIEW_LIGHTS) {
        return VK_FAIL(gpu, ULNA_ERROR_LIMIT, "a view has %u lights, and the limit is %d",
                       view->light_count, ULNA_MAX_VIEW_LIGHTS);
    }
    const ulna_floor *ground = &view->ground;
    vk_view_data *data = &renderer->view_data;
    *data =
        (vk_view_data){.ground = {ground->center, ground->radius},
                       .grid.xyz = {ground->scroll_x, ground->scroll_z, not_zero(ground->cell)},
                       .light_count = view->light_count,
                       .tint_joint = view->tint == ULNA_TINT_JOINT ? view->tint_joint : ULNA_NONE};
    write_camera(&view->camera, (float)renderer->desc.width / (float)renderer->desc.height, data);
    write_sun(view, renderer->shadow.size, data);
    for (uint32_t i = 0; i < view->light_count; i++) {
        data->lights[i] = light_data(&view->lights[i]);
    }

    vk_stream *streams = renderer->flight->streams;
    const size_t bones_size = view->bone_count * sizeof *view->bones;
    void *block = ulna_vk_stream_reserve(gpu, &streams[STREAM_VIEW], sizeof *data,
                                         VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    /* Some drivers fetch an attribute only if a whole stride lies behind it. */
    void *bones =
        ulna_vk_stream_reserve(gpu, &streams[STREAM_BONES], bones_size + sizeof *view->bones,
                               VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    if (!block || !bones) {
        return false;
    }
    memcpy(block, data, sizeof *data);
    if (bones_size) {
        memcpy(bones, view->bones, bones_size);
    }
    return true;
}
