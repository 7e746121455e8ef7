/* The visible meshes as one list of corners, each on the slot with the most weight. */
#include "import/base/headroom.h"
#include "import/mesh/build.h"
#include "import/mesh/slots.h"
#include "import/model/srgb.h"
#include "ps1/bake/job.h"
#include "ps1/bake/limit.h"

#include <meshoptimizer.h>

uint32_t ulna_ps1_number_corners(const ps1_corner *corners, uint32_t count, size_t size,
                                 uint32_t *numbers) {
    const struct meshopt_Stream stream = {corners, size, sizeof *corners};
    return (uint32_t)meshopt_generateVertexRemapMulti(numbers, NULL, count, count, &stream, 1);
}

void ulna_ps1_move_vertex(const ulna_matrix *matrix, ps1_vertex *vertex) {
    const ulna_vec3 x = matrix_column(matrix, 0), y = matrix_column(matrix, 1),
                    z = matrix_column(matrix, 2), n = vertex->normal;
    const ulna_vec3 turned =
        vec3_add(vec3_add(vec3_scale(vec3_cross(y, z), n.x), vec3_scale(vec3_cross(z, x), n.y)),
                 vec3_scale(vec3_cross(x, y), n.z));
    vertex->normal =
        vec3_normalize_or(vec3_scale(turned, matrix_determinant(matrix) < 0 ? -1 : 1), n);
    vertex->position = matrix_apply_point(matrix, vertex->position);
}

/* Gives `shown` nodes and meshes of its own, without those that are hidden, and without morphs. */
static ulna_result leave_out(ps1_job *job, ulna_model *shown) {
    ulna_model *model = job->model;
    shown->nodes = ulna_arena_copy(&job->arena, model->nodes, model->node_count,
                                   sizeof *model->nodes, job->error);
    shown->meshes = ulna_arena_copy(&job->arena, model->meshes, model->mesh_count,
                                    sizeof *model->meshes, job->error);
    if (!shown->nodes || !shown->meshes) {
        return ulna_failure(job->error);
    }
    ulna_result result = ULNA_OK;
    for (uint32_t i = 0; i < model->node_count && !result; i++) {
        ulna_model_node *node = &shown->nodes[i];
        node->attachments.hidden |=
            node->parent != ULNA_NONE && shown->nodes[node->parent].attachments.hidden;
        ulna_model_mesh *mesh = node->mesh == ULNA_NONE ? NULL : &shown->meshes[node->mesh];
        const char *name = node->name ? node->name : "";
        if (mesh && node->attachments.hidden) {
            node->mesh = ULNA_NONE;
            result =
                ulna_model_warn(model, job->error, "\"%s\" is hidden, so it is left out", name);
        } else if (mesh && mesh->morph_count) {
            result = ulna_model_warn(model, job->error,
                                     "the morph targets of \"%s\" (%u) are dropped: the console "
                                     "draws its base shape",
                                     name, mesh->morph_count);
            mesh->morph_count = 0;
        }
    }
    return result;
}

static ulna_result count_corners(ps1_job *job, const ulna_model *shown) {
    uint32_t count = 0;
    for (uint32_t node = 0; node < shown->node_count; node++) {
        const ulna_model_mesh *mesh = ulna_node_triangles(shown, node);
        count += mesh ? mesh->index_count : 0;
        job->animated |= mesh && !ulna_node_is_rigid(shown, node);
    }
    job->animated |= shown->clip_count > 0;
    job->report.source_triangle_count = count / 3;
    if (count == 0) {
        return ULNA_FAIL(job->error, ULNA_ERROR_UNSUPPORTED,
                         "it has no triangles to draw; name a model with a mesh first, and files "
                         "of clips after it");
    }
    if (job->options.optimize && job->animated) {
        return ULNA_FAIL(job->error, ULNA_ERROR_UNSUPPORTED, PS1_NOT_STATIC);
    }
    const ps1_figures figures = {.indices = job->options.optimize ? 0 : count};
    const ulna_result result = ulna_ps1_check_figures(&figures, job->animated, job->error);
    job->corners = result ? NULL : PS1_NEW(job, count, ps1_corner);
    return job->corners ? ULNA_OK : ulna_failure(job->error);
}

/*
 * A tie goes to the slot with less of the mesh. Props often have every vertex on the root as well
 * as on its own part, and would otherwise not move. `totals` is all zeros before and after.
 */
