#include "fuzz/targets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Readers are chosen by content, so the four model targets differ in their inputs alone. */
static const struct {
    const char *name;
    fuzz_function *run;
} targets[] = {
    {"fbx-binary", fuzz_model}, {"fbx-ascii", fuzz_model},
    {"gltf", fuzz_model},       {"bvh", fuzz_model}, /* And OBJ. */
    {"graph", fuzz_graph},      {"skn", fuzz_skin},
    {"scene", fuzz_scene}, /* And settings files. */
    {"ulna", fuzz_asset},
};

fuzz_function *fuzz_find(const char *name) {
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++) {
        if (strcmp(name, targets[i].name) == 0) {
            return targets[i].run;
        }
    }
    fprintf(stderr, "there is no fuzz target \"%s\"; scripts/fuzz lists them\n", name);
    _Exit(2);
}
