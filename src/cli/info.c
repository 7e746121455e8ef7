#include "input.h"
#include "print.h"
#include "ulna/meshlets.h"

#include "ulna/graph.h"

#include <stdio.h>
#include <stdlib.h>

/* Deeper joints are indented no further, so that a long chain prints in linear space. */
enum { DEEPEST_INDENT = 32 };

static const cli_option options[] = {
    {.name = "channels", .help = "List each clip's channels too, as JSON always does"},
    {.name = "json", .help = "Print JSON"},
    {0},
};

/* A channel in words. Schemas and properties that ulna does not know are called "user". */
typedef struct channel_words {
    const char *target, *schema, *property, *type, *interpolation, *storage;
} channel_words;

static channel_words spell_channel(const ulna_channel_info *channel) {
    static const char *const interpolations[] = {
        [ULNA_STEP] = "step", [ULNA_LINEAR] = "linear", [ULNA_CUBIC] = "cubic"};
    static const char *const storages[] = {[ULNA_STORED_AS_KEYS] = "keys",
                                           [ULNA_STORED_PACKED] = "packed",
                                           [ULNA_STORED_CONSTANT] = "constant"};
    const ulna_schema *schema = ulna_schema_builtin(channel->target.schema);
    const ulna_property *property = schema ? ulna_schema_property(schema, channel->property) : NULL;
    return (channel_words){channel->target.name ? channel->target.name : "",
                           schema ? schema->name : "user",
                           property ? property->name : "user",
                           ulna_value_name(channel->type),
                           interpolations[channel->interpolation],
                           storages[channel->storage]};
}

static ulna_channel_info *list_channels(const ulna_clip *clip) {
    ulna_channel_info *channels = cli_allocate(ulna_clip_channel_count(clip), sizeof *channels);
    ulna_clip_channels(clip, channels);
    return channels;
}

static json_t *channels_json(const ulna_clip *clip) {
    ulna_channel_info *channels = list_channels(clip);
    json_t *list = json_array();
    for (uint32_t i = 0; i < ulna_clip_channel_count(clip); i++) {
        const ulna_channel_info *channel = &channels[i];
        const channel_words words = spell_channel(channel);
        list = cli_append(list, json_pack("{ss ss ss sI sI ss ss ss sI}", "target", words.target,
                                          "schema", words.schema, "property", words.property,
                                          "first", (json_int_t)channel->first, "count",
                                          (json_int_t)channel->array_size, "type", words.type,
                                          "interpolation", words.interpolation, "storage",
                                          words.storage, "keys", (json_int_t)channel->key_count));
    }
    free(channels);
    return list;
}

static json_t *cue_json(ulna_time time, const char *name) {
    return json_pack("{sf ss}", "time", ulna_time_to_seconds(time), "name", name);
}

/* A payload is shown if it is JSON, as all are that come from a model or its settings. */
static json_t *event_json(ulna_event event) {
    json_t *cue = cue_json(event.time, event.name);
    if (cue && event.payload_size) {
        json_object_set_new(cue, "payload_bytes", json_integer(event.payload_size));
        json_object_set_new(cue, "payload",
                            json_loadb(event.payload, event.payload_size, JSON_DECODE_ANY, NULL));
    }
    return cue;
}

static json_t *clip_json(const ulna_clip *clip) {
    json_t *events = json_array();
    for (uint32_t i = 0; i < ulna_clip_event_count(clip); i++) {
        events = cli_append(events, event_json(ulna_clip_event(clip, i)));
    }
    json_t *markers = json_array();
    for (uint32_t i = 0; i < ulna_clip_marker_count(clip); i++) {
        const ulna_marker marker = ulna_clip_marker(clip, i);
        markers = cli_append(markers, cue_json(marker.time, marker.name));
    }
    return json_pack("{ss sf sI sf so so so}", "name", ulna_clip_name(clip), "duration",
                     ulna_time_to_seconds(ulna_clip_duration(clip)), "bytes",
                     (json_int_t)ulna_clip_stored_size(clip), "max_error",
                     (double)ulna_clip_max_error(clip), "events", events, "markers", markers,
                     "channels", channels_json(clip));
}

static uint32_t coarsest_triangles(const ulna_meshlets_info *info) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < info->cluster_count; i++) {
        count += info->clusters[i].replaced_by == ULNA_NONE ? info->clusters[i].triangles.count : 0;
    }
    return count;
}

static json_t *meshlets_json(const ulna_meshlets *meshlets) {
    if (!meshlets) {
        return json_null();
    }
    const ulna_meshlets_info info = ulna_meshlets_describe(meshlets);
    return json_pack("{si si si si sI}", "clusters", info.cluster_count, "levels", info.level_count,
                     "coarsest_triangles", coarsest_triangles(&info), "pages",
                     (info.vertex_count + ULNA_PAGE_VERTICES - 1) / ULNA_PAGE_VERTICES, "bytes",
                     (json_int_t)info.size);
}

