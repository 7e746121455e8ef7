/* The asset's own cameras and lights. */
#include "ulna/suggest.h"
#include "vulkan/posed.h"
#include "vulkan/stage/stage.h"

#include <stdio.h>
#include <string.h>

/* Lux at the character, to which the asset's lights are scaled at their brightest. */
#define FULL_LIGHT 3.0F

ulna_result ulna_stage_find_camera(ulna_stage *stage, ulna_error *error) {
    const char *wanted = stage->desc.camera;
    ulna_suggestion suggestion = {.typed = wanted};
    uint32_t numbered = stage->camera_joint = ULNA_NONE, count = 0;
    for (uint32_t joint = 0; wanted && joint < stage->joint_count; joint++) {
        const uint32_t index = ulna_asset_attachments(stage->desc.asset, joint).camera;
        if (index == ULNA_NONE) {
            continue;
        }
        const char *name = ulna_skeleton_joint(stage->skeleton, joint).name;
        if (!strcmp(wanted, name) ||
            !strcmp(wanted, ulna_asset_camera(stage->desc.asset, index).name)) {
            stage->camera_joint = joint;
            return ULNA_OK;
        }
        char number[16];
        snprintf(number, sizeof number, "%u", count++);
        numbered = strcmp(wanted, number) ? numbered : joint;
        ulna_suggest(&suggestion, name);
    }
    stage->camera_joint = numbered;
    if (!wanted || numbered != ULNA_NONE) {
        return ULNA_OK;
    }
    return count ? ULNA_FAIL(error, ULNA_ERROR_NOT_FOUND,
                             "there is no camera '%s'; give a name, such as '%s', or 0 to %u",
                             wanted, suggestion.nearest, count - 1)
                 : ULNA_FAIL(error, ULNA_ERROR_NOT_FOUND, "there is no camera '%s', nor any other",
                             wanted);
}

static float lux_at(const ulna_placed_light *placed, ulna_vec3 point, float nearest) {
    const ulna_light *light = &placed->light;
    const ulna_vec3 offset = vec3_sub(matrix_column(&placed->place, 3), point);
    const float strength =
        light->intensity * fmaxf(light->color[0], fmaxf(light->color[1], light->color[2]));
    return fmaxf(strength, 0) / (light->type == ULNA_DIRECTIONAL_LIGHT
                                     ? 1
                                     : fmaxf(vec3_dot(offset, offset), nearest * nearest));
}

/* Fills `lights` with those that are strongest at the centre, from `model` and `hidden`. */
static uint32_t gather_lights(ulna_stage *stage, const ulna_pose *pose, const ulna_matrix *world,
                              float *total_lux) {
    const ulna_asset *asset = stage->desc.asset;
    float lux[ULNA_MAX_VIEW_LIGHTS] = {0};
    uint32_t count = 0;
    *total_lux = 0;
    for (uint32_t joint = 0; joint < stage->joint_count; joint++) {
        const uint32_t index = ulna_asset_attachments(asset, joint).light;
        if (index == ULNA_NONE || stage->hidden[joint]) {
            continue;
        }
        ulna_placed_light placed = {ulna_asset_light(asset, index),
                                    ulna_matrix_mul(world, &stage->model[joint])};
        ulna_vk_read_posed(asset, pose, ULNA_SCHEMA_LIGHT, index, &placed.light);
        uint32_t weakest = 0;
        for (uint32_t i = 1; i < ULNA_MAX_VIEW_LIGHTS; i++) {
            weakest = lux[i] < lux[weakest] ? i : weakest;
        }
        const float own = lux_at(&placed, stage->center, stage->radius / 2);
        if (own > lux[weakest]) {
            count += lux[weakest] == 0;
            *total_lux += own - lux[weakest];
            lux[weakest] = own;
            stage->lights[weakest] = placed;
        }
    }
    return count;
}

void ulna_stage_expose(ulna_stage *stage) {
    const stage_act *act = stage->acts;
    const bool lit =
        stage->desc.lighting != ULNA_LIGHTING_STUDIO && ulna_asset_light_count(stage->desc.asset);
    float peak = 0;
    for (uint32_t i = 0; lit && i < act->sample_count; i++) {
        const ulna_vec3 taken = vec3_scale(act->path[i], stage->held_back);
        const ulna_matrix world = {{{1, 0, 0, -taken.x}, {0, 1, 0, 0}, {0, 0, 1, -taken.z}}};
        float lux;
        ulna_stage_sample(stage, act, i);
        gather_lights(stage, stage->pose, &world, &lux);
        peak = fmaxf(peak, lux);
    }
    if (peak > 0 && stage->desc.lighting == ULNA_LIGHTING_ASSET) {
        stage->exposure = FULL_LIGHT / peak;
        stage->view.dimming = 0.95F;
    } else if (peak > 0) {
        stage->exposure = fminf(1, 0.6F * FULL_LIGHT / peak);
        stage->view.dimming = 0.5F * stage->exposure * peak / FULL_LIGHT;
    }
}

void ulna_stage_pose_props(ulna_stage *stage, ulna_view *view) {
    const ulna_asset *asset = stage->desc.asset;
    const ulna_pose *pose = stage->characters->kept_pose;
    const ulna_matrix *world = &stage->members->world;
    ulna_pose_to_model(stage->skeleton, pose, stage->model);
    if (stage->camera_joint != ULNA_NONE) {
        const uint32_t index = ulna_asset_attachments(asset, stage->camera_joint).camera;
        view->camera = (ulna_viewpoint){ulna_asset_camera(asset, index),
                                        ulna_matrix_mul(world, &stage->model[stage->camera_joint])};
        ulna_vk_read_posed(asset, pose, ULNA_SCHEMA_CAMERA, index, &view->camera.lens);
    }
    if (stage->exposure > 0) {
        float lux;
        ulna_vk_read_hidden(asset, pose, stage->hidden);
        view->lights = stage->lights;
        view->light_count = gather_lights(stage, pose, world, &lux);
        for (uint32_t i = 0; i < view->light_count; i++) {
            stage->lights[i].light.intensity *= stage->exposure;
        }
    }
}
