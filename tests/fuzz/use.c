#include "fuzz/use.h"

#include "ulna/meshlets.h"
#include "ulna/player.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Using more of a kind finds nothing new, and slows the search. */
enum { MOST_OF_A_KIND = 8, EVENT_ROOM = 8 };

#define NEW(count, type) ((type *)take_memory((size_t)(count) * sizeof(type)))

void require_ok(ulna_result result, const ulna_error *error) {
    if (result != ULNA_OK) {
        fprintf(stderr, "this must not fail: %s\n", error->message);
        abort();
    }
}

typedef struct piece {
    struct piece *next;
    _Alignas(ULNA_ALIGNMENT) char bytes[];
} piece;

static piece *pieces;

void *take_memory(size_t size) {
    piece *added = malloc(sizeof *added + size);
    if (!added) {
        abort();
    }
    added->next = pieces;
    pieces = added;
    return added->bytes;
}

void *copy_memory(const void *bytes, size_t size) {
    void *copy = take_memory(size);
    return size ? memcpy(copy, bytes, size) : copy;
}

void release_memory(void) {
    while (pieces) {
        piece *next = pieces->next;
        free(pieces);
        pieces = next;
    }
}

static void read_text(const char *text) {
    copy_memory(text, strlen(text));
}

/* Aborts unless an index is ULNA_NONE or below the count. */
static void check_index(uint32_t index, uint32_t count) {
    if (index != ULNA_NONE && index >= count) {
        abort();
    }
}

static void read_records(const ulna_asset *asset) {
    for (uint32_t i = 0; i < ulna_asset_material_count(asset); i++) {
        const ulna_material material = ulna_asset_material(asset, i);
        read_text(material.name);
        read_text(material.extensions);
        for (int slot = 0; slot < ULNA_TEXTURE_SLOT_COUNT; slot++) {
            check_index(material.textures[slot].texture, ulna_asset_texture_count(asset));
        }
    }
    for (uint32_t i = 0; i < ulna_asset_texture_count(asset); i++) {
        check_index(ulna_asset_texture(asset, i).image, ulna_asset_image_count(asset));
    }
    for (uint32_t i = 0; i < ulna_asset_image_count(asset); i++) {
        const ulna_image image = ulna_asset_image(asset, i);
        read_text(image.name);
        read_text(image.media_type);
        copy_memory(image.bytes, image.size);
    }
    const ulna_skeleton *skeleton = ulna_asset_skeleton(asset);
    for (uint32_t i = 0; i < ulna_skeleton_joint_count(skeleton); i++) {
        const ulna_joint joint = ulna_skeleton_joint(skeleton, i);
        check_index(joint.parent, i);
        check_index(ulna_skeleton_find_joint(skeleton, joint.name),
                    ulna_skeleton_joint_count(skeleton));
        const ulna_attachments attached = ulna_asset_attachments(asset, i);
        if (attached.light != ULNA_NONE) {
            read_text(ulna_asset_light(asset, attached.light).name);
        }
        if (attached.camera != ULNA_NONE) {
            read_text(ulna_asset_camera(asset, attached.camera).name);
        }
    }
}

static void read_mesh(const ulna_mesh *mesh) {
    const ulna_mesh_info info = ulna_mesh_describe(mesh);
    const size_t count = info.vertex_count;
    read_text(info.name);
    for (uint32_t i = 0; i < info.part_count; i++) {
        for (uint32_t index = 0; index < info.parts[i].index_count; index++) {
            check_index(info.indices[info.parts[i].first_index + index], info.vertex_count);
        }
    }
    for (int set = 0; set < ULNA_MAX_UV_SETS; set++) {
        copy_memory(info.uvs[set], info.uvs[set] ? count * sizeof(float[2]) : 0);
    }
    copy_memory(info.colors, info.colors ? count * sizeof(float[4]) : 0);
    const ulna_vertex_streams streams = {
        NEW(3 * count, float), NEW(3 * count, float), NEW(4 * count, float),
        NEW(ULNA_MAX_INFLUENCES * count, uint16_t), NEW(ULNA_MAX_INFLUENCES * count, float)};
    ulna_mesh_read_vertices(mesh, &streams);
    for (uint32_t i = 0; i < info.morph_count && i < MOST_OF_A_KIND; i++) {
        read_text(ulna_mesh_morph_name(mesh, i));
        ulna_mesh_read_morph(mesh, i, streams.positions, streams.normals, streams.tangents);
    }
}

