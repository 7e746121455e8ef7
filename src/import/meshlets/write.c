/* Laying the hierarchy out as a blob. */
#include "import/meshlets/output.h"
#include "import/meshlets/patch.h"

#include <meshoptimizer.h>
#include <stdlib.h>

/* Keeps rounding from culling a face that is nearly edge-on. */
#define CONE_MARGIN 0.01F

/* Moves on to the next page, if this one has no room for so many vertices. */
static void make_room(meshlets_output *out, uint32_t count) {
    const uint32_t room =
        ULNA_PAGE_VERTICES - output_count(out, MESHLETS_VERTICES) % ULNA_PAGE_VERTICES;
    for (meshlets_array array = MESHLETS_VERTICES; count > room && array < MESHLETS_ARRAYS;
         array++) {
        output_add(out, array, NULL, out->arrays[array].size ? room : 0);
    }
}

/* A cone survives one matrix, into whose space the eye can be taken, but no blend and no morph. */
static void fit_cone(const meshlets_job *job, const draft_cluster *draft,
                     const cluster_corners *listed, ulna_cluster *cluster) {
    cluster->cone_sine = 1;
    if (cluster->bounds.joints.count > 1 || cluster->bounds.morphs.count > 0 ||
        part_material(job, draft->faces->part).double_sided) {
        return;
    }
    ulna_vec3 positions[ULNA_CLUSTER_VERTICES];
    for (uint32_t i = 0; i < listed->count; i++) {
        positions[i] = job->probes[listed->corners[i].shape].at[0];
    }
    const struct meshopt_Bounds cone =
        meshopt_computeClusterBounds(listed->indices, 3 * (size_t)draft->face_count,
                                     (const float *)positions, listed->count, sizeof *positions);
    const ulna_vec3 axis = {cone.cone_axis[0], cone.cone_axis[1], cone.cone_axis[2]};
    if (cone.cone_cutoff < 1 && vec3_dot(axis, axis) > 0) {
        cluster->cone_axis = axis;
        cluster->cone_sine = float_min(cone.cone_cutoff + CONE_MARGIN, 1);
    }
}

static ulna_cluster add_cluster(meshlets_output *out, const draft_cluster *draft) {
    cluster_corners listed;
    ulna_list_corners(draft->faces, draft->face_count, &listed);
    make_room(out, listed.count);
    ulna_cluster cluster = {.bounds = ulna_output_bounds(out, listed.corners, listed.count),
                            .vertices = {output_count(out, MESHLETS_VERTICES), listed.count},
                            .triangles = {output_count(out, MESHLETS_TRIANGLES), draft->face_count},
                            .made_by = draft->made_by,
                            .replaced_by = draft->replaced_by};
    fit_cone(out->job, draft, &listed, &cluster);
    for (uint32_t i = 0; i < listed.count; i++) {
        ulna_output_vertex(out, listed.corners[i]);
    }
    uint32_t triangles[ULNA_CLUSTER_TRIANGLES] = {0};
    for (uint32_t i = 0; i < 3 * draft->face_count; i++) {
        triangles[i / 3] |= listed.indices[i] << 8 * (i % 3);
    }
    output_add(out, MESHLETS_TRIANGLES, triangles, draft->face_count);
    return cluster;
}

static void sort_by_part(const meshlets_job *job, const ulna_cluster *clusters, ulna_range *parts,
                         ulna_cluster *sorted) {
    for (uint32_t i = 0; i < job->cluster_count; i++) {
        parts[job->clusters[i].faces->part].count++;
    }
    for (uint32_t part = 0, first = 0; part < job->info.part_count; part++) {
        const uint32_t count = parts[part].count;
        parts[part] = (ulna_range){first, 0};
        first += count;
    }
    for (uint32_t i = 0; i < job->cluster_count; i++) {
        ulna_range *part = &parts[job->clusters[i].faces->part];
        sorted[part->first + part->count++] = clusters[i];
    }
}

static bool add_all(meshlets_job *job, meshlets_output *out, ulna_meshlets *header) {
    ulna_cluster *clusters = JOB_NEW(job, job->cluster_count, ulna_cluster);
    ulna_cluster *sorted = JOB_NEW(job, job->cluster_count, ulna_cluster);
    ulna_cluster_group *groups = JOB_NEW(job, job->group_count, ulna_cluster_group);
    ulna_range *parts = JOB_NEW(job, job->info.part_count, ulna_range);
    if (!clusters || !sorted || !groups || !parts) {
        return false;
    }
    header->bounds = ulna_output_bounds(out, job->corners, job->info.vertex_count);
    for (uint32_t i = job->cluster_count; i-- > 0;) {
        clusters[i] = add_cluster(out, &job->clusters[i]);
    }
    ulna_output_groups(out, clusters, groups);
    sort_by_part(job, clusters, parts, sorted);
    output_add(out, MESHLETS_PARTS, parts, job->info.part_count);
    output_add(out, MESHLETS_CLUSTERS, sorted, job->cluster_count);
    return true;
}

static const ulna_meshlets *join(meshlets_output *out, ulna_meshlets header, ulna_arena *arena) {
    ulna_error *error = out->job->error;
    for (meshlets_array array = 0; array < MESHLETS_ARRAYS; array++) {
        if (out->arrays[array].failure) {
            ulna_bytes none;
            ulna_buffer_finish(&out->arrays[array], &none, error);
            return NULL;
        }
        header.counts[array] = output_count(out, array);
    }
    if (!ulna_meshlets_lay_out(header.counts, header.offsets)) {
        ulna_error_set(error, ULNA_ERROR_LIMIT, "they take more than 4 GiB");
        return NULL;
    }
    ulna_meshlets *blob = ulna_arena_allocate(arena, 1, header.offsets[MESHLETS_ARRAYS], error);
    if (!blob) {
        return NULL;
    }
    *blob = header;
    for (meshlets_array array = 0; array < MESHLETS_ARRAYS; array++) {
        if (header.counts[array]) {
            memcpy(ulna_at(blob, header.offsets[array]), out->arrays[array].data,
                   out->arrays[array].size);
        }
    }
    return blob;
}

const ulna_meshlets *ulna_meshlets_write(meshlets_job *job, uint32_t mesh, ulna_arena *arena) {
    meshlets_output out = {.job = job};
    ulna_meshlets header = {.mesh = mesh, .level_count = job->level_count, .grid = job->grid};
    const ulna_meshlets *blob = add_all(job, &out, &header) ? join(&out, header, arena) : NULL;
    for (meshlets_array array = 0; array < MESHLETS_ARRAYS; array++) {
        free(out.arrays[array].data);
    }
    return blob;
}
