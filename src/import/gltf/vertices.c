/* Vertex attributes. A mesh has each attribute that any of its primitives has. */
#include "import/gltf/mesh.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { SET_INFLUENCES = 4 };

typedef struct attribute {
    const char *name;
    ulna_value_type type;
    float fallback[4]; /* For primitives without it, and for numbers that are not finite. */
} attribute;

static const attribute position = {"POSITION", ULNA_FLOAT3, {0}};
static const attribute normal = {"NORMAL", ULNA_FLOAT3, {0}};
static const attribute tangent = {"TANGENT", ULNA_FLOAT4, {0, 0, 0, 1}};
static const attribute color = {"COLOR_0", ULNA_FLOAT4, {1, 1, 1, 1}};
static const attribute uvs[ULNA_MAX_UV_SETS] = {{"TEXCOORD_0", ULNA_FLOAT2, {0}},
                                                {"TEXCOORD_1", ULNA_FLOAT2, {0}}};

/* False if the set lacks the attribute, or on a failure. */
static bool unpack(gltf_document *doc, const gltf_vertex_set *set, const attribute *wanted,
                   float *floats) {
    if (!ulna_gltf_ok(doc)) {
        return false;
    }
    const json_t *attributes = json_object_get(set->primitive, "attributes");
    const gltf_accessor *accessor = ulna_gltf_accessor(doc, attributes, wanted->name, false);
    const bool is_rgb = accessor && wanted == &color && accessor->type == ULNA_FLOAT3;
    if (accessor && ulna_gltf_expect(doc, accessor, wanted->name,
                                     is_rgb ? ULNA_FLOAT3 : wanted->type, set->end)) {
        const gltf_selection range = {set->first, set->end - set->first, accessor->components,
                                      ulna_value_components(wanted->type)};
        ulna_gltf_unpack_floats(accessor, range, floats);
    }
    return ulna_gltf_leave(doc, "primitive", set->primitive_index, NULL) && accessor;
}

static bool any_set_has(const gltf_mesh_reader *reader, const char *name) {
    for (uint32_t i = 0; i < reader->set_count; i++) {
        if (ulna_gltf_find(json_object_get(reader->sets[i].primitive, "attributes"), name)) {
            return true;
        }
    }
    return false;
}

static float *read_attribute(const gltf_mesh_reader *reader, const attribute *wanted) {
    const size_t width = ulna_value_components(wanted->type), count = reader->mesh->vertex_count;
    float *floats = any_set_has(reader, wanted->name)
                        ? GLTF_NEW(reader->doc, reader->vertex_arena, count * width, float)
                        : NULL;
    for (size_t vertex = 0; floats && width == 4 && vertex < count; vertex++) {
        memcpy(floats + 4 * vertex, wanted->fallback, sizeof wanted->fallback);
    }
    for (uint32_t i = 0; floats && i < reader->set_count; i++) {
        unpack(reader->doc, &reader->sets[i], wanted, floats + reader->sets[i].base * width);
    }
    return floats;
}

/* Exporters do write NaN for the normals, tangents and UVs of faces without area. */
static float *read_shading_attribute(const gltf_mesh_reader *reader, const attribute *wanted) {
    float *floats = read_attribute(reader, wanted);
    const size_t width = ulna_value_components(wanted->type);
    bool repaired = false;
    for (size_t i = 0; floats && i < reader->mesh->vertex_count * width; i++) {
        if (!isfinite(floats[i])) {
            memcpy(floats + i / width * width, wanted->fallback, width * sizeof(float));
            repaired = true;
        }
    }
    if (repaired) {
        ulna_gltf_warn(reader->doc, "mesh \"%s\": NaNs or infinities in %s are replaced",
                       reader->mesh->name, wanted->name);
    }
    return floats;
}

typedef struct influence_names {
    char joints[24], weights[24];
} influence_names;

