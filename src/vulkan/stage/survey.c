/* Measuring how far a character reaches, and where it travels, through each of its clips. */
#include "vulkan/posed.h"
#include "vulkan/stage/stage.h"

enum { SAMPLES_A_SECOND = 30, FEWEST_SAMPLES = 5, MOST_SAMPLES = 2048, POINT_BUDGET = 3000000 };

/* Travel is the centre's path, with the sway of less than this many seconds smoothed away. */
#define SWAY_SECONDS 1.0

typedef struct surveyor {
    ulna_stage *stage;
    ulna_skin skin;
    ulna_matrix *palette;
    ulna_vec3 *points; /* Of one mesh. */
    void *scratch;
    ulna_placed_bone *bones;
    uint64_t point_count; /* Of a whole pose. */

    stage_reach reach;
    double sum[2], summed; /* Along X and Z. */
} surveyor;

void ulna_stage_sample(ulna_stage *stage, const stage_act *act, uint32_t sample) {
    if (act->binding) {
        ulna_binding_sample(act->binding, act->duration * sample / (act->sample_count - 1),
                            stage->pose);
    } else {
        ulna_pose_create(stage->skeleton, stage->pose);
    }
    ulna_pose_to_model(stage->skeleton, stage->pose, stage->model);
    ulna_vk_read_hidden(stage->desc.asset, stage->pose, stage->hidden);
}

static void add_point(surveyor *survey, ulna_vec3 point, float radius) {
    if (!isfinite(vec3_dot(point, point))) {
        return;
    }
    for (int end = 0; end < 2; end++) {
        const ulna_vec3 outwards = survey->stage->directions[REACH_CAMERA + UP + end];
        if (vec3_dot(point, outwards) + radius > survey->reach.along[REACH_CAMERA + UP + end]) {
            survey->reach.ends[end] = vec3_add(point, vec3_scale(outwards, radius));
        }
    }
    for (int i = 0; i < REACH_COUNT; i++) {
        const float along = vec3_dot(point, survey->stage->directions[i]) + radius;
        survey->reach.along[i] = along > survey->reach.along[i] ? along : survey->reach.along[i];
    }
    survey->sum[0] += point.x;
    survey->sum[1] += point.z;
    survey->summed++;
}

static void add_meshes(surveyor *survey, bool hidden_too) {
    const ulna_stage *stage = survey->stage;
    ulna_palette_compute(&survey->skin, stage->model, survey->palette);
    for (uint32_t i = 0; i < ulna_asset_mesh_count(stage->desc.asset); i++) {
        const ulna_mesh *mesh = ulna_asset_mesh(stage->desc.asset, i);
        const ulna_mesh_info info = ulna_mesh_describe(mesh);
        if (stage->hidden[info.joint] && !hidden_too) {
            continue;
        }
        ulna_mesh_skin(mesh, &(ulna_skinning){.palette = survey->palette,
                                              .morph_weights = ulna_mesh_morph_weights(
                                                  mesh, stage->skeleton, stage->pose),
                                              .method = info.skinning,
                                              .scratch = survey->scratch,
                                              .positions = &survey->points->x});
        for (uint32_t j = 0; j < info.vertex_count; j++) {
            add_point(survey, survey->points[j], 0);
        }
    }
}

/* Leaves the reach in `survey`, and returns the centre on the ground. */
static ulna_vec3 measure(surveyor *survey, const stage_act *act, uint32_t sample) {
    ulna_stage *stage = survey->stage;
    ulna_stage_sample(stage, act, sample);
    for (int i = 0; i < REACH_COUNT; i++) {
        survey->reach.along[i] = -INFINITY;
    }
    survey->sum[0] = survey->sum[1] = survey->summed = 0;
    add_meshes(survey, false);
    if (!survey->summed) {
        add_meshes(survey, true);
    }
    if (stage->bare) {
        ulna_stage_pose_bones(stage, &ULNA_MATRIX_IDENTITY, survey->bones);
        for (uint32_t i = 0; i < stage->shape_count; i++) {
            add_point(survey, survey->bones[i].head, survey->bones[i].head_radius);
            add_point(survey, survey->bones[i].tail, survey->bones[i].tail_radius);
        }
    }
    if (!survey->summed) {
        add_point(survey, (ulna_vec3){0, 0.5F, 0}, 0.5F);
    }
    return (ulna_vec3){(float)(survey->sum[0] / survey->summed), 0,
                       (float)(survey->sum[1] / survey->summed)};
}

