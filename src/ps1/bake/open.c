#include "ps1/bake/open.h"

#include "ps1/console/host/model_check.h"
#include "runtime/base/error.h"

#include <string.h>

/* Only the signature and the version keep their places in every version. */
static ulna_result check_version(const void *bytes, size_t size, ulna_error *error) {
    struct {
        uint32_t magic, version;
    } start = {0};
    if (size >= sizeof start) {
        memcpy(&start, bytes, sizeof start);
    }
    if ((start.magic != ULNA_PSX_SKIN_MAGIC && start.magic != ULNA_PSX_MESH_MAGIC) ||
        start.version == ULNA_PSX_MODEL_VERSION) {
        return ULNA_OK;
    }
    return ULNA_FAIL(error, ULNA_ERROR_VERSION,
                     "it has format version %u, and ulna " ULNA_VERSION
                     " reads version %d; %smake it again with 'ulna ps1 import'",
                     start.version, ULNA_PSX_MODEL_VERSION,
                     start.version > ULNA_PSX_MODEL_VERSION ? "use a newer ulna, or " : "");
}

ulna_result ulna_ps1_check_file(const void *bytes, size_t size, ulna_error *error) {
    const ulna_result result = check_version(bytes, size, error);
    const char *fault = result ? NULL : ulna_psx_model_check(bytes, size);
    if (fault) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT,
                         "not a valid .skn or .msh, as %s; make one with 'ulna ps1 import'", fault);
    }
    return result;
}
