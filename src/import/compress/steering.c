#include "import/compress/steering.h"

enum { SHIFT = 0, TURN = 3, SIZE = 6 };

static void eliminate(ulna_drift_cost *cost, int part, ulna_trial_lane *lane) {
    const double effect[3] = {lane->effect.x, lane->effect.y, lane->effect.z};
    double pull[SIZE];
    for (int i = 0; i < SIZE; i++) {
        pull[i] = cost->m[part][i] * effect[0] + cost->m[part + 1][i] * effect[1] +
                  cost->m[part + 2][i] * effect[2];
    }
    const double stiffness =
        pull[part] * effect[0] + pull[part + 1] * effect[1] + pull[part + 2] * effect[2];
    if (!(stiffness > ULNA_TINY)) {
        lane->steering = (ulna_drift){{0, 0, 0}, {0, 0, 0}};
        lane->stiffness = 0;
        return;
    }
    const double give = lane->freedom / stiffness;
    float gains[SIZE];
    for (int i = 0; i < SIZE; i++) {
        gains[i] = (float)(-give * pull[i]);
        for (int j = 0; j < SIZE; j++) {
            cost->m[i][j] -= give * pull[i] * pull[j];
        }
    }
    lane->steering = (ulna_drift){{gains[0], gains[1], gains[2]}, {gains[3], gains[4], gains[5]}};
    lane->stiffness = (float)stiffness;
}

static void eliminate_track(const ulna_track *track, int part, ulna_drift_cost *cost,
                            ulna_trial_lane *lanes) {
    for (int i = 3; track->kind == ULNA_KIND_ANIMATED && i-- > 0;) {
        if (track->record.lanes[i] != ULNA_NONE) {
            eliminate(cost, part, &lanes[track->record.lanes[i]]);
        }
    }
}

void ulna_steer_member(const ulna_member *member, ulna_drift_cost *cost, ulna_trial_lane *lanes) {
    const double shell = member->radius * member->stretch;
    for (int i = 0; i < 3; i++) {
        cost->m[SHIFT + i][SHIFT + i] += member->shift_weight;
        cost->m[TURN + i][TURN + i] += member->turn_weight * shell * shell;
    }
    eliminate_track(&member->tracks[ULNA_ROTATION], TURN, cost, lanes);
    eliminate_track(&member->tracks[ULNA_TRANSLATION], SHIFT, cost, lanes);
}

/* A parent's turn shifts the child by its cross product with the offset. */
void ulna_hand_cost_up(const ulna_drift_cost *child, ulna_vec3 offset, ulna_drift_cost *parent) {
    const double d[3] = {offset.x, offset.y, offset.z};
    ulna_drift_cost cost = *child;
    for (int a = 0; a < 3; a++) {
        const int b = (a + 1) % 3, c = (a + 2) % 3;
        for (int i = 0; i < SIZE; i++) {
            cost.m[TURN + a][i] += d[b] * cost.m[SHIFT + c][i] - d[c] * cost.m[SHIFT + b][i];
        }
    }
    for (int i = 0; i < SIZE; i++) {
        double *row = cost.m[i];
        for (int a = 0; a < 3; a++) {
            const int b = (a + 1) % 3, c = (a + 2) % 3;
            parent->m[i][SHIFT + a] += row[SHIFT + a];
            parent->m[i][TURN + a] += row[TURN + a] + d[b] * row[SHIFT + c] - d[c] * row[SHIFT + b];
        }
    }
}
