#include "import/model/media_type.h"

#include <string.h>

const char *ulna_image_media_type(const unsigned char *data, size_t size) {
    static const struct {
        size_t offset, size;
        const char *signature, *type;
    } formats[] = {
        {0, 8, "\x89PNG\r\n\x1A\n", "image/png"},
        {0, 3, "\xFF\xD8\xFF", "image/jpeg"},
        {8, 7, "WEBPVP8", "image/webp"},
        {0, 8, "\xABKTX 20\xBB", "image/ktx2"},
        {4, 8, "ftypavif", "image/avif"},
        {0, 5, "DDS |", "image/vnd-ms.dds"},
        {0, 4, "GIF8", "image/gif"},
        {0, 4, "II*\0", "image/tiff"},
        {0, 4, "MM\0*", "image/tiff"},
        {0, 4, "8BPS", "image/vnd.adobe.photoshop"},
        {0, 2, "BM", "image/bmp"},
    };
    for (size_t i = 0; i < sizeof formats / sizeof formats[0]; i++) {
        if (size >= formats[i].offset + formats[i].size &&
            memcmp(data + formats[i].offset, formats[i].signature, formats[i].size) == 0) {
            return formats[i].type;
        }
    }
    return NULL;
}