/* The centres go on past each end as their own image through it, which keeps a steady pace. */
static ulna_vec3 extended(const ulna_vec3 *centers, int last, int index) {
    const int end = index < 0 ? 0 : index > last ? last : index;
    return vec3_sub(vec3_scale(centers[end], 2), centers[2 * end - index]);
}

static void smooth_path(stage_act *act, const ulna_vec3 *centers, ulna_vec3 origin) {
    const int last = (int)act->sample_count - 1;
    const double seconds = fmax(ulna_time_to_seconds(act->duration), SWAY_SECONDS / 2);
    const int half = (int)(last * (SWAY_SECONDS / 2) / seconds);
    for (int i = 0; i <= last; i++) {
        ulna_vec3 sum = {0};
        for (int j = i - half; j <= i + half; j++) {
            sum = vec3_add(sum, vec3_sub(extended(centers, last, j), origin));
        }
        act->path[i] = vec3_scale(sum, 1 / (float)(2 * half + 1));
    }
}

static bool survey_act(surveyor *survey, stage_act *act, ulna_arena *scratch, ulna_error *error) {
    ulna_stage *stage = survey->stage;
    const double wanted = ulna_time_to_seconds(act->duration) * SAMPLES_A_SECOND + 1;
    const double affordable = POINT_BUDGET / ((double)survey->point_count * stage->act_count);
    act->sample_count =
        act->duration ? (uint32_t)fmax(fmin(fmin(wanted, affordable), MOST_SAMPLES), FEWEST_SAMPLES)
                      : 2;
    act->reaches = ULNA_NEW(&stage->arena, act->sample_count, stage_reach, error);
    act->path = ULNA_NEW(&stage->arena, act->sample_count, ulna_vec3, error);
    ulna_vec3 *centers = ULNA_NEW(scratch, act->sample_count, ulna_vec3, error);
    if (!act->reaches || !act->path || !centers) {
        return false;
    }
    for (uint32_t i = 0; i < act->sample_count; i++) {
        centers[i] = measure(survey, act, i);
        act->reaches[i] = survey->reach;
    }
    smooth_path(act, centers, stage->rest_center);
    return true;
}

bool ulna_stage_survey(ulna_stage *stage, ulna_error *error) {
    const ulna_asset *asset = stage->desc.asset;
    surveyor survey = {
        .stage = stage, .skin = ulna_asset_skin(asset), .point_count = stage->joint_count + 1};
    size_t most_points = 0, most_scratch = 0;
    for (uint32_t i = 0; i < ulna_asset_mesh_count(asset); i++) {
        const size_t points = ulna_mesh_describe(ulna_asset_mesh(asset, i)).vertex_count;
        const size_t scratch = ulna_mesh_scratch_size(ulna_asset_mesh(asset, i));
        most_points = points > most_points ? points : most_points;
        most_scratch = scratch > most_scratch ? scratch : most_scratch;
        survey.point_count += points;
    }
    ulna_arena arena = {0};
    survey.palette = ULNA_NEW(&arena, survey.skin.slot_count, ulna_matrix, error);
    survey.points = ULNA_NEW(&arena, most_points, ulna_vec3, error);
    survey.scratch = ulna_arena_allocate(&arena, most_scratch, 1, error);
    survey.bones = ULNA_NEW(&arena, stage->shape_count, ulna_placed_bone, error);
    bool done = survey.palette && survey.points && survey.scratch && survey.bones;
    if (done) {
        stage->rest_center = measure(&survey, &(stage_act){0}, 0);
    }
    for (uint32_t i = 0; done && i < stage->act_count; i++) {
        done = survey_act(&survey, &stage->acts[i], &arena, error);
    }
    ulna_arena_release(&arena);
    return done;
}

ulna_vec3 ulna_stage_travel(const stage_act *act, ulna_time time) {
    const uint32_t last = act->sample_count - 1;
    const double place = act->duration ? (double)time / (double)act->duration * last : 0;
    const uint32_t before = (uint32_t)fmin(place, last - 1);
    const ulna_vec3 step = vec3_sub(act->path[before + 1], act->path[before]);
    return vec3_add(act->path[before], vec3_scale(step, (float)(place - before)));
}
