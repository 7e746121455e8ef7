/* Finding things in an open asset. */
#include "runtime/asset/container.h"
#include "runtime/skeleton/skeleton.h"

#include <assert.h>

ulna_section ulna_asset_section(const ulna_asset *asset, ulna_section_kind kind) {
    for (uint32_t i = 0; i < asset->section_count && asset->sections[i].kind <= kind; i++) {
        const ulna_section_entry *entry = &asset->sections[i];
        if (entry->kind == kind) {
            const uint32_t end = i + 1 < asset->section_count ? entry[1].offset : asset->size;
            return (ulna_section){ulna_const_at(asset, entry->offset), end - entry->offset,
                                  entry->count};
        }
    }
    return (ulna_section){.bytes = asset};
}

ulna_section ulna_section_blob(ulna_section list, uint32_t index) {
    assert(index < list.count);
    const uint32_t *offsets = list.bytes;
    const uint32_t end = index + 1 < list.count ? offsets[index + 1] : list.size;
    return (ulna_section){ulna_const_at(list.bytes, offsets[index]), end - offsets[index], 1};
}

size_t ulna_asset_stored_size(const ulna_asset *asset) {
    return asset->size;
}

const ulna_skeleton *ulna_asset_skeleton(const ulna_asset *asset) {
    return ulna_asset_section(asset, ULNA_SECTION_SKELETON).bytes;
}

uint32_t ulna_asset_clip_count(const ulna_asset *asset) {
    return ulna_asset_section(asset, ULNA_SECTION_CLIPS).count;
}

const ulna_clip *ulna_asset_clip(const ulna_asset *asset, uint32_t index) {
    return ulna_section_blob(ulna_asset_section(asset, ULNA_SECTION_CLIPS), index).bytes;
}

const ulna_clip *ulna_asset_find_clip(const ulna_asset *asset, const char *name) {
    const ulna_section clips = ulna_asset_section(asset, ULNA_SECTION_CLIPS);
    for (uint32_t i = 0; i < clips.count; i++) {
        const ulna_clip *clip = ulna_section_blob(clips, i).bytes;
        if (strcmp(ulna_clip_name(clip), name) == 0) {
            return clip;
        }
    }
    return NULL;
}

uint32_t ulna_asset_mesh_count(const ulna_asset *asset) {
    return ulna_asset_section(asset, ULNA_SECTION_MESHES).count;
}

const ulna_mesh *ulna_asset_mesh(const ulna_asset *asset, uint32_t index) {
    return ulna_section_blob(ulna_asset_section(asset, ULNA_SECTION_MESHES), index).bytes;
}

ulna_skin ulna_asset_skin(const ulna_asset *asset) {
    const ulna_section section = ulna_asset_section(asset, ULNA_SECTION_SKIN);
    return (ulna_skin){.joints = ulna_const_at(section.bytes, section.count * sizeof(ulna_matrix)),
                       .inverse_binds = section.bytes,
                       .slot_count = section.count};
}
