/* The target for graphs, as JSON or as stored bytes, on a rig with whatever clips they name. */
#include "fuzz/targets.h"

#include "fuzz/use.h"
#include "runtime/graph/format.h"
#include "ulna/graph_file.h"
#include "ulna/schema.h"

#include <stdlib.h>

static const ulna_skeleton *make_rig(const ulna_graph *graph) {
    static const char *const limbs[] = {"Hips", "LeftArm", "RightArm"};
    const ulna_stored_mask *masks = ulna_graph_tables(graph).masks;
    const uint32_t count = 3 + graph->masks.count;
    ulna_joint *joints = take_memory(count * sizeof *joints);
    for (uint32_t i = 0; i < count; i++) {
        joints[i] = (ulna_joint){i < 3 ? limbs[i] : ulna_graph_string(graph, masks[i - 3].joint),
                                 i ? (i - 1) / 2 : ULNA_NONE,
                                 {{i == 2 ? -1.0F : (float)i, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
    }
    const ulna_skeleton_desc desc = {joints, count, NULL};
    const size_t size = ulna_skeleton_size(&desc);
    const ulna_skeleton *skeleton;
    ulna_error error;
    require_ok(ulna_skeleton_create(&desc, take_memory(size), size, &skeleton, &error), &error);
    return skeleton;
}

/* A walk with an event and two markers. Every fourth takes no time at all. */
static const ulna_clip *make_clip(const char *name, uint32_t index) {
    static const ulna_time durations[] = {ULNA_SECOND, ULNA_SECOND / 3, 2 * ULNA_SECOND, 0};
    static const ulna_vec3 places[] = {{0, 1, 0}, {0, 1, 2}};
    const ulna_time duration = durations[index % 4], times[] = {0, duration};
    const uint32_t keys = duration ? 2 : 1;
    const ulna_marker markers[] = {{duration / 5, "left"}, {duration / 2, "right"}};
    const ulna_clip_desc desc = {
        name,
        duration,
        &(ulna_target){ULNA_SCHEMA_NODE, 0, NULL},
        &(ulna_sampler){ULNA_FLOAT3, 1, ULNA_LINEAR, keys, times, places, keys * sizeof *places},
        &(ulna_channel){0, ULNA_NODE_TRANSLATION, 0, 0},
        &(ulna_event){.time = duration / 2, .name = "step"},
        markers,
        .target_count = 1,
        .sampler_count = 1,
        .channel_count = 1,
        .event_count = 1,
        .marker_count = 2};
    const size_t size = ulna_clip_size(&desc);
    const ulna_clip *clip;
    ulna_error error;
    require_ok(ulna_clip_create(&desc, take_memory(size), size, &clip, &error), &error);
    return clip;
}

static void animate(const ulna_graph *graph) {
    const ulna_graph_view tables = ulna_graph_tables(graph);
    const uint32_t points = graph->points.count, count = points + graph->layers.count;
    const ulna_clip **clips = take_memory(count * sizeof(const ulna_clip *));
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t name =
            i < points ? tables.points[i].clip : tables.layers[i - points].reference;
        clips[i] = make_clip(ulna_graph_string(graph, name), i);
    }
    use_animator(&(ulna_animator_desc){.skeleton = make_rig(graph),
                                       .clips = clips,
                                       .clip_count = count,
                                       .graph = graph,
                                       .root_motion = ULNA_ROOT_MOTION});
}

bool fuzz_graph(const uint8_t *data, size_t size) {
    const void *copy = copy_memory(data, size);
    const ulna_graph *graph;
    ulna_bytes compiled;
    bool opened = ulna_graph_open(copy, size, &graph, NULL) == ULNA_OK;
    if (!opened && ulna_graph_parse(copy, size, &compiled, NULL) == ULNA_OK) {
        ulna_error error;
        copy = copy_memory(compiled.data, compiled.size);
        require_ok(ulna_graph_open(copy, compiled.size, &graph, &error), &error);
        free(compiled.data);
        opened = true;
    }
    if (opened) {
        animate(graph);
    }
    release_memory();
    return opened;
}