/* Reads what a shader would, and checks each index that it would follow. */
static void draw_cluster(const ulna_meshlets *meshlets, const ulna_cluster *cluster,
                         const ulna_meshlets_view *view, uint32_t slot_count) {
    const ulna_meshlets_info info = ulna_meshlets_describe(meshlets);
    check_index(cluster->made_by, info.group_count);
    check_index(cluster->replaced_by, info.group_count);
    (void)ulna_meshlets_pose_bounds(meshlets, &cluster->bounds, view->palette, view->morph_weights);
    for (uint32_t i = 0; i < cluster->triangles.count; i++) {
        for (int shift = 0; shift < 24; shift += 8) {
            check_index(info.triangles[cluster->triangles.first + i] >> shift & 0xFF,
                        cluster->vertices.count);
        }
    }
    for (uint32_t i = 0; i < cluster->vertices.count; i++) {
        check_index(cluster->vertices.first + i, info.vertex_count);
        const ulna_cluster_vertex vertex = ulna_meshlets_vertex(meshlets, cluster, i);
        for (int influence = 0; influence < ULNA_CLUSTER_INFLUENCES; influence++) {
            check_index(vertex.slots[influence], slot_count);
        }
    }
}

static void draw_meshlets(const ulna_asset *asset, uint32_t mesh, const ulna_meshlets_view *view) {
    const ulna_meshlets *meshlets = ulna_asset_meshlets(asset, mesh);
    if (!meshlets) {
        return;
    }
    const ulna_meshlets_info info = ulna_meshlets_describe(meshlets);
    const size_t count = info.vertex_count;
    copy_memory(info.bytes, info.size);
    copy_memory(info.tangents, info.tangents ? count * sizeof(uint32_t) : 0);
    copy_memory(info.colors, info.colors ? count * sizeof(uint16_t[4]) : 0);
    copy_memory(info.second_uvs, info.second_uvs ? count * sizeof(float[2]) : 0);
    const uint32_t vertex_count = ulna_mesh_describe(ulna_asset_mesh(asset, mesh)).vertex_count;
    for (size_t i = 0; info.morph_indices && i < count; i++) {
        check_index(info.morph_indices[i], vertex_count);
    }
    for (const ulna_range *part = info.parts; part < info.parts + info.part_count; part++) {
        check_index(part->count ? part->first + part->count - 1 : ULNA_NONE, info.cluster_count);
    }
    (void)ulna_meshlets_pose_bounds(meshlets, &info.bounds, view->palette, view->morph_weights);
    uint32_t *chosen = NEW(info.cluster_count, uint32_t);
    for (uint32_t left = ulna_meshlets_select(meshlets, view, chosen); left-- > 0;) {
        draw_cluster(meshlets, &info.clusters[chosen[left]], view,
                     ulna_asset_skin(asset).slot_count);
    }
}

static void skin_meshes(const ulna_asset *asset, const ulna_pose *pose, ulna_skinning_method method,
                        float error) {
    const ulna_skeleton *skeleton = ulna_asset_skeleton(asset);
    const ulna_skin skin = ulna_asset_skin(asset);
    ulna_matrix *model = NEW(ulna_skeleton_joint_count(skeleton), ulna_matrix);
    ulna_matrix *palette = NEW(skin.slot_count, ulna_matrix);
    ulna_pose_to_model(skeleton, pose, model);
    ulna_palette_compute(&skin, model, palette);
    for (uint32_t i = 0; i < ulna_asset_mesh_count(asset) && i < MOST_OF_A_KIND; i++) {
        const ulna_mesh *mesh = ulna_asset_mesh(asset, i);
        const size_t count = ulna_mesh_describe(mesh).vertex_count;
        const float *weights = ulna_mesh_morph_weights(mesh, skeleton, pose);
        (void)ulna_mesh_mirrored(mesh, palette);
        draw_meshlets(asset, i, &(ulna_meshlets_view){palette, weights, {0, 0, 5}, error, error});
        ulna_mesh_skin(mesh, &(ulna_skinning){.palette = palette,
                                              .morph_weights = weights,
                                              .method = method,
                                              .scratch = take_memory(ulna_mesh_scratch_size(mesh)),
                                              .positions = NEW(3 * count, float),
                                              .normals = NEW(3 * count, float),
                                              .tangents = NEW(4 * count, float)});
    }
}

static void read_clip(const ulna_clip *clip) {
    read_text(ulna_clip_name(clip));
    for (uint32_t i = 0; i < ulna_clip_event_count(clip); i++) {
        const ulna_event event = ulna_clip_event(clip, i);
        read_text(event.name);
        copy_memory(event.payload, event.payload_size);
    }
    for (uint32_t i = 0; i < ulna_clip_marker_count(clip); i++) {
        read_text(ulna_clip_marker(clip, i).name);
    }
    ulna_clip_channels(clip, NEW(ulna_clip_channel_count(clip), ulna_channel_info));
}

