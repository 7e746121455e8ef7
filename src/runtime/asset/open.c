/* Opening an asset: every check that lets the rest of the runtime trust its bytes. */
#include "runtime/asset/records.h"
#include "runtime/clip/stored.h"
#include "runtime/mesh/validate.h"
#include "runtime/meshlets/format.h"
#include "runtime/skeleton/skeleton.h"
#include "ulna/graph.h"

bool ulna_asset_recognize(const void *bytes, size_t size) {
    const size_t length = sizeof ULNA_ASSET_MAGIC - 1;
    return bytes && size >= length && memcmp(bytes, ULNA_ASSET_MAGIC, length) == 0;
}

static bool host_is_little_endian(void) {
    const uint16_t one = 1;
    return *(const unsigned char *)&one == 1;
}

static ulna_result check_header(const void *bytes, size_t size, ulna_error *error) {
    if (!ulna_asset_recognize(bytes, size)) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT,
                         "not a .ulna asset; make one from a model with `ulna import`");
    }
    if (!host_is_little_endian()) {
        return ULNA_FAIL(error, ULNA_ERROR_UNSUPPORTED,
                         "assets are little-endian, and this processor is big-endian");
    }
    if ((uintptr_t)bytes % ULNA_BLOB_ALIGNMENT != 0) {
        return ULNA_FAIL(error, ULNA_ERROR_MEMORY,
                         "the asset is not aligned to %d bytes in memory; copy it to where it is",
                         ULNA_BLOB_ALIGNMENT);
    }
    const ulna_asset *asset = bytes;
    if (size < sizeof *asset) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT,
                         "the asset is cut short: its %zu bytes do not hold a header", size);
    }
    if (asset->version != ULNA_ASSET_VERSION) {
        return ULNA_FAIL(
            error, ULNA_ERROR_VERSION,
            "the asset has format version %u, and ulna " ULNA_VERSION " reads version %d; %s",
            asset->version, ULNA_ASSET_VERSION,
            asset->version > ULNA_ASSET_VERSION ? "use a newer ulna, or import the model again"
                                                : "import the model again");
    }
    if (size < asset->size) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT,
                         "the asset is cut short: it has %zu of its %u bytes", size, asset->size);
    }
    if (size > asset->size) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT,
                         "the asset has trailing bytes: it ends at byte %u of %zu", asset->size,
                         size);
    }
    if (size % ULNA_BLOB_ALIGNMENT != 0) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT,
                         "the asset is damaged: its size is not a multiple of %d",
                         ULNA_BLOB_ALIGNMENT);
    }
    return ULNA_OK;
}

/* Pieces that follow each other cannot overlap, which keeps validation linear in the size. */
static bool begins_between(uint32_t offset, uint64_t earliest, uint32_t end) {
    return offset >= earliest && offset <= end && offset % ULNA_BLOB_ALIGNMENT == 0;
}

static ulna_result check_sections(const ulna_asset *asset, ulna_error *error) {
    if (!ULNA_HOLDS(asset->size, sizeof *asset, asset->section_count, ulna_section_entry)) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "its table of %u sections does not fit",
                         asset->section_count);
    }
    ulna_section_entry last = {.offset =
                                   (uint32_t)(sizeof *asset + asset->section_count * sizeof last)};
    for (uint32_t i = 0; i < asset->section_count; i++) {
        const ulna_section_entry entry = asset->sections[i];
        if (entry.kind <= last.kind || !begins_between(entry.offset, last.offset, asset->size)) {
            return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "section %u is out of place", i);
        }
        last = entry;
    }
    return ULNA_OK;
}

static ulna_result check_skeleton(const ulna_asset *asset, ulna_error *error) {
    const ulna_section section = ulna_asset_section(asset, ULNA_SECTION_SKELETON);
    if (section.count != 1) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "it has %u skeletons, not one", section.count);
    }
    return ulna_skeleton_validate(section.bytes, section.size, error);
}

typedef ulna_result blob_check(const ulna_asset *asset, ulna_section blob, ulna_error *error);

static ulna_result check_list(const ulna_asset *asset, ulna_section_kind kind, const char *noun,
                              blob_check *check, ulna_error *error) {
    const ulna_section list = ulna_asset_section(asset, kind);
    if (!ULNA_HOLDS(list.size, 0, list.count, uint32_t)) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "its %s table does not fit", noun);
    }
    const uint32_t *offsets = list.bytes;
    for (uint32_t i = 0; i < list.count; i++) {
        const uint64_t earliest = i > 0 ? offsets[i - 1] : list.count * sizeof *offsets;
        if (!begins_between(offsets[i], earliest, list.size)) {
            return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "%s %u is out of place", noun, i);
        }
    }
    for (uint32_t i = 0; i < list.count; i++) {
        const ulna_result result = check(asset, ulna_section_blob(list, i), error);
        if (result != ULNA_OK) {
            ulna_error_prefix(error, "%s %u", noun, i);
            return result;
        }
    }
    return ULNA_OK;
}

