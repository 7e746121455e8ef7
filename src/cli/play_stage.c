#include "play_stage.h"

#include "command.h"
#include "print.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_EVENTS = 1 << 21 };

static uint32_t joint_count(const play_stage *stage) {
    return ulna_skeleton_joint_count(ulna_animator_skeleton(stage->animator));
}

void play_stage_open(play_stage *stage) {
    const ulna_animator *animator = stage->animator;
    stage->logic = ulna_logic_create(animator, cli_allocate(1, ulna_logic_size(animator)));
    stage->saved = cli_allocate(1, ulna_logic_size(animator));
    stage->job.scratch = cli_allocate(1, ulna_animator_scratch_size(animator));
    stage->job.history =
        ulna_history_create(animator, cli_allocate(1, ulna_history_size(animator) + 1));
    stage->pose = cli_allocate(1, ulna_pose_size(ulna_animator_skeleton(animator)));
    stage->model = cli_allocate(joint_count(stage) + 1, sizeof *stage->model);
    stage->palette = cli_allocate(stage->skin.slot_count + 1, sizeof *stage->palette);
}

void play_stage_close(play_stage *stage) {
    free(stage->logic);
    free(stage->saved);
    free(stage->job.scratch);
    free(stage->job.history);
    free(stage->pose);
    free(stage->model);
    free(stage->palette);
    free(stage->step.events);
}

/* If events find no room, the step is rolled back and taken again with more. */
static void advance(play_stage *stage, ulna_time time) {
    ulna_step *step = &stage->step;
    const size_t size = ulna_logic_size(stage->animator);
    memcpy(stage->saved, stage->logic, size);
    while (!ulna_animator_advance(stage->animator, stage->logic, time, step) &&
           step->capacity < MOST_EVENTS) {
        const uint64_t wanted = step->event_count + step->unlisted;
        step->capacity = wanted < MOST_EVENTS ? (uint32_t)wanted : MOST_EVENTS;
        free(step->events);
        step->events = cli_allocate(step->capacity, sizeof *step->events);
        memcpy(stage->logic, stage->saved, size);
    }
    if (step->unlisted) {
        cli_warn("a step lists at most %d events; %" PRIu64 " more fired", MOST_EVENTS,
                 step->unlisted);
    }
    if (step->exits_skipped) {
        cli_warn("a step takes at most %d exit times; take shorter steps",
                 ULNA_MAX_EXITS_IN_A_STEP);
    }
}

/* A word at a time, or it would cost ten times the posing. Without a mesh there is no palette, and
 * the joints' matrices stand in. */
static uint64_t hash_palette(const play_stage *stage) {
    const uint32_t slots = stage->skin.slot_count;
    const unsigned char *bytes = (const unsigned char *)(slots ? stage->palette : stage->model);
    uint64_t hash = 1;
    for (size_t i = 0; i < (slots ? slots : joint_count(stage)) * sizeof(ulna_matrix);
         i += sizeof hash) {
        uint64_t word;
        memcpy(&word, bytes + i, sizeof word);
        hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
        hash ^= hash >> 32;
    }
    return hash;
}

static void print_name(bool first, const char *name) {
    char *quoted = cli_quote(name);
    printf("%s%s", first ? "" : ",", quoted ? quoted : "null");
    free(quoted);
}

static void print_joints(const play_stage *stage) {
    fputs(",\"joints\":[", stdout);
    for (uint32_t i = 0; i < joint_count(stage); i++) {
        printf("%s{\"name\":", i ? "," : "");
        print_name(true, ulna_skeleton_joint(ulna_animator_skeleton(stage->animator), i).name);
        fputs(",\"matrix\":", stdout);
        float floats[12];
        cli_print_floats(memcpy(floats, &stage->model[i], sizeof floats), 12);
        putchar('}');
    }
    putchar(']');
}

static void print_json(const play_stage *stage, double time, double elapsed) {
    const ulna_step *step = &stage->step;
    const ulna_root_motion root = ulna_logic_root(stage->logic);
    printf("{\"time\":%.15g,\"finished\":%s,\"events\":[", time, step->finished ? "true" : "false");
    for (uint32_t i = 0; i < step->event_count; i++) {
        print_name(i == 0, step->events[i].event.name);
    }
    fputs("],\"root\":", stdout);
    cli_print_floats((float[]){root.translation.x, root.translation.y, root.translation.z}, 3);
    printf(",\"hash\":\"%016" PRIx64 "\",\"yaw\":%.9g,\"elapsed\":%.15g,\"loops\":%" PRIu64
           ",\"states\":[",
           hash_palette(stage), (double)root.yaw, elapsed, step->loops);
    for (uint32_t i = 0; i < ulna_animator_layer_count(stage->animator); i++) {
        print_name(i == 0, ulna_player_status(stage->animator, stage->logic, i).name);
    }
    putchar(']');
    if (stage->joints) {
        print_joints(stage);
    }
    puts("}");
}

static void print_text(const play_stage *stage, double time, double elapsed) {
    const ulna_vec3 root = ulna_logic_root(stage->logic).translation;
    printf("%8.3f s  time %7.3f  root %7.3f %7.3f %7.3f ", elapsed, time, (double)root.x,
           (double)root.y, (double)root.z);
    for (uint32_t i = 0; i < ulna_animator_layer_count(stage->animator); i++) {
        printf("%s%s", i ? " + " : " ", ulna_player_status(stage->animator, stage->logic, i).name);
    }
    for (uint32_t i = 0; i < stage->step.event_count; i++) {
        printf("%s%s", i ? ", " : "  events: ", stage->step.events[i].event.name);
    }
    puts(stage->step.finished ? "  finished" : "");
}

void play_stage_step(play_stage *stage, ulna_time time, double elapsed) {
    advance(stage, time);
    ulna_animator_pose(stage->animator, stage->logic, &stage->job, stage->pose);
    ulna_pose_to_model(ulna_animator_skeleton(stage->animator), stage->pose, stage->model);
    ulna_palette_compute(&stage->skin, stage->model, stage->palette);
    const ulna_playing playing = ulna_player_status(stage->animator, stage->logic, 0);
    (stage->json ? print_json : print_text)(stage, ulna_time_to_seconds(playing.time), elapsed);
}
