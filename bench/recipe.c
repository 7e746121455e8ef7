#include "recipe.h"

#include "import/base/limits.h"
#include "ulna/mesh.h"

#include <stdlib.h>
#include <string.h>

static bool parse_size(const char **text, bench_recipe *recipe) {
    const struct {
        const char *prefix;
        uint32_t *value;
        uint32_t least, most;
    } sizes[] = {{"joints=", &recipe->joints, 1, ULNA_MAX_JOINTS - 1},
                 {"clips=", &recipe->clips, 0, ULNA_MAX_CLIPS},
                 {"frames=", &recipe->frames, 1, ULNA_MAX_KEYS},
                 {"vertices=", &recipe->vertices, 0, ULNA_MAX_VERTICES / 2},
                 {"influences=", &recipe->influences, 1, ULNA_MAX_INFLUENCES},
                 {"morphs=", &recipe->morphs, 0, ULNA_MAX_MORPHS},
                 {"scale=", &recipe->scale, 0, 1},
                 {"steps=", &recipe->steps, 0, 1},
                 {"dual=", &recipe->dual, 0, 1}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        const size_t length = strlen(sizes[i].prefix);
        if (strncmp(*text, sizes[i].prefix, length) == 0) {
            const char *digits = *text + length;
            char *end;
            const unsigned long long value = strtoull(digits, &end, 10);
            *sizes[i].value = (uint32_t)value;
            *text = end;
            return end != digits && value >= sizes[i].least && value <= sizes[i].most;
        }
    }
    return false;
}

bool bench_recipe_parse(const char *text, bench_recipe *recipe) {
    *recipe =
        (bench_recipe){.joints = 67, .clips = 2, .frames = 60, .vertices = 5000, .influences = 4};
    while (parse_size(&text, recipe)) {
        if (*text != ',') {
            return *text == '\0';
        }
        text++;
    }
    return false;
}
