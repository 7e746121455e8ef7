#include "ulna/picture.h"

#include "import/base/buffer.h"

#include <limits.h>
#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <webp/encode.h>
#include <webp/mux.h>

ulna_result ulna_picture_encode_png(const ulna_picture *picture, ulna_bytes *png,
                                    ulna_error *error) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = picture->width,
                       .height = picture->height,
                       .format = PNG_FORMAT_RGBA};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    ulna_buffer buffer = {0};
    ulna_buffer_append(&buffer, NULL, size);
    if (!buffer.failure &&
        !png_image_write_to_memory(&image, buffer.data, &size, 0, picture->pixels, 0, NULL)) {
        free(buffer.data);
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT, "cannot encode the PNG: %s", image.message);
    }
    buffer.size = size;
    return ulna_buffer_finish(&buffer, png, error);
}

static int start_milliseconds(const ulna_film *film, uint32_t frame) {
    return (int)lround(frame * film->frame_seconds * 1000);
}

static ulna_result webp_failure(WebPAnimEncoder *encoder, ulna_error *error) {
    return ULNA_FAIL(error, ULNA_ERROR_MEMORY, "cannot encode the WebP: %s",
                     encoder ? WebPAnimEncoderGetError(encoder) : "out of memory");
}

static bool is_lossy(uint32_t quality) {
    return quality > 0 && quality < 100;
}

static WebPAnimEncoder *create_encoder(const ulna_picture *picture, uint32_t quality) {
    WebPAnimEncoderOptions options;
    if (!WebPAnimEncoderOptionsInit(&options)) {
        return NULL;
    }
    if (is_lossy(quality)) {
        options.kmax = 1; /* Each frame stands alone, since lossy differences leave ghosts. */
    }
    return WebPAnimEncoderNew((int)picture->width, (int)picture->height, &options);
}

static bool add_frame(WebPAnimEncoder *encoder, const ulna_picture *picture, uint32_t quality,
                      int milliseconds) {
    WebPConfig config;
    WebPPicture frame;
    const bool lossy = is_lossy(quality);
    if (!WebPConfigPreset(&config, WEBP_PRESET_DEFAULT, lossy ? (float)quality : 100) ||
        (!lossy && !WebPConfigLosslessPreset(&config, 1)) || !WebPPictureInit(&frame)) {
        return false;
    }
    frame.use_argb = true;
    frame.width = (int)picture->width;
    frame.height = (int)picture->height;
    const bool added = WebPPictureImportRGBA(&frame, picture->pixels, frame.width * 4) &&
                       WebPAnimEncoderAdd(encoder, &frame, milliseconds, &config);
    WebPPictureFree(&frame);
    return added;
}

/* The first frame gives the size, so it is here that `*encoder` is made. */
static ulna_result add_frames(const ulna_film *film, WebPAnimEncoder **encoder, ulna_error *error) {
    for (uint32_t frame = 0; frame < film->frame_count; frame++) {
        ulna_picture picture;
        const ulna_result result = film->draw(film->user, frame, &picture, error);
        if (result) {
            return result;
        }
        if (frame == 0) {
            *encoder = create_encoder(&picture, film->quality);
        }
        if (!*encoder ||
            !add_frame(*encoder, &picture, film->quality, start_milliseconds(film, frame))) {
            return webp_failure(*encoder, error);
        }
    }
    return WebPAnimEncoderAdd(*encoder, NULL, start_milliseconds(film, film->frame_count), NULL)
               ? ULNA_OK
               : webp_failure(*encoder, error);
}

ulna_result ulna_film_encode_webp(const ulna_film *film, ulna_bytes *webp, ulna_error *error) {
    const double milliseconds = film->frame_seconds * 1000;
    if (!film->frame_count || !(milliseconds >= 1 && milliseconds * film->frame_count < INT_MAX)) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT,
                         "a film cannot have %u frames of %g s: it needs a frame, of 1 ms or more, "
                         "and lasts under 24 days",
                         film->frame_count, film->frame_seconds);
    }
    WebPAnimEncoder *encoder = NULL;
    WebPData data = {0};
    ulna_result result = add_frames(film, &encoder, error);
    if (!result && !WebPAnimEncoderAssemble(encoder, &data)) {
        result = webp_failure(encoder, error);
    }
    if (!result) {
        ulna_buffer buffer = {0};
        ulna_buffer_append(&buffer, data.bytes, data.size);
        result = ulna_buffer_finish(&buffer, webp, error);
    }
    WebPDataClear(&data);
    WebPAnimEncoderDelete(encoder);
    return result;
}
