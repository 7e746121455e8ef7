/* The source keys that peers are given, and how their poses are compared with ulna's. */
#ifndef ULNA_BENCH_KEYS_H
#define ULNA_BENCH_KEYS_H

#include "harness.h"

typedef struct bench_keys {
    peer_rig rig;
    /* For each clip: 0, or its duration where steps or curves lie between its frames. */
    const ulna_time *uneven;
} bench_keys;

/* Sampled from a lossless build, on each clip's frames. NULL when there is no peer to want them. */
const bench_keys *bench_source_keys(const bench_session *bench, bench_subject *subject);

/*
 * Writes a clip's times as the seconds that peers take. For the run that is checked, it first moves
 * them onto frames if the keys do not tell what the clip does in between.
 */
void bench_share_times(const bench_keys *keys, uint32_t clip, uint64_t run, ulna_time *times,
                       float *seconds, size_t count);

/* Widens `gap` to cover two model-space matrices of one joint, in metres at the joint's shell. */
void bench_compare_joint(const peer_rig *rig, uint32_t joint, const ulna_matrix *ours,
                         const ulna_matrix *theirs, bench_gap *gap);

/* Likewise for two whole local poses. `scratch` has room for two matrices a joint. */
void bench_compare_poses(const peer_rig *rig, const ulna_transform *ours,
                         const ulna_transform *theirs, ulna_matrix *scratch, bench_gap *gap);

/* Keeps the larger gap, and never forgets a NaN. */
void bench_widen(bench_gap *gap, double found);

void bench_read_pose(const ulna_pose *pose, uint32_t joint_count, ulna_transform *locals);

#endif
