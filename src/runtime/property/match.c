#include "runtime/property/match.h"

#include "runtime/base/sort.h"
#include "runtime/clip/format.h"
#include "runtime/skeleton/names.h"

/* Each rule pairs off what the ones before it left. */
typedef enum match_rule { BY_NUMBER, BY_NAME, BY_STEM_AND_NUMBER, BY_STEM, RULE_COUNT } match_rule;

typedef struct sorting {
    const ulna_candidate *items;
    match_rule rule;
} sorting;

static int compare(match_rule rule, const ulna_target *a, const ulna_target *b) {
    if (a->schema != b->schema) {
        return ULNA_COMPARE(a->schema, b->schema);
    }
    if (rule == BY_NUMBER || rule == BY_STEM_AND_NUMBER) {
        return ULNA_COMPARE(a->object, b->object);
    }
    return rule == BY_NAME ? strcmp(a->name, b->name)
                           : strcmp(ulna_name_stem(a->name), ulna_name_stem(b->name));
}

static bool accepts(match_rule rule, const ulna_target *target, const ulna_target *object) {
    if (rule == BY_NUMBER) {
        return !*target->name || !*object->name || compare(BY_NAME, target, object) == 0;
    }
    return *target->name && (rule == BY_NAME || (ulna_schema_targets_joints(target->schema) &&
                                                 compare(BY_STEM, target, object) == 0));
}

static int by_rule(const void *context, uint32_t a, uint32_t b) {
    const sorting *side = context;
    const ulna_target *left = &side->items[a].identity, *right = &side->items[b].identity;
    const int order = compare(side->rule, left, right);
    return order ? order : ULNA_COMPARE(left->object, right->object);
}

/* Advances `rank` to the first free object that is not before the target. NULL if that differs. */
static ulna_candidate *next_equal(match_rule rule, const ulna_target *target,
                                  const ulna_candidates *objects, uint32_t *rank) {
    for (; *rank < objects->count; ++*rank) {
        ulna_candidate *object = &objects->items[objects->order[*rank]];
        const int order = compare(rule, &object->identity, target);
        if (order >= 0 && object->partner == ULNA_NONE) {
            return order == 0 ? object : NULL;
        }
    }
    return NULL;
}

/* Walks both sides in the rule's order. Returns whether a named target is left. */
static bool pair_off(match_rule rule, const ulna_candidates *targets,
                     const ulna_candidates *objects) {
    ulna_sort_indices(targets->order, targets->count, by_rule, &(sorting){targets->items, rule});
    ulna_sort_indices(objects->order, objects->count, by_rule, &(sorting){objects->items, rule});
    bool left = false;
    uint32_t rank = 0;
    const ulna_candidate *previous = NULL;
    for (uint32_t i = 0; i < targets->count; i++) {
        ulna_candidate *target = &targets->items[targets->order[i]];
        if (previous && compare(BY_NUMBER, &previous->identity, &target->identity) == 0) {
            target->partner = target->partner == ULNA_NONE ? previous->partner : target->partner;
        }
        ulna_candidate *object = target->partner == ULNA_NONE
                                     ? next_equal(rule, &target->identity, objects, &rank)
                                     : NULL;
        if (object && accepts(rule, &target->identity, &object->identity)) {
            target->partner = objects->order[rank];
            object->partner = targets->order[i];
        }
        left = left || (target->partner == ULNA_NONE && *target->identity.name);
        previous = target;
    }
    return left;
}

void ulna_match_targets(const ulna_candidates *targets, const ulna_candidates *objects) {
    match_rule rule = BY_NUMBER;
    while (rule < RULE_COUNT && pair_off(rule, targets, objects)) {
        rule++;
    }
}
