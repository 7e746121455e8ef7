#include "import/obj/obj.h"

void ulna_obj_skip_line(bvh_scanner *scan) {
    while (scan->at < scan->end && *scan->at != '\n' && *scan->at != '\r') {
        scan->at++;
    }
}

ulna_result ulna_obj_numbers(bvh_scanner *scan, uint32_t least, uint32_t most, float *numbers,
                             uint32_t *count) {
    for (*count = 0; *count < most && !ulna_bvh_at_line_end(scan); ++*count) {
        double number;
        const ulna_result result = ulna_bvh_number(scan, &number);
        if (result) {
            return result;
        }
        numbers[*count] = (float)number;
    }
    return *count >= least ? ULNA_OK
                           : ULNA_FAIL(scan->error, ULNA_ERROR_FORMAT,
                                       "expected %u numbers, not %u", least, *count);
}
