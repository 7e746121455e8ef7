/*
 * Finding a humanoid's bones. Names disagree on "arm", "leg", "shoulder" and "hip", so each limb
 * is found from its elbow or knee, and the hierarchy settles the rest.
 */
#include "runtime/ik/joints.h"
#include "runtime/retarget/label.h"

/* Twist joints and helpers may lie between two bones, but not more than this. */
enum { NEARBY = 6, RIGIFY_CHEST = 3, RIGIFY_HEAD = 6 };

typedef struct finder {
    const ulna_skeleton *skeleton;
    bool deforming_only; /* A generated Rigify rig has each bone several times. */
} finder;

typedef struct limb_words {
    uint32_t uppers[3]; /* In order of trust. */
    uint32_t lower, vague;
    uint32_t ends[2];
} limb_words;

static const limb_words arm = {{ULNA_WORD_UPPER_ARM, ULNA_WORD_ARM, ULNA_WORD_SHOULDER},
                               ULNA_WORD_LOWER_ARM,
                               ULNA_WORD_ARM,
                               {ULNA_WORD_HAND, ULNA_WORD_WRIST}};
static const limb_words leg = {{ULNA_WORD_UPPER_LEG, ULNA_WORD_LEG, ULNA_WORD_HIPS},
                               ULNA_WORD_LOWER_LEG,
                               ULNA_WORD_LEG,
                               {ULNA_WORD_ANKLE, ULNA_WORD_FOOT}};

#define ANY_SIDE UINT32_MAX

static uint32_t either(uint32_t joint, uint32_t fallback) {
    return joint != ULNA_NONE ? joint : fallback;
}

static uint32_t parent_of(const finder *rig, uint32_t joint) {
    return joint == ULNA_NONE ? ULNA_NONE : ulna_skeleton_joint(rig->skeleton, joint).parent;
}

static ulna_label label_of(const finder *rig, uint32_t joint) {
    return ulna_label_read(joint == ULNA_NONE ? "end" : ulna_skeleton_name(rig->skeleton, joint));
}

static bool is(const finder *rig, uint32_t joint, uint32_t words, uint32_t side) {
    const ulna_label label = label_of(rig, joint);
    return (label.word & words) && (side == ANY_SIDE || label.side == side) &&
           (label.deforms || !rig->deforming_only);
}

/* The first such joint from `start` on. */
static uint32_t find_from(const finder *rig, uint32_t start, uint32_t words, uint32_t side) {
    for (uint32_t joint = start; joint < rig->skeleton->joint_count; joint++) {
        if (is(rig, joint, words, side)) {
            return joint;
        }
    }
    return ULNA_NONE;
}

/* The first such joint that is at most `depth` levels below `top`. */
static uint32_t find_below(const finder *rig, uint32_t top, int depth, uint32_t words) {
    const uint16_t *parents = ulna_skeleton_parents(rig->skeleton);
    for (uint32_t joint = top + 1; top != ULNA_NONE && joint < rig->skeleton->joint_count;
         joint++) {
        uint32_t above = parents[joint];
        for (int level = 1; level < depth && above > top && above != ULNA_NO_PARENT; level++) {
            above = parents[above];
        }
        if (above == top && is(rig, joint, words, ANY_SIDE)) {
            return joint;
        }
    }
    return ULNA_NONE;
}

/* The highest such joint among the nearby ancestors. */
static uint32_t find_above(const finder *rig, uint32_t joint, uint32_t words, uint32_t side) {
    uint32_t found = ULNA_NONE;
    for (int level = 0; level < NEARBY; level++) {
        joint = parent_of(rig, joint);
        found = is(rig, joint, words, side) ? joint : found;
    }
    return found;
}

/* Either may be missing, and then so is the answer. A joint counts as its own ancestor. */
static uint32_t common_ancestor(const finder *rig, uint32_t a, uint32_t b) {
    while (a != b && a != ULNA_NONE && b != ULNA_NONE) {
        const uint32_t later = a > b ? a : b;
        b = a > b ? b : a;
        a = parent_of(rig, later);
    }
    return a == b ? a : ULNA_NONE;
}

/* Fills the upper and the lower bone from the first joint called `word` that has an upper one. */
static bool find_hinge(const finder *rig, const limb_words *limb, uint32_t word, uint32_t side,
                       uint32_t *bones) {
    /* An "arm" below a "shoulder" is an upper arm. */
    const size_t trusted = word == ULNA_WORD_ARM ? 2 : 3;
    for (uint32_t lower = find_from(rig, 0, word, side); lower != ULNA_NONE;
         lower = find_from(rig, lower + 1, word, side)) {
        for (size_t i = 0; i < trusted; i++) {
            const uint32_t upper = find_above(rig, lower, limb->uppers[i], side);
            if (upper == ULNA_NONE) {
                continue;
            }
            /* So is a "leg" below a "hip" a thigh, if there is another below it. */
            const uint32_t next =
                i == 2 && word == limb->vague ? find_below(rig, lower, NEARBY, word) : ULNA_NONE;
            bones[0] = next == ULNA_NONE ? upper : lower;
            bones[1] = either(next, lower);
            return true;
        }
    }
    return false;
}

