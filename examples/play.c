/* From a .ulna file to skinned vertices. Usage: play ASSET CLIP SECONDS */
#include <stdio.h>
#include <stdlib.h>
#include <ulna/ulna.h>

static void require(bool condition, const char *message) {
    if (!condition) {
        fprintf(stderr, "play: %s\n", message);
        exit(1);
    }
}

/* The runtime never allocates. This program hands it pieces of one block. */
static void *take(size_t size) {
    static _Alignas(64) char block[1 << 28];
    static size_t used;
    require(size <= sizeof block - used, "out of memory");
    void *piece = block + used;
    used += (size + 63) / 64 * 64;
    return piece;
}

int main(int argc, char **argv) {
    FILE *file = argc == 4 ? fopen(argv[1], "rb") : NULL;
    require(file && fseek(file, 0, SEEK_END) == 0, "usage: play ASSET CLIP SECONDS");
    const size_t size = (size_t)ftell(file);
    void *bytes = take(size);
    require(fseek(file, 0, SEEK_SET) == 0 && fread(bytes, 1, size, file) == size, "cannot read");
    fclose(file);

    /* Once: open the asset where it lies, and bind a clip to its skeleton. */
    ulna_error error;
    const ulna_asset *asset;
    require(ulna_asset_open(bytes, size, &asset, &error) == ULNA_OK, error.message);
    const ulna_skeleton *skeleton = ulna_asset_skeleton(asset);
    const ulna_skin skin = ulna_asset_skin(asset);
    const ulna_clip *clip = ulna_asset_find_clip(asset, argv[2]);
    require(clip, "no clip has that name");
    const size_t room = ulna_binding_size(clip, skeleton);
    const ulna_binding *binding;
    require(!ulna_binding_create(clip, skeleton, take(room), room, &binding, NULL, &error),
            error.message);
    ulna_pose *pose = ulna_pose_create(skeleton, take(ulna_pose_size(skeleton)));
    ulna_matrix *model = take(ulna_skeleton_joint_count(skeleton) * sizeof *model);
    ulna_matrix *palette = take(skin.slot_count * sizeof *palette);

    /* Every frame: sample, go to model space, make the palette, and skin. */
    ulna_binding_sample(binding, ulna_time_from_seconds(strtod(argv[3], NULL)), pose);
    ulna_pose_to_model(skeleton, pose, model);
    ulna_palette_compute(&skin, model, palette);
    for (uint32_t i = 0; i < ulna_asset_mesh_count(asset); i++) {
        const ulna_mesh *mesh = ulna_asset_mesh(asset, i);
        const ulna_mesh_info info = ulna_mesh_describe(mesh);
        const size_t floats = (size_t)info.vertex_count * 3;
        const ulna_skinning job = {.palette = palette,
                                   .method = info.skinning,
                                   .morph_weights = ulna_mesh_morph_weights(mesh, skeleton, pose),
                                   .scratch = take(ulna_mesh_scratch_size(mesh)),
                                   .positions = take(floats * sizeof(float))};
        ulna_mesh_skin(mesh, &job);
        for (const float *xyz = job.positions; xyz < job.positions + floats; xyz += 3) {
            printf("%.9g %.9g %.9g\n", xyz[0], xyz[1], xyz[2]);
        }
    }
}
