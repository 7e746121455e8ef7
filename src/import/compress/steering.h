/*
 * How each lane should lean against the error that it inherits.
 *
 * Errors are small, so they travel down the skeleton linearly, and the weighted sum of the joints'
 * squared errors is a quadratic form. Eliminating lanes from the leaves up, as a Riccati recursion
 * does, leaves for each lane the best correction given that all later lanes make theirs.
 */
#ifndef ULNA_STEERING_H
#define ULNA_STEERING_H

#include "import/compress/trial.h"

/* The cost of a drift to a member and all below it. Rows 0 to 2 are for the shift. */
typedef struct ulna_drift_cost {
    double m[6][6];
} ulna_drift_cost;

/*
 * `cost` comes with the children's sum, and leaves as that of the drift that the member inherits.
 * Sets the steering and the stiffness of the member's lanes, from their effects.
 */
void ulna_steer_member(const ulna_member *member, ulna_drift_cost *cost, ulna_trial_lane *lanes);

/* Adds a child's cost to its parent's, from which it lies `offset` away in model space. */
void ulna_hand_cost_up(const ulna_drift_cost *child, ulna_vec3 offset, ulna_drift_cost *parent);

#endif
