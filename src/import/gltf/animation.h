/* The stages of reading an animation. */
#ifndef ULNA_GLTF_ANIMATION_H
#define ULNA_GLTF_ANIMATION_H

#include "import/gltf/accessors.h"
#include "import/model/clip_builder.h"

/* An accessor as key times. Most samplers of a clip share a few. */
typedef struct gltf_timeline {
    const float *seconds;
    const ulna_time *times; /* Snapped for `frame_time`. They may repeat, or be negative. */
    const ulna_time *steps; /* The same for step keys, or NULL until some need them. */
    ulna_time frame_time;
    uint32_t last_clip; /* The number, from 1, of the last clip that listed it. */
} gltf_timeline;

typedef struct gltf_sampler {
    const gltf_accessor *input, *output; /* NULL until a channel uses the sampler. */
    ulna_interpolation interpolation;
    uint32_t array_size; /* Output elements in one value. */
    /* Its number in the clip builder, from 1, and how it was read, for other channels to share. */
    uint32_t built;
    ulna_value_type built_type;
    bool built_as_rotation;
} gltf_sampler;

/* What a channel does to one property. */
typedef struct gltf_write {
    ulna_channel_address address;
    ulna_value_type type;
    uint32_t count; /* Elements, from the address's first. */
    uint32_t channel;
    gltf_sampler *sampler;
} gltf_write;

typedef struct gltf_animation_reader {
    gltf_document *doc;
    gltf_timeline *timelines; /* One for each accessor. */
    json_t *value_indices;    /* The model's generic values, by pointer. */
    /* Lists of the nodes that take their morph weights from each mesh. They count from 1. */
    uint32_t *first_holders, *next_holders;

    /* The current animation. */
    const json_t *json;
    const char *name;
    gltf_sampler *samplers;
    gltf_write *writes;
    uint32_t sampler_count, write_count;
} gltf_animation_reader;

/* channels.c: adds the channel's writes, which may be none. */
void ulna_gltf_read_channel(gltf_animation_reader *reader, const json_t *json, uint32_t index);

/* values.c: the index of the model's value for a pointer that no built-in schema covers. */
uint32_t ulna_gltf_generic_value(gltf_animation_reader *reader, const char *pointer,
                                 const gltf_sampler *sampler);

/* timelines.c: fills the timeline of each used sampler, and sets the frame time and duration. */
void ulna_gltf_read_timelines(gltf_animation_reader *reader, uint32_t clip_index,
                              ulna_model_clip *clip);

/* timelines.c: the times at which step keys take effect. NULL after a failure. */
const ulna_time *ulna_gltf_step_times(gltf_animation_reader *reader, const gltf_accessor *input);

/* keys.c: adds a channel for `count` of the elements that a write covers, from `first` on. */
void ulna_gltf_add_keys(gltf_animation_reader *reader, const gltf_write *write, uint32_t first,
                        uint32_t count, ulna_clip_builder *builder);

/* key_repair.c: makes times that repeat or are negative rise strictly from 0, as they played. */
void ulna_gltf_repair_keys(gltf_document *doc, ulna_sampler *keys, void *values, bool is_rotation);

#endif