static json_t *mesh_json(const ulna_mesh *mesh, const ulna_meshlets *meshlets) {
    const ulna_mesh_info info = ulna_mesh_describe(mesh);
    json_t *morphs = json_array();
    for (uint32_t i = 0; i < info.morph_count; i++) {
        morphs = cli_append(morphs, json_string(ulna_mesh_morph_name(mesh, i)));
    }
    return json_pack("{ss si si si si si sb so so}", "name", info.name, "joint", info.joint,
                     "vertices", info.vertex_count, "triangles", info.index_count / 3, "parts",
                     info.part_count, "influences", info.max_influences, "rigid", info.rigid,
                     "morphs", morphs, "meshlets", meshlets_json(meshlets));
}

static json_t *graph_json(const ulna_graph *graph) {
    if (!graph) {
        return json_null();
    }
    json_t *parameters = json_array();
    for (uint32_t i = 0; i < ulna_graph_parameter_count(graph); i++) {
        const ulna_parameter parameter = ulna_graph_parameter(graph, i);
        parameters = cli_append(parameters, json_pack("{ss sf sb}", "name", parameter.name, "value",
                                                      (double)parameter.value, "trigger",
                                                      parameter.type == ULNA_PARAMETER_TRIGGER));
    }
    return json_pack("{sI so}", "bytes", (json_int_t)ulna_graph_stored_size(graph), "parameters",
                     parameters);
}

static json_t *asset_json(const ulna_asset *asset) {
    const ulna_skeleton *skeleton = ulna_asset_skeleton(asset);
    json_t *joints = json_array();
    for (uint32_t i = 0; i < ulna_skeleton_joint_count(skeleton); i++) {
        const ulna_joint joint = ulna_skeleton_joint(skeleton, i);
        const int parent = joint.parent == ULNA_NONE ? -1 : (int)joint.parent;
        joints = cli_append(joints, json_pack("{ss si}", "name", joint.name, "parent", parent));
    }
    json_t *clips = json_array();
    for (uint32_t i = 0; i < ulna_asset_clip_count(asset); i++) {
        clips = cli_append(clips, clip_json(ulna_asset_clip(asset, i)));
    }
    json_t *meshes = json_array();
    for (uint32_t i = 0; i < ulna_asset_mesh_count(asset); i++) {
        meshes =
            cli_append(meshes, mesh_json(ulna_asset_mesh(asset, i), ulna_asset_meshlets(asset, i)));
    }
    return json_pack("{sI so so so si si si si so}", "bytes",
                     (json_int_t)ulna_asset_stored_size(asset), "joints", joints, "clips", clips,
                     "meshes", meshes, "materials", ulna_asset_material_count(asset), "images",
                     ulna_asset_image_count(asset), "lights", ulna_asset_light_count(asset),
                     "cameras", ulna_asset_camera_count(asset), "graph",
                     graph_json(ulna_asset_graph(asset)));
}

/* Joints are in the asset's order, where a parent need not come directly before its branch. */
static void print_joints(const ulna_skeleton *skeleton) {
    const uint32_t count = ulna_skeleton_joint_count(skeleton);
    int *depths = cli_allocate(count, sizeof *depths);
    printf("\n%s\n  %5s  %6s  name\n", cli_count(count, "joint", "joints").text, "index", "parent");
    for (uint32_t i = 0; i < count; i++) {
        const ulna_joint joint = ulna_skeleton_joint(skeleton, i);
        if (joint.parent == ULNA_NONE) {
            printf("  %5u  %6s  %s\n", i, "", joint.name);
        } else {
            depths[i] = depths[joint.parent] + (depths[joint.parent] < DEEPEST_INDENT);
            printf("  %5u  %6u  %*s%s\n", i, joint.parent, depths[i], "", joint.name);
        }
    }
    free(depths);
}

static const char *shown(const char *name) {
    return *name ? name : "(unnamed)";
}

static void print_meshlets(const ulna_meshlets *meshlets) {
    const ulna_meshlets_info info = ulna_meshlets_describe(meshlets);
    printf("    meshlets: %s in %s, down to %s, %s\n",
           cli_count(info.cluster_count, "cluster", "clusters").text,
           cli_count(info.level_count, "level", "levels").text,
           cli_count(coarsest_triangles(&info), "triangle", "triangles").text,
           cli_bytes(info.size).text);
}

