/* The container, whole and damaged. */
#include "runtime/asset/container.h"
#include "runtime/clip/stored.h"
#include "support/sample_model.h"

static const ulna_asset *sample;

static int build_sample(void **state) {
    ulna_model *model = sample_model();
    sample = build_asset(model, NULL);
    ulna_model_destroy(model);
    return 0;
}

/* Exactly `size` bytes, so that the sanitizer sees any read past them. */
static ulna_asset *copy_sample(size_t size) {
    void *copy = calloc(size ? size : 1, 1);
    assert_non_null(copy);
    return memcpy(copy, sample, size < sample->size ? size : sample->size);
}

static void assert_refused(const void *bytes, size_t size, ulna_result code, const char *cause) {
    const ulna_asset *asset = sample;
    ulna_error error;
    assert_int_equal(ulna_asset_open(bytes, size, &asset, &error), code);
    assert_int_equal(error.code, code);
    assert_null(asset);
    if (!strstr(error.message, cause)) {
        fail_msg("\"%s\" does not say \"%s\"", error.message, cause);
    }
    assert_int_equal(ulna_asset_open(bytes, size, &asset, NULL), code);
}

static void the_scene_tables_come_back(void **state) {
    assert_int_equal(ulna_asset_material_count(sample), 1);
    const ulna_material material = ulna_asset_material(sample, 0);
    assert_string_equal(material.name, "cloth");
    assert_string_equal(material.extensions, "{\"KHR_materials_ior\":{\"ior\":1.25}}");
    assert_true(material.base_color[1] == 0.5F && material.occlusion_strength == 0.75F);
    assert_true(material.alpha_mode == ULNA_ALPHA_MASK && material.unlit && !material.double_sided);
    const ulna_texture_use use = {1, 1, {1, 2}, 3, {4, 5}};
    assert_memory_equal(&material.textures[ULNA_TEXTURE_EMISSIVE], &use, sizeof use);
    assert_int_equal(material.textures[ULNA_TEXTURE_NORMAL].texture, ULNA_NONE);

    assert_int_equal(ulna_asset_texture_count(sample), 2);
    const ulna_texture texture = ulna_asset_texture(sample, 1);
    assert_true(texture.image == 1 && texture.nearest);
    assert_true(texture.wrap_u == ULNA_WRAP_CLAMP && texture.wrap_v == ULNA_WRAP_MIRROR);

    assert_int_equal(ulna_asset_image_count(sample), 2);
    assert_null(ulna_asset_image(sample, 0).bytes);
    const ulna_image image = ulna_asset_image(sample, 1);
    assert_string_equal(image.name, "glow.png");
    assert_string_equal(image.media_type, "image/png");
    assert_int_equal(image.size, 15);
    assert_memory_equal(image.bytes, "\x89PNG\r\n\x1A\n\0pixels", 15);

    const ulna_light light = ulna_asset_light(sample, 0);
    assert_string_equal(light.name, "torch");
    assert_true(light.type == ULNA_SPOT_LIGHT && light.color[0] == 1);
    assert_true(light.intensity == 20 && light.outer_cone_angle == 0.5F);
    const ulna_camera camera = ulna_asset_camera(sample, 0);
    assert_string_equal(camera.name, "view");
    assert_true(camera.orthographic && camera.yfov == 1 && camera.ymag == 3 && camera.zfar == 50);

    for (uint32_t joint = 0; joint <= SAMPLE_EYE; joint++) {
        const ulna_attachments on = ulna_asset_attachments(sample, joint);
        assert_int_equal(on.light, joint == SAMPLE_LAMP ? 0 : ULNA_NONE);
        assert_int_equal(on.camera, joint == SAMPLE_EYE ? 0 : ULNA_NONE);
        assert_int_equal(on.hidden, joint == SAMPLE_EYE);
    }
}

static void clips_are_found_by_name(void **state) {
    assert_int_equal(ulna_asset_clip_count(sample), 2);
    assert_ptr_equal(ulna_asset_find_clip(sample, "blink"), ulna_asset_clip(sample, 1));
    assert_null(ulna_asset_find_clip(sample, "Blink"));
}

static void every_truncation_is_refused(void **state) {
    for (size_t size = 0; size < sample->size; size++) {
        ulna_asset *copy = copy_sample(size);
        assert_refused(copy, size, ULNA_ERROR_FORMAT, size < 4 ? "not a .ulna" : "cut short");
        free(copy);
    }
    assert_refused(NULL, 0, ULNA_ERROR_FORMAT, "not a .ulna");
}

static void each_fault_of_the_wrapping_is_named(void **state) {
    const size_t size = sample->size;
    ulna_asset *copy = copy_sample(size + 8);
    assert_refused(copy, size + 8, ULNA_ERROR_FORMAT, "trailing bytes");
    copy->version = 2;
    assert_refused(copy, size, ULNA_ERROR_VERSION, "format version 2");
    assert_refused(memcpy((char *)copy + 4, sample, size), size, ULNA_ERROR_MEMORY, "not aligned");
    assert_refused("glTF and more than a header of text", 32, ULNA_ERROR_FORMAT, "not a .ulna");
    free(copy);
}

