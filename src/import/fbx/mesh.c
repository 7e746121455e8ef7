/* Which meshes there are, and the order of building one. */
#include "import/fbx/mesh.h"

#include "import/base/limits.h"
#include "runtime/base/algebra.h"

/* Nodes share a mesh if all of this is the same. */
typedef struct mesh_key {
    ulna_matrix placement;
    uint32_t looks[]; /* The offsets of the node's materials and textures. */
} mesh_key;

bool ulna_fbx_mesh_numbers(fbx_scene *scene, const fbx_record *parent, const char *name,
                           fbx_numbers *numbers) {
    return fbx_read_numbers(&scene->graph.tree, parent, name, numbers) &&
           ulna_fbx_spend(scene, numbers->count + ulna_fbx_count_children(parent), parent);
}

static ulna_matrix placement_of(const fbx_scene *scene, const fbx_node *node) {
    const fbx_vector translation =
        fbx_input_of(scene, node->object, "GeometricTranslation", 0).rest;
    const fbx_vector angles = fbx_input_of(scene, node->object, "GeometricRotation", 0).rest;
    const fbx_vector scale = fbx_input_of(scene, node->object, "GeometricScaling", 1).rest;
    const ulna_transform transform = {fbx_to_vec3(fbx_scaled(translation, node->unit)),
                                      fbx_to_quat(ulna_fbx_from_euler(angles, FBX_XYZ)),
                                      fbx_to_vec3(fbx_scaled(scale, node->unit))};
    return ulna_matrix_from_transform(&transform);
}

/* The inverse transpose at about unit size, by cofactors so that a flat matrix has one too. */
static ulna_matrix for_normals(const ulna_matrix *placement) {
    ulna_vec3 columns[3];
    float longest = 0;
    for (int i = 0; i < 3; i++) {
        columns[i] = vec3_cross(matrix_column(placement, (i + 1) % 3),
                                matrix_column(placement, (i + 2) % 3));
        longest = fmaxf(longest, vec3_length(columns[i]));
    }
    const float factor = longest > 0 ? copysignf(1 / longest, matrix_determinant(placement)) : 0;
    ulna_matrix result = {0};
    for (int i = 0; i < 3; i++) {
        result.m[0][i] = columns[i].x * factor;
        result.m[1][i] = columns[i].y * factor;
        result.m[2][i] = columns[i].z * factor;
    }
    return result;
}

/* A negative entry ends its polygon. Those of under three corners stay, to keep the numbering. */
static bool read_polygons(fbx_scene *scene, fbx_mesh *build) {
    const fbx_record *record = build->geometry->record;
    fbx_polygons *polygons = &build->polygons;
    fbx_numbers corners;
    if (!ulna_fbx_mesh_numbers(scene, record, "PolygonVertexIndex", &corners)) {
        return false;
    }
    if (corners.count > ULNA_MAX_INDICES / 3) {
        return FBX_PAST_LIMIT(&scene->graph.tree, record->offset,
                              "a mesh's %u corners are past the limit of %u", corners.count,
                              ULNA_MAX_INDICES / 3);
    }
    polygons->starts = ULNA_NEW(build->temporary, corners.count + 1, uint32_t, scene->error);
    polygons->points = ULNA_NEW(build->temporary, corners.count, uint32_t, scene->error);
    if (!polygons->starts || !polygons->points ||
        !ulna_fbx_spend(scene, 8 * (uint64_t)corners.count, record)) {
        return false;
    }
    for (uint32_t corner = 0; corner < corners.count; corner++) {
        const int64_t entry = fbx_integer_at(&corners, corner);
        const int64_t point = entry < 0 ? ~entry : entry;
        if (point >= build->point_count) {
            return FBX_FAIL(&scene->graph.tree, record->offset,
                            "corner %u of a mesh names point %lld, but there are %u", corner,
                            (long long)point, build->point_count);
        }
        polygons->points[corner] = (uint32_t)point;
        if (entry < 0 || corner + 1 == corners.count) {
            polygons->starts[++polygons->count] = corner + 1;
        }
    }
    return true;
}

/* A geometry without a face yields no mesh, and its index stays ULNA_NONE. */
static bool build_mesh(fbx_scene *scene, fbx_mesh *build) {
    ulna_model *model = scene->model;
    fbx_numbers positions;
    if (!ulna_fbx_mesh_numbers(scene, build->geometry->record, "Vertices", &positions)) {
        return false;
    }
    build->point_count = positions.count / 3;
    build->normal_placement = for_normals(&build->placement);
    build->mesh = &model->meshes[model->mesh_count];
    if (!read_polygons(scene, build) || !ulna_fbx_make_vertices(scene, build, &positions)) {
        return false;
    }
    if (build->mesh->vertex_count == 0) {
        return true;
    }
    build->index = model->mesh_count++;
    const bool named = ulna_fbx_name(&scene->graph, build->geometry).size > 0;
    build->mesh->name = ulna_fbx_keep_name(scene, named ? build->geometry : build->node->object);
    return build->mesh->name && ulna_fbx_make_triangles(scene, build) &&
           ulna_fbx_read_weights(scene, build) && ulna_fbx_read_shapes(scene, build);
}

