/* Joining objects to the renderer's features. One thread does it, so the order is always the same.
 */
#include "runtime/frame/character.h"

static bool takes(const ulna_feature *feature, const ulna_offer *offer) {
    return feature->take && feature->take(feature->user, offer);
}

/* Where the object lay in the last frame, or `otherwise`. */
static uint32_t previous_palette(const ulna_frame *frame, const ulna_drawable *object,
                                 uint32_t otherwise) {
    const ulna_figure *figure = object->figure;
    const uint64_t age = frame->number - object->upload.frame;
    const uint32_t palette = age == 0 ? object->upload.previous_palette : object->upload.palette;
    const bool same = object->upload.handle == object->handle &&
                      object->upload.slot_count == figure->skin.slot_count &&
                      object->upload.weight_count == figure->weight_count;
    const bool in_last_buffer = palette >= frame->previous.first &&
                                (uint64_t)palette + figure->stride <= frame->previous.end;
    return age <= 1 && same && in_last_buffer ? palette : otherwise;
}

/* Returns whether the object got a place. */
static bool place(ulna_frame *frame, ulna_drawable *object) {
    const ulna_figure *figure = object->figure;
    if (figure->stride > frame->buffer_size - (frame->written.end - frame->written.first)) {
        frame->counters.dropped++;
        frame->dropped_matrices += figure->stride;
        return false;
    }
    const uint32_t slots = figure->skin.slot_count;
    const uint32_t palette = frame->written.end;
    const uint32_t previous = previous_palette(frame, object, palette);
    const ulna_offer offer = {.handle = object->handle,
                              .figure = figure,
                              .palette = palette,
                              .previous_palette = previous,
                              .weights = (palette + slots) * ULNA_MATRIX_FLOATS,
                              .previous_weights = (previous + slots) * ULNA_MATRIX_FLOATS,
                              .slot_count = slots,
                              .weight_count = figure->weight_count,
                              .stride = figure->stride};
    if (takes(&frame->desc.meshlets, &offer)) {
        frame->counters.virtualized++;
    } else if (!takes(&frame->desc.classic, &offer)) {
        frame->counters.unjoined++;
        return false;
    }
    frame->counters.skinned++;
    frame->written.end += figure->stride;
    object->upload.handle = object->handle;
    object->upload.frame = frame->number;
    object->upload.palette = palette;
    object->upload.previous_palette = previous;
    object->upload.slot_count = slots;
    object->upload.weight_count = figure->weight_count;
    return true;
}

static void join(ulna_frame *frame, ulna_drawable *object, const ulna_skeleton *skeleton,
                 const char *fault) {
    if (!object->handle || !object->figure) {
        frame->counters.unjoined++;
    } else if (fault || object->figure->skeleton != skeleton) {
        if (frame->counters.refused++ == 0) {
            ulna_error_set(&frame->refusal, ULNA_ERROR_ARGUMENT,
                           "the character of object %llu was not skinned: %s",
                           (unsigned long long)object->handle,
                           fault ? fault : "the figure is for another skeleton than its poses");
        }
    } else if (place(frame, object)) {
        return;
    }
    object->upload.frame = 0;
    object->upload.handle = 0;
}

void ulna_frame_join(const ulna_update *update) {
    ulna_frame *frame = update->frame;
    const ulna_skeleton *fitting = NULL;
    for (uint32_t i = 0; i < update->character_count; i++) {
        ulna_character *character = &update->characters[i];
        const ulna_skeleton *skeleton = ulna_character_skeleton(character);
        const char *fault = skeleton ? ulna_character_fault(character, skeleton)
                                     : "neither a source nor a figure gives its skeleton";
        if (!fault && skeleton != fitting) {
            if (ulna_frame_scratch_size(skeleton) <= frame->desc.scratch_size) {
                fitting = skeleton;
            } else {
                fault = "its skeleton needs a larger scratch_size; see ulna_frame_scratch_size";
            }
        }
        join(frame, &character->object, skeleton, fault);
        for (uint32_t extra = 0; extra < character->attachment_count; extra++) {
            join(frame, &character->attachments[extra], skeleton, fault);
        }
    }
}
