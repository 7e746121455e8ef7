/* A closed, skinned tube of any detail, and poses for it. */
#ifndef ULNA_TESTS_TUBE_H
#define ULNA_TESTS_TUBE_H

#include "support/mesh_fixture.h"

#define TUBE_LENGTH 2.0F
#define TUBE_RADIUS 0.15F

typedef struct tube_desc {
    uint32_t rings, sides;
    uint32_t joints;     /* A chain up the Y axis. */
    uint32_t influences; /* Joints that share each vertex. Default: 2. */
    bool faceted;        /* Each triangle has vertices and a normal of its own. */
    bool dressed;        /* Two materials, colours, tangents and second texture coordinates. */
    bool morphs;         /* One target raises a bump, and one moves the whole tube. */
} tube_desc;

/* Nodes are as in fixture_model. The texture has a seam down the tube. */
ulna_model *tube_model(tube_desc desc);

/* Builds a model into memory that is freed when the program ends, and destroys it. */
const ulna_asset *tube_build(ulna_model *model);

/* Bends the chain by about `degrees` in all. `uneven` also scales, shears and moves joints. */
ulna_pose *tube_pose(const ulna_asset *asset, uint64_t *seed, double degrees, bool uneven);

ulna_matrix *tube_palette(const ulna_asset *asset, const ulna_pose *pose);

#endif
