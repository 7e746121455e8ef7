/* Seeded meshes and poses with every hard case, and what the CPU makes of them. */
#ifndef ULNA_TESTS_RANDOM_RIG_H
#define ULNA_TESTS_RANDOM_RIG_H

#include "support/tube.h"
#include "vulkan/gpu_fixture.h"

enum { RIG_VERTICES = 600, RIG_MORPHS = 6 };

/* One mesh within the box from -1 to 1, with tangents and morphs. */
const ulna_asset *random_rig(uint32_t joint_count, uint32_t influence_count,
                             ulna_skinning_method method, uint64_t *seed);

/* Turns, moves, stretches and mirrors the joints, and sets the morph weights. */
void random_pose(const ulna_asset *asset, uint64_t *seed, ulna_pose *pose);

skinned skinned_on_cpu(const ulna_asset *asset, const ulna_pose *pose);

/* Positions within a thousandth of the mesh's size, and directions within a thousandth. */
void assert_same_vertex(const ulna_drawn_vertex *got, const skinned *want, uint32_t vertex);

#endif