static void the_checksum_sees_any_damaged_byte_and_any_swap(void **state) {
    uint64_t seed = 1;
    ulna_asset *copy = copy_sample(sample->size);
    uint8_t *bytes = (uint8_t *)copy;
    for (size_t at = sizeof *copy; at < sample->size; at++) {
        const uint8_t flip = (uint8_t)(1 << random_below(&seed, 8));
        bytes[at] ^= flip;
        assert_refused(copy, sample->size, ULNA_ERROR_FORMAT, "checksum");
        bytes[at] ^= flip;
    }
    uint64_t *words = (uint64_t *)(copy + 1);
    const uint32_t count = (uint32_t)((sample->size - sizeof *copy) / sizeof *words);
    for (int trial = 0; trial < 2000; trial++) {
        const uint32_t a = random_below(&seed, count), b = random_below(&seed, count);
        const uint64_t first = words[a], second = words[b];
        words[a] = second;
        words[b] = first;
        assert_int_equal(ulna_asset_checksum(copy) == sample->checksum, first == second);
        words[a] = first;
        words[b] = second;
    }
    free(copy);
}

/* Files outlive builds. The sum was worked out from docs/formats.md, with Python's integers. */
static void the_checksum_is_fixed(void **state) {
    uint64_t words[24];
    for (uint32_t i = 0; i < COUNT_OF(words); i++) {
        words[i] = i;
    }
    ulna_asset *asset = memcpy(test_memory(sizeof words), words, sizeof words);
    asset->size = sizeof words;
    assert_int_equal(ulna_asset_checksum(asset), UINT64_C(0xEF578A820AC8A3D7));
}

static void a_section_of_a_later_kind_is_skipped(void **state) {
    ulna_model *model = sample_model();
    model->clip_count = model->light_count = model->camera_count = 0;
    model->node_count = SAMPLE_BODY;
    const ulna_asset *bare = build_asset(model, &(ulna_build_options){.without_meshes = true});
    ulna_model_destroy(model);
    assert_int_equal(bare->section_count, 1);

    const ulna_section skeleton = ulna_asset_section(bare, ULNA_SECTION_SKELETON);
    const uint32_t start = sizeof *bare + 2 * sizeof(ulna_section_entry);
    ulna_asset *later = test_memory(start + skeleton.size + 8);
    *later = *bare;
    later->size = start + skeleton.size + 8;
    later->section_count = 2;
    later->sections[0] = (ulna_section_entry){ULNA_SECTION_SKELETON, 1, start};
    later->sections[1] = (ulna_section_entry){1000, 1, start + skeleton.size};
    memcpy(ulna_at(later, start), skeleton.bytes, skeleton.size);
    later->checksum = ulna_asset_checksum(later);
    ulna_error error;
    const ulna_asset *opened;
    assert_ok(ulna_asset_open(later, later->size, &opened, &error), &error);
    assert_int_equal(ulna_skeleton_joint_count(ulna_asset_skeleton(opened)), SAMPLE_BODY);
}

static void *scrap(ulna_model *owner, size_t count, size_t size) {
    void *memory = ulna_model_allocate(owner, count, size, NULL);
    assert_non_null(memory);
    return memory;
}

static void skin_everything(const ulna_asset *asset, const ulna_pose *pose, ulna_model *owner) {
    const ulna_skeleton *skeleton = ulna_asset_skeleton(asset);
    const ulna_skin skin = ulna_asset_skin(asset);
    ulna_matrix *model = scrap(owner, ulna_skeleton_joint_count(skeleton), sizeof *model);
    ulna_matrix *palette = scrap(owner, skin.slot_count, sizeof *palette);
    ulna_pose_to_model(skeleton, pose, model);
    ulna_palette_compute(&skin, model, palette);
    for (uint32_t i = 0; i < ulna_asset_mesh_count(asset); i++) {
        const ulna_mesh *mesh = ulna_asset_mesh(asset, i);
        const uint32_t count = ulna_mesh_describe(mesh).vertex_count;
        ulna_skinning job = {.palette = palette,
                             .morph_weights = ulna_mesh_morph_weights(mesh, skeleton, pose),
                             .scratch = scrap(owner, ulna_mesh_scratch_size(mesh), 1),
                             .positions = scrap(owner, count, 3 * sizeof(float)),
                             .normals = scrap(owner, count, 3 * sizeof(float)),
                             .tangents = scrap(owner, count, 4 * sizeof(float))};
        ulna_mesh_skin(mesh, &job);
        job.method = ULNA_SKINNING_DUAL_QUATERNION;
        ulna_mesh_skin(mesh, &job);
    }
}

