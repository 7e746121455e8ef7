/* Finding joints by name, in O(log n). */
#include "runtime/base/sort.h"
#include "runtime/skeleton/names.h"
#include "runtime/skeleton/skeleton.h"

/* A place in the order of `by_name`. Without a name, it is the start of the stem's run. */
typedef struct name_key {
    const char *stem;
    const char *name;
    uint32_t joint;
} name_key;

static name_key key_of(const char *name, uint32_t joint) {
    return (name_key){ulna_name_stem(name), name, joint};
}

static int compare_keys(name_key a, name_key b) {
    int order = strcmp(a.stem, b.stem);
    order = order ? order : strcmp(a.name, b.name);
    return order ? order : ULNA_COMPARE(a.joint, b.joint);
}

static int order_joints(const void *skeleton, uint32_t a, uint32_t b) {
    return compare_keys(key_of(ulna_skeleton_name(skeleton, a), a),
                        key_of(ulna_skeleton_name(skeleton, b), b));
}

void ulna_skeleton_index_names(ulna_skeleton *skeleton) {
    ulna_sort_indices(ULNA_AT(uint32_t, skeleton, skeleton->by_name), skeleton->joint_count,
                      order_joints, skeleton);
}

static name_key key_at(const ulna_skeleton *skeleton, uint32_t rank) {
    const uint32_t joint = ULNA_CONST_AT(uint32_t, skeleton, skeleton->by_name)[rank];
    return key_of(ulna_skeleton_name(skeleton, joint), joint);
}

/* The first rank that is not before `key`. */
static uint32_t rank_of(const ulna_skeleton *skeleton, name_key key) {
    uint32_t low = 0, high = skeleton->joint_count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (compare_keys(key_at(skeleton, middle), key) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* The joint of that name which has `repeats` of the same name before it. */
static uint32_t find_repeat(const ulna_skeleton *skeleton, const char *name, uint32_t repeats) {
    const name_key wanted = key_of(name, 0);
    uint32_t first = rank_of(skeleton, wanted);
    if (first == skeleton->joint_count || strcmp(key_at(skeleton, first).name, name) != 0) {
        first = rank_of(skeleton, (name_key){wanted.stem, "", 0});
    }
    if (repeats >= skeleton->joint_count - first) {
        return ULNA_NONE;
    }
    const name_key found = key_at(skeleton, first + repeats);
    const bool matches = strcmp(found.stem, wanted.stem) == 0 &&
                         strcmp(found.name, key_at(skeleton, first).name) == 0;
    return matches ? found.joint : ULNA_NONE;
}

uint32_t ulna_skeleton_find_joint(const ulna_skeleton *skeleton, const char *name) {
    return find_repeat(skeleton, name, 0);
}

uint32_t ulna_skeleton_match(const ulna_skeleton *from, uint32_t joint, const ulna_skeleton *to) {
    if (from == to) {
        return joint;
    }
    const char *name = ulna_skeleton_name(from, joint);
    const uint32_t repeats = rank_of(from, key_of(name, joint)) - rank_of(from, key_of(name, 0));
    const uint32_t found = find_repeat(to, name, repeats);
    if (found == ULNA_NONE || strcmp(ulna_skeleton_name(to, found), name) == 0) {
        return found;
    }
    /* Only the stems agree. In a file of two rigs, the joint with the very name comes first. */
    const uint32_t rival = find_repeat(from, ulna_skeleton_name(to, found), repeats);
    return rival == joint ? found : ULNA_NONE;
}

uint32_t ulna_skeleton_find_target(const ulna_skeleton *skeleton, const ulna_target *target) {
    const bool named = target->name && *target->name;
    if (target->object < skeleton->joint_count) {
        const char *name = ulna_skeleton_name(skeleton, (uint32_t)target->object);
        if (!named || strcmp(name, target->name) == 0) {
            return (uint32_t)target->object;
        }
    }
    return named ? ulna_skeleton_find_joint(skeleton, target->name) : ULNA_NONE;
}
