/* What follows from where things are: the default camera and lights, and the world's unit. */
#include "ps1/scene/steps.h"

#include "ps1/scene/targets.h"

/* The share of the screen's width or height that the default camera fills. */
#define FILL 0.92F

/* In world units, short of the 32,767 that the GTE holds. */
#define FARTHEST 30000.0F

/* World units to a model unit. A bone's own scale multiplies this, and the GTE holds under 8. */
#define LARGEST_SCALE 2.0F

typedef void visitor(void *user, ulna_vec3 point);

static void visit_corners(const ulna_psx_model *model, const ulna_transform *transform,
                          visitor *visit, void *user) {
    const ulna_matrix matrix = ulna_matrix_from_transform(transform);
    for (int corner = 0; corner < 8; corner++) {
        const ulna_vec3 units = {(float)(corner & 1 ? model->high : model->low)[0],
                                 (float)(corner & 2 ? model->high : model->low)[1],
                                 (float)(corner & 4 ? model->high : model->low)[2]};
        visit(user, matrix_apply_point(&matrix, vec3_scale(units, ldexpf(1, -model->unit_shift))));
    }
}

/* Where each thing starts, then the end of each move. False for a cue of another kind. */
static bool placement(const ulna_ps1_stage *stage, uint32_t index, uint32_t *object,
                      ulna_transform *transform) {
    const uint32_t object_count = stage->info.object_count;
    if (index < object_count) {
        *object = index;
        *transform = stage->objects[index].transform;
        return true;
    }
    const ulna_ps1_draft_cue *cue = &stage->cues[index - object_count];
    *object = cue->object;
    *transform = cue->to;
    return cue->kind == ULNA_PSX_CUE_MOVE;
}

static void visit_scene(const ulna_ps1_stage *stage, visitor *visit, void *user) {
    for (uint32_t i = 0; i < stage->info.object_count + stage->cue_count; i++) {
        uint32_t object;
        ulna_transform transform;
        if (placement(stage, i, &object, &transform) && ulna_ps1_model_of(stage, object)) {
            visit_corners(ulna_ps1_model_of(stage, object), &transform, visit, user);
        }
    }
}

typedef struct box {
    ulna_vec3 low, high;
    bool has_points;
} box;

static void widen(void *user, ulna_vec3 p) {
    box *b = user;
    const ulna_vec3 low = b->has_points ? b->low : p, high = b->has_points ? b->high : p;
    *b = (box){{fminf(low.x, p.x), fminf(low.y, p.y), fminf(low.z, p.z)},
               {fmaxf(high.x, p.x), fmaxf(high.y, p.y), fmaxf(high.z, p.z)},
               true};
}

static ulna_vec3 middle(const box *b) {
    return vec3_scale(vec3_add(b->low, b->high), 0.5F);
}

static float diagonal(const box *b) {
    const float length = vec3_length(vec3_sub(b->high, b->low));
    return length > 0 ? length : 1;
}

float ulna_ps1_size_of(const ulna_ps1_stage *stage, uint32_t object) {
    box bounds = {0};
    const ulna_psx_model *model = ulna_ps1_model_of(stage, object);
    if (model) {
        visit_corners(model, &stage->objects[object].transform, widen, &bounds);
    } else {
        visit_scene(stage, widen, &bounds);
    }
    return diagonal(&bounds);
}

typedef struct fit {
    ulna_vec3 target;
    ulna_quat to_view;
    float slope_x, slope_y;
    float distance;
} fit;

static void step_back(void *user, ulna_vec3 point) {
    fit *f = user;
    const ulna_vec3 seen = quat_rotate(f->to_view, vec3_sub(point, f->target));
    f->distance =
        fmaxf(f->distance, seen.z + fmaxf(fabsf(seen.x) / f->slope_x, fabsf(seen.y) / f->slope_y));
}

/* From the front, a little to the side and above, as near as shows everything. */
static ulna_vec3 default_position(const ulna_ps1_stage *stage, float size) {
    const ulna_vec3 back = vec3_normalize_or((ulna_vec3){0.55F, 0.28F, 1}, (ulna_vec3){0, 0, 1});
    const float slope = FILL / ulna_ps1_focal_length(&stage->camera) / 2;
    fit f = {.target = stage->camera.target,
             .to_view = quat_conjugate(ulna_ps1_look_at(back, (ulna_vec3){0, 0, 0})),
             .slope_x = slope * ULNA_PSX_SCREEN_WIDTH,
             .slope_y = slope * ULNA_PSX_SCREEN_HEIGHT,
             .distance = size * 0.6F};
    visit_scene(stage, step_back, &f);
    return vec3_add(f.target, vec3_scale(back, f.distance));
}

void ulna_ps1_choose_camera_and_lights(ulna_ps1_stage *stage) {
    ulna_ps1_camera *camera = &stage->camera;
    box bounds = {0};
    visit_scene(stage, widen, &bounds);
    if (isnan(camera->target.x)) {
        camera->target = middle(&bounds);
    }
    if (isnan(camera->position.x)) {
        camera->position = default_position(stage, diagonal(&bounds));
    }
    if (stage->light_count == ULNA_NONE) {
        const ulna_quat view = ulna_ps1_look_at(camera->position, camera->target);
        const ulna_vec3 key = {-0.5F, 0.7F, 0.7F}, fill = {0.9F, 0.1F, 0.3F};
        stage->lights[0] = (ulna_ps1_light){quat_rotate(view, key), {0.72F, 0.7F, 0.64F}};
        stage->lights[1] = (ulna_ps1_light){quat_rotate(view, fill), {0.18F, 0.2F, 0.26F}};
        stage->light_count = 2;
    }
}

ulna_result ulna_ps1_choose_units(ulna_ps1_stage *stage, ulna_error *error) {
    box bounds = {0};
    visit_scene(stage, widen, &bounds);
    widen(&bounds, stage->camera.position);
    float units_per_metre = INFINITY;
    for (uint32_t i = 0; i < stage->info.object_count + stage->cue_count; i++) {
        uint32_t object;
        ulna_transform at;
        if (!placement(stage, i, &object, &at)) {
            continue;
        }
        widen(&bounds, at.translation);
        const ulna_psx_model *model = ulna_ps1_model_of(stage, object);
        const float scale = fmaxf(fabsf(at.scale.x), fmaxf(fabsf(at.scale.y), fabsf(at.scale.z)));
        if (model && scale > 0) {
            units_per_metre =
                fminf(units_per_metre, ldexpf(LARGEST_SCALE / scale, model->unit_shift));
        }
    }
    const float reach = diagonal(&bounds);
    if (!(reach <= 1e9F && reach >= 1e-9F)) {
        return ULNA_FAIL(error, ULNA_ERROR_LIMIT,
                         "the scene is %g m across, and the limits are 1e-9 and 1e9; check the "
                         "positions and scales",
                         reach);
    }
    stage->origin = middle(&bounds);
    stage->world_shift = ilogbf(fminf(units_per_metre, FARTHEST / reach));
    const float deepest = 3 * ldexpf(reach, stage->world_shift) * 1.05F;
    while (deepest >= (float)((uint32_t)ULNA_PSX_TABLE_LENGTH << stage->depth_shift)) {
        stage->depth_shift++;
    }
    return ULNA_OK;
}
