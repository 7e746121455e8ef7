/** Transforms, lights and textures a model, and links its packets into an ordering table. */
#ifndef ULNA_PSX_DRAW_H
#define ULNA_PSX_DRAW_H

#include "model.h"

/** Up to three directional lights. ULNA_PSX_ONE is full brightness. */
typedef struct ulna_psx_lights {
    int16_t directions[3][3]; /**< Towards each light, in the world, of length ULNA_PSX_ONE. */
    int16_t colors[3][3];     /**< Red, green and blue of each light; zero if unused. */
    int16_t ambient[3];
    int16_t unused;
} ulna_psx_lights;

typedef struct ulna_psx_view {
    /** Looks along its -Z, with its +Y up. The scale is ignored. */
    ulna_psx_transform camera;
    ulna_psx_lights lights;
    int32_t center[2];     /**< The pixel straight ahead: half the screen's size. */
    uint32_t focal_length; /**< In pixels, below 32,768. */
    /**
     * A triangle goes to the entry (the sum of its three depths) >> depth_shift, which is below 16.
     * It is dropped if that is past the table. What is drawn must lie within 32,767 world units of
     * the camera.
     */
    uint32_t depth_shift;
} ulna_psx_view;

enum { ULNA_PSX_TEXTURED = 1, ULNA_PSX_LIT = 2, ULNA_PSX_DOUBLE_SIDED = 4 };

/** The mesh renderer's settings. */
typedef struct ulna_psx_material {
    uint8_t color[3]; /**< Multiplies the model's; 255 leaves it. */
    uint8_t flags;
    uint16_t page, clut;  /**< As the GPU takes them. */
    uint8_t uv_offset[2]; /**< The texture's corner in its page, which it must not overrun. */
    uint16_t unused;
} ulna_psx_material;

enum {
    ULNA_PSX_FAST_SIZE = 1024,
    ULNA_PSX_NEAREST = 8, /**< World units of depth; what is nearer may be clipped. */
    /** Bytes of packets that are enough for the pieces of a frame's near and large triangles. */
    ULNA_PSX_SPARE_PACKETS = 48 * 1024,
    ULNA_PSX_LINK_MASK = 0xFFFFFF /**< All ones ends a list. */
};

/** Where drawing works and writes. All of it is the caller's, and aligned to four. */
typedef struct ulna_psx_canvas {
    uint32_t *table; /**< Reversed, as ClearOTagR leaves it: the last entry is drawn first. */
    uint32_t table_length;
    uint32_t *next, *end; /**< Room for packets; drawing advances `next`. */
    void *scratch;        /**< The largest ulna_psx_scratch_size() of the models drawn. */
    void *fast;           /**< ULNA_PSX_FAST_SIZE bytes: best the scratchpad, at 0x1F800000. */
    /** A link is a packet's distance from here: NULL on the console, whose links are addresses. */
    const void *origin;
} ulna_psx_canvas;

/** How a table entry or a packet refers to `target`. */
static inline uint32_t ulna_psx_link(const ulna_psx_canvas *canvas, const uint32_t *target) {
    return (uint32_t)((uintptr_t)target - (uintptr_t)canvas->origin) & ULNA_PSX_LINK_MASK;
}

/** A packet for each triangle: Gouraud, GP0 0x34 if textured and 0x30 if not. */
static inline uint32_t ulna_psx_packets_size(const ulna_psx_model *model,
                                             const ulna_psx_material *material) {
    return model->triangle_count * (material->flags & ULNA_PSX_TEXTURED ? 40 : 28);
}

/**
 * `pose` holds a matrix for each bone, or for a static mesh one matrix or NULL. Overwrites the
 * GTE's matrices, ambient colour and projection.
 *
 * Returns false, and draws nothing, if the canvas has less room than ulna_psx_packets_size().
 * Near and large triangles are divided, as far as there is more room than that.
 */
ULNA_PSX_API bool ulna_psx_draw(ulna_psx_canvas *canvas, const ulna_psx_view *view,
                                const ulna_psx_model *model, const ulna_psx_matrix *pose,
                                const ulna_psx_transform *transform,
                                const ulna_psx_material *material);

#endif
