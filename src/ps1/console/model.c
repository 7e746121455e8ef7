#include "model.h"

/* Searches records that each begin with their name. */
static uint32_t find_name(const void *records, uint32_t stride, uint32_t count, const char *name) {
    for (uint32_t index = 0; index < count; index++) {
        const char *stored = ulna_psx_at(records, index * stride);
        uint32_t length = 0;
        while (stored[length] && stored[length] == name[length]) {
            length++;
        }
        if (stored[length] == name[length]) {
            return index;
        }
    }
    return ULNA_PSX_NONE;
}

uint32_t ulna_psx_find_clip(const ulna_psx_model *model, const char *name) {
    return find_name(ulna_psx_model_clips(model), sizeof(ulna_psx_clip), model->clip_count, name);
}

uint32_t ulna_psx_find_bone(const ulna_psx_model *model, const char *name) {
    return find_name(ulna_psx_model_bones(model), sizeof(ulna_psx_bone), model->bone_count, name);
}
