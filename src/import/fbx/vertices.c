/* Corners become vertices: one for each distinct set of attributes at a control point. */
#include "import/fbx/mesh.h"

#include "runtime/base/algebra.h"
#include "runtime/base/blob.h"

enum { NORMAL, FIRST_UV, SECOND_UV, COLOR, TANGENT, BINORMAL, ELEMENT_COUNT };

enum { LONGEST_LIST = 8 };

/* A row holds a vertex's numbers from the file, element after element. */
typedef struct welder {
    fbx_element elements[ELEMENT_COUNT];
    uint32_t offsets[ELEMENT_COUNT];
    uint32_t row_width;
    float *rows;
    uint32_t *row_points;
    uint32_t row_count;

    /* Each control point's first few rows form a list, by 1 + their index. Others go in the map. */
    uint32_t *latest_of_point, *earlier_of_row;
    fbx_map known;
} welder;

bool ulna_fbx_read_element(fbx_scene *scene, const fbx_record *record, const char *data_name,
                           const char *index_name, uint32_t width, fbx_element *element) {
    *element = (fbx_element){0};
    if (!record) {
        return true;
    }
    if (!ulna_fbx_mesh_numbers(scene, record, data_name, &element->data) ||
        (index_name && !ulna_fbx_mesh_numbers(scene, record, index_name, &element->indices))) {
        return false;
    }
    const fbx_text mapping = fbx_string(fbx_child(record, "MappingInformationType"), 0);
    element->mapping = fbx_is(mapping, "ByVertice") || fbx_is(mapping, "ByVertex") ? FBX_BY_POINT
                       : fbx_is(mapping, "ByPolygon")                              ? FBX_BY_POLYGON
                       : fbx_is(mapping, "AllSame")                                ? FBX_ALL_SAME
                                                                                   : FBX_BY_CORNER;
    element->width = element->data.count >= width ? width : 0;
    return true;
}

uint32_t ulna_fbx_element_item(const fbx_element *element, const fbx_polygons *polygons,
                               uint32_t polygon, uint32_t corner) {
    int64_t item = element->mapping == FBX_BY_CORNER    ? corner
                   : element->mapping == FBX_BY_POINT   ? polygons->points[corner]
                   : element->mapping == FBX_BY_POLYGON ? polygon
                                                        : 0;
    if (element->indices.count > 0) {
        item = item < element->indices.count ? fbx_integer_at(&element->indices, (size_t)item) : -1;
    }
    return element->width && item >= 0 && item <= UINT32_MAX &&
                   (item + 1) * element->width <= element->data.count
               ? (uint32_t)item
               : ULNA_NONE;
}

/* The layer elements with the lowest two set numbers. */
static void first_sets(const fbx_record *geometry, const char *name, const fbx_record *sets[2]) {
    sets[0] = sets[1] = NULL;
    for (const fbx_record *set = fbx_child(geometry, name); set; set = fbx_next_alike(set)) {
        const int64_t number = ulna_fbx_integer(set, 0, 0);
        if (!sets[0] || number < ulna_fbx_integer(sets[0], 0, 0)) {
            sets[1] = sets[0];
            sets[0] = set;
        } else if (!sets[1] || number < ulna_fbx_integer(sets[1], 0, 0)) {
            sets[1] = set;
        }
    }
}

static bool read_elements(fbx_scene *scene, fbx_mesh *build, welder *weld) {
    static const struct {
        const char *record, *data, *indices;
        uint32_t width;
    } layouts[ELEMENT_COUNT] = {{"LayerElementNormal", "Normals", "NormalsIndex", 3},
                                {"LayerElementUV", "UV", "UVIndex", 2},
                                {"LayerElementUV", "UV", "UVIndex", 2},
                                {"LayerElementColor", "Colors", "ColorIndex", 4},
                                {"LayerElementTangent", "Tangents", "TangentsIndex", 3},
                                {"LayerElementBinormal", "Binormals", "BinormalsIndex", 3}};
    for (int i = 0; i < ELEMENT_COUNT; i++) {
        const fbx_record *sets[2];
        first_sets(build->geometry->record, layouts[i].record, sets);
        if (!ulna_fbx_read_element(scene, sets[i == SECOND_UV], layouts[i].data, layouts[i].indices,
                                   layouts[i].width, &weld->elements[i])) {
            return false;
        }
        if (i == SECOND_UV) {
            build->second_uv_set = fbx_string(fbx_child(sets[1], "Name"), 0);
        }
        weld->offsets[i] = weld->row_width;
        weld->row_width += weld->elements[i].width;
    }
    return true;
}

