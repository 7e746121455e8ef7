/* Polygons become triangles, in one run for each material. */
#include "import/fbx/mesh.h"
#include "import/fbx/triangulate.h"

#include "runtime/base/algebra.h"

/* A node's materials or textures in the order of their links, and each polygon's pick of them. */
typedef struct choice {
    const fbx_object **objects;
    uint32_t count;
    fbx_element picks;
} choice;

typedef struct sorter {
    choice materials, textures;
    fbx_map parts_by_look;
    uint64_t last_look; /* Neighbours mostly look alike. */
    ulna_mesh_part *last_part;
    ulna_mesh_part *parts;
    uint32_t part_count;
    uint32_t *polygon_parts;
    uint32_t most_corners;
} sorter;

static bool read_choice(fbx_scene *scene, const fbx_mesh *build, fbx_kind kind, const char *element,
                        const char *field, choice *result) {
    FBX_EACH_SOURCE (link, build->node->object, kind) {
        result->objects = ulna_arena_grow(build->temporary, result->objects, result->count,
                                          sizeof(fbx_object *), scene->error);
        if (!result->objects) {
            return false;
        }
        result->objects[result->count++] = link->source;
    }
    return ulna_fbx_read_element(scene, fbx_child(build->geometry->record, element), field, NULL, 1,
                                 &result->picks);
}

/* `fallback` serves polygons whose pick is missing or out of range. */
static const fbx_object *pick(const choice *from, const fbx_polygons *polygons, uint32_t polygon,
                              const fbx_object *fallback) {
    const uint32_t item =
        ulna_fbx_element_item(&from->picks, polygons, polygon, polygons->starts[polygon]);
    const int64_t index = item == ULNA_NONE ? -1 : fbx_integer_at(&from->picks.data, item);
    return index >= 0 && index < from->count ? from->objects[index] : fallback;
}

static ulna_mesh_part *part_of(fbx_scene *scene, const fbx_mesh *build, sorter *sort,
                               uint32_t polygon) {
    const fbx_object *first = sort->materials.count ? sort->materials.objects[0] : NULL;
    const fbx_object *material = pick(&sort->materials, &build->polygons, polygon, first);
    const fbx_object *texture = pick(&sort->textures, &build->polygons, polygon, NULL);
    const uint64_t look = fbx_look_key(material, texture);
    if (sort->last_part && sort->last_look == look) {
        return sort->last_part;
    }
    sort->last_look = look;
    void **slot = ulna_fbx_map_slot(&sort->parts_by_look, look, FBX_NO_TEXT, scene->source);
    if (!slot || *slot) {
        return slot ? *slot : NULL;
    }
    ulna_mesh_part *part = *slot = &sort->parts[sort->part_count++];
    return ulna_fbx_use_material(scene, build, material, texture, &part->material) ? part : NULL;
}

/* Counts each part's indices. */
static bool sort_polygons(fbx_scene *scene, const fbx_mesh *build, sorter *sort) {
    const fbx_polygons *polygons = &build->polygons;
    sort->parts = ULNA_NEW(build->temporary, polygons->count, ulna_mesh_part, scene->error);
    sort->polygon_parts = ULNA_NEW(build->temporary, polygons->count, uint32_t, scene->error);
    if (!sort->parts || !sort->polygon_parts ||
        !read_choice(scene, build, FBX_MATERIAL, "LayerElementMaterial", "Materials",
                     &sort->materials) ||
        !read_choice(scene, build, FBX_TEXTURE, "LayerElementTexture", "TextureId",
                     &sort->textures)) {
        return false;
    }
    for (uint32_t polygon = 0; polygon < polygons->count; polygon++) {
        const uint32_t corners = polygons->starts[polygon + 1] - polygons->starts[polygon];
        if (corners < 3) {
            continue;
        }
        ulna_mesh_part *part = sort->last_part = part_of(scene, build, sort, polygon);
        if (!part) {
            return false;
        }
        part->index_count += 3 * (corners - 2);
        sort->polygon_parts[polygon] = (uint32_t)(part - sort->parts);
        sort->most_corners = corners > sort->most_corners ? corners : sort->most_corners;
    }
    return true;
}

static void reverse_triangles(ulna_model_mesh *mesh) {
    for (uint32_t *triangle = mesh->indices; triangle < mesh->indices + mesh->index_count;
         triangle += 3) {
        const uint32_t second = triangle[1];
        triangle[1] = triangle[2];
        triangle[2] = second;
    }
}

bool ulna_fbx_make_triangles(fbx_scene *scene, fbx_mesh *build) {
    ulna_model_mesh *mesh = build->mesh;
    const fbx_polygons *polygons = &build->polygons;
    sorter sort = {0};
    fbx_triangulator work;
    if (!sort_polygons(scene, build, &sort) ||
        !ulna_fbx_triangulator_create(&work, sort.most_corners, build->temporary, scene->error)) {
        return false;
    }
    for (uint32_t i = 0; i < sort.part_count; i++) {
        sort.parts[i].first_index = mesh->index_count;
        mesh->index_count += sort.parts[i].index_count;
    }
    mesh->part_count = sort.part_count;
    mesh->parts = ulna_arena_copy(scene->model->arena, sort.parts, sort.part_count,
                                  sizeof *sort.parts, scene->error);
    mesh->indices = FBX_KEPT(scene, mesh->index_count, uint32_t);
    if (!mesh->parts || !mesh->indices) {
        return false;
    }
    for (uint32_t polygon = 0; polygon < polygons->count; polygon++) {
        const uint32_t corners = polygons->starts[polygon + 1] - polygons->starts[polygon];
        if (corners >= 3) {
            uint32_t *filled = &sort.parts[sort.polygon_parts[polygon]].first_index;
            ulna_fbx_triangulate(&work, mesh->positions,
                                 polygons->vertices + polygons->starts[polygon], corners,
                                 mesh->indices + *filled);
            *filled += 3 * (corners - 2);
        }
    }
    if (matrix_determinant(&build->placement) < 0) {
        reverse_triangles(mesh);
    }
    return true;
}
