/** Pictures as pixels: PNG and JPEG in, PNG and animated WebP out. Link libulna_import. */
#ifndef ULNA_PICTURE_H
#define ULNA_PICTURE_H

#include "ulna/import.h"

/** The longest side, in pixels, of a picture that is decoded. */
#define ULNA_MAX_PICTURE_SIDE 8192

typedef struct ulna_picture {
    /** Red, green, blue and straight alpha, in sRGB. The top row is first, and rows abut. */
    uint8_t *pixels;
    uint32_t width, height;
} ulna_picture;

/** A picture of transparent black. The caller frees `pixels`. */
ULNA_API ulna_result ulna_picture_create(uint32_t width, uint32_t height, ulna_picture *picture,
                                         ulna_error *error);

/**
 * Decodes a PNG or JPEG file, told apart by content. The caller frees `pixels`, which is NULL on
 * failure. The size is checked against ULNA_MAX_PICTURE_SIDE before any pixel is decoded.
 */
ULNA_API ulna_result ulna_picture_decode(const void *data, size_t size, ulna_picture *picture,
                                         ulna_error *error);

/** An 8-bit RGBA PNG, not interlaced. */
ULNA_API ulna_result ulna_picture_encode_png(const ulna_picture *picture, ulna_bytes *png,
                                             ulna_error *error);

typedef struct ulna_film {
    uint32_t frame_count; /**< At least 1. */
    double frame_seconds; /**< At least 0.001. Frames start on the nearest millisecond. */
    /** Called for each frame in order. All have one size; the pixels stay the callee's. */
    ulna_result (*draw)(void *user, uint32_t frame, ulna_picture *picture, ulna_error *error);
    void *user;
    uint32_t quality; /**< 1 to 99 loses detail to save bytes. Default: lossless. */
} ulna_film;

/** A WebP that loops. Holds one frame at a time, beside the encoded bytes. */
ULNA_API ulna_result ulna_film_encode_webp(const ulna_film *film, ulna_bytes *webp,
                                           ulna_error *error);

#endif
