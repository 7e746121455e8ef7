/* A hash table from a number and some bytes to a pointer. */
#ifndef ULNA_FBX_MAP_H
#define ULNA_FBX_MAP_H

#include "import/fbx/tree.h"

#define FBX_NO_TEXT ((fbx_text){"", 0})

/* All zeros is an empty map. It keeps pointers to its keys' bytes. */
typedef struct fbx_map {
    struct fbx_map_entry *entries;
    size_t capacity;
    size_t count;
} fbx_map;

/* Makes room for `count` entries in all, which spares a map of known size its growing. */
bool ulna_fbx_map_reserve(fbx_map *map, size_t count, const ulna_source *source);

/* NULL if the key is not there. */
void *ulna_fbx_map_get(const fbx_map *map, uint64_t number, fbx_text text);

/* Where a key's value lies until the next call, or NULL on failure. A new key's value is NULL. */
void **ulna_fbx_map_slot(fbx_map *map, uint64_t number, fbx_text text, const ulna_source *source);

/* Adds a key, unless it is there already. */
bool ulna_fbx_map_add(fbx_map *map, uint64_t number, fbx_text text, void *value,
                      const ulna_source *source);

#endif