static void find_limb(const finder *rig, const limb_words *limb, uint32_t side, uint32_t *bones) {
    if (!find_hinge(rig, limb, limb->lower, side, bones) &&
        !find_hinge(rig, limb, limb->vague, side, bones)) {
        /* A limb of one bone is all upper bone. */
        bones[0] =
            either(find_from(rig, 0, limb->uppers[0], side), find_from(rig, 0, limb->vague, side));
        return;
    }
    bones[2] = either(find_below(rig, bones[1], NEARBY, limb->ends[0]),
                      find_below(rig, bones[1], NEARBY, limb->ends[1]));
    /* Where a limb's joints are merely numbered, the third is its end. */
    if (bones[2] == ULNA_NONE && is(rig, bones[1], limb->vague, side)) {
        bones[2] = find_below(rig, bones[1], 1, limb->vague);
    }
}

static void find_arm(const finder *rig, uint32_t side, uint32_t *bones) {
    find_limb(rig, &arm, side, bones + ULNA_BONE_UPPER_ARM);
    const uint32_t collar = ULNA_WORD_COLLAR | ULNA_WORD_SHOULDER;
    bones[ULNA_BONE_SHOULDER] = find_above(rig, bones[ULNA_BONE_UPPER_ARM], collar, side);
    if (bones[ULNA_BONE_SHOULDER] == ULNA_NONE && rig->deforming_only) {
        bones[ULNA_BONE_SHOULDER] = find_from(rig, 0, collar, side);
    }
    /* A palm stands in for a hand, unless it is one of several that each carry a finger. */
    const uint32_t palm = find_below(rig, bones[ULNA_BONE_LOWER_ARM], 1, ULNA_WORD_PALM);
    if (palm != ULNA_NONE && label_of(rig, palm).number == 0) {
        bones[ULNA_BONE_HAND] = palm;
    }
    for (uint32_t finger = 0; finger < 5; finger++) {
        uint32_t joint = bones[ULNA_BONE_HAND];
        for (uint32_t i = 0; i < 3; i++) {
            joint = find_below(rig, joint, i ? 1 : NEARBY, (uint32_t)ULNA_WORD_THUMB << finger);
            bones[ULNA_BONE_THUMB + 3 * finger + i] = joint;
        }
    }
}

static void find_leg(const finder *rig, uint32_t side, uint32_t *bones) {
    find_limb(rig, &leg, side, bones + ULNA_BONE_UPPER_LEG);
    /* A rig that was posed by IK often hangs its feet from the root. */
    if (bones[ULNA_BONE_FOOT] == ULNA_NONE && bones[ULNA_BONE_LOWER_LEG] != ULNA_NONE) {
        bones[ULNA_BONE_FOOT] = find_from(rig, 0, ULNA_WORD_FOOT, side);
    }
    const uint32_t foot = bones[ULNA_BONE_FOOT];
    bones[ULNA_BONE_TOES] = find_below(rig, foot, NEARBY, ULNA_WORD_TOES);
    const uint32_t child = find_below(rig, foot, 1, ULNA_WORD_ANY);
    if (bones[ULNA_BONE_TOES] == ULNA_NONE && child != ULNA_NONE &&
        strcmp(ulna_skeleton_name(rig->skeleton, child), ulna_skeleton_name(rig->skeleton, foot)) !=
            0) {
        bones[ULNA_BONE_TOES] = child;
    }
}

/* Rigify calls everything from the hips to the head a spine, and numbers it. */
static uint32_t find_numbered_spine(const finder *rig, uint32_t number) {
    uint32_t joint = find_from(rig, 0, ULNA_WORD_SPINE, 0);
    while (joint != ULNA_NONE && label_of(rig, joint).number != number) {
        joint = find_from(rig, joint + 1, ULNA_WORD_SPINE, 0);
    }
    return joint;
}

static uint32_t find_chest(const finder *rig, const uint32_t *bones) {
    const uint32_t fork = common_ancestor(rig, bones[ULNA_BONE_LEFT + ULNA_BONE_UPPER_ARM],
                                          bones[ULNA_BONE_RIGHT + ULNA_BONE_UPPER_ARM]);
    /* Biped hangs the collar bones from the neck. */
    const uint32_t chest = is(rig, fork, ULNA_WORD_NECK, 0) ? parent_of(rig, fork) : fork;
    if (rig->deforming_only && !is(rig, chest, ULNA_WORD_ANY, 0)) {
        return find_numbered_spine(rig, RIGIFY_CHEST);
    }
    return either(chest, find_from(rig, 0, ULNA_WORD_SPINE, 0));
}