/* Exporters do write NaN for the normals and UVs of flat faces. That counts as missing. */
static void gather_row(const welder *weld, const fbx_polygons *polygons, uint32_t polygon,
                       uint32_t corner, float *row) {
    for (int i = 0; i < ELEMENT_COUNT; i++) {
        const fbx_element *element = &weld->elements[i];
        if (element->width == 0) {
            continue;
        }
        const size_t item = ulna_fbx_element_item(element, polygons, polygon, corner);
        for (size_t j = 0; j < element->width; j++) {
            const float number =
                item == ULNA_NONE ? NAN
                                  : (float)fbx_real_at(&element->data, item * element->width + j);
            /* Adding zero turns -0 into 0, so that the two weld. */
            *row++ = isfinite(number) ? number + 0.0F : (float)(i == COLOR);
        }
    }
}

static float *row_at(const welder *weld, uint32_t row) {
    return weld->rows + (size_t)row * weld->row_width;
}

/* Keeps the row just past the count, unless the point has its like. ULNA_NONE without memory. */
static uint32_t weld_row(welder *weld, uint32_t point, const ulna_source *source) {
    const uint32_t fresh = weld->row_count;
    const fbx_text key = {(const char *)row_at(weld, fresh), weld->row_width * sizeof(float)};
    uint32_t length = 0;
    for (uint32_t link = weld->latest_of_point[point]; link; length++) {
        if (fbx_same(key, (fbx_text){(const char *)row_at(weld, link - 1), key.size})) {
            return link - 1;
        }
        link = weld->earlier_of_row[link - 1];
    }
    if (length < LONGEST_LIST) {
        weld->earlier_of_row[fresh] = weld->latest_of_point[point];
        weld->latest_of_point[point] = fresh + 1;
    } else {
        void **slot = ulna_fbx_map_slot(&weld->known, point, key, source);
        if (!slot || *slot) {
            return slot ? (uint32_t)((uint32_t *)*slot - weld->row_points) : ULNA_NONE;
        }
        *slot = &weld->row_points[fresh];
    }
    weld->row_points[fresh] = point;
    return weld->row_count++;
}

/* Gives each corner of a face its row. */
static bool weld_corners(const fbx_scene *scene, fbx_mesh *build, welder *weld) {
    fbx_polygons *polygons = &build->polygons;
    const size_t corners = polygons->starts[polygons->count];
    ulna_source source = *scene->source;
    source.scratch = build->temporary;
    polygons->vertices = ULNA_NEW(source.scratch, corners, uint32_t, source.error);
    weld->rows =
        ulna_arena_reserve(source.scratch, corners * weld->row_width, sizeof(float), source.error);
    weld->row_points = ULNA_NEW(source.scratch, corners, uint32_t, source.error);
    weld->earlier_of_row = ULNA_NEW(source.scratch, corners, uint32_t, source.error);
    weld->latest_of_point = ULNA_NEW(source.scratch, build->point_count, uint32_t, source.error);
    if (!polygons->vertices || !weld->rows || !weld->row_points || !weld->earlier_of_row ||
        !weld->latest_of_point) {
        return false;
    }
    for (uint32_t polygon = 0; polygon < polygons->count; polygon++) {
        const uint32_t first = polygons->starts[polygon], end = polygons->starts[polygon + 1];
        for (uint32_t corner = first; end - first >= 3 && corner < end; corner++) {
            gather_row(weld, polygons, polygon, corner, row_at(weld, weld->row_count));
            polygons->vertices[corner] = weld_row(weld, polygons->points[corner], &source);
            if (polygons->vertices[corner] == ULNA_NONE) {
                return false;
            }
        }
    }
    return true;
}

static float *attribute_array(const fbx_scene *scene, const welder *weld, int element, size_t width,
                              bool *made) {
    if (weld->elements[element].width == 0) {
        return NULL;
    }
    float *array = FBX_KEPT(scene, weld->row_count * width, float);
    *made &= array != NULL;
    return array;
}

