#include "import/base/headroom.h"
#include "import/base/limits.h"
#include "import/base/number.h"
#include "import/fbx/triangulate.h"
#include "import/model/srgb.h"
#include "import/obj/obj.h"

#include <math.h>
#include <meshoptimizer.h>
#include <string.h>

enum { POSITION, UV, NORMAL, KINDS, ROW_SIZE = 6 };

static const struct {
    const char *keyword, *noun;
    uint32_t least, most;
} kinds[KINDS] = {
    {"v", "position", 3, 6}, {"vt", "texture coordinate", 1, 2}, {"vn", "normal", 3, 3}};

/* Corners that are equal become one vertex. */
typedef struct obj_corner {
    uint32_t rows[KINDS]; /* ULNA_NONE where the face gives none. */
    uint32_t smoothing;   /* Keeps apart the corners whose computed normals must differ. */
} obj_corner;

typedef struct obj_face {
    uint32_t corner_count, material;
} obj_face;

typedef struct obj_file {
    const ulna_source *source;
    bvh_scanner scan;
    obj_materials materials;
    float (*rows[KINDS])[ROW_SIZE];
    uint32_t row_counts[KINDS];
    obj_corner *corners;
    obj_face *faces;
    uint32_t corner_count, face_count, most_corners;
    uint32_t material, smoothing_group;
    bool has_colors;
} obj_file;

static bool recognize(const unsigned char *data, size_t size) {
    static const char *const openers[] = {"v", "vt", "vn", "o", "g", "s", "mtllib", "usemtl"};
    const char *text = (const char *)data;
    bvh_scanner scan = {text, text, text + size, NULL};
    bool found = false;
    for (size_t i = 0; i < sizeof openers / sizeof *openers; i++) {
        found = found || ulna_bvh_accept(&scan, openers[i]);
    }
    return found;
}

/* A backslash at the end of a line continues it. */
static void join_lines(char *text, size_t size) {
    for (size_t i = 1; i < size; i++) {
        if (text[i - 1] == '\\' && (text[i] == '\n' || text[i] == '\r')) {
            const bool pair = text[i] == '\r' && i + 1 < size && text[i + 1] == '\n';
            memset(text + i - 1, ' ', pair ? 3 : 2);
        }
    }
}

static ulna_result read_row(obj_file *file, int kind) {
    file->rows[kind] =
        ulna_arena_grow(file->source->scratch, file->rows[kind], file->row_counts[kind],
                        sizeof *file->rows[kind], file->scan.error);
    if (!file->rows[kind]) {
        return ulna_failure(file->scan.error);
    }
    float *row = file->rows[kind][file->row_counts[kind]++];
    uint32_t count;
    const ulna_result result =
        ulna_obj_numbers(&file->scan, kinds[kind].least, kinds[kind].most, row, &count);
    file->has_colors |= count == ROW_SIZE;
    for (int i = 3; i < ROW_SIZE; i++) {
        row[i] = count == ROW_SIZE ? ulna_srgb_to_linear(row[i]) : 1;
    }
    return result;
}

/* Indices count from 1, or back from the last row so far. */
static ulna_result read_index(obj_file *file, int kind, uint32_t *row) {
    double number;
    const char *stop = ulna_parse_number(file->scan.at, file->scan.end, &number);
    if (!stop) {
        return kind == POSITION ? ulna_bvh_unexpected(&file->scan, "a corner such as 3/1/2")
                                : ULNA_OK;
    }
    const uint32_t count = file->row_counts[kind];
    if (number != floor(number) || number == 0 || fabs(number) > count) {
        return ULNA_FAIL(file->scan.error, ULNA_ERROR_FORMAT,
                         "a face uses %s %.15g, but there are %u so far, numbered from 1",
                         kinds[kind].noun, number, count);
    }
    file->scan.at = stop;
    *row = (uint32_t)(number > 0 ? number - 1 : count + number);
    return ULNA_OK;
}