static uint32_t find_hips(const finder *rig, const uint32_t *bones) {
    const uint32_t legs = common_ancestor(rig, bones[ULNA_BONE_LEFT + ULNA_BONE_UPPER_LEG],
                                          bones[ULNA_BONE_RIGHT + ULNA_BONE_UPPER_LEG]);
    const uint32_t fork = either(common_ancestor(rig, legs, bones[ULNA_BONE_CHEST]), legs);
    const uint32_t named = find_from(rig, 0, ULNA_WORD_HIPS, 0);
    if (rig->deforming_only) {
        return either(named, find_numbered_spine(rig, 0));
    }
    return either(find_above(rig, fork, ULNA_WORD_HIPS, 0), either(fork, named));
}

static uint32_t find_head(const finder *rig, uint32_t chest) {
    const uint32_t named = find_below(rig, chest, NEARBY, ULNA_WORD_HEAD);
    uint32_t top = chest;
    for (int level = 0; level < NEARBY; level++) {
        top = either(find_below(rig, top, 1, ULNA_WORD_NECK | ULNA_WORD_SPINE), top);
    }
    if (label_of(rig, top).number == RIGIFY_HEAD || is(rig, top, ULNA_WORD_NECK, 0)) {
        return either(named, top);
    }
    return either(named, find_from(rig, 0, ULNA_WORD_HEAD, 0));
}

/* Under a mirror, the joints called left are the body's right. */
static void undo_mirror(const ulna_skeleton *skeleton, uint32_t *bones) {
    if (bones[ULNA_BONE_HIPS] == ULNA_NONE) {
        return;
    }
    const ulna_matrix hips =
        ulna_pose_socket(skeleton, ulna_skeleton_rest_pose(skeleton), bones[ULNA_BONE_HIPS]);
    for (uint32_t i = 0; i < ULNA_SIDE_BONE_COUNT && matrix_determinant(&hips) < 0; i++) {
        const uint32_t left = bones[ULNA_BONE_LEFT + i];
        bones[ULNA_BONE_LEFT + i] = bones[ULNA_BONE_RIGHT + i];
        bones[ULNA_BONE_RIGHT + i] = left;
    }
}

/* Of bones that came to the same joint, the first keeps it. */
static void drop_repeats(uint32_t *bones) {
    for (uint32_t bone = 0; bone < ULNA_BONE_COUNT; bone++) {
        for (uint32_t earlier = 0; earlier < bone; earlier++) {
            bones[bone] = bones[bone] == bones[earlier] ? ULNA_NONE : bones[bone];
        }
    }
}

ulna_humanoid ulna_humanoid_find(const ulna_skeleton *skeleton) {
    finder rig = {skeleton, true};
    rig.deforming_only = find_from(&rig, 0, ULNA_WORD_LOWER_LEG, ULNA_BONE_LEFT) != ULNA_NONE;
    ulna_humanoid found;
    uint32_t *bones = found.joints;
    memset(&found, 0xFF, sizeof found);
    for (uint32_t side = ULNA_BONE_LEFT; side < ULNA_BONE_COUNT; side += ULNA_SIDE_BONE_COUNT) {
        find_arm(&rig, side, bones + side);
        find_leg(&rig, side, bones + side);
    }
    bones[ULNA_BONE_CHEST] = find_chest(&rig, bones);
    bones[ULNA_BONE_HIPS] = find_hips(&rig, bones);
    bones[ULNA_BONE_HEAD] = find_head(&rig, bones[ULNA_BONE_CHEST]);
    drop_repeats(bones);
    undo_mirror(skeleton, bones);
    return found;
}

#define FINGER_NAMES(finger) finger "_1", finger "_2", finger "_3"
#define SIDE_NAMES(side)                                                                           \
    side "shoulder", side "upper_arm", side "lower_arm", side "hand", side "upper_leg",            \
        side "lower_leg", side "foot", side "toes", FINGER_NAMES(side "thumb"),                    \
        FINGER_NAMES(side "index"), FINGER_NAMES(side "middle"), FINGER_NAMES(side "ring"),        \
        FINGER_NAMES(side "little")

const char *ulna_bone_name(uint32_t bone) {
    static const char *const names[ULNA_BONE_COUNT] = {"hips", "chest", "head", SIDE_NAMES("left_"),
                                                       SIDE_NAMES("right_")};
    return bone < ULNA_BONE_COUNT ? names[bone] : "";
}