static influence_names name_influences(uint32_t group) {
    influence_names names;
    snprintf(names.joints, sizeof names.joints, "JOINTS_%u", group);
    snprintf(names.weights, sizeof names.weights, "WEIGHTS_%u", group);
    return names;
}

static uint32_t count_influence_groups(const gltf_vertex_set *set) {
    const json_t *attributes = json_object_get(set->primitive, "attributes");
    for (uint32_t group = 0;; group++) {
        const influence_names names = name_influences(group);
        if (!ulna_gltf_find(attributes, names.joints) ||
            !ulna_gltf_find(attributes, names.weights)) {
            return group;
        }
    }
}

/* `joints` and `weights` are room to unpack the set into. */
static void read_influence_group(const gltf_mesh_reader *reader, const gltf_vertex_set *set,
                                 uint32_t group, float *joints, float *weights) {
    const influence_names names = name_influences(group);
    if (!unpack(reader->doc, set, &(attribute){names.joints, ULNA_FLOAT4, {0}}, joints) ||
        !unpack(reader->doc, set, &(attribute){names.weights, ULNA_FLOAT4, {0}}, weights)) {
        return;
    }
    ulna_model_mesh *mesh = reader->mesh;
    for (size_t i = 0; i < (size_t)(set->end - set->first) * SET_INFLUENCES; i++) {
        /* Without weight a joint may be anything. Rounding leaves weights just below 0. */
        if (weights[i] <= 0 && isfinite(weights[i])) {
            continue;
        }
        const size_t at = (set->base + i / SET_INFLUENCES) * mesh->influence_count +
                          group * SET_INFLUENCES + i % SET_INFLUENCES;
        mesh->slots[at] =
            (uint16_t)(joints[i] >= 0 && joints[i] < UINT16_MAX ? joints[i] : UINT16_MAX);
        mesh->weights[at] = weights[i];
    }
}

static void read_influences(const gltf_mesh_reader *reader) {
    gltf_document *doc = reader->doc;
    ulna_model_mesh *mesh = reader->mesh;
    for (uint32_t i = 0; i < reader->set_count; i++) {
        const uint32_t count = SET_INFLUENCES * count_influence_groups(&reader->sets[i]);
        mesh->influence_count = count > mesh->influence_count ? count : mesh->influence_count;
    }
    if (mesh->influence_count == 0) {
        return;
    }
    const uint64_t total = (uint64_t)mesh->vertex_count * mesh->influence_count;
    mesh->slots = GLTF_NEW(doc, reader->vertex_arena, total, uint16_t);
    mesh->weights = GLTF_NEW(doc, reader->vertex_arena, total, float);
    float *joints = GLTF_NEW(doc, &doc->temporary, mesh->vertex_count * SET_INFLUENCES, float);
    float *weights = GLTF_NEW(doc, &doc->temporary, mesh->vertex_count * SET_INFLUENCES, float);
    for (uint32_t i = 0; i < reader->set_count && ulna_gltf_ok(doc); i++) {
        const uint32_t groups = count_influence_groups(&reader->sets[i]);
        for (uint32_t group = 0; group < groups; group++) {
            read_influence_group(reader, &reader->sets[i], group, joints, weights);
        }
    }
}

void ulna_gltf_read_vertices(const gltf_mesh_reader *reader) {
    ulna_model_mesh *mesh = reader->mesh;
    mesh->positions = (ulna_vec3 *)read_attribute(reader, &position);
    mesh->normals = (ulna_vec3 *)read_shading_attribute(reader, &normal);
    /* Tangents mean nothing beside normals that are made up. */
    mesh->tangents = mesh->normals ? read_shading_attribute(reader, &tangent) : NULL;
    mesh->colors = read_shading_attribute(reader, &color);
    for (int set = 0; set < ULNA_MAX_UV_SETS; set++) {
        mesh->uvs[set] = read_shading_attribute(reader, &uvs[set]);
    }
    read_influences(reader);
}
