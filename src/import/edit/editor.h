/* Making a clip from another, channel by channel. */
#ifndef ULNA_EDITOR_H
#define ULNA_EDITOR_H

#include "import/model/clip_builder.h"

/* Components become `matrix` times themselves, plus `offset`. Tangents get no offset. */
typedef struct ulna_key_map {
    float matrix[4][4];
    float offset[4];
} ulna_key_map;

/* A turn and an even scale. */
typedef struct ulna_frame {
    ulna_quat rotation;
    float scale;
} ulna_frame;

/* A node's local transform L becomes `before` * L * `after`. The scale of `before` is even. */
typedef struct ulna_reframing {
    ulna_transform before;
    ulna_frame after;
} ulna_reframing;

ulna_key_map ulna_key_map_scaling(float factor);

/* What a reframing does to a node's property. It is linear, so curves keep their shape. */
ulna_key_map ulna_key_map_reframing(const ulna_reframing *reframing, uint32_t property);

ulna_transform ulna_reframe(const ulna_reframing *reframing, const ulna_transform *local);

/* Failures stick, so only ulna_editor_finish needs to be checked. */
typedef struct ulna_editor {
    ulna_clip_builder builder;
    ulna_model_clip from;
    ulna_arena *keys; /* For new keys; the model's own, unless the caller changes it. */
    uint32_t *shared; /* For each sampler of `from`: 1 + its new index, once it has passed. */
    ulna_result result;
} ulna_editor;

ulna_editor ulna_editor_begin(ulna_model *model, const ulna_model_clip *from, ulna_arena *scratch,
                              ulna_error *error);

ulna_channel_address ulna_channel_address_of(const ulna_clip_desc *clip, uint32_t channel);
const ulna_sampler *ulna_channel_sampler(const ulna_clip_desc *clip, uint32_t channel);

/* Memory for keys, or NULL. */
void *ulna_editor_allocate(ulna_editor *editor, size_t count, size_t size);

/* The source's frames, unless they are out of proportion to its keys. The last is at the end. */
const ulna_time *ulna_editor_frame_times(ulna_editor *editor, uint32_t *count);

/* Adds a channel with new keys. */
void ulna_editor_add(ulna_editor *editor, ulna_channel_address address, const ulna_sampler *keys);

/* Adds a channel with the keys of one in `from`. Channels that shared them still do. */
void ulna_editor_pass(ulna_editor *editor, ulna_channel_address address, uint32_t channel);

/* The same through a map, for single values of up to four floats. */
void ulna_editor_map(ulna_editor *editor, ulna_channel_address address, uint32_t channel,
                     const ulna_key_map *map);

/* Fills `clip` with the channels that were added, and all else as it was in `from`. */
ulna_result ulna_editor_finish(ulna_editor *editor, ulna_model_clip *clip);

#endif
