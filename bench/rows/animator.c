/* The crowd of `crowd/1000`, driven by a locomotion graph with two active clips. */
#include "rows.h"
#include "ulna/player.h"

enum { CHARACTERS = 1000, SPEED = 0 };

typedef struct herd {
    const demo_cast *cast;
    const ulna_animator *animator;
    char *logic;
    size_t stride;
    float *speeds;
    float sway;
    ulna_pose_job job;
    ulna_pose *pose;
    ulna_matrix *model, *palettes;
} herd;

static const ulna_animator *make_animator(const demo_cast *cast, uint32_t root_motion,
                                          ulna_arena *arena) {
    const char *slow = ulna_clip_name(ulna_asset_clip(cast->asset, cast->blended[0]));
    const char *fast = ulna_clip_name(ulna_asset_clip(cast->asset, cast->blended[1]));
    const ulna_parameter parameters[] = {{"speed", ULNA_PARAMETER_NUMBER, 1.5F},
                                         {"jump", ULNA_PARAMETER_TRIGGER, 0}};
    const ulna_blend_point points[] = {{.clip = slow, .at = {1}}, {.clip = fast, .at = {2}}};
    const ulna_state states[] = {
        {.name = "move", .blend = {"speed"}, .points = points, .point_count = 2},
        {.name = "idle", .clip = slow},
        {.name = "jump", .clip = fast, .mode = ULNA_ONCE}};
    const ulna_condition stops = {"speed", ULNA_BELOW, 0.1F}, starts = {"speed", ULNA_ABOVE, 0.1F};
    const ulna_condition jumps = {.parameter = "jump"};
    const ulna_time fade = ULNA_SECOND / 5;
    const ulna_transition transitions[] = {
        {"move", "idle", &stops, 1, .fade = fade},
        {"idle", "move", &starts, 1, .fade = fade},
        {NULL, "jump", &jumps, 1, .fade = fade},
        {.from = "jump", .to = "move", .exit_time = 1, .fade = fade}};
    const ulna_graph_layer layer = {
        .states = states, .state_count = 3, .transitions = transitions, .transition_count = 4};
    const ulna_graph_desc desc = {parameters, &layer, 2, 1, NULL};
    return bench_animator(arena, cast->asset, &desc, root_motion);
}

static ulna_logic *logic_of(const herd *all, size_t character) {
    return (ulna_logic *)(void *)(all->logic + character * all->stride);
}

static herd make_herd(const demo_cast *cast, uint32_t root_motion, ulna_arena *arena) {
    herd all = {.cast = cast,
                .animator = make_animator(cast, root_motion, arena),
                .speeds = BENCH_NEW(arena, CHARACTERS, float)};
    all.stride = ulna_logic_size(all.animator);
    all.logic = bench_allocate(arena, CHARACTERS, all.stride);
    all.job.scratch = bench_allocate(arena, ulna_animator_scratch_size(all.animator), 1);
    all.pose = bench_allocate(arena, ulna_pose_size(cast->skeleton), 1);
    all.model = bench_allocate(arena, cast->joint_count, sizeof(ulna_matrix));
    all.palettes =
        bench_allocate(arena, (size_t)CHARACTERS * cast->skin.slot_count, sizeof(ulna_matrix));
    for (uint64_t i = 0; i < CHARACTERS; i++) {
        ulna_logic *logic = ulna_logic_create(all.animator, logic_of(&all, i));
        all.speeds[i] = (float)(1.05 + 0.85 * demo_random(2 * i));
        ulna_animator_advance(all.animator, logic,
                              demo_random_time(cast, cast->blended[0], 2 * i + 1), NULL);
    }
    return all;
}

/* Every character's speed changes in every step, as under a player's thumb. */
static void sway(void *context, uint64_t run) {
    ((herd *)context)->sway = 0.002F * (float)(run % 25);
}

static ulna_logic *advance_one(const herd *all, size_t character, ulna_step *step) {
    ulna_logic *logic = logic_of(all, character);
    ulna_animator_set_parameter(all->animator, logic, SPEED, all->speeds[character] + all->sway);
    ulna_animator_advance(all->animator, logic, DEMO_STEP, step);
    return logic;
}

static void advance(void *context) {
    ulna_fired_event events[8];
    ulna_step step = {.events = events, .capacity = 8};
    for (size_t i = 0; i < CHARACTERS; i++) {
        advance_one(context, i, &step);
    }
}

static void play(void *context) {
    const herd *all = context;
    const demo_cast *cast = all->cast;
    advance(context);
    for (size_t i = 0; i < CHARACTERS; i++) {
        ulna_animator_pose(all->animator, logic_of(all, i), &all->job, all->pose);
        ulna_pose_to_model(cast->skeleton, all->pose, all->model);
        ulna_palette_compute(&cast->skin, all->model, all->palettes + i * cast->skin.slot_count);
    }
}

static void measure(bench_session *bench, const char *name, void (*run)(void *),
                    uint32_t root_motion) {
    if (!bench_wants(bench, name) || bench_subject_model(bench->subject)->clip_count == 0) {
        return;
    }
    herd all = make_herd(bench_subject_cast(bench->subject), root_motion, &bench->arena);
    bench_measure(bench, &(bench_row){.name = name,
                                      .unit = "character",
                                      .units = CHARACTERS,
                                      .ulna = {&all, run, NULL, NULL},
                                      .before_run = sway,
                                      .context = &all});
}

void bench_animator_rows(bench_session *bench) {
    measure(bench, "animator/graph", play, 0);
    measure(bench, "animator/graph-root", play, ULNA_ROOT_MOTION);
    measure(bench, "animator/advance", advance, 0);
    measure(bench, "animator/advance-root", advance, ULNA_ROOT_MOTION);
}
