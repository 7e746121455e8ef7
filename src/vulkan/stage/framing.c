/* The default camera, the sun, the ground and the crowd's layout. None depends on the time. */
#include "vulkan/stage/stage.h"

#include <stdlib.h>

#define DEGREE 0.017453293F
#define FIELD_OF_VIEW (26 * DEGREE)
#define GOLDEN_ANGLE 2.3999632F

/* Shares of the picture's height for every pose: over half, with room for those between samples. */
#define HEIGHT_ON_THE_SPOT 0.54F /* Below this, the camera tries another stance. */
#define HEIGHT_TRAVELLING 0.52F  /* Below this, travel is taken out. */

/* Room in the shadow map for poses that lie between samples, and for the filter. */
#define SUN_MARGIN 0.06F

enum { BISECTIONS = 10 };

typedef struct stance {
    float around, above; /* In degrees; see looking_from. */
    float fill;          /* The share of the picture that the whole clip may take. */
} stance;

typedef struct framer {
    ulna_stage *stage;
    vk_axes camera, sun;
    float aspect;
    float slopes[2]; /* Of the camera's side and top planes. */
} framer;

/* Looks at the origin from an angle round from +Z towards +X, and from above the horizon. */
static vk_axes looking_from(float around, float above) {
    const float flat = cosf(above * DEGREE);
    return vk_axes_towards((ulna_vec3){-sinf(around * DEGREE) * flat, -sinf(above * DEGREE),
                                       -cosf(around * DEGREE) * flat},
                           (ulna_vec3){0, 1, 0});
}

static void set_pairs(ulna_vec3 *directions, vk_axes axes) {
    const ulna_vec3 each[] = {axes.right, axes.up, axes.forward};
    for (size_t i = 0; i < 3; i++) {
        directions[2 * i] = each[i];
        directions[2 * i + 1] = vec3_scale(each[i], -1);
    }
}

