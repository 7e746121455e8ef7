/* From a .ulna file to skinned vertices. The runtime never allocates: `take` feeds it. */
#include <stdio.h>
#include <stdlib.h>
#include <ulna/ulna.h>

static _Alignas(ULNA_BEST_ALIGNMENT) char bytes[1 << 27], heap[1 << 27];
static ulna_error error;

static void require(bool condition, const char *message) {
    if (!condition) {
        fprintf(stderr, "play: %s\n", message);
        exit(1);
    }
}

static void *take(size_t size) {
    static size_t used;
    const size_t start = (used + 63) / 64 * 64;
    require((used = start + size) <= sizeof heap, "out of memory");
    return heap + start;
}

int main(int argc, char **argv) {
    require(argc == 4 && freopen(argv[1], "rb", stdin), "usage: play ASSET CLIP SECONDS");
    const size_t size = fread(bytes, 1, sizeof bytes, stdin);
    const ulna_asset *asset;
    require(!ulna_asset_open(bytes, size, &asset, &error), error.message);
    const ulna_skeleton *rig = ulna_asset_skeleton(asset);
    const ulna_skin skin = ulna_asset_skin(asset);
    const ulna_clip *clip = ulna_asset_find_clip(asset, argv[2]);
    require(clip, "no clip has that name");
    const size_t room = ulna_binding_size(clip, rig);
    const ulna_binding *bound;
    require(!ulna_binding_create(clip, rig, take(room), room, &bound, NULL, &error), error.message);
    ulna_pose *pose = ulna_pose_create(rig, take(ulna_pose_size(rig)));
    ulna_matrix *model = take(ulna_skeleton_joint_count(rig) * sizeof *model);
    ulna_matrix *palette = take(skin.slot_count * sizeof *palette);

    /* Every frame: sample, go to model space, make the palette, and skin. */
    ulna_binding_sample(bound, ulna_time_from_seconds(strtod(argv[3], NULL)), pose);
    ulna_pose_to_model(rig, pose, model);
    ulna_palette_compute(&skin, model, palette);
    for (uint32_t i = 0; i < ulna_asset_mesh_count(asset); i++) {
        const ulna_mesh *mesh = ulna_asset_mesh(asset, i);
        const ulna_mesh_info info = ulna_mesh_describe(mesh);
        float *xyz = take(info.vertex_count * sizeof(float[3]));
        ulna_mesh_skin(mesh,
                       &(ulna_skinning){.palette = palette,
                                        .morph_weights = ulna_mesh_morph_weights(mesh, rig, pose),
                                        .method = info.skinning,
                                        .scratch = take(ulna_mesh_scratch_size(mesh)),
                                        .positions = xyz});
        for (uint32_t vertex = 0; vertex < info.vertex_count; vertex++, xyz += 3) {
            printf("%.9g %.9g %.9g\n", xyz[0], xyz[1], xyz[2]);
        }
    }
}
