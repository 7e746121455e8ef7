/* Skins: clusters become slots, and their lists of points become each vertex's influences. */
#include "import/fbx/mesh.h"

#include "runtime/base/algebra.h"

/* More than a mesh keeps, so that its builder can still say what it had to drop. */
enum { MOST_INFLUENCES = 2 * ULNA_MAX_INFLUENCES };

typedef struct cluster_weights {
    fbx_numbers points, weights;
    uint32_t count;
} cluster_weights;

/* The control point of a cluster's entry, or ULNA_NONE if the entry moves no vertex. */
static uint32_t weighted_point(const fbx_mesh *build, const cluster_weights *cluster,
                               uint32_t entry, float *weight) {
    const int64_t point = fbx_integer_at(&cluster->points, entry);
    *weight = (float)fbx_real_at(&cluster->weights, entry);
    return point >= 0 && point<build->point_count && * weight> 0 && *weight <= FLT_MAX &&
                   build->first_vertices[point] < build->first_vertices[point + 1]
               ? (uint32_t)point
               : ULNA_NONE;
}

/* Keeps the clusters that have a bone and move something, and finds the most on one point. */
static bool choose_clusters(fbx_scene *scene, fbx_mesh *build, const fbx_object *skin,
                            cluster_weights *lists) {
    uint8_t *counts = ULNA_NEW(build->temporary, build->point_count, uint8_t, scene->error);
    if (!counts) {
        return false;
    }
    uint32_t *most = &build->mesh->influence_count;
    FBX_EACH_SOURCE (link, skin, FBX_CLUSTER) {
        cluster_weights *list = &lists[build->cluster_count];
        if (!ulna_fbx_mesh_numbers(scene, link->source->record, "Indexes", &list->points) ||
            !ulna_fbx_mesh_numbers(scene, link->source->record, "Weights", &list->weights)) {
            return false;
        }
        list->count =
            list->points.count < list->weights.count ? list->points.count : list->weights.count;
        const bool has_bone = ulna_fbx_source(link->source, FBX_MODEL) != NULL;
        bool moves = false;
        for (uint32_t entry = 0; has_bone && entry < list->count; entry++) {
            float weight;
            const uint32_t point = weighted_point(build, list, entry, &weight);
            if (point != ULNA_NONE) {
                moves = true;
                counts[point] = (uint8_t)(counts[point] + (counts[point] < MOST_INFLUENCES));
                *most = counts[point] > *most ? counts[point] : *most;
            }
        }
        build->clusters[build->cluster_count] = link->source;
        build->cluster_count += moves;
    }
    return build->cluster_count <= UINT16_MAX ||
           FBX_PAST_LIMIT(&scene->graph.tree, skin->record->offset,
                          "a skin's %u clusters are past the limit of %d", build->cluster_count,
                          UINT16_MAX);
}

/* Takes the place of the lightest influence, which is an empty one while there is room. */
static void add_influence(ulna_model_mesh *mesh, size_t vertex, uint16_t slot, float weight) {
    const size_t first = vertex * mesh->influence_count;
    size_t lightest = first;
    for (size_t i = first + 1; i < first + mesh->influence_count; i++) {
        lightest = mesh->weights[i] < mesh->weights[lightest] ? i : lightest;
    }
    if (weight > mesh->weights[lightest]) {
        mesh->slots[lightest] = slot;
        mesh->weights[lightest] = weight;
    }
}

static bool fill_influences(fbx_scene *scene, const fbx_mesh *build, const cluster_weights *lists) {
    ulna_model_mesh *mesh = build->mesh;
    const size_t width = mesh->influence_count;
    mesh->slots = FBX_KEPT(scene, mesh->vertex_count * width, uint16_t);
    mesh->weights = FBX_KEPT(scene, mesh->vertex_count * width, float);
    if (!mesh->slots || !mesh->weights) {
        return false;
    }
    for (uint32_t slot = 0; slot < build->cluster_count; slot++) {
        for (uint32_t entry = 0; entry < lists[slot].count; entry++) {
            float weight;
            const uint32_t point = weighted_point(build, &lists[slot], entry, &weight);
            if (point != ULNA_NONE) {
                add_influence(mesh, build->first_vertices[point], (uint16_t)slot, weight);
            }
        }
    }
    for (uint32_t point = 0; point < build->point_count; point++) {
        const size_t first = build->first_vertices[point];
        for (size_t vertex = first + 1; vertex < build->first_vertices[point + 1]; vertex++) {
            memcpy(mesh->slots + vertex * width, mesh->slots + first * width,
                   width * sizeof(uint16_t));
            memcpy(mesh->weights + vertex * width, mesh->weights + first * width,
                   width * sizeof(float));
        }
    }
    return true;
}

