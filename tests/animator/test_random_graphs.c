/* Random graphs and inputs: rollback, long steps, and damage. */
#include "runtime/animator/machine.h"
#include "runtime/asset/container.h"
#include "support/actor.h"
#include "support/sample_model.h"

#include <stdio.h>

enum { JOINTS = 19, CLIP_COUNT = 6, STATES = 6, WAYS = 7, LAYERS = 3, POINTS = 4 };

static const char *const clip_names[CLIP_COUNT] = {"0", "1", "2", "3", "4", "5"};
static const char *const state_names[STATES] = {"p", "q", "r", "s", "t", "u"};
static const ulna_parameter parameters[] = {{"x", ULNA_PARAMETER_NUMBER, 0.3F},
                                            {"y", ULNA_PARAMETER_NUMBER, 0.8F},
                                            {"on", ULNA_PARAMETER_SWITCH, 1},
                                            {"go", ULNA_PARAMETER_TRIGGER, 0}};

static bool one_in(uint64_t *seed, uint32_t odds) {
    return random_below(seed, odds) == 0;
}

static const ulna_clip *random_clip(uint64_t *seed, uint32_t index) {
    const double seconds = one_in(seed, 8) ? 0 : (2 + random_below(seed, 40)) / 30.0;
    char events[128], markers[128];
    snprintf(events, sizeof events, "%c0 %c%.12f %c%.12f", 'a' + index, 'g' + index % 2,
             seconds * random_between(seed, 0, 1), 'm' + index, seconds);
    snprintf(markers, sizeof markers, "l%.12f r%.12f", seconds * random_below(seed, 5) / 4,
             seconds * random_between(seed, 0, 1));
    return clip_of((move){clip_names[index], seconds, rig_random_transform(seed),
                          rig_random_transform(seed),
                          one_in(seed, 3) ? random_below(seed, JOINTS) : 0, events,
                          one_in(seed, 3) ? NULL : markers});
}

static ulna_state random_state(uint64_t *seed, const char *name) {
    const uint32_t kind = random_below(seed, 8);
    if (kind < 2) {
        return (ulna_state){name, .input = kind};
    }
    ulna_state state = {name, .mode = one_in(seed, 2) ? ULNA_LOOP : random_below(seed, 3),
                        .speed = one_in(seed, 2) ? 1 : random_between(seed, -2, 2),
                        .speed_parameter = one_in(seed, 4) ? "y" : NULL, .mirror = one_in(seed, 4)};
    if (kind < 5) {
        state.clip = clip_names[random_below(seed, CLIP_COUNT)];
        return state;
    }
    ulna_blend_point *points = test_memory(POINTS * sizeof *points);
    for (uint32_t i = 0; i < POINTS; i++) {
        points[i] = (ulna_blend_point){clip_names[random_below(seed, CLIP_COUNT)],
                                       {(float)i - 1.5F, i % 2 ? 1 : -1},
                                       one_in(seed, 5)};
    }
    state.blend[0] = "x";
    state.blend[1] = kind == 7 ? "y" : NULL;
    state.points = points;
    state.point_count = POINTS;
    return state;
}

/* Without `rings`, no chain of conditions alone leads back to where it began. */
static ulna_transition random_transition(uint64_t *seed, bool rings) {
    const uint32_t from = random_below(seed, STATES), to = random_below(seed, STATES);
    const uint32_t tested = random_below(seed, COUNT_OF(parameters));
    ulna_condition *condition = test_memory(sizeof *condition);
    *condition = (ulna_condition){.parameter = parameters[tested].name};
    if (tested < 2) {
        condition->comparison = random_below(seed, ULNA_AT_MOST + 1);
        condition->value = random_between(seed, -1, 1);
    }
    const bool from_any = one_in(seed, 5) && (rings || tested == 3);
    const bool waits = one_in(seed, 2) || (!rings && tested != 3 && (to <= from || from >= 3));
    return (ulna_transition){from_any ? NULL : state_names[from],
                             state_names[to],
                             condition,
                             !waits || one_in(seed, 2),
                             waits ? (float)(1 + random_below(seed, 10)) / 10 : 0,
                             one_in(seed, 4) ? 0 : SECONDS(random_between(seed, 0, 1)),
                             one_in(seed, 3),
                             one_in(seed, 3)};
}

