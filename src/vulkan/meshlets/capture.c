/* Reading back a mesh's vertices as the meshlet path deforms them. */
#include "runtime/base/algebra.h"
#include "runtime/base/sort.h"
#include "runtime/meshlets/format.h"
#include "vulkan/meshlets/state.h"

VK_SHADER(meshlet_capture_vert);

typedef struct place {
    uint32_t cluster, vertex; /* The vertex counts through the pages. */
} place;

/* Pages do not say which of the mesh's vertices theirs are, so each is found by what it holds. */
typedef struct matcher {
    const vk_meshlet_mesh *clustered;
    ulna_vertex_streams source;
    place *places;   /* Those at full detail. */
    uint64_t *cells; /* Their positions on the grid. */
    uint32_t *order; /* By cell. */
    uint32_t count;
} matcher;

static int by_cell(const void *cells, uint32_t a, uint32_t b) {
    return ULNA_COMPARE(((const uint64_t *)cells)[a], ((const uint64_t *)cells)[b]);
}

static uint64_t cell_of(const uint32_t numbers[3]) {
    uint64_t cell = 0;
    for (int axis = 0; axis < 3; axis++) {
        cell = cell << PAGE_POSITION_BITS | (numbers[axis] & ((1U << PAGE_POSITION_BITS) - 1));
    }
    return cell;
}

static void list_places(matcher *match) {
    const ulna_meshlets_info *info = &match->clustered->info;
    for (uint32_t i = 0; i < info->cluster_count; i++) {
        const ulna_cluster *cluster = &info->clusters[i];
        for (uint32_t k = 0; cluster->made_by == ULNA_NONE && k < cluster->vertices.count &&
                             match->count < info->vertex_count;
             k++) {
            const uint32_t vertex = cluster->vertices.first + k;
            match->cells[match->count] = cell_of(info->vertices[vertex].position);
            match->places[match->count++] = (place){i, vertex};
        }
    }
    ulna_sort_indices(match->order, match->count, by_cell, match->cells);
}

/* In all that deforming reads, other than the position. */
static float difference(const matcher *match, place at, size_t vertex) {
    const ulna_meshlets_info *info = &match->clustered->info;
    if (info->morph_indices) {
        return (float)(info->morph_indices[at.vertex] != vertex);
    }
    const ulna_cluster *cluster = &info->clusters[at.cluster];
    const ulna_cluster_vertex paged = ulna_meshlets_vertex(match->clustered->source, cluster,
                                                           at.vertex - cluster->vertices.first);
    const float *normal = match->source.normals + 3 * vertex,
                *tangent = match->source.tangents + 4 * vertex;
    float sum = vec3_distance(paged.normal, (ulna_vec3){normal[0], normal[1], normal[2]});
    for (size_t i = 0; info->tangents && i < 4; i++) {
        sum += fabsf(paged.tangent[i] - tangent[i]);
    }
    for (size_t i = 0; i < ULNA_CLUSTER_INFLUENCES; i++) {
        const size_t own = vertex * ULNA_MAX_INFLUENCES + i;
        sum += fabsf(match->source.weights[own] -
                     (match->source.slots[own] == paged.slots[i] ? paged.weights[i] : 0));
    }
    return sum;
}

static place find_place(const matcher *match, size_t vertex) {
    const ulna_page_grid *grid = &match->clustered->info.grid;
    uint32_t numbers[3];
    for (size_t axis = 0; axis < 3; axis++) {
        numbers[axis] = grid_number(match->source.positions[3 * vertex + axis],
                                    grid->position_origin[axis], grid->position_step);
    }
    const uint64_t cell = cell_of(numbers);
    uint32_t first = 0;
    for (uint32_t end = match->count; first < end;) {
        const uint32_t middle = first + (end - first) / 2;
        const bool before = match->cells[match->order[middle]] < cell;
        first = before ? middle + 1 : first;
        end = before ? end : middle;
    }
    place best = {ULNA_NONE, 0};
    float least = FLT_MAX;
    for (uint32_t i = first; i < match->count && match->cells[match->order[i]] == cell; i++) {
        const place candidate = match->places[match->order[i]];
        const float apart = difference(match, candidate, vertex);
        best = apart < least ? candidate : best;
        least = float_min(apart, least);
    }
    return best;
}

/* False if some vertex is in no cluster, as those of a blended part are. */
static bool find_places(ulna_gpu *gpu, const vk_mesh *mesh, const vk_meshlet_mesh *clustered,
                        place *places) {
    ulna_arena arena = {0};
    ulna_error *error = &gpu->failure;
    const size_t count = mesh->info.vertex_count, room = clustered->info.vertex_count;
    matcher match = {clustered,
                     {ULNA_NEW(&arena, 3 * count, float, error),
                      ULNA_NEW(&arena, 3 * count, float, error),
                      ULNA_NEW(&arena, 4 * count, float, error),
                      ULNA_NEW(&arena, ULNA_MAX_INFLUENCES * count, uint16_t, error),
                      ULNA_NEW(&arena, ULNA_MAX_INFLUENCES * count, float, error)},
                     ULNA_NEW(&arena, room, place, error),
                     ULNA_NEW(&arena, room, uint64_t, error),
                     ULNA_NEW(&arena, room, uint32_t, error),
                     0};
    bool found = !error->code;
    if (found) {
        ulna_mesh_read_vertices(mesh->source, &match.source);
        list_places(&match);
    }
    for (size_t i = 0; found && i < count; i++) {
        places[i] = find_place(&match, i);
        found = places[i].cluster != ULNA_NONE;
    }
    ulna_arena_release(&arena);
    return found;
}

bool ulna_vk_meshlets_capture(ulna_renderer *renderer, VkCommandBuffer commands, uint32_t object,
                              const vk_mesh *mesh) {
    static const VkFormat format = VK_FORMAT_R32G32_UINT;
    ulna_gpu *gpu = renderer->gpu;
    vk_meshlets *path = renderer->meshlets;
    const ulna_gpu_model *model = renderer->objects[object].instance.model;
    const vk_meshlet_mesh *clustered = vk_meshlet_mesh_of(model, mesh);
    const vk_pipeline_key key = {
        .vertex = &meshlet_capture_vert,
        .layout = path->capture_layout,
        .attributes = &format,
        .attribute_count = 1,
        .variant =
            vk_deforming((vk_variant){.has_tangents = mesh->info.has_tangents}, mesh, clustered)};
    vk_buffer *places = &path->capture_places;
    ulna_vk_buffer_destroy(gpu, places);
    if (!clustered->source ||
        !ulna_vk_host_buffer_create(gpu, mesh->info.vertex_count * sizeof(place),
                                    VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, places) ||
        !find_places(gpu, mesh, clustered, places->mapped) ||
        !ulna_vk_pipeline_bind(gpu, &renderer->pipelines, commands, &key)) {
        return false;
    }
    const VkDescriptorSet sets[SET_COUNT] = {renderer->flight->set, model->materials->set,
                                             model->meshlets->set, renderer->capture_set};
    gpu->CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, key.layout, 0, SET_COUNT,
                               sets, 0, NULL);
    gpu->CmdPushConstants(commands, key.layout, PUSH_STAGES, 0, sizeof clustered->push,
                          &clustered->push);
    gpu->CmdBindVertexBuffers2(commands, 0, 1, &places->handle, (VkDeviceSize[]){0}, NULL,
                               (VkDeviceSize[]){sizeof(place)});
    gpu->CmdDraw(commands, mesh->info.vertex_count, 1, 0, object);
    return true;
}