static void print_mesh(const ulna_mesh *mesh, const ulna_meshlets *meshlets) {
    const ulna_mesh_info info = ulna_mesh_describe(mesh);
    printf("  %s: %s, %s, ", shown(info.name),
           cli_count(info.vertex_count, "vertex", "vertices").text,
           cli_count(info.index_count / 3, "triangle", "triangles").text);
    if (info.rigid) {
        printf("rigid on joint %u\n", info.joint);
    } else {
        printf("up to %s\n", cli_count(info.max_influences, "influence", "influences").text);
    }
    if (meshlets) {
        print_meshlets(meshlets);
    }
    for (uint32_t i = 0; i < info.morph_count; i++) {
        printf("    morph %u  %s\n", i, ulna_mesh_morph_name(mesh, i));
    }
}

static void print_channels(const ulna_clip *clip) {
    ulna_channel_info *channels = list_channels(clip);
    for (uint32_t i = 0; i < ulna_clip_channel_count(clip); i++) {
        const ulna_channel_info *channel = &channels[i];
        const channel_words words = spell_channel(channel);
        printf("    %s: %s.%s", words.target, words.schema, words.property);
        if (channel->first > 0 || channel->array_size > 1) {
            printf("[%u, %u)", channel->first, channel->first + channel->array_size);
        }
        printf(", %s, %s, %s (%u)\n", words.type, words.interpolation, words.storage,
               channel->key_count);
    }
    free(channels);
}

static void print_clip(const ulna_clip *clip) {
    printf("  %s: %.3f s, %s, %s, error %s\n", shown(ulna_clip_name(clip)),
           ulna_time_to_seconds(ulna_clip_duration(clip)),
           cli_count(ulna_clip_channel_count(clip), "channel", "channels").text,
           cli_bytes(ulna_clip_stored_size(clip)).text, cli_length(ulna_clip_max_error(clip)).text);
    for (uint32_t i = 0; i < ulna_clip_event_count(clip); i++) {
        const ulna_event event = ulna_clip_event(clip, i);
        printf("    event  at %.3f s  %s\n", ulna_time_to_seconds(event.time), event.name);
    }
    for (uint32_t i = 0; i < ulna_clip_marker_count(clip); i++) {
        const ulna_marker marker = ulna_clip_marker(clip, i);
        printf("    marker at %.3f s  %s\n", ulna_time_to_seconds(marker.time), marker.name);
    }
}

static void print_graph(const ulna_graph *graph) {
    const uint32_t count = ulna_graph_parameter_count(graph);
    printf("\nA graph with %s\n", cli_count(count, "parameter", "parameters").text);
    for (uint32_t i = 0; i < count; i++) {
        const ulna_parameter parameter = ulna_graph_parameter(graph, i);
        if (parameter.type == ULNA_PARAMETER_TRIGGER) {
            printf("  %s: a trigger\n", parameter.name);
        } else {
            printf("  %s: %g\n", parameter.name, (double)parameter.value);
        }
    }
}

static int print_asset(const cli_input *input, bool with_channels) {
    const ulna_asset *asset = input->asset;
    printf("%s: %s, %s, %s, %s, %s\n", input->path, cli_bytes(ulna_asset_stored_size(asset)).text,
           cli_count(ulna_asset_material_count(asset), "material", "materials").text,
           cli_count(ulna_asset_image_count(asset), "image", "images").text,
           cli_count(ulna_asset_light_count(asset), "light", "lights").text,
           cli_count(ulna_asset_camera_count(asset), "camera", "cameras").text);
    print_joints(ulna_asset_skeleton(asset));
    printf("\n%s\n", cli_count(ulna_asset_mesh_count(asset), "mesh", "meshes").text);
    for (uint32_t i = 0; i < ulna_asset_mesh_count(asset); i++) {
        print_mesh(ulna_asset_mesh(asset, i), ulna_asset_meshlets(asset, i));
    }
    printf("\n%s\n", cli_count(ulna_asset_clip_count(asset), "clip", "clips").text);
    for (uint32_t i = 0; i < ulna_asset_clip_count(asset); i++) {
        print_clip(ulna_asset_clip(asset, i));
        if (with_channels) {
            print_channels(ulna_asset_clip(asset, i));
        }
    }
    if (ulna_asset_graph(asset)) {
        print_graph(ulna_asset_graph(asset));
    }
    return EXIT_SUCCESS;
}

static int run(const cli_arguments *arguments) {
    cli_input input;
    int status = cli_open_to_draw(arguments->operands[0], &input);
    if (!status) {
        status = cli_has(arguments, "json") ? cli_print_json(asset_json(input.asset))
                                            : print_asset(&input, cli_has(arguments, "channels"));
    }
    cli_close(&input);
    return status;
}

const cli_command cli_info = {
    .name = "info",
    .synopsis = "ASSET [--channels] [--json]",
    .summary = "List an asset's joints, meshes and clips",
    .details = "ASSET may also be a model file, which is then imported in memory.\n",
    .options = options,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