static void play(const ulna_clip *clip, const ulna_skeleton *skeleton, ulna_pose *pose,
                 ulna_model *owner) {
    ulna_clip_channels(clip,
                       scrap(owner, ulna_clip_channel_count(clip), sizeof(ulna_channel_info)));
    const size_t size = ulna_binding_size(clip, skeleton);
    const ulna_binding *binding;
    if (ulna_binding_create(clip, skeleton, scrap(owner, size, 1), size, &binding, NULL, NULL) !=
        ULNA_OK) {
        return;
    }
    for (int step = 6; step >= -1; step--) {
        const ulna_time time = ulna_clip_duration(clip) / 5 * step;
        ulna_binding_sample_joint(binding, time, SAMPLE_HIPS);
        ulna_binding_sample(binding, time, pose);
    }
    const ulna_pose_layer layers[] = {{pose, 1, NULL},
                                      {ulna_skeleton_rest_pose(skeleton), 1, NULL}};
    ulna_pose_blend(skeleton, layers, COUNT_OF(layers), pose);
}

static void use_everything(const ulna_asset *asset, bool exporting) {
    ulna_model *owner = ulna_model_create();
    const ulna_skeleton *skeleton = ulna_asset_skeleton(asset),
                        *whole = ulna_asset_skeleton(sample);
    ulna_pose *pose = ulna_pose_create(skeleton, scrap(owner, ulna_pose_size(skeleton), 1));
    ulna_pose *other = ulna_pose_create(whole, scrap(owner, ulna_pose_size(whole), 1));
    for (uint32_t i = 0; i < ulna_asset_clip_count(asset); i++) {
        play(ulna_asset_clip(asset, i), skeleton, pose, owner);
        play(ulna_asset_clip(asset, i), whole, other, owner);
    }
    skin_everything(asset, pose, owner);
    ulna_skin skin;
    uint16_t *joints = scrap(owner, ulna_asset_skin(asset).slot_count, sizeof *joints);
    ulna_asset_bind_skin(asset, whole, joints, &skin, NULL);
    ulna_model_destroy(owner);

    ulna_model *model;
    ulna_bytes glb;
    if (ulna_model_from_asset(asset, &model, NULL) == ULNA_OK && exporting &&
        ulna_model_export_glb(model, &glb, NULL) == ULNA_OK) {
        free(glb.data);
    }
    ulna_model_destroy(model);
}

static void damage(uint8_t *bytes, uint64_t *seed) {
    static const uint32_t edges[] = {0, 1, 16, 0xFFFF, 0x7F7FFFFF, 0x80000000, UINT32_MAX};
    const uint32_t at = random_below(seed, sample->size);
    switch (random_below(seed, 4)) {
    case 0:
        memcpy(bytes + at / 4 * 4, &edges[random_below(seed, COUNT_OF(edges))], sizeof *edges);
        break;
    case 1:
        bytes[at] ^= (uint8_t)(1 << random_below(seed, 8));
        break;
    case 2:
        bytes[at / 4 * 4] += (uint8_t)(random_below(seed, 2) ? 1 : -1);
        break;
    default:
        bytes[at] = (uint8_t)random_below(seed, 256);
    }
}

/* The sanitizers are the judges here. ULNA_DAMAGE_TRIALS asks for a longer run. */
static void damage_is_refused_or_harmless(void **state) {
    const char *asked = getenv("ULNA_DAMAGE_TRIALS");
    const uint64_t trials = asked ? strtoull(asked, NULL, 10) : 2000;
    uint64_t seed = trials, opened = 0;
    assert_non_null(ulna_clip_packed_joints(ulna_asset_clip(sample, 0)));
    assert_non_null(ulna_clip_stream(ulna_asset_clip(sample, 0), 0));
    for (uint64_t trial = 0; trial < trials; trial++) {
        ulna_isa_select((ulna_isa)(trial % ULNA_ISA_COUNT), NULL);
        ulna_asset *copy = copy_sample(sample->size);
        for (uint32_t left = 1 + random_below(&seed, 3); left > 0; left--) {
            damage((uint8_t *)copy, &seed);
        }
        const ulna_asset *asset;
        ulna_error error = {0};
        if (ulna_asset_open_unsummed(copy, sample->size, &asset, &error) == ULNA_OK) {
            use_everything(asset, opened++ % 4 == 0);
        } else {
            assert_true(error.code != ULNA_OK && strlen(error.message) > 20);
        }
        free(copy);
    }
    assert_in_range(opened, trials / 10, trials - trials / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scene_tables_come_back),
        cmocka_unit_test(clips_are_found_by_name),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(each_fault_of_the_wrapping_is_named),
        cmocka_unit_test(the_checksum_sees_any_damaged_byte_and_any_swap),
        cmocka_unit_test(the_checksum_is_fixed),
        cmocka_unit_test(a_section_of_a_later_kind_is_skipped),
        cmocka_unit_test(damage_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, build_sample, NULL);
}