static void break_ties(const ps1_soft_mesh *mesh, double *totals) {
    const size_t count = ULNA_MAX_INFLUENCES * (size_t)mesh->vertex_count;
    uint16_t *slots = mesh->streams.slots;
    const float *weights = mesh->streams.weights;
    for (size_t i = 0; i < count; i++) {
        totals[slots[i]] += weights[i];
    }
    for (size_t i = 0; i < count; i++) {
        const size_t first = i - i % ULNA_MAX_INFLUENCES;
        const uint16_t leader = slots[first];
        if (weights[i] == weights[first] && totals[slots[i]] < totals[leader]) {
            slots[first] = slots[i];
            slots[i] = leader;
        }
    }
    for (size_t i = 0; i < count; i++) {
        totals[slots[i]] = 0;
    }
}

static bool read_vertices(ps1_job *job, const ulna_mesh *mesh, ps1_soft_mesh *soft) {
    const size_t count = soft->vertex_count = ulna_mesh_describe(mesh).vertex_count;
    soft->streams =
        (ulna_vertex_streams){.positions = PS1_NEW(job, 3 * count, float),
                              .normals = PS1_NEW(job, 3 * count, float),
                              .slots = PS1_NEW(job, ULNA_MAX_INFLUENCES * count, uint16_t),
                              .weights = PS1_NEW(job, ULNA_MAX_INFLUENCES * count, float)};
    const ulna_vertex_streams *streams = &soft->streams;
    if (!streams->positions || !streams->normals || !streams->slots || !streams->weights) {
        return false;
    }
    ulna_mesh_read_vertices(mesh, streams);
    return true;
}

/* Adding zero clears the sign of a zero, which would keep equal vertices apart. */
static ulna_vec3 read_vec3(const float *values, size_t index) {
    values += 3 * index;
    return (ulna_vec3){values[0] + 0.0F, values[1] + 0.0F, values[2] + 0.0F};
}

static ps1_corner make_corner(const ulna_mesh_info *info, const ulna_vertex_streams *streams,
                              const ulna_material *material, size_t index) {
    ps1_corner corner = {.vertex = {.position = read_vec3(streams->positions, index),
                                    .normal = read_vec3(streams->normals, index),
                                    .slot = streams->slots[ULNA_MAX_INFLUENCES * index]}};
    for (size_t k = 0; k < 3; k++) {
        const float own = info->colors ? info->colors[4 * index + k] : 1;
        corner.vertex.color[k] = ulna_linear_to_srgb_byte(own * material->base_color[k]);
    }
    const ulna_texture_use *use = &material->textures[ULNA_TEXTURE_BASE_COLOR];
    const float *uvs = info->uvs[use->uv_set < ULNA_MAX_UV_SETS ? use->uv_set : 0];
    if (uvs) {
        const double u = (double)uvs[2 * index] * use->scale[0];
        const double v = (double)uvs[2 * index + 1] * use->scale[1];
        const double angle = use->rotation, sine = sin(angle), cosine = cos(angle), most = 1e6;
        corner.uv[0] = (float)fmax(fmin(cosine * u + sine * v + use->offset[0], most), -most);
        corner.uv[1] = (float)fmax(fmin(cosine * v - sine * u + use->offset[1], most), -most);
    }
    return corner;
}

static bool smooth_normals(ps1_job *job, ps1_corner *corners, uint32_t count) {
    uint32_t *places = PS1_NEW(job, count, uint32_t);
    ulna_vec3 *sums = PS1_NEW(job, count, ulna_vec3);
    if (!places || !sums || !ulna_has_headroom(count, ULNA_ROOM_TO_REMAP, job->error)) {
        return false;
    }
    ulna_ps1_number_corners(corners, count, sizeof(ulna_vec3), places);
    for (uint32_t i = 0; i < count; i++) {
        const ps1_corner *face = corners + (i - i % 3);
        sums[places[i]] = vec3_add(sums[places[i]],
                                   ps1_face_normal(face[0].vertex.position, face[1].vertex.position,
                                                   face[2].vertex.position));
    }
    for (uint32_t i = 0; i < count; i++) {
        corners[i].vertex.normal = vec3_normalize_or(sums[places[i]], (ulna_vec3){0, 1, 0});
    }
    return true;
}