static ulna_result read_corner(obj_file *file) {
    bvh_scanner *scan = &file->scan;
    if (file->corner_count == ULNA_MAX_VERTICES) {
        return ULNA_FAIL(scan->error, ULNA_ERROR_LIMIT,
                         "the faces have more than the limit of %u corners", ULNA_MAX_VERTICES);
    }
    file->corners = ulna_arena_grow(file->source->scratch, file->corners, file->corner_count,
                                    sizeof *file->corners, scan->error);
    if (!file->corners) {
        return ulna_failure(scan->error);
    }
    obj_corner corner = {{ULNA_NONE, ULNA_NONE, ULNA_NONE}, 0};
    ulna_result result = read_index(file, POSITION, &corner.rows[POSITION]);
    for (int kind = UV; !result && kind < KINDS && scan->at < scan->end && *scan->at == '/';
         kind++) {
        scan->at++;
        result = read_index(file, kind, &corner.rows[kind]);
    }
    if (corner.rows[NORMAL] == ULNA_NONE) {
        corner.smoothing = file->smoothing_group ? file->smoothing_group : ~file->face_count;
    }
    file->corners[file->corner_count++] = corner;
    return result;
}

static ulna_result read_face(obj_file *file) {
    const uint32_t first = file->corner_count;
    while (!ulna_bvh_at_line_end(&file->scan)) {
        const ulna_result result = read_corner(file);
        if (result) {
            return result;
        }
    }
    const uint32_t count = file->corner_count - first;
    if (count < 3) {
        return ULNA_FAIL(file->scan.error, ULNA_ERROR_FORMAT,
                         "a face needs 3 corners, and this has %u", count);
    }
    file->faces = ulna_arena_grow(file->source->scratch, file->faces, file->face_count,
                                  sizeof *file->faces, file->scan.error);
    if (!file->faces) {
        return ulna_failure(file->scan.error);
    }
    file->faces[file->face_count++] = (obj_face){count, file->material};
    file->most_corners = count > file->most_corners ? count : file->most_corners;
    return ULNA_OK;
}

static uint32_t read_smoothing_group(bvh_scanner *scan) {
    double number = 0;
    if (!ulna_bvh_at_line_end(scan) && !ulna_parse_number(scan->at, scan->end, &number)) {
        return ulna_bvh_accept(scan, "on");
    }
    return (uint32_t)fmin(fabs(number), INT32_MAX);
}

/* Groups, objects, lines, points and curves are passed over. */
static ulna_result read_statement(obj_file *file) {
    bvh_scanner *scan = &file->scan;
    for (int kind = 0; kind < KINDS; kind++) {
        if (ulna_bvh_accept(scan, kinds[kind].keyword)) {
            return read_row(file, kind);
        }
    }
    if (ulna_bvh_accept(scan, "s")) {
        file->smoothing_group = read_smoothing_group(scan);
        return ULNA_OK;
    }
    return ulna_bvh_accept(scan, "f") ? read_face(file)
           : ulna_bvh_accept(scan, "usemtl")
               ? ulna_obj_material(&file->materials, scan, &file->material)
           : ulna_bvh_accept(scan, "mtllib") ? ulna_obj_library(&file->materials, scan)
                                             : ULNA_OK;
}

static ulna_result read_statements(obj_file *file) {
    for (; ulna_bvh_skip_space(&file->scan); ulna_obj_skip_line(&file->scan)) {
        const ulna_result result = read_statement(file);
        if (result) {
            ulna_error_prefix(file->scan.error, "line %zu", ulna_bvh_line(&file->scan));
            return result;
        }
    }
    return file->face_count ? ULNA_OK
                            : ULNA_FAIL(file->scan.error, ULNA_ERROR_FORMAT,
                                        "this OBJ file has no faces; export it as polygons");
}

