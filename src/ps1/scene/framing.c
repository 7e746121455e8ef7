/* What follows from where things are: the default camera and lights, and the world's unit. */
#include "ps1/scene/steps.h"

#include "ps1/console/host/model_write.h"
#include "ps1/scene/targets.h"

/* The share of the screen's width or height that the default camera fills. */
#define FILL 0.92F

/* In world units, short of the 32,767 that the GTE holds. */
#define FARTHEST 30000.0F

/* World units to a model unit. A bone's own scale multiplies this, and the GTE holds under 8. */
#define LARGEST_SCALE 2.0F

typedef void visitor(void *user, ulna_vec3 point);

/* `unit` is the length of the box's 1. */
static void visit_corners(const ulna_ps1_box *box, float unit, const ulna_matrix *matrix,
                          visitor *visit, void *user) {
    for (int corner = 0; box->has_points && corner < 8; corner++) {
        const ulna_vec3 point = {(corner & 1 ? box->high : box->low).x,
                                 (corner & 2 ? box->high : box->low).y,
                                 (corner & 4 ? box->high : box->low).z};
        visit(user, matrix_apply_point(matrix, vec3_scale(point, unit)));
    }
}

static ulna_ps1_box whole_box(const ulna_psx_model *model) {
    const int32_t *low = model->low, *high = model->high;
    return (ulna_ps1_box){{(float)low[0], (float)low[1], (float)low[2]},
                          {(float)high[0], (float)high[1], (float)high[2]},
                          true};
}

static void visit_object(const ulna_ps1_stage *stage, uint32_t object,
                         const ulna_transform *transform, visitor *visit, void *user) {
    const ulna_psx_model *model = ulna_ps1_model_of(stage, object);
    if (model) {
        const ulna_ps1_box *shown = &stage->objects[object].shown;
        const ulna_ps1_box box = shown->has_points ? *shown : whole_box(model);
        const ulna_matrix matrix = ulna_matrix_from_transform(transform);
        visit_corners(&box, ldexpf(1, -model->unit_shift), &matrix, visit, user);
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
        if (placement(stage, i, &object, &transform) && !ulna_ps1_is_attached(stage, object)) {
            visit_object(stage, object, &transform, visit, user);
        }
    }
}

static void widen(void *user, ulna_vec3 p) {
    ulna_ps1_box *b = user;
    const ulna_vec3 low = b->has_points ? b->low : p, high = b->has_points ? b->high : p;
    *b = (ulna_ps1_box){{fminf(low.x, p.x), fminf(low.y, p.y), fminf(low.z, p.z)},
                        {fmaxf(high.x, p.x), fmaxf(high.y, p.y), fmaxf(high.z, p.z)},
                        true};
}

static ulna_vec3 middle(const ulna_ps1_box *b) {
    return vec3_scale(vec3_add(b->low, b->high), 0.5F);
}

static float diagonal(const ulna_ps1_box *b) {
    const float length = vec3_length(vec3_sub(b->high, b->low));
    return length > 0 ? length : 1;
}

float ulna_ps1_size_of(const ulna_ps1_stage *stage, uint32_t object) {
    ulna_ps1_box bounds = {0};
    if (ulna_ps1_model_of(stage, object)) {
        visit_object(stage, object, &stage->objects[object].transform, widen, &bounds);
    } else {
        visit_scene(stage, widen, &bounds);
    }
    return diagonal(&bounds);
}

static ulna_matrix float_matrix(const ulna_psx_matrix *stored) {
    ulna_matrix matrix;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            matrix.m[row][column] = (float)stored->m[row][column] / ULNA_PSX_ONE;
        }
        matrix.m[row][3] = stored->t[row];
    }
    return matrix;
}

static void widen_by_frame(const ulna_psx_model *skin, uint32_t frame, const ulna_ps1_box *bones,
                           ulna_ps1_box *box) {
    for (uint32_t bone = 0; bone < skin->bone_count; bone++) {
        const ulna_matrix matrix = float_matrix(&ulna_psx_model_frame(skin, frame)[bone]);
        visit_corners(&bones[bone], 1, &matrix, widen, box);
    }
}

/* What a skin holds counts as part of its bones. */
static void widen_by_props(const ulna_ps1_stage *stage, uint32_t holder, ulna_ps1_box *bones) {
    const ulna_psx_model *skin = ulna_ps1_skin_of(stage, holder);
    for (uint32_t i = 0; i < stage->info.object_count + stage->cue_count; i++) {
        uint32_t prop;
        ulna_transform offset;
        if (placement(stage, i, &prop, &offset) && ulna_ps1_is_attached(stage, prop) &&
            stage->objects[prop].holder == holder) {
            const uint32_t bone = stage->objects[prop].bone;
            const ulna_matrix bind = float_matrix(&ulna_psx_model_bones(skin)[bone].bind);
            ulna_ps1_box box = {0};
            visit_object(stage, prop, &offset, widen, &box);
            visit_corners(&box, ldexpf(1, skin->unit_shift), &bind, widen, &bones[bone]);
        }
    }
}