static bool add_mesh(ps1_job *job, const ulna_mesh *mesh, double *slot_totals) {
    const ulna_model *model = job->model;
    const ulna_mesh_info info = ulna_mesh_describe(mesh);
    ps1_soft_mesh *soft = &job->meshes[job->mesh_count++];
    if (!read_vertices(job, mesh, soft)) {
        return false;
    }
    break_ties(soft, slot_totals);
    const ulna_material plain = ulna_default_material();
    ps1_corner *corners = job->corners + job->corner_count;
    for (const ulna_mesh_part *part = info.parts; part < info.parts + info.part_count; part++) {
        const ulna_material *material =
            part->material == ULNA_NONE ? &plain : &model->materials[part->material];
        for (uint32_t i = part->first_index; i < part->first_index + part->index_count; i++) {
            corners[i] = make_corner(&info, &soft->streams, material, info.indices[i]);
            corners[i].material = part->material;
        }
        job->desc.flags |= material->double_sided ? ULNA_PSX_MODEL_DOUBLE_SIDED : 0;
    }
    job->corner_count += info.index_count;
    /* Flat faces cost three vertices each, so only those that the artist asked for stay flat. */
    const bool smooth =
        job->options.smooth || model->meshes[model->nodes[info.joint].mesh].normals_made_up;
    return !smooth || smooth_normals(job, corners, info.index_count);
}

static ulna_result place_at_rest(ps1_job *job) {
    ulna_matrix *joints = PS1_NEW(job, job->model->node_count, ulna_matrix);
    ulna_matrix *palette = PS1_NEW(job, job->skin.slot_count, ulna_matrix);
    if (!joints || !palette) {
        return ulna_failure(job->error);
    }
    ulna_model_rest_matrices(job->model, joints);
    ulna_palette_compute(&job->skin, joints, palette);
    for (ps1_corner *face = job->corners; face < job->corners + job->corner_count; face += 3) {
        const ulna_matrix *matrix = &palette[face->vertex.slot];
        for (int k = 0; k < 3; k++) {
            ulna_ps1_move_vertex(matrix, &face[k].vertex);
            face[k].vertex.slot = 0;
        }
        if (matrix_determinant(matrix) < 0) {
            const ps1_corner second = face[1];
            face[1] = face[2];
            face[2] = second;
        }
    }
    return ULNA_OK;
}

ulna_result ulna_ps1_gather_surface(ps1_job *job) {
    /* The mesh builder's warnings are about weights that hard skinning drops in any case. */
    ulna_model shown = *job->model;
    shown.warnings = NULL;
    shown.warning_count = 0;
    ulna_built_meshes built;
    ulna_result result = leave_out(job, &shown);
    result = result ? result : count_corners(job, &shown);
    result = result ? result : ulna_meshes_build(&shown, &job->arena, &built, job->error);
    if (result) {
        return result;
    }
    job->skin = built.skin;
    job->meshes = PS1_NEW(job, built.mesh_count, ps1_soft_mesh);
    double *slot_totals = PS1_NEW(job, built.skin.slot_count, double);
    bool added = job->meshes && slot_totals;
    for (uint32_t i = 0; added && i < built.mesh_count; i++) {
        added = add_mesh(job, built.meshes[i], slot_totals);
    }
    return !added ? ulna_failure(job->error) : job->animated ? ULNA_OK : place_at_rest(job);
}

ulna_result ulna_ps1_weld(ps1_job *job) {
    const uint32_t count = job->corner_count;
    job->indices = PS1_NEW(job, count, uint32_t);
    job->vertices = PS1_NEW(job, count, ps1_vertex);
    job->triangles = PS1_NEW(job, count / 3, ulna_psx_triangle_desc);
    if (!job->indices || !job->vertices || !job->triangles ||
        !ulna_has_headroom(count, ULNA_ROOM_TO_REMAP, job->error)) {
        return ulna_failure(job->error);
    }
    job->desc.triangles = job->triangles;
    job->desc.triangle_count = count / 3;
    job->desc.vertex_count =
        ulna_ps1_number_corners(job->corners, count, sizeof(ps1_vertex), job->indices);
    for (uint32_t i = 0; i < count; i++) {
        job->vertices[job->indices[i]] = job->corners[i].vertex;
        job->triangles[i / 3].vertices[i % 3] = (uint16_t)job->indices[i];
    }
    const ps1_figures figures = {.indices = count, .vertices = job->desc.vertex_count};
    return ulna_ps1_check_figures(&figures, job->animated, job->error);
}
