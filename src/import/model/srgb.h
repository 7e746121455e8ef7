/* Between linear colours and the sRGB ones of pictures and screens. Inputs are clamped. */
#ifndef ULNA_SRGB_H
#define ULNA_SRGB_H

#include <math.h>
#include <stdint.h>

static inline float ulna_srgb_to_linear(float encoded) {
    const double value = fmin(fmax(encoded, 0), 1);
    return (float)(value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
}

static inline uint8_t ulna_linear_to_srgb_byte(float linear) {
    const double value = fmin(fmax(linear, 0), 1);
    return (uint8_t)lround(
        255 * (value <= 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1 / 2.4) - 0.055));
}

#endif