/* `clips` has a bit for each clip. */
static ulna_result measure_clips(ulna_ps1_stage *stage, uint32_t object, uint32_t clips,
                                 ulna_error *error) {
    const ulna_psx_model *skin = ulna_ps1_skin_of(stage, object);
    ulna_arena scratch = {0};
    ulna_psx_vertex_desc *vertices =
        ULNA_NEW(&scratch, skin->vertex_count, ulna_psx_vertex_desc, error);
    ulna_psx_triangle_desc *triangles =
        ULNA_NEW(&scratch, skin->triangle_count, ulna_psx_triangle_desc, error);
    ulna_ps1_box bones[ULNA_PSX_MAX_BONES] = {0};
    if (!vertices || !triangles) {
        ulna_arena_release(&scratch);
        return ulna_failure(error);
    }
    ulna_psx_model_read(skin, vertices, triangles);
    for (uint32_t i = 0; i < skin->vertex_count; i++) {
        const int16_t *position = vertices[i].position;
        widen(&bones[vertices[i].bone], (ulna_vec3){position[0], position[1], position[2]});
    }
    ulna_arena_release(&scratch);
    widen_by_props(stage, object, bones);
    for (uint32_t i = 0; i < skin->clip_count; i++) {
        const ulna_psx_clip *clip = &ulna_psx_model_clips(skin)[i];
        for (uint32_t frame = 0; clips >> i & 1 && frame < clip->frame_count; frame++) {
            widen_by_frame(skin, clip->first_frame + frame, bones, &stage->objects[object].shown);
        }
    }
    return ULNA_OK;
}

/* Other clips may travel far, and only a script might play them. */
ulna_result ulna_ps1_measure_shown(ulna_ps1_stage *stage, ulna_error *error) {
    uint32_t played[ULNA_PS1_MAX_OBJECTS] = {0};
    for (uint32_t i = 0; i < stage->cue_count; i++) {
        if (stage->cues[i].kind == ULNA_PSX_CUE_PLAY) {
            played[stage->cues[i].object] |= 1U << stage->cues[i].value;
        }
    }
    ulna_result result = ULNA_OK;
    for (uint32_t i = 0; i < stage->info.object_count && !result; i++) {
        const uint32_t clips = played[i] | 1U << stage->objects[i].animator.default_clip;
        if (ulna_ps1_skin_of(stage, i)) {
            result = measure_clips(stage, i, stage->info.script_count ? UINT32_MAX : clips, error);
        }
    }
    return result;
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
    ulna_ps1_box bounds = {0};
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

/* An offset is stored in its holder's model units, in 32 bits. */
static ulna_result check_offset(const ulna_ps1_stage *stage, uint32_t prop, ulna_vec3 position,
                                float scale, ulna_error *error) {
    const ulna_psx_model *model = ulna_ps1_model_of(stage, prop);
    const int shift = ulna_ps1_model_of(stage, stage->objects[prop].holder)->unit_shift;
    if (ldexpf(vec3_length(position), shift) <= ULNA_PSX_MAX_POSITION &&
        (!model || ldexpf(scale, shift - model->unit_shift) < INT16_MAX)) {
        return ULNA_OK;
    }
    return ULNA_FAIL(error, ULNA_ERROR_LIMIT,
                     "\"%s\" is thousands of times larger than its holder, or as far from "
                     "it; check its position and scale",
                     stage->objects[prop].name);
}

/* The finest unit in which no model is scaled by more than LARGEST_SCALE. */
static float most_units_per_metre(const ulna_ps1_stage *stage, const float *scales) {
    float units = INFINITY;
    for (uint32_t i = 0; i < stage->info.object_count; i++) {
        const ulna_psx_model *model = ulna_ps1_model_of(stage, i);
        const float scale =
            scales[i] * (ulna_ps1_is_attached(stage, i) ? scales[stage->objects[i].holder] : 1);
        if (model && scale > 0) {
            units = fminf(units, ldexpf(LARGEST_SCALE / scale, model->unit_shift));
        }
    }
    return units;
}

ulna_result ulna_ps1_choose_units(ulna_ps1_stage *stage, ulna_error *error) {
    ulna_ps1_box bounds = {0};
    visit_scene(stage, widen, &bounds);
    widen(&bounds, stage->camera.position);
    float scales[ULNA_PS1_MAX_OBJECTS + 1] = {0};
    for (uint32_t i = 0; i < stage->info.object_count + stage->cue_count; i++) {
        uint32_t object;
        ulna_transform at;
        if (!placement(stage, i, &object, &at)) {
            continue;
        }
        scales[object] = fmaxf(fmaxf(scales[object], fabsf(at.scale.x)),
                               fmaxf(fabsf(at.scale.y), fabsf(at.scale.z)));
        if (!ulna_ps1_is_attached(stage, object)) {
            widen(&bounds, at.translation);
        } else if (check_offset(stage, object, at.translation, scales[object], error)) {
            return ULNA_ERROR_LIMIT;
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
    stage->world_shift = ilogbf(fminf(most_units_per_metre(stage, scales), FARTHEST / reach));
    const float deepest = 3 * ldexpf(reach, stage->world_shift) * 1.05F;
    while (deepest >= (float)((uint32_t)ULNA_PSX_TABLE_LENGTH << stage->depth_shift)) {
        stage->depth_shift++;
    }
    return ULNA_OK;
}
