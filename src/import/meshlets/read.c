/* Reading a built mesh, and rounding it to what pages hold. */
#include "import/meshlets/job.h"
#include "runtime/mesh/format.h"

/* Past this, the squares in bounds would overflow. */
#define MAX_COORDINATE 1e15F

/* Past this, a step of the grid is more than a texel of a 2,048-pixel texture. */
#define MAX_UV_SPAN 2000.0F

#define MIN_STEP 0x1p-100F

static bool too_large(ulna_vec3 v) {
    return float_max(fabsf(v.x), float_max(fabsf(v.y), fabsf(v.z))) > MAX_COORDINATE;
}

/* Counts each vertex's deltas in the entry after its own, or files them and moves that entry on. */
static void visit_deltas(meshlets_job *job, uint32_t *ends) {
    const ulna_mesh *mesh = job->mesh;
    for (uint32_t target = 0; target < mesh->morph_count; target++) {
        const mesh_track track = MESH_ARRAY(mesh_morph, mesh, morphs)[target].tracks[MESH_POSITION];
        for (size_t i = track.first; i < track.first + track.count; i++) {
            const uint32_t first = MESH_ARRAY(uint32_t, mesh, delta_blocks)[i] * ULNA_LANES;
            const float *rows = MESH_ARRAY(float, mesh, deltas) + i * MESH_BLOCK_FLOATS;
            for (uint32_t lane = 0; lane < ULNA_LANES && first + lane < mesh->vertex_count;
                 lane++) {
                const ulna_vec3 delta = {rows[lane], rows[ULNA_LANES + lane],
                                         rows[2 * ULNA_LANES + lane]};
                if (delta.x == 0 && delta.y == 0 && delta.z == 0) {
                    continue;
                }
                const uint32_t place = ends[first + lane]++;
                if (job->deltas) {
                    job->deltas[place] = (vertex_delta){target, delta};
                }
            }
        }
    }
}

static bool read_deltas(meshlets_job *job) {
    const uint32_t count = job->info.vertex_count;
    job->first_deltas = JOB_NEW(job, count + 2, uint32_t);
    if (!job->first_deltas) {
        return false;
    }
    visit_deltas(job, job->first_deltas + 2);
    for (uint32_t i = 0; i < count; i++) {
        job->first_deltas[i + 2] += job->first_deltas[i + 1];
    }
    job->deltas = JOB_NEW(job, job->first_deltas[count + 1], vertex_delta);
    if (job->deltas) {
        visit_deltas(job, job->first_deltas + 1);
    }
    return job->deltas != NULL;
}

/* A power of two, so that decoding rounds alike with and without fused multiply-adds. */
static float grid_step(float span, int bits) {
    int exponent;
    frexpf(span * 1.001F, &exponent);
    return float_max(ldexpf(1, exponent - bits), MIN_STEP);
}

/* Round numbers, such as the edges of a texture, then lie on the grid. */
static float grid_origin(float low, float step) {
    return (float)(floor((double)low / step) * step);
}

static void fit_positions(meshlets_job *job) {
    job->low = job->high = job->positions[0];
    for (uint32_t i = 1; i < job->info.vertex_count; i++) {
        job->low = vec3_min(job->low, job->positions[i]);
        job->high = vec3_max(job->high, job->positions[i]);
    }
    bool refused = too_large(job->low) || too_large(job->high);
    for (uint32_t i = 0; i < job->first_deltas[job->info.vertex_count]; i++) {
        refused |= too_large(job->deltas[i].delta);
    }
    if (refused) {
        job->classic_reason = "its coordinates are too large";
        return;
    }
    const ulna_vec3 span = vec3_sub(job->high, job->low);
    const float step = grid_step(float_max(span.x, float_max(span.y, span.z)), PAGE_POSITION_BITS);
    const float low[3] = {job->low.x, job->low.y, job->low.z};
    float *origin = job->grid.position_origin;
    for (int axis = 0; axis < 3; axis++) {
        origin[axis] = grid_origin(low[axis], step);
    }
    for (uint32_t i = 0; i < job->info.vertex_count; i++) {
        ulna_vec3 *p = &job->positions[i];
        *p = (ulna_vec3){origin[0] + (float)grid_number(p->x, origin[0], step) * step,
                         origin[1] + (float)grid_number(p->y, origin[1], step) * step,
                         origin[2] + (float)grid_number(p->z, origin[2], step) * step};
    }
    job->grid.position_step = step;
    job->size = float_max(vec3_length(span), step);
}

