#include "runtime/asset/records.h"

#include <assert.h>

static_assert(sizeof(ulna_wrap) == sizeof(uint32_t), "records need 32-bit enums");

/* clang-format off */
#define ONE(kind, type, member) {ULNA_WORD_##kind, offsetof(type, member), 1, 0}
#define FLOATS(type, first, last) \
    {ULNA_WORD_FLOAT, offsetof(type, first), \
     (offsetof(type, last) - offsetof(type, first)) / sizeof(float) + 1, 0}
#define NUMBER(type, member, limit) {ULNA_WORD_NUMBER, offsetof(type, member), 1, limit}
#define INDEX(type, member, section) {ULNA_WORD_INDEX, offsetof(type, member), 1, section}
#define TEXTURE_USE(slot) \
    INDEX(ulna_material, textures[slot].texture, ULNA_SECTION_TEXTURES), \
    NUMBER(ulna_material, textures[slot].uv_set, ULNA_MAX_UV_SETS), \
    FLOATS(ulna_material, textures[slot].offset, textures[slot].scale[1])
/* clang-format on */

static const ulna_word_run material_runs[] = {
    ONE(STRING, ulna_material, name),
    ONE(STRING, ulna_material, extensions),
    FLOATS(ulna_material, base_color, occlusion_strength),
    TEXTURE_USE(ULNA_TEXTURE_BASE_COLOR),
    TEXTURE_USE(ULNA_TEXTURE_METALLIC_ROUGHNESS),
    TEXTURE_USE(ULNA_TEXTURE_NORMAL),
    TEXTURE_USE(ULNA_TEXTURE_OCCLUSION),
    TEXTURE_USE(ULNA_TEXTURE_EMISSIVE),
    NUMBER(ulna_material, alpha_mode, ULNA_ALPHA_BLEND + 1),
    ONE(BOOL, ulna_material, double_sided),
    ONE(BOOL, ulna_material, unlit),
    {0}};

static const ulna_word_run texture_runs[] = {INDEX(ulna_texture, image, ULNA_SECTION_IMAGES),
                                             NUMBER(ulna_texture, wrap_u, ULNA_WRAP_MIRROR + 1),
                                             NUMBER(ulna_texture, wrap_v, ULNA_WRAP_MIRROR + 1),
                                             ONE(BOOL, ulna_texture, nearest),
                                             {0}};

static const ulna_word_run image_runs[] = {ONE(STRING, ulna_image, name),
                                           ONE(STRING, ulna_image, media_type),
                                           ONE(BYTES, ulna_image, bytes),
                                           ONE(SIZE, ulna_image, size),
                                           {0}};

static const ulna_word_run light_runs[] = {ONE(STRING, ulna_light, name),
                                           NUMBER(ulna_light, type, ULNA_SPOT_LIGHT + 1),
                                           FLOATS(ulna_light, color, outer_cone_angle),
                                           {0}};

static const ulna_word_run camera_runs[] = {ONE(STRING, ulna_camera, name),
                                            ONE(BOOL, ulna_camera, orthographic),
                                            FLOATS(ulna_camera, yfov, zfar),
                                            {0}};

static const ulna_word_run attachment_runs[] = {
    NUMBER(ulna_joint_attachments, joint, ULNA_MAX_JOINTS),
    INDEX(ulna_joint_attachments, attachments.light, ULNA_SECTION_LIGHTS),
    INDEX(ulna_joint_attachments, attachments.camera, ULNA_SECTION_CAMERAS),
    ONE(BOOL, ulna_joint_attachments, attachments.hidden),
    {0}};

const ulna_record_layout *ulna_record_layout_of(ulna_section_kind kind) {
    static const ulna_record_layout layouts[] = {
        {"material", sizeof(ulna_material), material_runs},
        {"texture", sizeof(ulna_texture), texture_runs},
        {"image", sizeof(ulna_image), image_runs},
        {"light", sizeof(ulna_light), light_runs},
        {"camera", sizeof(ulna_camera), camera_runs},
        {"attachment", sizeof(ulna_joint_attachments), attachment_runs}};
    return &layouts[kind - ULNA_FIRST_RECORDS];
}

static uint32_t words_per_record(const ulna_record_layout *layout) {
    uint32_t count = 0;
    for (const ulna_word_run *run = layout->runs; run->count; run++) {
        count += run->count;
    }
    return count;
}

static bool run_is_valid(const ulna_asset *asset, ulna_section pool, const ulna_word_run *run,
                         const uint32_t *words) {
    switch (run->kind) {
    case ULNA_WORD_FLOAT:
        return ulna_all_finite((const float *)words, run->count);
    case ULNA_WORD_NUMBER:
        return *words < run->limit;
    case ULNA_WORD_BOOL:
        return *words <= 1;
    case ULNA_WORD_INDEX:
        return *words == ULNA_NONE || *words < ulna_asset_section(asset, run->limit).count;
    case ULNA_WORD_STRING:
        return *words < pool.size;
    case ULNA_WORD_BYTES:
        return *words ? ULNA_HOLDS(pool.size, words[0], words[1], char) : words[1] == 0;
    default:
        return true;
    }
}

