/* Limits on what is imported, far above real use. docs/limits.md lists them. */
#ifndef ULNA_LIMITS_H
#define ULNA_LIMITS_H

#include <stdint.h>

#define ULNA_MAX_FILE_SIZE (UINT64_C(2) << 30)
#define ULNA_MAX_ARENA_SIZE (UINT64_C(8) << 30)
#define ULNA_MAX_NESTING 64
#define ULNA_MAX_VERTICES (UINT32_C(1) << 25) /* In a model, counting each instance. */
#define ULNA_MAX_INDICES (UINT32_C(1) << 27)  /* Likewise. */
#define ULNA_MAX_MORPHS 4096                  /* In a mesh. */
#define ULNA_MAX_KEYS (UINT32_C(1) << 24)     /* In a sampler. */
#define ULNA_MAX_CLIPS 65535

/* In a whole model. */
#define ULNA_MAX_KEY_BYTES (UINT64_C(2) << 30)    /* Times and values of all samplers. */
#define ULNA_MAX_MORPH_DELTAS (UINT32_C(1) << 26) /* Counting each instance. */
#define ULNA_MAX_OBJECTS (UINT32_C(1) << 20)      /* Meshes, materials, or any other kind. */

/* What a model's files may grow to: so much in any case, and so many times their size on top. */
#define ULNA_FREE_MODEL_WEIGHT (UINT64_C(256) << 20)
#define ULNA_MAX_EXPANSION 512

/* Likewise, the frames at which a clip is sampled to retarget it, or to join it to another rig. */
#define ULNA_FREE_SAMPLED_FRAMES (1 << 17)
#define ULNA_SAMPLED_FRAMES_FOR_A_KEY 16

#endif
