/**
 * Inverse kinematics and spring bones.
 *
 * Each solver can be called alone, or listed as a processor. Points and directions are in model
 * space unless a field says otherwise, and angles are in radians. A weight of 0 leaves the pose as
 * it is, and 1 applies the whole solution. Solvers change rotations only, except that foot planting
 * moves the pelvis. None allocates, and none ever writes a NaN.
 */
#ifndef ULNA_IK_H
#define ULNA_IK_H

#include "ulna/processor.h"

#define ULNA_MAX_CHAIN 64
#define ULNA_MAX_LEGS 8

/** What the whole solution does, whatever the weight. */
typedef enum ulna_ik_status {
    /**
     * The pose is unchanged: a joint is missing or not below the one before it, a target is not
     * finite, or the joints are scaled to nothing.
     */
    ULNA_IK_INVALID,
    ULNA_IK_SHORT, /**< It came as near as reach and limits allow. */
    ULNA_IK_REACHED
} ulna_ik_status;

/** An arm or a leg. Other joints may lie between these, and keep their rotations. */
typedef struct ulna_limb {
    uint32_t root, middle, tip;
    /**
     * In the middle joint's own axes: what it turns about, anticlockwise, as it folds. Zero takes
     * the bend that the pose has, or in a straight limb the pole's side.
     */
    ulna_vec3 hinge;
} ulna_limb;

typedef struct ulna_two_bone {
    ulna_limb limb;
    ulna_vec3 target;
    ulna_vec3 pole; /**< The direction in which the elbow or knee points. Zero keeps the pose's. */
    /** The share of the limb's length, 0 to 1, over which it eases into being straight. */
    float softness;
    float weight;
} ulna_two_bone;

/** Turns the root and the middle joint to bring the tip to the target. */
ULNA_API ulna_ik_status ulna_two_bone_solve(const ulna_two_bone *job, const ulna_posing *posing);

typedef struct ulna_look_link {
    uint32_t joint;
    float share; /**< How much it takes, 0 to 1, of the turn that is left. Give the last one 1. */
    float limit; /**< The most that it turns from the pose. 0 is no limit. */
} ulna_look_link;

typedef struct ulna_look_at {
    const ulna_look_link *links; /**< Each below the one before: chest, neck, head. */
    uint32_t link_count;
    ulna_vec3 forward; /**< The line of sight, in the last joint's own axes. */
    ulna_vec3 eye;     /**< Where that line starts, in the same axes. */
    ulna_vec3 up;      /**< In the same axes: rolled towards `pole`. Zero keeps the pose's roll. */
    ulna_vec3 pole;
    ulna_vec3 target;
    float weight;
} ulna_look_at;

/** Turns the links to bring the line of sight onto the target. */
ULNA_API ulna_ik_status ulna_look_at_solve(const ulna_look_at *job, const ulna_posing *posing);

/** A tail or a tentacle. Every joint from `root` to the parent of `tip` turns. */
typedef struct ulna_chain {
    uint32_t root, tip; /**< At most ULNA_MAX_CHAIN joints, counting both. */
    ulna_vec3 target;
    float weight;
} ulna_chain;

/** Bends the chain to bring its tip to the target. */
ULNA_API ulna_ik_status ulna_chain_solve(const ulna_chain *job, const ulna_posing *posing);

typedef struct ulna_ground {
    ulna_vec3 point, normal;
} ulna_ground;

/** Finds the ground above or below a point, all in world space. False if there is none. */
typedef bool ulna_ground_query(void *user, ulna_vec3 ankle, ulna_ground *ground);

/** Plain bytes. All zeros is a fresh start. */
typedef struct ulna_feet_state {
    float lifts[ULNA_MAX_LEGS];
    ulna_vec3 normals[ULNA_MAX_LEGS];
    uint32_t started;
} ulna_feet_state;

/** Fits a pose that was made for a floor at y = 0 in model space to the real ground. */
typedef struct ulna_feet {
    const ulna_limb *legs; /**< Hip, knee and ankle. */
    uint32_t leg_count;    /**< At most ULNA_MAX_LEGS. */
    uint32_t pelvis;       /**< Above every leg. It follows the lowest ground. */
    ulna_ground_query *ground;
    void *user;
    ulna_feet_state *state; /**< May be NULL. */
    float max_step;  /**< How far a foot goes up or down. Default: half of its leg's length. */
    float max_tilt;  /**< Default: 45 degrees. */
    float smoothing; /**< Seconds in which feet take up a change in the ground. Needs `state`. */
    float weight;
} ulna_feet;

/** Moves the pelvis, and sets each foot on the ground and tilts it to the slope. */
ULNA_API ulna_ik_status ulna_feet_plant(const ulna_feet *job, const ulna_posing *posing);

/** A joint whose tail lags behind the pose, and swings back to it. */
typedef struct ulna_spring {
    uint32_t joint;
    ulna_vec3 tail;  /**< In the joint's own axes: usually its child's translation. */
    float frequency; /**< Swings a second. At 0 it hangs freely. */
    float damping;   /**< 0 rings on, and 1 returns without overshooting. */
    float drag;      /**< The air's pull on the tail's speed in the world, for each second. */
    float limit;     /**< The most that it turns from the pose. 0 is no limit. */
} ulna_spring;

/** Plain bytes. All zeros starts from the pose, so zero it after a teleport. */
typedef struct ulna_spring_state {
    ulna_vec3 offset; /**< Of the tail from `anchor`. */
    ulna_vec3 velocity;
    ulna_vec3 anchor; /**< Where the pose last put the tail, in the world. */
    uint32_t started;
} ulna_spring_state;

typedef struct ulna_springs {
    const ulna_spring *springs; /**< Parents before their children. */
    ulna_spring_state *states;  /**< One for each. */
    uint32_t spring_count;
    ulna_vec3 gravity; /**< In the world, in metres a second squared. Add any wind to it. */
    float weight;
} ulna_springs;

/**
 * Advances by `posing->step`, which may have any size. With a step of 0 or less, no time passes.
 * False, with nothing changed, if a joint is missing.
 */
ULNA_API bool ulna_springs_update(const ulna_springs *job, const ulna_posing *posing);

/** The same as processors. Each job must outlive its processor. */
ULNA_API ulna_processor ulna_two_bone_processor(const ulna_two_bone *job);
ULNA_API ulna_processor ulna_look_at_processor(const ulna_look_at *job);
ULNA_API ulna_processor ulna_chain_processor(const ulna_chain *job);
ULNA_API ulna_processor ulna_feet_processor(const ulna_feet *job);
ULNA_API ulna_processor ulna_springs_processor(const ulna_springs *job);

#endif