static ulna_graph_layer random_layer(uint64_t *seed, bool rings, const ulna_mask_entry *mask) {
    ulna_state *states = test_memory(STATES * sizeof *states);
    ulna_transition *ways = test_memory(WAYS * sizeof *ways);
    for (uint32_t i = 0; i < STATES; i++) {
        states[i] = random_state(seed, state_names[i]);
    }
    states[3] = (ulna_state){state_names[3], .states = states + 4, .state_count = 2};
    for (uint32_t i = 0; i < WAYS; i++) {
        ways[i] = random_transition(seed, rings);
    }
    return (ulna_graph_layer){NULL,
                              states,
                              ways,
                              mask,
                              4,
                              WAYS,
                              one_in(seed, 2),
                              .weight_parameter = one_in(seed, 4) ? "x" : NULL,
                              .additive = one_in(seed, 3)};
}

static ulna_animator_desc random_desc(uint64_t *seed, bool rings) {
    const ulna_clip **clips = test_memory(sizeof(const ulna_clip *[CLIP_COUNT]));
    for (uint32_t i = 0; i < CLIP_COUNT; i++) {
        clips[i] = random_clip(seed, i);
    }
    const ulna_skeleton *skeleton = rig_random(seed, JOINTS);
    const ulna_mask_entry mask = {ulna_skeleton_joint(skeleton, 1).name, 0.7F};
    ulna_graph_layer layers[LAYERS];
    for (uint32_t i = 0; i < LAYERS; i++) {
        layers[i] = random_layer(seed, rings, &mask);
    }
    const ulna_graph_desc graph = {parameters, layers, COUNT_OF(parameters),
                                   1 + random_below(seed, LAYERS), NULL};
    ulna_animator_desc desc = {.skeleton = skeleton,
                               .clips = clips,
                               .clip_count = CLIP_COUNT,
                               .root_motion = random_below(seed, 8)};
    const size_t size = ulna_graph_size(&graph);
    ulna_error error;
    assert_ok(ulna_graph_create(&graph, test_memory(size), size, &desc.graph, &error), &error);
    return desc;
}

static void stir(uint64_t *seed, const actor *who) {
    static const float odd[] = {0, NAN, INFINITY, -INFINITY, 1e-42F, 3e38F};
    const uint32_t count = ulna_graph_parameter_count(who->graph);
    if (count > 0) {
        const float value =
            one_in(seed, 6) ? odd[random_below(seed, COUNT_OF(odd))] : random_between(seed, -2, 2);
        ulna_animator_set_parameter(who->animator, who->logic, random_below(seed, count), value);
    }
}

static uint64_t hashed(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i + 4 <= size; i += 4) {
        uint32_t word;
        memcpy(&word, (const char *)bytes + i, 4);
        hash = (hash ^ word) * 0x100000001B3U + (hash >> 40);
    }
    return hash;
}

/* A hash of all that a run gives. Without `poses` it is of the logic's outputs alone. */
static uint64_t run(actor *who, uint64_t seed, int steps, bool poses) {
    uint64_t hash = 0;
    for (int i = 0; i < steps; i++) {
        if (one_in(&seed, 4)) {
            stir(&seed, who);
        }
        const double seconds = one_in(&seed, 50) ? random_below(&seed, 3) : 1 / 60.0;
        ulna_animator_advance(who->animator, who->logic, SECONDS(seconds), &who->step);
        assert_true(ulna_all_finite((const float *)&who->step.root, 4));
        hash = hashed(hash + who->step.event_count, &who->step.root, sizeof who->step.root);
        if (poses) {
            ulna_animator_pose(who->animator, who->logic, &who->job, who->pose);
            for (uint32_t joint = 0; joint < JOINTS; joint++) {
                const ulna_transform local = ulna_pose_joint(who->pose, joint);
                assert_true(ulna_all_finite((const float *)&local, 10));
                hash = hashed(hash, &local, sizeof local);
            }
        }
    }
    return hash;
}

static void *saved(const void *block, size_t size) {
    return memcpy(test_memory(size), block, size);
}

static void a_restored_character_gives_the_same_bits_on_every_isa(void **state) {
    for (uint64_t trial = 0; trial < 16; trial++) {
        uint64_t seed = trial;
        const ulna_animator_desc desc = random_desc(&seed, true);
        actor first = actor_of(desc);
        const size_t logic_size = ulna_logic_size(first.animator);
        const size_t history_size = ulna_history_size(first.animator);
        run(&first, seed, 50, true);
        const void *logic = saved(first.logic, logic_size);
        const void *history = saved(first.job.history, history_size);
        const uint64_t want = run(&first, ~seed, 1000, true);
        FOR_EACH_ISA (isa) {
            actor again = actor_of(desc);
            memcpy(again.logic, logic, logic_size);
            memcpy(again.job.history, history, history_size);
            assert_int_equal(run(&again, ~seed, 1000, true), want);
            assert_memory_equal(again.logic, first.logic, logic_size);
            assert_memory_equal(again.job.history, first.job.history, history_size);
        }
        actor server = actor_of(desc);
        memcpy(server.logic, logic, logic_size);
        server.step.capacity = 0;
        run(&server, ~seed, 1000, false);
        assert_memory_equal(server.logic, first.logic, logic_size);
    }
}

