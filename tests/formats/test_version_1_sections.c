/* What the command line cannot show of the stored asset: its encodings, and its meshlets. */
#include "runtime/asset/container.h"
#include "runtime/base/algebra.h"
#include "runtime/clip/stored.h"
#include "runtime/packed/joints.h"
#include "support/check.h"
#include "ulna/import.h"

static ulna_bytes bytes;
static const ulna_asset *asset;

static int open_asset(void **state) {
    ulna_error error;
    assert_ok(ulna_file_read(ULNA_SOURCE_DIR "/tests/formats/v1/everything.ulna", &bytes, &error),
              &error);
    assert_ok(ulna_asset_open(bytes.data, bytes.size, &asset, &error), &error);
    return 0;
}

static int close_asset(void **state) {
    free(bytes.data);
    return 0;
}

static void it_has_every_section(void **state) {
    for (ulna_section_kind kind = ULNA_SECTION_SKELETON; kind <= ULNA_SECTION_MESHLETS; kind++) {
        assert_true(ulna_asset_section(asset, kind).size > 0);
    }
}

static void its_lanes_have_links_and_far_turns(void **state) {
    const ulna_packed_joints *sway = ulna_clip_packed_joints(ulna_asset_find_clip(asset, "sway"));
    assert_true(ulna_packed_joints_links(sway).count > 0);

    const ulna_lanes *spin = &ulna_clip_packed_joints(ulna_asset_find_clip(asset, "spin"))->lanes;
    const uint8_t *codes = (const uint8_t *)spin + ulna_lanes_lay_out(spin).codes;
    const uint32_t frame = ulna_lanes_moment(spin, ulna_time_from_seconds(0.95)).frame;
    assert_true(codes[frame] & ULNA_CODE_TURNS_FAR);
}

/* The sheet is a grid of tenths, whose height is its second joint's weight. */
static void its_meshlets_lie_on_the_sheet(void **state) {
    const ulna_meshlets *meshlets = ulna_asset_meshlets(asset, 0);
    const ulna_meshlets_info info = ulna_meshlets_describe(meshlets);
    const ulna_skin skin = ulna_asset_skin(asset);
    const uint32_t high = ulna_skeleton_find_joint(ulna_asset_skeleton(asset), "High");
    assert_true(info.level_count > 1);
    double finest_area = 0;
    for (const ulna_cluster *cluster = info.clusters; cluster < info.clusters + info.cluster_count;
         cluster++) {
        for (uint32_t triangle = 0; triangle < cluster->triangles.count; triangle++) {
            ulna_vec3 at[3];
            for (uint32_t corner = 0; corner < 3; corner++) {
                const uint32_t places = info.triangles[cluster->triangles.first + triangle];
                const ulna_cluster_vertex vertex =
                    ulna_meshlets_vertex(meshlets, cluster, places >> 8 * corner & 255);
                const ulna_vec3 p = at[corner] = vertex.position;
                assert_near(p.z, pow(10 * p.x - 4, 2) / 500, 1e-5);
                assert_near(vertex.uv[0], p.x, 1e-5);
                assert_near(vertex.uv[1], p.y, 1e-5);
                assert_near(vertex.normal.z, 1, 1e-4);
                assert_near(vertex.tangent[0], 1, 1e-4);
                assert_near(vertex.weights[0], skin.joints[vertex.slots[0]] == high ? p.y : 1 - p.y,
                            1e-3);
            }
            if (cluster->made_by == ULNA_NONE) {
                finest_area += vec3_cross(vec3_sub(at[1], at[0]), vec3_sub(at[2], at[0])).z / 2;
            }
        }
    }
    assert_near(finest_area, 0.9 * 0.9, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_has_every_section),
        cmocka_unit_test(its_lanes_have_links_and_far_turns),
        cmocka_unit_test(its_meshlets_lie_on_the_sheet),
    };
    return cmocka_run_group_tests(tests, open_asset, close_asset);
}
