#include "runtime/clip/value.h"

#include "runtime/base/blob.h"

static const struct {
    uint8_t components;
    char name[11];
} types[] = {{0, "unknown"},  {1, "bool"},     {1, "int"},    {2, "int2"},   {3, "int3"},
             {4, "int4"},     {1, "uint"},     {2, "uint2"},  {3, "uint3"},  {4, "uint4"},
             {1, "float"},    {2, "float2"},   {3, "float3"}, {4, "float4"}, {4, "float2x2"},
             {9, "float3x3"}, {16, "float4x4"}};

uint32_t ulna_value_components(ulna_value_type type) {
    return types[ulna_value_known(type) ? type : 0].components;
}

uint32_t ulna_value_size(ulna_value_type type) {
    return ulna_value_components(type) * ulna_value_alignment(type);
}

const char *ulna_value_name(ulna_value_type type) {
    return types[ulna_value_known(type) ? type : 0].name;
}

bool ulna_values_legal(ulna_value_type type, const void *values, size_t size) {
    if (type != ULNA_BOOL) {
        return !ulna_value_is_float(type) || ulna_all_finite(values, size / sizeof(float));
    }
    uint8_t bits = 0;
    for (size_t i = 0; i < size; i++) {
        bits |= ((const uint8_t *)values)[i];
    }
    return bits <= 1;
}
