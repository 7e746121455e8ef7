/* Animates a game's own struct: a schema for it, a clip made in C, and a binding between them. */
#include "ulna/property.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct door {
    const char *sound; /* No property covers it, so ulna never touches it. */
    ulna_quat hinge;
    float lamps[3];
    bool locked;
} door;

enum { DOOR_HINGE = 1, DOOR_LAMPS, DOOR_LOCKED };

static const ulna_property door_properties[] = {
    {DOOR_HINGE, "hinge", ULNA_FLOAT4, 1, offsetof(door, hinge), .quaternion = true},
    {DOOR_LAMPS, "lamps", ULNA_FLOAT, 3, offsetof(door, lamps), .quaternion = false},
    {DOOR_LOCKED, "locked", ULNA_BOOL, 1, offsetof(door, locked), .quaternion = false},
};
static const ulna_schema door_schema = {ULNA_SCHEMA_USER, "door", door_properties, 3};
static const ulna_object door_object = {.schema = &door_schema, .joint = ULNA_NONE};
static const ulna_destination_desc one_door = {&door_object, 1, sizeof(door), NULL};

/* The door unlocks, then swings a quarter turn while its first and last lamps brighten. */
static const ulna_time times[] = {ULNA_SECOND / 2, 2 * ULNA_SECOND},
                       lock_times[] = {0, ULNA_SECOND / 2};
static const ulna_quat swing[] = {{0, 0, 0, 1}, {0, 0.70710678F, 0, 0.70710678F}};
static const float glow[] = {0, 3};
static const bool locked[] = {true, false};

static const ulna_target targets[] = {{.schema = ULNA_SCHEMA_USER}};
static const ulna_sampler samplers[] = {
    {ULNA_FLOAT4, 1, ULNA_LINEAR, 2, times, swing, sizeof swing},
    {ULNA_FLOAT, 1, ULNA_LINEAR, 2, times, glow, sizeof glow},
    {ULNA_BOOL, 1, ULNA_STEP, 2, lock_times, locked, sizeof locked},
};
static const ulna_channel channels[] = {
    {.property = DOOR_HINGE, .sampler = 0},
    {.property = DOOR_LAMPS, .first = 0, .sampler = 1},
    {.property = DOOR_LAMPS, .first = 2, .sampler = 1},
    {.property = DOOR_LOCKED, .sampler = 2},
};
static const ulna_clip_desc opening = {.name = "Open",
                                       .duration = 2 * ULNA_SECOND,
                                       .targets = targets,
                                       .samplers = samplers,
                                       .channels = channels,
                                       .target_count = 1,
                                       .sampler_count = 3,
                                       .channel_count = 4};

static void require(ulna_result result, const ulna_error *error) {
    if (result != ULNA_OK) {
        fprintf(stderr, "%s\n", error->message);
        exit(1);
    }
}

int main(void) {
    ulna_error error;
    const ulna_clip *clip;
    size_t size = ulna_clip_size(&opening);
    void *clip_memory = malloc(size);
    require(ulna_clip_create(&opening, clip_memory, size, &clip, &error), &error);

    const ulna_destination *destination;
    size = ulna_destination_size(&one_door);
    void *destination_memory = malloc(size);
    require(ulna_destination_create(&one_door, destination_memory, size, &destination, &error),
            &error);

    const ulna_property_binding *binding;
    size = ulna_property_binding_size(clip, destination);
    void *binding_memory = malloc(size);
    require(ulna_property_binding_create(clip, destination, binding_memory, size, &binding, NULL,
                                         &error),
            &error);

    /* That one binding would serve every door in the game, on any thread. */
    door front = {.sound = "creak", .lamps = {0, 9, 0}};
    for (ulna_time time = 0; time <= ulna_clip_duration(clip); time += ULNA_SECOND / 2) {
        ulna_properties_sample(binding, time, &front);
        printf("%.1f s: %s, hinge y %.3f, lamps %.1f %.1f %.1f, %s\n", ulna_time_to_seconds(time),
               front.locked ? "locked" : "unlocked", front.hinge.y, front.lamps[0], front.lamps[1],
               front.lamps[2], front.sound);
    }
    free(binding_memory);
    free(destination_memory);
    free(clip_memory);
    return 0;
}
