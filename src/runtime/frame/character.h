/* What both passes ask of a character. */
#ifndef ULNA_FRAME_CHARACTER_H
#define ULNA_FRAME_CHARACTER_H

#include "runtime/animator/bound.h"
#include "runtime/binding/binding.h"
#include "runtime/frame/frame.h"
#include "runtime/skeleton/skeleton.h"

static inline const ulna_animator *ulna_character_poser(const ulna_character *character) {
    return character->detail ? character->detail : character->animator;
}

/* NULL if nothing says which it is. */
static inline const ulna_skeleton *ulna_character_skeleton(const ulna_character *character) {
    if (character->animator) {
        return ulna_character_poser(character)->skeleton;
    }
    if (character->clips[0].binding) {
        return character->clips[0].binding->skeleton;
    }
    return character->object.figure ? character->object.figure->skeleton : NULL;
}

/* Why a character with that skeleton cannot be posed, or NULL if it can. */
static inline const char *ulna_character_fault(const ulna_character *character,
                                               const ulna_skeleton *skeleton) {
    const ulna_binding *second = character->clips[1].binding;
    if (!!character->animator + !!character->clips[0].binding + !!character->own_pose > 1) {
        return "it has more than one of an animator, clips and its own pose";
    }
    if (!character->animator != !character->logic) {
        return "an animator and its logic go together";
    }
    if (second && (!character->clips[0].binding || second->skeleton != skeleton)) {
        return "its second clip needs a first one, bound to the same skeleton";
    }
    if (character->own_pose &&
        (character->own_pose->joint_count != skeleton->joint_count ||
         character->own_pose->size != ulna_skeleton_rest_pose(skeleton)->size)) {
        return "its own pose is for another skeleton than its figure";
    }
    return NULL;
}

#endif