/* Takes small steps, and holds each event against the next one of the large step. */
static uint32_t retrace(uint64_t *seed, actor *small, const ulna_step *large, ulna_time time) {
    uint32_t seen[LAYERS] = {0}, total = 0, finished = 0;
    for (ulna_time elapsed = 0; elapsed < time;) {
        const ulna_time wanted = 1 + random_below(seed, (uint32_t)(ULNA_SECOND / 20));
        const ulna_time piece = wanted < time - elapsed ? wanted : time - elapsed;
        assert_true(ulna_animator_advance(small->animator, small->logic, piece, &small->step));
        for (uint32_t i = 0; i < small->step.event_count; i++, total++) {
            const ulna_fired_event *event = &small->step.events[i];
            uint32_t *next = &seen[event->layer];
            while (*next < large->event_count && large->events[*next].layer != event->layer) {
                ++*next;
            }
            assert_true(*next < large->event_count);
            assert_string_equal(event->event.name, large->events[*next].event.name);
            assert_near((double)(elapsed + event->delay), (double)large->events[(*next)++].delay,
                        1000);
        }
        finished |= small->step.finished;
        elapsed += piece;
    }
    assert_int_equal(total, large->event_count);
    assert_int_equal(finished, large->finished);
    return total;
}

static void one_large_step_fires_the_events_of_many_small_ones(void **state) {
    uint32_t compared = 0;
    for (uint64_t trial = 0; trial < 150; trial++) {
        uint64_t seed = trial + 100;
        const ulna_animator_desc desc = random_desc(&seed, false);
        actor large = actor_of(desc), small = actor_of(desc);
        for (int round = 0; round < 8; round++) {
            stir(&seed, &large);
            memcpy(small.logic, large.logic, ulna_logic_size(large.animator));
            const ulna_time time = SECONDS(random_between(&seed, 0, 4));
            if (ulna_animator_advance(large.animator, large.logic, time, &large.step) &&
                !large.step.exits_skipped) {
                compared += retrace(&seed, &small, &large.step, time);
                assert_string_equal(actor_status(&small).name, actor_status(&large).name);
                assert_int_equal(actor_status(&small).time, actor_status(&large).time);
            }
            for (uint32_t i = 1; i < large.step.event_count; i++) {
                assert_true(large.step.events[i - 1].delay <= large.step.events[i].delay);
            }
        }
    }
    assert_true(compared > 5000);
}

/* Leaves every step to the full tests for transitions and events. */
static void forget_what_is_calm(const ulna_animator *animator, const ulna_graph *graph) {
    for (uint32_t i = 0; i < graph->states.count; i++) {
        ulna_bound_state *each = &animator->states[i];
        each->guards.complete = false;
        for (uint32_t k = 0; k < each->stored.points.count * each->segment_count; k++) {
            each->points[k / each->segment_count].segments[k % each->segment_count].busy_cells =
                UINT64_MAX;
        }
    }
}

/* A short step, which often ends within a flick of the next event. */
static ulna_time step_near_event(uint64_t *seed, actor *who) {
    const ulna_time time = 1 + random_below(seed, (uint32_t)(ULNA_SECOND / 40));
    void *ahead = saved(who->logic, ulna_logic_size(who->animator));
    ulna_animator_advance(who->animator, ahead, time, &who->step);
    return who->step.event_count ? who->step.events[0].delay - 1 + random_below(seed, 3) : time;
}

static void the_tables_of_calm_steps_change_no_result(void **state) {
    uint32_t event_count = 0;
    for (uint64_t trial = 0; trial < 60; trial++) {
        uint64_t seed = trial + 500;
        const ulna_animator_desc desc = random_desc(&seed, true);
        actor quick = actor_of(desc), full = actor_of(desc);
        const size_t size = ulna_logic_size(full.animator);
        forget_what_is_calm(full.animator, desc.graph);
        for (int i = 0; i < 600; i++) {
            if (one_in(&seed, 10)) {
                stir(&seed, &full);
                memcpy(quick.logic, full.logic, size);
            }
            const ulna_time time = step_near_event(&seed, &full);
            ulna_animator_advance(full.animator, full.logic, time, &full.step);
            ulna_animator_advance(quick.animator, quick.logic, time, &quick.step);
            assert_memory_equal(quick.logic, full.logic, size);
            assert_int_equal(quick.step.event_count, full.step.event_count);
            event_count += full.step.event_count;
        }
    }
    assert_true(event_count > 2000);
}