/* A mesh has one method, so a skin that mixes the two by point gets the one it uses more. */
static bool choose_method(fbx_scene *scene, const fbx_mesh *build, const fbx_object *skin) {
    const fbx_text type = fbx_string(fbx_child(skin->record, "SkinningType"), 0);
    double share = fbx_is(type, "DualQuaternion");
    fbx_numbers mix = {0};
    if (fbx_is(type, "Blend") &&
        !ulna_fbx_mesh_numbers(scene, skin->record, "BlendWeights", &mix)) {
        return false;
    }
    for (uint32_t i = 0; i < mix.count; i++) {
        share += fbx_clamp(fbx_real_at(&mix, i), 0, 1) / build->point_count;
    }
    const bool dual = share > 0.5;
    build->mesh->skinning = dual ? ULNA_SKINNING_DUAL_QUATERNION : ULNA_SKINNING_LINEAR;
    return fabs(share - dual) < 1e-6 ||
           ulna_model_warn(scene->model, scene->error,
                           "mesh \"%.100s\" mixes linear and dual-quaternion skinning by vertex; "
                           "all of it is skinned %s",
                           build->mesh->name, dual ? "by dual quaternions" : "linearly") == ULNA_OK;
}

bool ulna_fbx_read_weights(fbx_scene *scene, fbx_mesh *build) {
    const fbx_object *skin = ulna_fbx_source(build->geometry, FBX_SKIN);
    if (!skin) {
        return true;
    }
    size_t count = 0;
    FBX_EACH_SOURCE (link, skin, FBX_CLUSTER) {
        count++;
    }
    if (!ulna_fbx_spend(scene, 16 * count, skin->record)) {
        return false;
    }
    build->clusters = FBX_SCRATCH(scene, count, const fbx_object *);
    cluster_weights *lists = ULNA_NEW(build->temporary, count, cluster_weights, scene->error);
    return build->clusters && lists && choose_clusters(scene, build, skin, lists) &&
           (build->cluster_count == 0 ||
            (fill_influences(scene, build, lists) && choose_method(scene, build, skin)));
}

/* A matrix between two of the file's spaces, as one between the same spaces with these units. */
static ulna_matrix with_units(const fbx_numbers *columns, double from_unit, double to_unit) {
    ulna_matrix matrix;
    for (size_t row = 0; row < 3; row++) {
        for (size_t column = 0; column < 4; column++) {
            const double factor = column == 3 ? to_unit : to_unit / from_unit;
            matrix.m[row][column] = (float)(fbx_real_at(columns, 4 * column + row) * factor);
        }
    }
    return matrix;
}

/* From where the bone was at binding, or else from where it rests. */
static bool derive_inverse_bind(fbx_scene *scene, const fbx_object *cluster, const fbx_node *bone,
                                const fbx_node *node, ulna_matrix *inverse_bind) {
    fbx_numbers bound;
    if (!ulna_fbx_mesh_numbers(scene, cluster->record, "TransformLink", &bound) ||
        (bound.count < 16 && bone->bind_pose &&
         !ulna_fbx_mesh_numbers(scene, bone->bind_pose, "Matrix", &bound))) {
        return false;
    }
    ulna_matrix world = scene->rest_matrices[bone->scaled_joint];
    if (bound.count >= 16) {
        const ulna_transform turn = {.rotation = fbx_to_quat(scene->axes), .scale = {1, 1, 1}};
        const ulna_matrix axes = ulna_matrix_from_transform(&turn);
        world = with_units(&bound, bone->unit, scene->unit);
        world = ulna_matrix_mul(&axes, &world);
    }
    ulna_matrix inverse = ULNA_MATRIX_IDENTITY;
    ulna_matrix_invert(&world, &inverse);
    *inverse_bind = ulna_matrix_mul(&inverse, &scene->rest_matrices[node->scaled_joint]);
    return true;
}

bool ulna_fbx_add_skin(fbx_scene *scene, const fbx_mesh *built, const fbx_node *node) {
    if (built->cluster_count == 0) {
        return true;
    }
    ulna_model *model = scene->model;
    model->nodes[node->scaled_joint].skin = model->skin_count;
    ulna_model_skin *skin = &model->skins[model->skin_count++];
    skin->slot_count = built->cluster_count;
    skin->nodes = FBX_KEPT(scene, skin->slot_count, uint32_t);
    skin->inverse_binds = FBX_KEPT(scene, skin->slot_count, ulna_matrix);
    if (!skin->nodes || !skin->inverse_binds ||
        !ulna_fbx_spend(scene, 16 * (uint64_t)skin->slot_count, node->object->record)) {
        return false;
    }
    for (uint32_t slot = 0; slot < skin->slot_count; slot++) {
        const fbx_object *cluster = built->clusters[slot];
        const fbx_node *bone = ulna_fbx_source(cluster, FBX_MODEL)->made;
        skin->nodes[slot] = bone->scaled_joint;
        /* As files store it, Transform already leads from the mesh's node to the bone. */
        fbx_numbers stored;
        if (!ulna_fbx_mesh_numbers(scene, cluster->record, "Transform", &stored)) {
            return false;
        }
        if (stored.count >= 16) {
            skin->inverse_binds[slot] = with_units(&stored, node->unit, bone->unit);
        } else if (!derive_inverse_bind(scene, cluster, bone, node, &skin->inverse_binds[slot])) {
            return false;
        }
    }
    return true;
}