static bool allocate_attributes(const fbx_scene *scene, const welder *weld, ulna_model_mesh *mesh) {
    mesh->vertex_count = weld->row_count;
    mesh->positions = FBX_KEPT(scene, weld->row_count, ulna_vec3);
    bool made = mesh->positions != NULL;
    mesh->normals = (ulna_vec3 *)attribute_array(scene, weld, NORMAL, 3, &made);
    mesh->uvs[0] = attribute_array(scene, weld, FIRST_UV, 2, &made);
    mesh->uvs[1] = attribute_array(scene, weld, SECOND_UV, 2, &made);
    mesh->colors = attribute_array(scene, weld, COLOR, 4, &made);
    mesh->tangents = mesh->normals ? attribute_array(scene, weld, TANGENT, 4, &made) : NULL;
    return made;
}

static ulna_vec3 direction(const ulna_matrix *matrix, const float *numbers) {
    const ulna_vec3 own = {numbers[0], numbers[1], numbers[2]};
    return vec3_normalize_or(matrix_apply_direction(matrix, own), (ulna_vec3){0, 0, 0});
}

static void write_attributes(const fbx_mesh *build, const welder *weld, const float *row,
                             size_t vertex) {
    ulna_model_mesh *mesh = build->mesh;
    for (int set = 0; set < ULNA_MAX_UV_SETS; set++) {
        if (mesh->uvs[set]) {
            mesh->uvs[set][2 * vertex] = row[weld->offsets[FIRST_UV + set]];
            mesh->uvs[set][2 * vertex + 1] = 1 - row[weld->offsets[FIRST_UV + set] + 1];
        }
    }
    if (mesh->colors) {
        memcpy(&mesh->colors[4 * vertex], row + weld->offsets[COLOR], 4 * sizeof *row);
    }
    if (!mesh->normals) {
        return;
    }
    const ulna_vec3 normal = direction(&build->normal_placement, row + weld->offsets[NORMAL]);
    mesh->normals[vertex] = normal;
    if (mesh->tangents) {
        const ulna_vec3 tangent = direction(&build->placement, row + weld->offsets[TANGENT]);
        const float side =
            weld->elements[BINORMAL].width
                ? vec3_dot(vec3_cross(normal, tangent),
                           direction(&build->placement, row + weld->offsets[BINORMAL]))
                : matrix_determinant(&build->placement);
        memcpy(&mesh->tangents[4 * vertex], &tangent, sizeof tangent);
        mesh->tangents[4 * vertex + 3] = side < 0 ? -1 : 1;
    }
}

/* Sorts the rows by control point, so that weights and shapes find a point's vertices in a run. */
static bool write_vertices(fbx_scene *scene, fbx_mesh *build, const welder *weld,
                           const fbx_numbers *positions) {
    uint32_t *firsts = ULNA_NEW(build->temporary, build->point_count + 2, uint32_t, scene->error);
    uint32_t *places = ULNA_NEW(build->temporary, weld->row_count, uint32_t, scene->error);
    if (!firsts || !places || !allocate_attributes(scene, weld, build->mesh)) {
        return false;
    }
    for (uint32_t row = 0; row < weld->row_count; row++) {
        firsts[weld->row_points[row] + 2]++;
    }
    for (uint32_t point = 0; point < build->point_count; point++) {
        firsts[point + 2] += firsts[point + 1];
    }
    for (size_t row = 0; row < weld->row_count; row++) {
        const uint32_t point = weld->row_points[row];
        const uint32_t vertex = places[row] = firsts[point + 1]++;
        ulna_vec3 *position = &build->mesh->positions[vertex];
        *position = matrix_apply_point(&build->placement, fbx_vec3_at(positions, point));
        if (!ulna_all_finite((const float *)position, 3)) {
            return FBX_FAIL(&scene->graph.tree, build->geometry->record->offset,
                            "point %u of a mesh holds a NaN or an infinity", point);
        }
        write_attributes(build, weld, row_at(weld, (uint32_t)row), vertex);
    }
    build->first_vertices = firsts;
    for (uint32_t corner = 0; corner < build->polygons.starts[build->polygons.count]; corner++) {
        build->polygons.vertices[corner] = places[build->polygons.vertices[corner]];
    }
    return true;
}

bool ulna_fbx_make_vertices(fbx_scene *scene, fbx_mesh *build, const fbx_numbers *positions) {
    welder weld = {0};
    return read_elements(scene, build, &weld) && weld_corners(scene, build, &weld) &&
           (weld.row_count == 0 || write_vertices(scene, build, &weld, positions));
}