static ulna_result check_clip(const ulna_asset *asset, ulna_section blob, ulna_error *error) {
    return ulna_clip_validate(blob.bytes, blob.size, ulna_asset_skeleton(asset), error);
}

static ulna_result check_clips(const ulna_asset *asset, ulna_error *error) {
    return check_list(asset, ULNA_SECTION_CLIPS, "clip", check_clip, error);
}

static ulna_result check_skin(const ulna_asset *asset, ulna_error *error) {
    const ulna_section section = ulna_asset_section(asset, ULNA_SECTION_SKIN);
    if (!ulna_blob_holds(section.size, 0, section.count, sizeof(ulna_matrix) + sizeof(uint16_t),
                         1)) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "its skin of %u slots does not fit",
                         section.count);
    }
    if (!ulna_all_finite(section.bytes, section.count * (sizeof(ulna_matrix) / sizeof(float)))) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "an inverse bind matrix is not finite");
    }
    const ulna_skin skin = ulna_asset_skin(asset);
    const uint32_t joint_count = ulna_skeleton_joint_count(ulna_asset_skeleton(asset));
    for (uint32_t slot = 0; slot < skin.slot_count; slot++) {
        if (skin.joints[slot] >= joint_count) {
            return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "skin slot %u is on joint %u of %u", slot,
                             skin.joints[slot], joint_count);
        }
    }
    return ULNA_OK;
}

static ulna_result check_mesh(const ulna_asset *asset, ulna_section blob, ulna_error *error) {
    const ulna_mesh_limits limits = {.joint_count =
                                         ulna_skeleton_joint_count(ulna_asset_skeleton(asset)),
                                     .slot_count = ulna_asset_skin(asset).slot_count,
                                     .material_count = ulna_asset_material_count(asset)};
    return ulna_mesh_validate(blob.bytes, blob.size, limits, error);
}

static ulna_result check_meshes(const ulna_asset *asset, ulna_error *error) {
    return check_list(asset, ULNA_SECTION_MESHES, "mesh", check_mesh, error);
}

static ulna_result check_hierarchy(const ulna_asset *asset, ulna_section blob, ulna_error *error) {
    return ulna_meshlets_validate(blob.bytes, blob.size, asset, error);
}

static ulna_result check_meshlets(const ulna_asset *asset, ulna_error *error) {
    ulna_result result =
        check_list(asset, ULNA_SECTION_MESHLETS, "hierarchy", check_hierarchy, error);
    const ulna_section list = ulna_asset_section(asset, ULNA_SECTION_MESHLETS);
    for (uint32_t i = 1; result == ULNA_OK && i < list.count; i++) {
        const ulna_meshlets *before = ulna_section_blob(list, i - 1).bytes;
        const ulna_meshlets *after = ulna_section_blob(list, i).bytes;
        if (before->mesh >= after->mesh) {
            result = ULNA_FAIL(error, ULNA_ERROR_FORMAT, "hierarchy %u is out of order", i);
        }
    }
    return result;
}

static ulna_result check_graph(const ulna_asset *asset, ulna_error *error) {
    const ulna_section section = ulna_asset_section(asset, ULNA_SECTION_GRAPH);
    const ulna_graph *graph;
    return section.count ? ulna_graph_open(section.bytes, section.size, &graph, error) : ULNA_OK;
}

ulna_result ulna_asset_open_unsummed(const void *bytes, size_t size, const ulna_asset **asset,
                                     ulna_error *error) {
    /* Each check relies on those before it. */
    static ulna_result (*const checks[])(const ulna_asset *, ulna_error *) = {
        check_sections,        check_skeleton, check_clips,    check_skin,
        ulna_records_validate, check_meshes,   check_meshlets, check_graph};
    *asset = NULL;
    const ulna_result result = check_header(bytes, size, error);
    if (result != ULNA_OK) {
        return result;
    }
    for (size_t i = 0; i < sizeof checks / sizeof *checks; i++) {
        if (checks[i](bytes, error) != ULNA_OK) {
            ulna_error_prefix(error, "the asset is damaged");
            if (error) {
                error->code = ULNA_ERROR_FORMAT;
            }
            return ULNA_ERROR_FORMAT;
        }
    }
    *asset = bytes;
    return ULNA_OK;
}

ulna_result ulna_asset_open(const void *bytes, size_t size, const ulna_asset **asset,
                            ulna_error *error) {
    const ulna_asset *header = bytes;
    if (check_header(bytes, size, NULL) == ULNA_OK &&
        header->checksum != ulna_asset_checksum(header)) {
        *asset = NULL;
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT,
                         "the asset is damaged: its checksum does not match; import it again");
    }
    return ulna_asset_open_unsummed(bytes, size, asset, error);
}
