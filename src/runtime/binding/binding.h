/* A clip resolved for one skeleton. */
#ifndef ULNA_RUNTIME_BINDING_H
#define ULNA_RUNTIME_BINDING_H

#include "runtime/clip/program.h"
#include "runtime/packed/decode.h"
#include "ulna/binding.h"

typedef enum ulna_source_kind {
    ULNA_SOURCE_NONE,
    ULNA_SOURCE_CONSTANT, /* The decoder's base has it. */
    ULNA_SOURCE_PACKED,
    ULNA_SOURCE_KEYS
} ulna_source_kind;

/* Where one of a joint's three tracks comes from. */
typedef struct ulna_track_source {
    uint32_t index; /* Of the keyed channel, or of the packed track's record. */
    uint16_t joint; /* In the skeleton that it was packed for. */
    uint8_t kinds;  /* That joint's byte of kinds. */
    uint8_t kind;   /* ulna_source_kind */
} ulna_track_source;

/* What is NULL here has nothing to do. */
struct ulna_binding {
    ulna_decoder decoder; /* `base` is always there. */
    const ulna_program *keyed_joints;
    const ulna_property_binding *properties;
    const ulna_clip *clip;
    const ulna_skeleton *skeleton;
    const ulna_track_source *sources; /* Three for each joint. */
};

#endif