static void fit_uvs(meshlets_job *job) {
    const float *uvs = job->info.uvs[0];
    float low[2] = {uvs ? uvs[0] : 0, uvs ? uvs[1] : 0}, high[2] = {low[0], low[1]};
    for (size_t i = 0; uvs && i < 2 * (size_t)job->info.vertex_count; i++) {
        low[i % 2] = float_min(low[i % 2], uvs[i]);
        high[i % 2] = float_max(high[i % 2], uvs[i]);
    }
    const float span = float_max(high[0] - low[0], high[1] - low[1]);
    if (span > MAX_UV_SPAN) {
        job->classic_reason = "its texture coordinates span more than 2,000";
        return;
    }
    job->grid.uv_step = grid_step(span, PAGE_UV_BITS);
    for (int axis = 0; axis < 2; axis++) {
        job->grid.uv_origin[axis] = grid_origin(low[axis], job->grid.uv_step);
    }
}

static void fit_colors(meshlets_job *job) {
    float brightest = 1;
    for (size_t i = 0; job->info.colors && i < 4 * (size_t)job->info.vertex_count; i++) {
        brightest = float_max(brightest, job->info.colors[i]);
    }
    job->grid.color_step = brightest / UINT16_MAX;
}

static page_influences keep_four(const uint16_t *slots, const float *weights) {
    const float scale = PAGE_WEIGHT_ONE / (weights[0] + weights[1] + weights[2] + weights[3]);
    page_influences kept = {{slots[0]}, {PAGE_WEIGHT_ONE}};
    for (int i = 1; i < ULNA_CLUSTER_INFLUENCES; i++) {
        /* Only the heaviest can pass a half, and it is not stored. */
        kept.weights[i] =
            (uint16_t)float_min(weights[i] * scale + 0.5F, PAGE_WEIGHT_ONE * 0.5F - 1);
        kept.slots[i] = kept.weights[i] ? slots[i] : slots[0];
        kept.weights[0] = (uint16_t)(kept.weights[0] - kept.weights[i]);
    }
    return kept;
}

bool ulna_meshlets_read(meshlets_job *job) {
    const size_t count = job->info.vertex_count;
    job->positions = JOB_NEW(job, count, ulna_vec3);
    job->normals = JOB_NEW(job, count, ulna_vec3);
    job->tangents = JOB_NEW(job, job->info.has_tangents ? 4 * count : 0, float);
    job->all_slots = JOB_NEW(job, count * ULNA_MAX_INFLUENCES, uint16_t);
    job->all_weights = JOB_NEW(job, count * ULNA_MAX_INFLUENCES, float);
    job->influences = JOB_NEW(job, count, page_influences);
    if (!job->positions || !job->normals || !job->tangents || !job->all_slots ||
        !job->all_weights || !job->influences || !read_deltas(job)) {
        return false;
    }
    ulna_mesh_read_vertices(job->mesh, &(ulna_vertex_streams){(float *)job->positions,
                                                              (float *)job->normals, job->tangents,
                                                              job->all_slots, job->all_weights});
    for (size_t i = 0; i < count; i++) {
        job->influences[i] = keep_four(job->all_slots + i * ULNA_MAX_INFLUENCES,
                                       job->all_weights + i * ULNA_MAX_INFLUENCES);
    }
    fit_positions(job);
    fit_uvs(job);
    fit_colors(job);
    return true;
}