static bool is_look(const fbx_link *link) {
    return link->source->kind == FBX_MATERIAL || link->source->kind == FBX_TEXTURE;
}

static const mesh_key *make_key(fbx_scene *scene, const fbx_node *node, fbx_text *bytes) {
    size_t count = 0;
    for (const fbx_link *link = node->object->incoming; link; link = link->next_incoming) {
        count += is_look(link);
    }
    bytes->size = sizeof(mesh_key) + count * sizeof(uint32_t);
    mesh_key *key = ulna_arena_allocate(scene->source->scratch, 1, bytes->size, scene->error);
    if (!key) {
        return NULL;
    }
    bytes->chars = (const char *)key;
    key->placement = placement_of(scene, node);
    uint32_t *look = key->looks;
    for (const fbx_link *link = node->object->incoming; link; link = link->next_incoming) {
        if (is_look(link)) {
            *look++ = link->source->record->offset;
        }
    }
    return key;
}

/* Before version 7000, a Model without vertices takes those of one with the same attribute. */
static const fbx_object *shared_geometry(fbx_scene *scene, const fbx_object *geometry) {
    const fbx_text name = scene->graph.legacy && !fbx_child(geometry->record, "Vertices")
                              ? fbx_string(fbx_child(geometry->record, "NodeAttributeName"), 0)
                              : FBX_NO_TEXT;
    const fbx_object *owner = name.size ? ulna_fbx_map_get(&scene->meshes, 0, name) : NULL;
    return owner ? owner : geometry;
}

static bool index_legacy_geometries(fbx_scene *scene) {
    for (fbx_object *model = scene->graph.first[FBX_MODEL]; model; model = model->next_of_kind) {
        const fbx_text name = fbx_string(fbx_child(model->record, "NodeAttributeName"), 0);
        if (name.size && fbx_child(model->record, "Vertices") &&
            !ulna_fbx_map_add(&scene->meshes, 0, name, model, scene->source)) {
            return false;
        }
    }
    return true;
}

static const fbx_mesh *find_or_build(fbx_scene *scene, const fbx_node *node) {
    const fbx_object *geometry = shared_geometry(scene, node->geometry);
    fbx_text bytes;
    const mesh_key *key = make_key(scene, node, &bytes);
    void **slot =
        key ? ulna_fbx_map_slot(&scene->meshes, geometry->record->offset, bytes, scene->source)
            : NULL;
    if (!slot || *slot) {
        return slot ? *slot : NULL;
    }
    fbx_mesh *build = *slot = FBX_SCRATCH(scene, 1, fbx_mesh);
    if (!build) {
        return NULL;
    }
    ulna_arena temporary = {0};
    *build = (fbx_mesh){.node = node,
                        .geometry = geometry,
                        .index = ULNA_NONE,
                        .placement = key->placement,
                        .temporary = &temporary};
    const bool built = build_mesh(scene, build);
    ulna_arena_release(&temporary);
    build->temporary = NULL;
    return built ? build : NULL;
}

static bool add_mesh(fbx_scene *scene, const fbx_node *node) {
    const fbx_mesh *built = find_or_build(scene, node);
    if (!built || built->index == ULNA_NONE) {
        return built != NULL;
    }
    scene->model->nodes[node->scaled_joint].mesh = built->index;
    return ulna_fbx_add_skin(scene, built, node) && ulna_fbx_add_morph_weights(scene, built, node);
}

bool ulna_fbx_read_meshes(fbx_scene *scene) {
    size_t count = 0;
    for (const fbx_node *node = scene->first_node; node; node = node->next) {
        count += node->geometry != NULL;
    }
    ulna_model *model = scene->model;
    model->meshes = FBX_KEPT(scene, count, ulna_model_mesh);
    model->skins = FBX_KEPT(scene, count, ulna_model_skin);
    bool read = model->meshes && model->skins && ulna_fbx_prepare_textures(scene) &&
                (!scene->graph.legacy || index_legacy_geometries(scene));
    for (const fbx_node *node = scene->first_node; read && node; node = node->next) {
        read = !node->geometry || add_mesh(scene, node);
    }
    return read;
}
