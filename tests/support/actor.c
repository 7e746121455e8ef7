#include "support/actor.h"

#include "support/channels.h"
#include "ulna/graph_file.h"

enum { MOST_MOMENTS = 16 };

static uint32_t read_moments(const char *text, ulna_event *moments) {
    uint32_t count = 0;
    while (text && *text) {
        char *name = test_memory(2), *end;
        name[0] = *text, name[1] = '\0';
        moments[count++] = (ulna_event){.time = SECONDS(strtod(text + 1, &end)), .name = name};
        text = end + strspn(end, " ");
    }
    return count;
}

static ulna_transform filled(ulna_transform given) {
    const ulna_quat q = given.rotation;
    given.rotation.w = q.x == 0 && q.y == 0 && q.z == 0 && q.w == 0 ? 1 : q.w;
    given.scale = given.scale.x == 0 ? AT_REST.scale : given.scale;
    return given;
}

const ulna_clip *clip_of(move what) {
    const ulna_transform from = filled(what.from), to = filled(what.to);
    const ulna_time times[] = {0, SECONDS(what.seconds)};
    const uint32_t keys = times[1] > 0 ? 2 : 1;
    const ulna_vec3 places[] = {from.translation, to.translation},
                    scales[] = {from.scale, to.scale};
    const ulna_quat rotations[] = {from.rotation, to.rotation};
    const ulna_sampler samplers[] = {
        {ULNA_FLOAT3, 1, ULNA_LINEAR, keys, times, places, keys * sizeof *places},
        {ULNA_FLOAT4, 1, ULNA_LINEAR, keys, times, rotations, keys * sizeof *rotations},
        {ULNA_FLOAT3, 1, ULNA_LINEAR, keys, times, scales, keys * sizeof *scales}};
    const ulna_channel channels[] = {{0, ULNA_NODE_TRANSLATION, 0, 0},
                                     {0, ULNA_NODE_ROTATION, 0, 1},
                                     {0, ULNA_NODE_SCALE, 0, 2}};
    ulna_event events[MOST_MOMENTS], phases[MOST_MOMENTS];
    ulna_marker markers[MOST_MOMENTS];
    const uint32_t event_count = read_moments(what.events, events);
    const uint32_t marker_count = read_moments(what.markers, phases);
    for (uint32_t i = 0; i < marker_count; i++) {
        markers[i] = (ulna_marker){phases[i].time, phases[i].name};
    }
    const ulna_target target = {ULNA_SCHEMA_NODE, what.joint, NULL};
    return clip_from(&(ulna_clip_desc){what.name, times[1], &target, samplers, channels,
                                       event_count ? events : NULL, marker_count ? markers : NULL,
                                       1, 3, 3, event_count, marker_count});
}

const ulna_clip *clip_holding(const char *name, float x) {
    return clip_of((move){name, 1, .from.translation.x = x, .to.translation.x = x});
}

static ulna_result graph_try(const char *json, const ulna_graph **graph, ulna_error *error) {
    const size_t size = strlen(json);
    char *text = test_memory(size);
    for (size_t i = 0; i < size; i++) {
        text[i] = (char)(json[i] == '\'' ? '"' : json[i]);
    }
    ulna_bytes bytes;
    const ulna_result result = ulna_graph_parse(text, size, &bytes, error);
    *graph = result ? NULL : memcpy(test_memory(bytes.size), bytes.data, bytes.size);
    free(bytes.data);
    return result;
}

const ulna_graph *graph_of(const char *json) {
    const ulna_graph *graph;
    ulna_error error;
    assert_ok(graph_try(json, &graph, &error), &error);
    return graph;
}

actor actor_of(ulna_animator_desc desc) {
    desc.skeleton = desc.skeleton ? desc.skeleton : rig_named((const char *[]){"a", "b", NULL});
    actor who = {.graph = desc.graph, .heard = test_memory(ACTOR_EVENTS + 1)};
    const size_t size = ulna_animator_size(&desc);
    ulna_error error;
    assert_ok(ulna_animator_create(&desc, test_memory(size), size, &who.animator, &error), &error);
    who.logic = ulna_logic_create(who.animator, test_memory(ulna_logic_size(who.animator)));
    who.job.scratch = test_memory(ulna_animator_scratch_size(who.animator));
    who.job.history =
        ulna_history_create(who.animator, test_memory(ulna_history_size(who.animator)));
    who.pose = test_memory(ulna_pose_size(ulna_animator_skeleton(who.animator)));
    who.step.events = test_memory(ACTOR_EVENTS * sizeof *who.step.events);
    who.step.capacity = ACTOR_EVENTS;
    return who;
}

void actor_set(actor *who, const char *parameter, float value) {
    const uint32_t index = ulna_graph_find_parameter(who->graph, parameter, NULL);
    assert_int_not_equal(index, ULNA_NONE);
    ulna_animator_set_parameter(who->animator, who->logic, index, value);
}

void actor_play(actor *who, const char *name, ulna_play how) {
    ulna_error error;
    assert_ok(ulna_player_play(who->animator, who->logic, name, &how, &error), &error);
}

const char *actor_step(actor *who, double seconds) {
    ulna_animator_advance(who->animator, who->logic, SECONDS(seconds), &who->step);
    ulna_animator_pose(who->animator, who->logic, &who->job, who->pose);
    for (uint32_t i = 0; i < who->step.event_count; i++) {
        who->heard[i] = who->step.events[i].event.name[0];
    }
    who->heard[who->step.event_count] = '\0';
    return who->heard;
}

float actor_x(const actor *who) {
    return ulna_pose_joint(who->pose, 0).translation.x;
}

ulna_playing actor_status(const actor *who) {
    return ulna_player_status(who->animator, who->logic, 0);
}
