/* Fuzz targets. Each takes any bytes, uses whatever opens, and aborts if a promise is broken. */
#ifndef ULNA_TESTS_FUZZ_TARGETS_H
#define ULNA_TESTS_FUZZ_TARGETS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* True if the bytes opened. */
typedef bool fuzz_function(const uint8_t *data, size_t size);

/* By the name of its folder of inputs. Exits if there is no such target. */
fuzz_function *fuzz_find(const char *name);

fuzz_function fuzz_model, fuzz_asset, fuzz_graph, fuzz_skin, fuzz_scene;

#endif