static void choose_directions(framer *frame) {
    ulna_vec3 *directions = frame->stage->directions;
    set_pairs(directions + REACH_CAMERA, frame->camera);
    set_pairs(directions + REACH_SUN, frame->sun);
    set_pairs(directions + REACH_WORLD, (vk_axes){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
    for (int i = 0; i < 4; i++) {
        directions[REACH_SIDES + i] = vec3_sub(
            directions[REACH_CAMERA + i], vec3_scale(frame->camera.forward, frame->slopes[i / 2]));
    }
}

static float span(const stage_reach *reach, int pair) {
    return reach->along[pair] + reach->along[pair + 1];
}

static float middle(const stage_reach *reach, int pair) {
    return (reach->along[pair] - reach->along[pair + 1]) / 2;
}

static float diagonal(const stage_reach *reach) {
    return vec3_length((ulna_vec3){span(reach, REACH_WORLD + RIGHT), span(reach, REACH_WORLD + UP),
                                   span(reach, REACH_WORLD + FORWARD)});
}

static stage_reach no_reach(void) {
    stage_reach reach = {0};
    for (int i = 0; i < REACH_COUNT; i++) {
        reach.along[i] = -INFINITY;
    }
    return reach;
}

static void include(const ulna_stage *stage, const stage_reach *part, ulna_vec3 offset,
                    stage_reach *whole) {
    for (int i = 0; i < REACH_COUNT; i++) {
        whole->along[i] =
            fmaxf(whole->along[i], part->along[i] + vec3_dot(offset, stage->directions[i]));
    }
}

static void pad(stage_reach *reach, float distance) {
    for (int i = 0; i < REACH_COUNT; i++) {
        reach->along[i] += distance;
    }
}

/* Of one character through all of its acts, with a share of its travel taken out. */
static stage_reach reach_of_acts(const ulna_stage *stage, float held_back) {
    stage_reach reach = no_reach();
    for (uint32_t i = 0; i < stage->act_count; i++) {
        const stage_act *act = &stage->acts[i];
        for (uint32_t j = 0; j < act->sample_count; j++) {
            include(stage, &act->reaches[j], vec3_scale(act->path[j], -held_back), &reach);
        }
    }
    pad(&reach, diagonal(&reach) > 1e-12F ? 0 : 0.5F);
    return reach;
}

/* The camera's place along its own forward axis: the nearest from which it sees everything. */
static float eye_depth(const framer *frame, const stage_reach *reach) {
    const float for_width = -span(reach, REACH_SIDES + RIGHT) / (2 * frame->slopes[0]);
    const float for_height = -span(reach, REACH_SIDES + UP) / (2 * frame->slopes[1]);
    const float outside = -reach->along[REACH_CAMERA + FORWARD + 1] - diagonal(reach) / 8;
    return fminf(fminf(for_width, for_height), outside);
}

static ulna_viewpoint fit_camera(const framer *frame, const stage_reach *reach) {
    return (ulna_viewpoint){{.yfov = FIELD_OF_VIEW, .znear = diagonal(reach) / 1000},
                            vk_place_along(frame->camera, middle(reach, REACH_SIDES + RIGHT),
                                           middle(reach, REACH_SIDES + UP),
                                           eye_depth(frame, reach))};
}

/* How far above the picture's middle a point shows, in picture heights. */
static float rise_in_picture(const framer *frame, ulna_vec3 from_eye) {
    return vec3_dot(from_eye, frame->camera.up) /
           (2 * tanf(FIELD_OF_VIEW / 2) * vec3_dot(from_eye, frame->camera.forward));
}

/* By how much the poses miss a share of the picture's height: a root mean square, or 0. */
static float shortfall(const framer *frame, float held_back, float wanted) {
    const stage_act *act = frame->stage->acts;
    const stage_reach whole = reach_of_acts(frame->stage, held_back);
    const ulna_viewpoint camera = fit_camera(frame, &whole);
    float sum = 0;
    for (uint32_t i = 0; i < act->sample_count; i++) {
        const ulna_vec3 eye =
            vec3_add(matrix_column(&camera.place, 3), vec3_scale(act->path[i], held_back));
        const ulna_vec3 *ends = act->reaches[i].ends;
        const float height = rise_in_picture(frame, vec3_sub(ends[0], eye)) -
                             rise_in_picture(frame, vec3_sub(ends[1], eye));
        const float missing = fmaxf(wanted - height, 0);
        sum += missing * missing;
    }
    return sqrtf(sum / (float)act->sample_count);
}

static bool survey_from(framer *frame, stance from, ulna_error *error) {
    frame->camera = looking_from(from.around, from.above);
    frame->slopes[1] = from.fill * tanf(FIELD_OF_VIEW / 2);
    frame->slopes[0] = frame->slopes[1] * frame->aspect;
    choose_directions(frame);
    return ulna_stage_survey(frame->stage, error);
}

/* A sheet that faces the front is a sliver from the side, and may not be drawn from behind. */
static bool loses_cut_out(const framer *frame) {
    const stage_reach *first = frame->stage->acts->reaches;
    return span(first, REACH_WORLD + FORWARD) < 0.02F * diagonal(first) &&
           frame->camera.forward.z > -0.3F;
}

/*
 * Takes the first stance from which every pose is large. What is wide, flat or lies down is so only
 * from above, and along its length. If none will do, a later one must be much the better.
 */
static bool choose_stance(framer *frame, ulna_error *error) {
    static const stance for_crowds = {18, 24, 0.98F};
    static const stance stances[] = {
        {30, 13, 0.88F},  {30, 13, 0.96F},  {30, 32, 0.96F}, {10, 32, 0.96F},  {65, 32, 0.96F},
        {-65, 32, 0.96F}, {30, 55, 0.96F},  {10, 55, 0.96F}, {-30, 45, 0.96F}, {80, 45, 0.96F},
        {-80, 45, 0.96F}, {150, 45, 0.96F}, {10, 75, 0.96F}, {80, 75, 0.96F}};
    const ulna_stage_desc *desc = &frame->stage->desc;
    if (desc->character_count > 1 || desc->graph) {
        return survey_from(frame, desc->character_count > 1 ? for_crowds : stances[0], error);
    }
    size_t best = 0;
    float least = INFINITY;
    for (size_t i = 0; i < sizeof stances / sizeof *stances; i++) {
        if (!survey_from(frame, stances[i], error)) {
            return false;
        }
        if (loses_cut_out(frame)) {
            continue;
        }
        const float missing = shortfall(frame, 1, HEIGHT_ON_THE_SPOT);
        if (missing == 0) {
            return true;
        }
        if (missing < 0.75F * least) {
            best = i;
            least = missing;
        }
    }
    return survey_from(frame, stances[best], error);
}

static float choose_held_back(const framer *frame) {
    const ulna_stage_desc *desc = &frame->stage->desc;
    if (desc->character_count > 1 || desc->graph) {
        return 1;
    }
    const float allowed = 1.1F * shortfall(frame, 1, HEIGHT_TRAVELLING);
    if (desc->travel || desc->camera || shortfall(frame, 0, HEIGHT_TRAVELLING) <= allowed) {
        return 0;
    }
    float too_little = 0, enough = 1;
    for (int i = 0; i < BISECTIONS; i++) {
        const float share = (too_little + enough) / 2;
        *(shortfall(frame, share, HEIGHT_TRAVELLING) <= allowed ? &enough : &too_little) = share;
    }
    return enough;
}

/* A sunflower's spiral, which is evenly dense and has no rows. Returns the crowd's reach. */
static stage_reach lay_out(ulna_stage *stage, const stage_reach *one) {
    const float width = fmaxf(span(one, REACH_WORLD + RIGHT), span(one, REACH_WORLD + FORWARD));
    const float spacing = 0.6F * fmaxf(width, 0.6F * span(one, REACH_WORLD + UP));
    stage_reach all = no_reach();
    for (uint32_t i = 0; i < stage->desc.character_count; i++) {
        const float out = i ? spacing * sqrtf((float)i + 1.5F) : 0,
                    around = GOLDEN_ANGLE * (float)i;
        const ulna_vec3 spot = {out * sinf(around), 0, out * cosf(around)};
        const float turn = 20 * DEGREE * sinf(5.1F * (float)i);
        ulna_matrix *place = &stage->members[i].spot;
        *place = (ulna_matrix){
            {{cosf(turn), 0, sinf(turn), 0}, {0, 1, 0, 0}, {-sinf(turn), 0, cosf(turn), 0}}};
        const ulna_vec3 shift = vec3_sub(vec3_add(spot, stage->rest_center),
                                         matrix_apply_direction(place, stage->rest_center));
        place->m[0][3] = shift.x;
        place->m[2][3] = shift.z;
        include(stage, one, spot, &all);
    }
    pad(&all, stage->desc.character_count > 1 || stage->desc.graph ? 0.08F * width : 0);
    return all;
}

static ulna_viewpoint fit_sun(const framer *frame, stage_reach reach, float margin) {
    pad(&reach, margin);
    return (ulna_viewpoint){{.orthographic = true,
                             .xmag = span(&reach, REACH_SUN + RIGHT) / 2,
                             .ymag = span(&reach, REACH_SUN + UP) / 2,
                             .zfar = span(&reach, REACH_SUN + FORWARD)},
                            vk_place_along(frame->sun, middle(&reach, REACH_SUN + RIGHT),
                                           middle(&reach, REACH_SUN + UP),
                                           -reach.along[REACH_SUN + FORWARD + 1])};
}

static int rising(const void *left, const void *right) {
    const float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

/* Not the lowest of all, since captures have stray frames; and 0 if that is about right. */
static bool find_floor(ulna_stage *stage, float height, float *level, ulna_error *error) {
    size_t count = 0;
    for (uint32_t i = 0; i < stage->act_count; i++) {
        count += stage->acts[i].sample_count;
    }
    float *lowest = ULNA_NEW(&stage->arena, count, float, error), *next = lowest;
    if (!lowest) {
        return false;
    }
    for (uint32_t i = 0; i < stage->act_count; i++) {
        for (uint32_t j = 0; j < stage->acts[i].sample_count; j++) {
            *next++ = -stage->acts[i].reaches[j].along[REACH_WORLD + UP + 1];
        }
    }
    qsort(lowest, count, sizeof *lowest, rising);
    *level = fabsf(lowest[count / 10]) < 0.02F * height ? 0 : lowest[count / 10];
    return true;
}

/* The largest of 1, 2, 5, 10 and so on that is no more than `length`. */
static float round_length(float length) {
    const float power = powf(10, floorf(log10f(length)));
    return power * (length >= 5 * power ? 5.0F : length >= 2 * power ? 2.0F : 1.0F);
}

bool ulna_stage_frame(ulna_stage *stage, ulna_error *error) {
    const ulna_renderer_desc target = ulna_renderer_describe(stage->desc.renderer);
    framer frame = {.stage = stage,
                    .sun = looking_from(-32, 48),
                    .aspect = (float)target.width / (float)target.height};
    if (!choose_stance(&frame, error)) {
        return false;
    }
    stage->held_back = choose_held_back(&frame);
    const stage_reach one = reach_of_acts(stage, stage->held_back);
    const stage_reach all = lay_out(stage, &one);
    const stage_reach on_the_spot = reach_of_acts(stage, 1);
    const float size = diagonal(&on_the_spot);
    stage->center = (ulna_vec3){middle(&all, REACH_WORLD + RIGHT), middle(&all, REACH_WORLD + UP),
                                middle(&all, REACH_WORLD + FORWARD)};
    stage->radius = diagonal(&all) / 2;
    stage->view = (ulna_view){.camera = fit_camera(&frame, &all),
                              .sun = fit_sun(&frame, all, SUN_MARGIN * size),
                              .ground = {.center = stage->center,
                                         .radius = 1.8F * stage->radius + 2 * size,
                                         .cell = round_length(size / 3)}};
    return find_floor(stage, span(&one, REACH_WORLD + UP), &stage->view.ground.center.y, error);
}