static ulna_result validate_section(const ulna_asset *asset, ulna_section pool,
                                    ulna_section_kind kind, ulna_error *error) {
    const ulna_record_layout *layout = ulna_record_layout_of(kind);
    const ulna_section section = ulna_asset_section(asset, kind);
    const uint64_t word_count = (uint64_t)section.count * words_per_record(layout);
    if (!ULNA_HOLDS(section.size, 0, word_count, uint32_t)) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "%u %ss do not fit in their section",
                         section.count, layout->noun);
    }
    const uint32_t *words = section.bytes;
    for (uint32_t record = 0; record < section.count; record++) {
        for (const ulna_word_run *run = layout->runs; run->count; words += run->count, run++) {
            if (!run_is_valid(asset, pool, run, words)) {
                return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "%s %u has a value out of range",
                                 layout->noun, record);
            }
        }
    }
    return ULNA_OK;
}

static void read_record(const ulna_asset *asset, ulna_section_kind kind, uint32_t index,
                        void *record) {
    const ulna_record_layout *layout = ulna_record_layout_of(kind);
    const ulna_section section = ulna_asset_section(asset, kind);
    const char *pool = ulna_asset_section(asset, ULNA_SECTION_POOL).bytes;
    assert(index < section.count);
    const uint32_t *words = (const uint32_t *)section.bytes + index * words_per_record(layout);
    for (const ulna_word_run *run = layout->runs; run->count; words += run->count, run++) {
        switch (run->kind) {
        case ULNA_WORD_BOOL:
            *ULNA_AT(bool, record, run->offset) = *words;
            break;
        case ULNA_WORD_STRING:
            *ULNA_AT(const char *, record, run->offset) = pool + *words;
            break;
        case ULNA_WORD_BYTES:
            *ULNA_AT(const void *, record, run->offset) = *words ? pool + *words : NULL;
            break;
        case ULNA_WORD_SIZE:
            *ULNA_AT(size_t, record, run->offset) = *words;
            break;
        default:
            memcpy(ulna_at(record, run->offset), words, run->count * sizeof *words);
        }
    }
}

static ulna_joint_attachments attachments_record(const ulna_asset *asset, uint32_t index) {
    ulna_joint_attachments record = {0};
    read_record(asset, ULNA_SECTION_ATTACHMENTS, index, &record);
    return record;
}

static ulna_result validate_attachment_order(const ulna_asset *asset, ulna_error *error) {
    const uint32_t count = ulna_asset_section(asset, ULNA_SECTION_ATTACHMENTS).count;
    uint32_t limit = ulna_skeleton_joint_count(ulna_asset_skeleton(asset));
    for (uint32_t i = count; i-- > 0;) {
        const uint32_t joint = attachments_record(asset, i).joint;
        if (joint >= limit) {
            return ULNA_FAIL(error, ULNA_ERROR_FORMAT,
                             "attachment %u is on joint %u, which is out of range or order", i,
                             joint);
        }
        limit = joint;
    }
    return ULNA_OK;
}

ulna_result ulna_records_validate(const ulna_asset *asset, ulna_error *error) {
    const ulna_section pool = ulna_asset_section(asset, ULNA_SECTION_POOL);
    if (pool.size && !ulna_strings_valid(pool.bytes, pool.size, (ulna_strings){0, pool.size})) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "the last name has no end");
    }
    for (uint32_t kind = ULNA_FIRST_RECORDS; kind <= ULNA_LAST_RECORDS; kind++) {
        const ulna_result result = validate_section(asset, pool, kind, error);
        if (result != ULNA_OK) {
            return result;
        }
    }
    return validate_attachment_order(asset, error);
}

uint32_t ulna_asset_material_count(const ulna_asset *asset) {
    return ulna_asset_section(asset, ULNA_SECTION_MATERIALS).count;
}

ulna_material ulna_asset_material(const ulna_asset *asset, uint32_t index) {
    ulna_material material = {0};
    read_record(asset, ULNA_SECTION_MATERIALS, index, &material);
    return material;
}

uint32_t ulna_asset_texture_count(const ulna_asset *asset) {
    return ulna_asset_section(asset, ULNA_SECTION_TEXTURES).count;
}

ulna_texture ulna_asset_texture(const ulna_asset *asset, uint32_t index) {
    ulna_texture texture = {0};
    read_record(asset, ULNA_SECTION_TEXTURES, index, &texture);
    return texture;
}

uint32_t ulna_asset_image_count(const ulna_asset *asset) {
    return ulna_asset_section(asset, ULNA_SECTION_IMAGES).count;
}

ulna_image ulna_asset_image(const ulna_asset *asset, uint32_t index) {
    ulna_image image = {0};
    read_record(asset, ULNA_SECTION_IMAGES, index, &image);
    return image;
}

uint32_t ulna_asset_light_count(const ulna_asset *asset) {
    return ulna_asset_section(asset, ULNA_SECTION_LIGHTS).count;
}

ulna_light ulna_asset_light(const ulna_asset *asset, uint32_t index) {
    ulna_light light = {0};
    read_record(asset, ULNA_SECTION_LIGHTS, index, &light);
    return light;
}

uint32_t ulna_asset_camera_count(const ulna_asset *asset) {
    return ulna_asset_section(asset, ULNA_SECTION_CAMERAS).count;
}

ulna_camera ulna_asset_camera(const ulna_asset *asset, uint32_t index) {
    ulna_camera camera = {0};
    read_record(asset, ULNA_SECTION_CAMERAS, index, &camera);
    return camera;
}

ulna_attachments ulna_asset_attachments(const ulna_asset *asset, uint32_t joint) {
    uint32_t low = 0, high = ulna_asset_section(asset, ULNA_SECTION_ATTACHMENTS).count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        const ulna_joint_attachments record = attachments_record(asset, middle);
        if (record.joint == joint) {
            return record.attachments;
        }
        if (record.joint < joint) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return (ulna_attachments){.light = ULNA_NONE, .camera = ULNA_NONE};
}