static void play_clip(const ulna_clip *clip, const ulna_skeleton *skeleton, ulna_pose *pose) {
    const size_t size = ulna_binding_size(clip, skeleton);
    const ulna_binding *binding;
    if (ulna_binding_create(clip, skeleton, take_memory(size), size, &binding, NULL, NULL)) {
        return;
    }
    const uint32_t joint_count = ulna_skeleton_joint_count(skeleton);
    const ulna_time duration = ulna_clip_duration(clip);
    const ulna_time times[] = {-1, 0, duration, duration + 1, duration - 1, duration / 3};
    for (uint32_t i = 0; i < sizeof times / sizeof *times; i++) {
        ulna_binding_sample(binding, times[i], pose);
        if (joint_count) {
            (void)ulna_binding_sample_joint(binding, times[i], i % joint_count);
        }
    }
    ulna_binding_mask(binding, NEW(joint_count, float));
}

bool use_animator(const ulna_animator_desc *desc) {
    static const float values[] = {1, 0, 0.4F, -3, 2.5F, 1e30F, 1, 0.01F};
    static const ulna_time steps[] = {0, ULNA_SECOND / 60, ULNA_SECOND / 3, 1, 3 * ULNA_SECOND};
    const size_t size = ulna_animator_size(desc);
    const ulna_animator *animator;
    if (ulna_animator_create(desc, take_memory(size), size, &animator, NULL)) {
        return false;
    }
    const ulna_skeleton *skeleton = ulna_animator_skeleton(animator);
    ulna_logic *logic = ulna_logic_create(animator, take_memory(ulna_logic_size(animator)));
    ulna_pose *pose = ulna_pose_create(skeleton, take_memory(ulna_pose_size(skeleton)));
    const ulna_pose_job job = {
        .scratch = take_memory(ulna_animator_scratch_size(animator)),
        .history = ulna_history_create(animator, take_memory(ulna_history_size(animator)))};
    ulna_step step = {.events = NEW(EVENT_ROOM, ulna_fired_event), .capacity = EVENT_ROOM};
    const uint32_t parameter_count = desc->graph ? ulna_graph_parameter_count(desc->graph) : 0;
    const uint32_t round_count = desc->graph ? 12 : 4;
    for (uint32_t round = 1; round <= round_count; round++) {
        const ulna_time time = round == round_count ? ULNA_MAX_STEP : steps[round % 5];
        ulna_animator_advance(animator, logic, time, &step);
        ulna_animator_pose(animator, logic, &job, pose);
        const uint32_t layer = round % ulna_animator_layer_count(animator);
        (void)ulna_player_status(animator, logic, layer);
        if (round == 8) {
            ulna_player_reverse(animator, logic, layer);
        }
        for (uint32_t i = 0; i < parameter_count; i++) {
            ulna_animator_set_parameter(animator, logic, i, values[(round / 2 + i * round) % 8]);
        }
    }
    return true;
}

void use_asset(const ulna_asset *asset) {
    const ulna_skeleton *skeleton = ulna_asset_skeleton(asset);
    ulna_pose *pose = ulna_pose_create(skeleton, take_memory(ulna_pose_size(skeleton)));
    read_records(asset);
    for (uint32_t i = 0; i < ulna_asset_mesh_count(asset) && i < MOST_OF_A_KIND; i++) {
        read_mesh(ulna_asset_mesh(asset, i));
    }
    skin_meshes(asset, pose, ULNA_SKINNING_DUAL_QUATERNION, 0);
    skin_meshes(asset, pose, ULNA_SKINNING_LINEAR, 1);
    for (uint32_t i = 0; i < ulna_asset_clip_count(asset) && i < MOST_OF_A_KIND; i++) {
        read_clip(ulna_asset_clip(asset, i));
        play_clip(ulna_asset_clip(asset, i), skeleton, pose);
        skin_meshes(asset, pose, ULNA_SKINNING_LINEAR, 0.001F);
    }
    use_animator(&(ulna_animator_desc){
        .asset = asset, .graph = ulna_asset_graph(asset), .root_motion = ULNA_ROOT_MOTION});
}

void use_built_asset(ulna_bytes built) {
    const ulna_asset *asset;
    ulna_error error;
    require_ok(ulna_asset_open(copy_memory(built.data, built.size), built.size, &asset, &error),
               &error);
    use_asset(asset);
}