/* `vertices` gets each corner's vertex. A normal that is left at zero is computed later. */
static bool make_vertices(const obj_file *file, ulna_model_mesh *mesh, uint32_t *vertices) {
    ulna_arena *arena = file->source->model->arena;
    ulna_error *error = file->scan.error;
    if (!ulna_has_headroom(file->corner_count, ULNA_ROOM_TO_REMAP, error)) {
        return false;
    }
    const size_t count =
        meshopt_generateVertexRemap(vertices, NULL, file->corner_count, file->corners,
                                    file->corner_count, sizeof *file->corners);
    ulna_vec3 *positions = ULNA_NEW(arena, count, ulna_vec3, error);
    ulna_vec3 *normals = ULNA_NEW(arena, count, ulna_vec3, error);
    float *uvs = ULNA_NEW(arena, file->row_counts[UV] ? 2 * count : 0, float, error);
    float *colors = ULNA_NEW(arena, file->has_colors ? 4 * count : 0, float, error);
    if (!positions || !normals || !uvs || !colors) {
        return false;
    }
    for (uint32_t i = 0; i < file->corner_count; i++) {
        const uint32_t *rows = file->corners[i].rows;
        const size_t vertex = vertices[i];
        const float *position = file->rows[POSITION][rows[POSITION]];
        memcpy(&positions[vertex], position, sizeof *positions);
        if (rows[NORMAL] != ULNA_NONE) {
            memcpy(&normals[vertex], file->rows[NORMAL][rows[NORMAL]], sizeof *normals);
        }
        if (rows[UV] != ULNA_NONE) {
            uvs[2 * vertex] = file->rows[UV][rows[UV]][0];
            uvs[2 * vertex + 1] = 1 - file->rows[UV][rows[UV]][1];
        }
        for (size_t k = 0; file->has_colors && k < 4; k++) {
            colors[4 * vertex + k] = k < 3 ? position[3 + k] : 1;
        }
    }
    mesh->vertex_count = (uint32_t)count;
    mesh->positions = positions;
    mesh->normals = normals;
    mesh->uvs[0] = file->row_counts[UV] ? uvs : NULL;
    mesh->colors = file->has_colors ? colors : NULL;
    return true;
}

static bool make_triangles(const obj_file *file, ulna_model_mesh *mesh, const uint32_t *vertices) {
    ulna_arena *arena = file->source->model->arena;
    ulna_error *error = file->scan.error;
    fbx_triangulator work;
    mesh->indices =
        ULNA_NEW(arena, 3 * (size_t)(file->corner_count - 2 * file->face_count), uint32_t, error);
    if (!mesh->indices ||
        !ulna_fbx_triangulator_create(&work, file->most_corners, file->source->scratch, error)) {
        return false;
    }
    for (const obj_face *face = file->faces; face < file->faces + file->face_count; face++) {
        if (!mesh->parts || mesh->parts[mesh->part_count - 1].material != face->material) {
            mesh->parts =
                ulna_arena_grow(arena, mesh->parts, mesh->part_count, sizeof *mesh->parts, error);
            if (!mesh->parts) {
                return false;
            }
            mesh->parts[mesh->part_count++] =
                (ulna_mesh_part){mesh->index_count, 0, face->material};
        }
        ulna_fbx_triangulate(&work, mesh->positions, vertices, face->corner_count,
                             mesh->indices + mesh->index_count);
        vertices += face->corner_count;
        mesh->index_count += 3 * (face->corner_count - 2);
        mesh->parts[mesh->part_count - 1].index_count += 3 * (face->corner_count - 2);
    }
    return true;
}

static ulna_result make_mesh(const obj_file *file) {
    ulna_model *model = file->source->model;
    ulna_error *error = file->scan.error;
    uint32_t *vertices = ULNA_NEW(file->source->scratch, file->corner_count, uint32_t, error);
    model->nodes = ULNA_NEW(model->arena, 1, ulna_model_node, error);
    model->meshes = ULNA_NEW(model->arena, 1, ulna_model_mesh, error);
    if (!vertices || !model->nodes || !model->meshes ||
        !make_vertices(file, model->meshes, vertices) ||
        !make_triangles(file, model->meshes, vertices)) {
        return ulna_failure(error);
    }
    model->nodes[0] = ulna_default_node();
    model->nodes[0].name = model->meshes[0].name = "Mesh";
    model->nodes[0].mesh = 0;
    model->node_count = model->mesh_count = 1;
    return ULNA_OK;
}

static ulna_result read_obj(const ulna_source *source) {
    char *text = ulna_arena_copy(source->scratch, source->data, source->size, 1, source->error);
    if (!text) {
        return ulna_failure(source->error);
    }
    join_lines(text, source->size);
    obj_file file = {.source = source,
                     .scan = {text, text, text + source->size, source->error},
                     .materials = {source, json_object(), json_object()},
                     .material = ULNA_NONE};
    const ulna_result result = read_statements(&file);
    json_decref(file.materials.numbers);
    json_decref(file.materials.files);
    return result ? result : make_mesh(&file);
}

const ulna_reader ulna_obj_reader = {recognize, read_obj};
