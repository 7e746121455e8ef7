/* Telling an image's format from its bytes, since file names and stated types are often wrong. */
#ifndef ULNA_MEDIA_TYPE_H
#define ULNA_MEDIA_TYPE_H

#include "ulna/base.h"

/* The media type for bytes that ulna_image_media_type does not know. */
#define ULNA_UNKNOWN_MEDIA_TYPE "application/octet-stream"

/* A constant such as "image/png", or NULL. */
const char *ulna_image_media_type(const unsigned char *data, size_t size);

#endif
