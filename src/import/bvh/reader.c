#include "import/bvh/bvh.h"

/* BVH names no unit, and most capture software writes centimetres. */
#define CENTIMETRE 0.01

static bvh_scanner scan_bytes(const unsigned char *data, size_t size, ulna_error *error) {
    const char *text = (const char *)data;
    return (bvh_scanner){text, text, text + size, error};
}

static bool recognize(const unsigned char *data, size_t size) {
    if (size == 0) {
        return false;
    }
    bvh_scanner scan = scan_bytes(data, size, NULL);
    return ulna_bvh_accept(&scan, "HIERARCHY");
}

static ulna_result read_bvh(const ulna_source *source) {
    bvh_file file = {.source = source,
                     .scan = scan_bytes(source->data, source->size, source->error),
                     .unit = source->options->ignore_unit_scale ? 1 : CENTIMETRE};
    ulna_result result = ulna_bvh_read_hierarchy(&file);
    result = result ? result : ulna_bvh_read_motion(&file);
    if (result) {
        ulna_error_prefix(source->error, "line %zu", ulna_bvh_line(&file.scan));
    }
    return result;
}

const ulna_reader ulna_bvh_reader = {recognize, read_bvh};
