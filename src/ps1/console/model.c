#include "model.h"

static uint32_t find_name(const ulna_psx_model *model,
                          const char *(*name_of)(const ulna_psx_model *, uint32_t), uint32_t count,
                          const char *name) {
    for (uint32_t index = 0; index < count; index++) {
        const char *stored = name_of(model, index);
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
    return find_name(model, ulna_psx_clip_name, model->clip_count, name);
}

uint32_t ulna_psx_find_bone(const ulna_psx_model *model, const char *name) {
    return find_name(model, ulna_psx_bone_name, model->bone_count, name);
}
