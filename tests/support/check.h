/* What every C test uses: cmocka, closeness checks, seeded random numbers and instruction sets. */
#ifndef ULNA_TESTS_CHECK_H
#define ULNA_TESTS_CHECK_H

#include "ulna/ulna.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

#define assert_near(got, want, tolerance) check_near(got, want, tolerance, __FILE__, __LINE__)
#define assert_vec3(got, x, y, z) check_vec3(got, (ulna_vec3){x, y, z}, __FILE__, __LINE__)

/* For a call that fills `error`; prints its message on failure. */
#define assert_ok(call, error) check_ok(call, error, __FILE__, __LINE__)

/* Runs the next statement once on each instruction set, and ends on the widest. */
#define FOR_EACH_ISA(isa) for (ulna_isa isa = 0; select_next_isa(&(isa)); (isa)++)

void check_near(double got, double want, double tolerance, const char *file, int line);
void check_vec3(ulna_vec3 got, ulna_vec3 want, const char *file, int line);
void check_ok(ulna_result result, const ulna_error *error, const char *file, int line);
bool select_next_isa(ulna_isa *isa);

/* Exactly `size` bytes of garbage, freed when the program ends. */
void *test_memory(size_t size);

/* The state is the seed. */
uint32_t random_below(uint64_t *state, uint32_t limit);
float random_between(uint64_t *state, float low, float high);
ulna_vec3 random_vec3(uint64_t *state, float low, float high);
ulna_quat random_rotation(uint64_t *state);

/* A turn about a unit axis. */
ulna_quat rotation_degrees(double degrees, double x, double y, double z);

#endif
