#include "ps1/bake/limit.h"

#include "ps1/console/host/model_check.h"
#include "runtime/skeleton/names.h"

#include <inttypes.h>

ulna_result ulna_ps1_check_limit(uint64_t figure, const char *unit, uint32_t limit,
                                 const char *cure, ulna_error *error) {
    if (figure <= limit) {
        return ULNA_OK;
    }
    return ULNA_FAIL(error, ULNA_ERROR_LIMIT, "%" PRIu64 " %s, and the limit is %" PRIu32 "; %s",
                     figure, unit, limit, cure);
}

#define REDUCE(what)                                                                               \
    (animated ? "reduce the mesh" what " in the program that made it"                              \
              : "reduce the mesh" what " with 'ulna ps1 optimize'")

ulna_result ulna_ps1_check_figures(const ps1_figures *figures, bool animated, ulna_error *error) {
    const struct {
        uint64_t figure;
        const char *unit;
        uint32_t limit;
        const char *cure;
    } rows[] = {
        {figures->indices, "indices", ULNA_PSX_MAX_INDICES, REDUCE(" to 4096 triangles")},
        {figures->vertices, "vertices", ULNA_PSX_MAX_VERTICES,
         REDUCE(", by joining hard edges with --smooth or")},
        {figures->bones, "bones", ULNA_PSX_MAX_BONES,
         "move the weights of small joints, such as fingers, to their parents, join rigid parts "
         "that move together, or --keep fewer"},
        {figures->clips, "clips", ULNA_PSX_MAX_CLIPS,
         "pick some with --clip NAME, which may be repeated or be a pattern such as 'Walk*'"},
        {figures->geometry, "bytes of geometry", ULNA_PSX_MAX_GEOMETRY, REDUCE(" to 128 KiB")},
        {figures->matrices, "bytes of matrices", ULNA_PSX_MAX_MATRICES,
         "to come within 192 KiB, pick fewer clips with --clip, shorten them with --cut, or use "
         "fewer bones"},
    };
    ulna_result result = ULNA_OK;
    for (size_t i = 0; i < sizeof rows / sizeof *rows && !result; i++) {
        result =
            ulna_ps1_check_limit(rows[i].figure, rows[i].unit, rows[i].limit, rows[i].cure, error);
    }
    return result;
}

static ulna_result check_name(const char *kind, const char *name, uint32_t limit, const char *cure,
                              ulna_error *error) {
    if (ulna_psx_name_length(ulna_name_stem(name)) <= limit) {
        cure = "drop the rig's prefix from every name with --short-names";
    }
    const ulna_result result =
        ulna_ps1_check_limit(ulna_psx_name_length(name), "characters", limit, cure, error);
    if (result) {
        ulna_error_prefix(error, "the %s name \"%.160s\"", kind, name);
    }
    return result;
}

ulna_result ulna_ps1_check_clip_name(const char *name, ulna_error *error) {
    return check_name("clip", name, ULNA_PSX_MAX_CLIP_NAME, "shorten it with --rename OLD=NEW",
                      error);
}

ulna_result ulna_ps1_check_bone_name(const char *name, ulna_error *error) {
    return check_name("bone", name, ULNA_PSX_MAX_BONE_NAME,
                      "shorten it in the program that made the model", error);
}