static void a_guard_never_blocks_a_condition_that_holds(void **state) {
    static const float values[] = {-1, -2e-20F, 0, 2e-20F, 0.99999994F, 1, 1.0000001F};
    const ulna_stored_parameter number = {.type = ULNA_PARAMETER_NUMBER};
    const ulna_stored_transition way = {.conditions = {0, 1}};
    for (uint32_t i = 0; i < (ULNA_AT_MOST + 1) * COUNT_OF(values); i++) {
        const ulna_stored_condition test = {0, i % (ULNA_AT_MOST + 1),
                                            values[i / (ULNA_AT_MOST + 1)]};
        const ulna_animator animator = {
            .view = {.parameters = &number, .transitions = &way, .conditions = &test}};
        ulna_bound_state guarded = {.stored.transitions = {0, 1}};
        ulna_state_guard(&animator.view, &guarded);
        bool ever_blocks = false;
        for (const float *value = values; value < values + COUNT_OF(values); value++) {
            const bool blocks = ulna_guards_hold(&guarded, value);
            assert_false(blocks && ulna_conditions_hold(&animator, &way, value, 0));
            ever_blocks = ever_blocks || blocks;
        }
        assert_true(ever_blocks || test.value != 0);
    }
}

static bool plays_if_it_opens(ulna_animator_desc desc, const void *bytes, size_t size) {
    ulna_error error;
    if (ulna_graph_open(bytes, size, &desc.graph, &error)) {
        return false;
    }
    const size_t room = ulna_animator_size(&desc);
    void *memory = malloc(room + 1);
    actor who = {.graph = desc.graph};
    if (!ulna_animator_create(&desc, memory, room, &who.animator, &error)) {
        who.logic = ulna_logic_create(who.animator, malloc(ulna_logic_size(who.animator)));
        who.job.scratch = malloc(ulna_animator_scratch_size(who.animator));
        who.pose = malloc(ulna_pose_size(desc.skeleton));
        run(&who, size, 12, true);
        free(who.logic), free(who.job.scratch), free(who.pose);
    }
    free(memory);
    return true;
}

static void a_damaged_graph_is_refused_or_plays_safely(void **state) {
    uint32_t refused = 0, played = 0;
    for (uint64_t trial = 0; trial < 3; trial++) {
        uint64_t seed = trial + 7;
        const ulna_animator_desc desc = random_desc(&seed, true);
        const size_t size = ulna_graph_stored_size(desc.graph);
        uint32_t *words = saved(desc.graph, size);
        for (size_t cut = 0; cut < size; cut += 4) {
            assert_false(plays_if_it_opens(desc, words, cut));
            const uint32_t word = words[cut / 4];
            const uint32_t wrong[] = {word + 1, word - 1, 0, UINT32_MAX,
                                      word ^ 1U << random_below(&seed, 32)};
            for (uint32_t i = 0; i < COUNT_OF(wrong); i++) {
                words[cut / 4] = wrong[i];
                ++*(wrong[i] == word || plays_if_it_opens(desc, words, size) ? &played : &refused);
            }
            words[cut / 4] = word;
        }
    }
    assert_true(refused > 1000 && played > 1000);
}

static void opening_an_asset_checks_its_graph(void **state) {
    const ulna_graph *graph = graph_of("{'layers': [{'states': [{'clip': 'sway'}]}]}");
    ulna_model *model = sample_model();
    const ulna_asset *asset = build_asset(model, &(ulna_build_options){.graph = graph});
    ulna_model_destroy(model);
    const size_t size = ulna_asset_stored_size(asset), length = ulna_graph_stored_size(graph);
    assert_memory_equal(ulna_asset_graph(asset), graph, length);

    char *bytes = saved(asset, size);
    memset(bytes + ((const char *)ulna_asset_graph(asset) - (const char *)asset) + length / 2, 0xFF,
           length / 4);
    assert_int_equal(ulna_asset_open_unsummed(bytes, size, &asset, NULL), ULNA_ERROR_FORMAT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restored_character_gives_the_same_bits_on_every_isa),
        cmocka_unit_test(one_large_step_fires_the_events_of_many_small_ones),
        cmocka_unit_test(the_tables_of_calm_steps_change_no_result),
        cmocka_unit_test(a_guard_never_blocks_a_condition_that_holds),
        cmocka_unit_test(a_damaged_graph_is_refused_or_plays_safely),
        cmocka_unit_test(opening_an_asset_checks_its_graph),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
