#include "import/fbx/map.h"

typedef struct fbx_map_entry {
    uint64_t number;
    const char *chars; /* NULL in a free entry. */
    void *value;
    uint32_t size;
    uint32_t hash;
} fbx_map_entry;

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 29;
}

/* The map's address seeds it, so that a file cannot plan collisions. No result depends on it. */
static uint32_t hash_of(const fbx_map *map, uint64_t number, fbx_text text) {
    uint64_t hash = mix((uintptr_t)map, number);
    size_t at = 0;
    for (uint64_t word; at + sizeof word <= text.size; at += sizeof word) {
        memcpy(&word, text.chars + at, sizeof word);
        hash = mix(hash, word);
    }
    uint64_t rest = 0;
    for (; at < text.size; at++) {
        rest = rest << 8 | (unsigned char)text.chars[at];
    }
    return (uint32_t)(mix(mix(hash, rest), text.size) >> 32);
}

/* The key's entry, or the free one where it belongs. */
static fbx_map_entry *probe(const fbx_map *map, uint32_t hash, uint64_t number, fbx_text text) {
    for (size_t i = hash;; i++) {
        fbx_map_entry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->chars || (entry->hash == hash && entry->number == number &&
                              fbx_same((fbx_text){entry->chars, entry->size}, text))) {
            return entry;
        }
    }
}

bool ulna_fbx_map_reserve(fbx_map *map, size_t count, const ulna_source *source) {
    const fbx_map old = *map;
    size_t capacity = old.capacity ? old.capacity : 16;
    while (capacity / 4 * 3 < count) {
        capacity *= 2;
    }
    if (capacity == old.capacity) {
        return true;
    }
    fbx_map_entry *entries = ULNA_NEW(source->scratch, capacity, fbx_map_entry, source->error);
    if (!entries) {
        return false;
    }
    map->entries = entries;
    map->capacity = capacity;
    for (size_t i = 0; i < old.capacity; i++) {
        const fbx_map_entry *entry = &old.entries[i];
        if (entry->chars) {
            *probe(map, entry->hash, entry->number, (fbx_text){entry->chars, entry->size}) = *entry;
        }
    }
    return true;
}

void *ulna_fbx_map_get(const fbx_map *map, uint64_t number, fbx_text text) {
    return map->count ? probe(map, hash_of(map, number, text), number, text)->value : NULL;
}

void **ulna_fbx_map_slot(fbx_map *map, uint64_t number, fbx_text text, const ulna_source *source) {
    if (!ulna_fbx_map_reserve(map, map->count + 1, source)) {
        return NULL;
    }
    const uint32_t hash = hash_of(map, number, text);
    fbx_map_entry *entry = probe(map, hash, number, text);
    if (!entry->chars) {
        *entry = (fbx_map_entry){number, text.chars, NULL, (uint32_t)text.size, hash};
        map->count++;
    }
    return &entry->value;
}

bool ulna_fbx_map_add(fbx_map *map, uint64_t number, fbx_text text, void *value,
                      const ulna_source *source) {
    void **slot = ulna_fbx_map_slot(map, number, text, source);
    if (slot && !*slot) {
        *slot = value;
    }
    return slot != NULL;
}
