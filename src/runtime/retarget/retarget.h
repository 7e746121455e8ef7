/*
 * A retarget in memory. All is in model space. A link's "turn" is how far its joint of the target
 * has turned from rest; the joints between links stay at rest, so turns give every position too.
 */
#ifndef ULNA_RUNTIME_RETARGET_H
#define ULNA_RUNTIME_RETARGET_H

#include "ulna/retarget.h"

/* A spine or a neck with more joints than this stays straight. */
enum { ULNA_MAX_SPINE = 24, ULNA_MAX_LINKS = ULNA_BONE_COUNT + 2 * ULNA_MAX_SPINE + 1 };

/* Link 0 stands for the model's origin, which never moves. */
enum { ULNA_ORIGIN_LINK = 0 };

typedef struct ulna_link {
    /* The turn is a source joint's attitude times its offset; in a spine, a mix of two such. */
    ulna_quat offsets[2];
    uint16_t sources[2];
    float mix;

    /* The local rotation is before * (turn of `above`)^-1 * turn * after. */
    ulna_quat before, after;
    uint16_t joint;
    uint8_t above;   /* The link of the nearest ancestor that has one. */
    uint8_t carrier; /* The earlier link that it hangs from in the body: usually `above`. */
    bool is_placed;  /* Its position is needed. */
    bool is_moved;   /* The hierarchy would not carry it there, so it gets a translation. */
    ulna_vec3 rest;  /* Its position. */
    ulna_matrix to_parent;
} ulna_link;

enum { ULNA_MAX_LIMBS = 8 };

/* A bone of an arm or a leg, which points as the source's does from `start` to `end`. */
typedef struct ulna_limb_link {
    ulna_quat direction; /* At rest: a vector, padded to a quad. */
    uint32_t link, start, end;
} ulna_limb_link;

/* A foot or toes, with the heights at which they touch the ground. */
typedef struct ulna_contact {
    uint32_t link;
    float source_height, target_height;
} ulna_contact;

struct ulna_retarget {
    const ulna_skeleton *source, *target;
    const ulna_pose *standing; /* The target's, which "rest" means here. */
    ulna_retarget_info info;
    ulna_quat facing; /* Turns the whole motion. */

    /* The point between the hip joints travels. Link `hips` is ULNA_ORIGIN_LINK if nothing does. */
    uint32_t hips;
    uint32_t source_pelvis[2];
    ulna_vec3 target_pelvis; /* From the hips, at rest. */

    ulna_contact contacts[4];
    uint32_t contact_count;
    float leg_length; /* The target's. */
    float source_ground;

    uint32_t limb_count;
    ulna_limb_link limbs[ULNA_MAX_LIMBS];

    uint32_t link_count;
    ulna_link links[ULNA_MAX_LINKS];

    uint32_t followed_count;
    uint16_t followed[]; /* The source's joints that links read, and their ancestors, in order. */
};

/* How far the source's lowest foot is off the ground, given its model matrices. */
float ulna_retarget_clearance(const ulna_retarget *retarget, const ulna_matrix *source);

#endif
