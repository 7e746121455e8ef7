#include "runtime/base/strict_float.h"
#include "ulna/base.h"

#include <math.h>

ulna_time ulna_time_from_seconds(double seconds) {
    const double century = 100 * 365.25 * 24 * 60 * 60;
    if (isnan(seconds)) {
        return 0;
    }
    return llround(fmax(-century, fmin(seconds, century)) * (double)ULNA_SECOND);
}

double ulna_time_to_seconds(ulna_time time) {
    return (double)time / (double)ULNA_SECOND;
}
