#include "report.h"

#include "print.h"

#include <stdio.h>
#include <stdlib.h>

/* The bytes of a clip's keys as they were read: values, and a 32-bit time for each key. */
static size_t source_size(const ulna_model_clip *clip) {
    size_t size = 0;
    for (uint32_t i = 0; i < clip->desc.sampler_count; i++) {
        const ulna_sampler *sampler = &clip->desc.samplers[i];
        size += sampler->values_size + sampler->key_count * sizeof(float);
    }
    return size;
}

typedef struct totals {
    uint32_t joints, meshes, vertices, triangles, clips;
    size_t source_bytes, clip_bytes;
    float max_error;
} totals;

static totals add_up(const cli_input *input) {
    totals sum = {.joints = ulna_skeleton_joint_count(ulna_asset_skeleton(input->asset)),
                  .meshes = ulna_asset_mesh_count(input->asset),
                  .clips = ulna_asset_clip_count(input->asset)};
    for (uint32_t i = 0; i < sum.meshes; i++) {
        const ulna_mesh_info mesh = ulna_mesh_describe(ulna_asset_mesh(input->asset, i));
        sum.vertices += mesh.vertex_count;
        sum.triangles += mesh.index_count / 3;
    }
    for (uint32_t i = 0; i < sum.clips; i++) {
        const ulna_clip *clip = ulna_asset_clip(input->asset, i);
        const float error = ulna_clip_max_error(clip);
        sum.source_bytes += source_size(&input->import.model->clips[i]);
        sum.clip_bytes += ulna_clip_stored_size(clip);
        sum.max_error = error > sum.max_error ? error : sum.max_error;
    }
    return sum;
}

static void print_clips(const cli_input *input, const totals *sum) {
    printf("\n  %10s  %9s  %9s  %11s  %s\n", "duration", "keys", "stored", "error", "clip");
    for (uint32_t i = 0; i < sum->clips; i++) {
        const ulna_clip *clip = ulna_asset_clip(input->asset, i);
        printf("  %8.3f s  %9s  %9s  %11s  %s\n", ulna_time_to_seconds(ulna_clip_duration(clip)),
               cli_bytes(source_size(&input->import.model->clips[i])).text,
               cli_bytes(ulna_clip_stored_size(clip)).text,
               cli_length(ulna_clip_max_error(clip)).text, ulna_clip_name(clip));
    }
    printf("\n  Clips went from %s to %s (%.1f:1). The largest error is %s, of %s allowed.\n",
           cli_bytes(sum->source_bytes).text, cli_bytes(sum->clip_bytes).text,
           (double)sum->source_bytes / (double)sum->clip_bytes, cli_length(sum->max_error).text,
           cli_length(input->import.report.error_bound).text);
}

static const char *classic_reason(const cli_input *input, uint32_t mesh) {
    const char *const *reasons = input->import.report.classic_reasons;
    return reasons ? reasons[mesh] : NULL;
}

static const char *mesh_name(const cli_input *input, uint32_t mesh) {
    return ulna_mesh_describe(ulna_asset_mesh(input->asset, mesh)).name;
}

static json_t *classic_json(const cli_input *input) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < ulna_asset_mesh_count(input->asset); i++) {
        if (classic_reason(input, i)) {
            list = cli_append(list, json_pack("{si ss ss}", "mesh", i, "name", mesh_name(input, i),
                                              "reason", classic_reason(input, i)));
        }
    }
    return list;
}

int cli_print_report(const cli_input *input, const char *title, const char *settings_file) {
    const totals sum = add_up(input);
    printf("%s: %s, %s across\n", title, cli_bytes(input->import.asset.size).text,
           cli_length(input->import.report.model_size).text);
    printf("  %s, %s (%s, %s), %s, %s\n", cli_count(sum.joints, "joint", "joints").text,
           cli_count(sum.meshes, "mesh", "meshes").text,
           cli_count(sum.vertices, "vertex", "vertices").text,
           cli_count(sum.triangles, "triangle", "triangles").text,
           cli_count(sum.clips, "clip", "clips").text,
           cli_count(input->import.model->warning_count, "warning", "warnings").text);
    for (uint32_t i = 0; i < sum.meshes; i++) {
        if (classic_reason(input, i)) {
            printf("  Mesh \"%s\" takes the classic path, without meshlets: %s.\n",
                   mesh_name(input, i), classic_reason(input, i));
        }
    }
    if (settings_file) {
        printf("  Settings are from %s.\n", settings_file);
    }
    if (sum.clips) {
        print_clips(input, &sum);
    }
    return EXIT_SUCCESS;
}

int cli_print_json_report(const cli_input *input) {
    const totals sum = add_up(input);
    const ulna_model *model = input->import.model;
    json_t *clips = json_array();
    for (uint32_t i = 0; i < sum.clips; i++) {
        const ulna_clip *clip = ulna_asset_clip(input->asset, i);
        clips =
            cli_append(clips, json_pack("{ss sf sI sI sf}", "name", ulna_clip_name(clip),
                                        "duration", ulna_time_to_seconds(ulna_clip_duration(clip)),
                                        "source_bytes", (json_int_t)source_size(&model->clips[i]),
                                        "bytes", (json_int_t)ulna_clip_stored_size(clip),
                                        "max_error", (double)ulna_clip_max_error(clip)));
    }
    json_t *warnings = cli_texts(model->warnings, model->warning_count);
    return cli_print_json(json_pack(
        "{sI si si si si sf sf sf so so so}", "bytes", (json_int_t)input->import.asset.size,
        "joints", sum.joints, "meshes", sum.meshes, "vertices", sum.vertices, "triangles",
        sum.triangles, "model_size", (double)input->import.report.model_size, "error_bound",
        (double)input->import.report.error_bound, "max_error", (double)sum.max_error, "clips",
        clips, "classic_meshes", classic_json(input), "warnings", warnings));
}
