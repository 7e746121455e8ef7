/* The file's axes, unit and frame rate, and the small services of a scene. */
#include "import/fbx/scene.h"

#include "import/base/number.h"
#include "import/model/frame_grid.h"
#include "runtime/base/algebra.h"

enum { WORK_FOR_ANY_FILE = 1 << 25, WORK_FOR_EACH_BYTE = 128, CUSTOM_TIME_MODE = 14 };

const char *ulna_fbx_keep_text(const fbx_scene *scene, fbx_text text) {
    return ulna_arena_text(scene->model->arena, text.chars, text.size, scene->error);
}

const char *ulna_fbx_keep_name(const fbx_scene *scene, const fbx_object *object) {
    return ulna_fbx_keep_text(scene, ulna_fbx_name(&scene->graph, object));
}

bool ulna_fbx_spend(fbx_scene *scene, uint64_t amount, const fbx_record *record) {
    const uint64_t limit = WORK_FOR_ANY_FILE + (uint64_t)scene->source->size * WORK_FOR_EACH_BYTE;
    if (amount > limit - scene->work) {
        return FBX_PAST_LIMIT(&scene->graph.tree, record->offset,
                              "the file expands past the limit of %llu numbers for its size; "
                              "shorten its clips, or bake them before exporting",
                              (unsigned long long)limit);
    }
    scene->work += amount;
    return true;
}

/* The file's axis that points along one of the model's, or zero if it is not valid. */
static ulna_vec3 read_axis(const fbx_graph *graph, const char *axis_name, const char *sign_name) {
    const int64_t axis = ulna_fbx_property_integer(graph, &graph->settings, axis_name, -1);
    const float sign =
        ulna_fbx_property_integer(graph, &graph->settings, sign_name, 1) < 0 ? -1 : 1;
    return (ulna_vec3){axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0};
}

static void read_axes(fbx_scene *scene) {
    const ulna_vec3 right = read_axis(&scene->graph, "CoordAxis", "CoordAxisSign");
    const ulna_vec3 up = read_axis(&scene->graph, "UpAxis", "UpAxisSign");
    const ulna_vec3 front = read_axis(&scene->graph, "FrontAxis", "FrontAxisSign");
    const float handedness = vec3_dot(vec3_cross(right, up), front);
    scene->axes = FBX_NO_ROTATION;
    if (handedness == 0) {
        return;
    }
    const ulna_quat q = ulna_quat_from_axes(
        vec3_scale(right, handedness), vec3_scale(up, handedness), vec3_scale(front, handedness));
    /* Each component's square is a whole number of quarters, which restores a double's digits. */
    const double rough[4] = {-q.x, -q.y, -q.z, q.w};
    for (int i = 0; i < 4; i++) {
        scene->axes.v[i] = copysign(sqrt(round(4 * rough[i] * rough[i]) / 4), rough[i]);
    }
    scene->unit *= handedness;
}

static double read_frame_rate(const fbx_graph *graph) {
    static const double rates[] = {30,    120, 100, 60,   50,     48, 30, 30, 29.97,
                                   29.97, 25,  24,  1000, 23.976, 0,  96, 72, 59.94};
    const int64_t mode = ulna_fbx_property_integer(graph, &graph->settings, "TimeMode", -1);
    if (mode == CUSTOM_TIME_MODE) {
        return ulna_fbx_property_real(graph, &graph->settings, "CustomFrameRate", 0);
    }
    if (mode >= 0 && mode < (int64_t)(sizeof rates / sizeof *rates)) {
        return rates[mode];
    }
    const fbx_record *stated =
        fbx_child(fbx_child(fbx_child(graph->tree.root, "Version5"), "Settings"), "FrameRate");
    const fbx_text text = fbx_string(stated, 0);
    double rate = ulna_fbx_real(stated, 0, 0);
    ulna_parse_number(text.chars, text.chars + text.size, &rate);
    return rate;
}

static double ticks_per_second(const fbx_tree *tree, const fbx_record *header) {
    enum { OLD_TICKS = 127, FIRST_HEADER_WITH_CHOICE = 1004, FIRST_VERSION_WITH_NEW_TICKS = 8000 };
    const fbx_record *choice = fbx_child(fbx_child(header, "OtherFlags"), "TCDefinition");
    const bool chosen = choice && ulna_fbx_integer(fbx_child(header, "FBXHeaderVersion"), 0, 0) >=
                                      FIRST_HEADER_WITH_CHOICE;
    const bool new_ticks = chosen ? ulna_fbx_integer(choice, 0, OLD_TICKS) != OLD_TICKS
                                  : tree->version >= FIRST_VERSION_WITH_NEW_TICKS;
    return new_ticks ? 141120000.0 : 46186158000.0;
}

bool ulna_fbx_read_settings(fbx_scene *scene) {
    const fbx_graph *graph = &scene->graph;
    const fbx_record *header = fbx_child(graph->tree.root, "FBXHeaderExtension");
    scene->from_blender = ulna_fbx_made_by(graph, "Blender");

    const double centimetres =
        ulna_fbx_property_real(graph, &graph->settings, "UnitScaleFactor", 1);
    if (!(centimetres > 1e-12 && centimetres < 1e12)) {
        return FBX_FAIL(&graph->tree, graph->settings.record->offset,
                        "the UnitScaleFactor of %g is not a usable length", centimetres);
    }
    scene->stated_unit = centimetres / 100;
    scene->unit = scene->source->options->ignore_unit_scale ? 1 : scene->stated_unit;
    read_axes(scene);

    const double stated_rate = read_frame_rate(graph);
    const double rate = stated_rate >= 0.01 && stated_rate <= 10000 ? stated_rate : 24;
    scene->frame_time = ulna_frame_time_snap(1 / rate, 2e-4 / rate);
    scene->frames_per_flick = 1 / (double)scene->frame_time;
    scene->flicks_per_tick = (double)ULNA_SECOND / ticks_per_second(&graph->tree, header);
    return true;
}
