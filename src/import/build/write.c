#include "import/build/write.h"

#include "import/base/buffer.h"
#include "runtime/clip/create.h"
#include "runtime/mesh/validate.h"
#include "runtime/skeleton/skeleton.h"

/* A pool begins with "", so no bytes lie at offset 0. */
static uint32_t add_to_pool(ulna_buffer *pool, const void *bytes, size_t size) {
    if (pool->size == 0) {
        ulna_buffer_append(pool, "", 1);
    }
    return bytes && size ? ulna_buffer_append(pool, bytes, size) : 0;
}

static void write_run(ulna_buffer *file, ulna_buffer *pool, const ulna_word_run *run,
                      const void *record) {
    const void *member = ulna_const_at(record, run->offset);
    uint32_t words[2];
    switch (run->kind) {
    case ULNA_WORD_BOOL:
        words[0] = *(const bool *)member;
        ulna_buffer_append(file, words, sizeof words[0]);
        break;
    case ULNA_WORD_STRING: {
        const char *text = *(const char *const *)member;
        words[0] = add_to_pool(pool, text, ulna_strings_cost(text));
        ulna_buffer_append(file, words, sizeof words[0]);
        break;
    }
    case ULNA_WORD_BYTES: {
        const size_t size = *ULNA_CONST_AT(size_t, record, run[1].offset);
        words[0] = add_to_pool(pool, *(const void *const *)member, size);
        words[1] = words[0] ? (uint32_t)size : 0;
        ulna_buffer_append(file, words, sizeof words);
        break;
    }
    case ULNA_WORD_SIZE: /* Written with its bytes. */
        break;
    default:
        ulna_buffer_append(file, member, run->count * sizeof(uint32_t));
    }
}

static void write_records(ulna_buffer *file, ulna_buffer *pool, ulna_section_kind kind,
                          ulna_record_table table) {
    const ulna_record_layout *layout = ulna_record_layout_of(kind);
    for (size_t i = 0; i < table.count; i++) {
        for (const ulna_word_run *run = layout->runs; run->count; run++) {
            write_run(file, pool, run, ulna_const_at(table.items, i * layout->struct_size));
        }
    }
}

/* Appends a blob to the list that begins at `list`. */
static void write_list_item(ulna_buffer *file, uint32_t list, uint32_t index, const void *blob,
                            size_t size, size_t alignment) {
    const uint32_t offset = ulna_buffer_align(file, alignment) - list;
    ulna_buffer_patch(file, list + index * sizeof offset, &offset, sizeof offset);
    ulna_buffer_append(file, blob, size);
}

static void write_section(ulna_buffer *file, ulna_buffer *pool, const ulna_asset_parts *parts,
                          ulna_section_entry section) {
    const ulna_built_meshes *built = &parts->meshes;
    switch (section.kind) {
    case ULNA_SECTION_SKELETON:
        ulna_buffer_append(file, parts->skeleton, ulna_skeleton_stored_size(parts->skeleton));
        break;
    case ULNA_SECTION_CLIPS:
        ulna_buffer_append(file, NULL, section.count * sizeof(uint32_t));
        for (uint32_t i = 0; i < section.count; i++) {
            write_list_item(file, section.offset, i, parts->clips[i].data, parts->clips[i].size,
                            ULNA_BLOB_ALIGNMENT);
        }
        break;
    case ULNA_SECTION_SKIN:
        ulna_buffer_append(file, built->skin.inverse_binds, section.count * sizeof(ulna_matrix));
        ulna_buffer_append(file, built->skin.joints, section.count * sizeof(uint16_t));
        break;
    case ULNA_SECTION_MESHES:
        ulna_buffer_append(file, NULL, section.count * sizeof(uint32_t));
        for (uint32_t i = 0; i < section.count; i++) {
            write_list_item(file, section.offset, i, built->meshes[i],
                            ulna_mesh_stored_size(built->meshes[i]), ULNA_BEST_ALIGNMENT);
        }
        break;
    case ULNA_SECTION_MESHLETS:
        ulna_buffer_append(file, NULL, section.count * sizeof(uint32_t));
        for (uint32_t i = 0; i < section.count; i++) {
            const ulna_meshlets_info info = ulna_meshlets_describe(parts->meshlets.blobs[i]);
            write_list_item(file, section.offset, i, info.bytes, info.size, ULNA_BLOB_ALIGNMENT);
        }
        break;
    case ULNA_SECTION_GRAPH:
        ulna_buffer_append(file, parts->graph, ulna_graph_stored_size(parts->graph));
        break;
    case ULNA_SECTION_POOL:
        ulna_buffer_absorb(file, pool);
        ulna_buffer_append(file, "", 1);
        break;
    default:
        write_records(file, pool, section.kind, parts->records[section.kind]);
    }
}

/* Lists the sections that have items, and returns their number. */
static uint32_t list_sections(const ulna_asset_parts *parts, ulna_section_entry *sections) {
    uint32_t counts[ULNA_SECTION_END] = {[ULNA_SECTION_SKELETON] = 1,
                                         [ULNA_SECTION_CLIPS] = parts->clip_count,
                                         [ULNA_SECTION_SKIN] = parts->meshes.skin.slot_count,
                                         [ULNA_SECTION_MESHES] = parts->meshes.mesh_count,
                                         [ULNA_SECTION_GRAPH] = parts->graph != NULL,
                                         [ULNA_SECTION_MESHLETS] = parts->meshlets.count};
    for (int kind = ULNA_FIRST_RECORDS; kind <= ULNA_LAST_RECORDS; kind++) {
        counts[kind] = parts->records[kind].count;
        counts[ULNA_SECTION_POOL] |= counts[kind] > 0;
    }
    uint32_t listed = 0;
    for (uint32_t kind = ULNA_SECTION_SKELETON; kind < ULNA_SECTION_END; kind++) {
        if (counts[kind] > 0) {
            sections[listed++] = (ulna_section_entry){.kind = kind, .count = counts[kind]};
        }
    }
    return listed;
}

static void link_and_seal(ulna_asset *asset) {
    for (uint32_t i = 0; i < ulna_asset_clip_count(asset); i++) {
        const ptrdiff_t offset = (const char *)ulna_asset_clip(asset, i) - (const char *)asset;
        ulna_clip_link_skeleton(ulna_at(asset, (uint64_t)offset), ulna_asset_skeleton(asset));
    }
    asset->checksum = ulna_asset_checksum(asset);
}

ulna_result ulna_asset_write(const ulna_asset_parts *parts, ulna_bytes *asset, ulna_error *error) {
    ulna_section_entry sections[ULNA_SECTION_END];
    ulna_asset header = {.version = ULNA_ASSET_VERSION,
                         .section_count = list_sections(parts, sections)};
    memcpy(header.magic, ULNA_ASSET_MAGIC, sizeof header.magic);
    const size_t table_size = header.section_count * sizeof *sections;

    ulna_buffer file = {0}, pool = {0};
    ulna_buffer_append(&file, NULL, sizeof header + table_size);
    for (uint32_t i = 0; i < header.section_count; i++) {
        sections[i].offset = ulna_buffer_align(&file, ULNA_BLOB_ALIGNMENT);
        write_section(&file, &pool, parts, sections[i]);
    }
    header.size = ulna_buffer_align(&file, ULNA_BLOB_ALIGNMENT);
    ulna_buffer_patch(&file, 0, &header, sizeof header);
    ulna_buffer_patch(&file, sizeof header, sections, table_size);
    const ulna_result result = ulna_buffer_finish(&file, asset, error);
    if (result == ULNA_OK) {
        link_and_seal(asset->data);
    }
    return result;
}
