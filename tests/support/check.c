#include "support/check.h"

void check_near(double got, double want, double tolerance, const char *file, int line) {
    if (!(fabs(got - want) <= tolerance)) {
        print_error("%.9g is not within %g of %.9g\n", got, tolerance, want);
        _fail(file, line);
    }
}

void check_vec3(ulna_vec3 got, ulna_vec3 want, const char *file, int line) {
    check_near(got.x, want.x, 1e-4, file, line);
    check_near(got.y, want.y, 1e-4, file, line);
    check_near(got.z, want.z, 1e-4, file, line);
}

void check_ok(ulna_result result, const ulna_error *error, const char *file, int line) {
    if (result != ULNA_OK) {
        print_error("result %d: %s\n", (int)result, error->message);
        _fail(file, line);
    }
}

bool select_next_isa(ulna_isa *isa) {
    while (*isa < ULNA_ISA_COUNT && ulna_isa_select(*isa, NULL) != ULNA_OK) {
        (*isa)++;
    }
    return *isa < ULNA_ISA_COUNT;
}

typedef struct allocation {
    struct allocation *next;
    _Alignas(ULNA_ALIGNMENT) char bytes[];
} allocation;

static allocation *allocations;

static void free_allocations(void) {
    while (allocations) {
        allocation *next = allocations->next;
        free(allocations);
        allocations = next;
    }
}

void *test_memory(size_t size) {
    allocation *added = malloc(sizeof *added + size);
    if (!added || (!allocations && atexit(free_allocations) != 0)) {
        abort();
    }
    added->next = allocations;
    allocations = added;
    return memset(added->bytes, 0xA5, size);
}

uint32_t random_below(uint64_t *state, uint32_t limit) {
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((*state >> 32) * limit >> 32);
}

float random_between(uint64_t *state, float low, float high) {
    return low + (high - low) * ((float)random_below(state, 1 << 24) / (1 << 24));
}

ulna_vec3 random_vec3(uint64_t *state, float low, float high) {
    const float x = random_between(state, low, high);
    const float y = random_between(state, low, high);
    return (ulna_vec3){x, y, random_between(state, low, high)};
}

ulna_quat random_rotation(uint64_t *state) {
    const ulna_vec3 v = random_vec3(state, -1, 1);
    const float w = random_between(state, -1, 1);
    const float length = sqrtf(v.x * v.x + v.y * v.y + v.z * v.z + w * w);
    return (ulna_quat){v.x / length, v.y / length, v.z / length, w / length};
}

ulna_quat rotation_degrees(double degrees, double x, double y, double z) {
    const double half = degrees * acos(-1) / 360;
    return (ulna_quat){(float)(x * sin(half)), (float)(y * sin(half)), (float)(z * sin(half)),
                       (float)cos(half)};
}
