#include "ulna/picture.h"

#include "import/model/media_type.h"
#include "runtime/base/error.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <turbojpeg.h>

ulna_result ulna_picture_create(uint32_t width, uint32_t height, ulna_picture *picture,
                                ulna_error *error) {
    *picture = (ulna_picture){0};
    if (!width || !height || width > ULNA_MAX_PICTURE_SIDE || height > ULNA_MAX_PICTURE_SIDE) {
        return ULNA_FAIL(error, ULNA_ERROR_LIMIT,
                         "the picture is %ux%u pixels, and a side may be 1 to %d; resize it", width,
                         height, ULNA_MAX_PICTURE_SIDE);
    }
    *picture = (ulna_picture){calloc((size_t)width * height, 4), width, height};
    return picture->pixels ? ULNA_OK
                           : ULNA_FAIL(error, ULNA_ERROR_MEMORY,
                                       "out of memory for a picture of %ux%u", width, height);
}

static ulna_result damaged(ulna_error *error, const char *format, const char *cause) {
    return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "the %s picture cannot be read (%s); save it again",
                     format, cause);
}

static ulna_result decode_png(const void *data, size_t size, ulna_picture *picture,
                              ulna_error *error) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&png, data, size)) {
        return damaged(error, "PNG", png.message);
    }
    png.format = PNG_FORMAT_RGBA;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB; /* As paint programs mean it; libpng assumes linear. */
    ulna_result result = ulna_picture_create(png.width, png.height, picture, error);
    if (!result && !png_image_finish_read(&png, NULL, picture->pixels, 0, NULL)) {
        result = damaged(error, "PNG", png.message);
    }
    png_image_free(&png);
    return result;
}

static ulna_result decode_jpeg(const void *data, size_t size, ulna_picture *picture,
                               ulna_error *error) {
    tjhandle jpeg = tjInitDecompress();
    if (!jpeg) {
        return ULNA_FAIL(error, ULNA_ERROR_MEMORY, "out of memory for the JPEG decoder");
    }
    int width = 0, height = 0, subsampling, space;
    const int failed =
        tjDecompressHeader3(jpeg, data, (unsigned long)size, &width, &height, &subsampling, &space);
    ulna_result result =
        failed || !width ? damaged(error, "JPEG", failed ? tjGetErrorStr2(jpeg) : "it has no image")
                         : ulna_picture_create((uint32_t)width, (uint32_t)height, picture, error);
    const int flags = TJFLAG_ACCURATEDCT | TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS;
    if (!result && tjDecompress2(jpeg, data, (unsigned long)size, picture->pixels, width, 0, height,
                                 TJPF_RGBA, flags)) {
        result = damaged(error, "JPEG", tjGetErrorStr2(jpeg));
    }
    tjDestroy(jpeg);
    return result;
}

ulna_result ulna_picture_decode(const void *data, size_t size, ulna_picture *picture,
                                ulna_error *error) {
    *picture = (ulna_picture){0};
    const char *type = ulna_image_media_type(data, size);
    ulna_result result;
    if (type && strcmp(type, "image/png") == 0) {
        result = decode_png(data, size, picture, error);
    } else if (type && strcmp(type, "image/jpeg") == 0) {
        result = decode_jpeg(data, size, picture, error);
    } else {
        result = ULNA_FAIL(error, ULNA_ERROR_UNSUPPORTED,
                           "the picture is neither PNG nor JPEG; save it as one of them");
    }
    if (result) {
        free(picture->pixels);
        *picture = (ulna_picture){0};
    }
    return result;
}
