#include "bake_report.h"

#include "command.h"
#include "print.h"

#include <stdio.h>
#include <stdlib.h>

static void print_clips(const ulna_ps1_bake_report *report) {
    printf("\n  %-32s%8s%12s\n", "clip", "frames", "seconds");
    for (uint32_t i = 0; i < report->clip_count; i++) {
        const ulna_ps1_clip_report *clip = &report->clips[i];
        printf("  %-32s%8u%12.3f\n", clip->name, clip->frame_count, clip->seconds);
    }
}

/* The worst first. The rest only settles ties. */
static int compare_bones(const void *left, const void *right) {
    const ulna_ps1_bone_report *a = *(const ulna_ps1_bone_report *const *)left;
    const ulna_ps1_bone_report *b = *(const ulna_ps1_bone_report *const *)right;
    const float gap = (b->skinning_error + b->baking_error) - (a->skinning_error + a->baking_error);
    return gap != 0 ? (gap > 0) - (gap < 0) : (a > b) - (a < b);
}

static void print_bones(const ulna_ps1_bake_report *report) {
    const size_t size = sizeof(const ulna_ps1_bone_report *);
    const ulna_ps1_bone_report **bones = cli_allocate(report->bone_count, size);
    for (uint32_t i = 0; i < report->bone_count; i++) {
        bones[i] = &report->bones[i];
    }
    qsort(bones, report->bone_count, size, compare_bones);
    printf("\n  %-32s%8s%24s%12s\n", "bone", "vertices", "moved by hard skinning", "by baking");
    for (uint32_t i = 0; i < report->bone_count; i++) {
        printf("  %-32s%8u%24s%12s\n", bones[i]->name, bones[i]->vertex_count,
               cli_length(bones[i]->skinning_error).text, cli_length(bones[i]->baking_error).text);
    }
    free(bones);
}

int cli_print_bake_report(const char *output, const ulna_import *import,
                          const ulna_ps1_bake_report *report) {
    printf("%s: %s, %s, %s, ", output, cli_bytes(import->asset.size).text,
           cli_count(report->vertex_count, "vertex", "vertices").text,
           cli_count(report->triangle_count, "triangle", "triangles").text);
    if (report->bone_count) {
        printf("%s, %s at %u fps\n", cli_count(report->bone_count, "bone", "bones").text,
               cli_count(report->clip_count, "clip", "clips").text, report->fps);
    } else {
        puts("static");
    }
    printf("  geometry %s, matrices %s, scratch %s", cli_bytes(report->geometry_size).text,
           cli_bytes(report->matrices_size).text, cli_bytes(report->scratch_size).text);
    if (report->texture_bits) {
        printf(", texture %s (%ux%u, %u bits)", cli_bytes(report->texture_size).text,
               report->texture_width, report->texture_height, report->texture_bits);
    }
    printf("\n  its size is %s, and fixed point moves it by up to %s\n",
           cli_length(report->model_size).text, cli_length(report->rounding_error).text);
    if (report->triangle_count != report->source_triangle_count) {
        printf("  reducing it from %u triangles moved the surface by about %s\n",
               report->source_triangle_count, cli_length(report->reduction_error).text);
    }
    if (report->bone_count) {
        print_clips(report);
        print_bones(report);
    }
    return EXIT_SUCCESS;
}

static json_t *describe_bones(const ulna_ps1_bake_report *report) {
    json_t *bones = json_array();
    for (uint32_t i = 0; i < report->bone_count; i++) {
        const ulna_ps1_bone_report *bone = &report->bones[i];
        bones = cli_append(bones, json_pack("{ss si sf sf}", "name", bone->name, "vertices",
                                            bone->vertex_count, "skinning_error",
                                            (double)bone->skinning_error, "baking_error",
                                            (double)bone->baking_error));
    }
    return bones;
}

int cli_print_json_bake_report(const ulna_import *import, const ulna_ps1_bake_report *report) {
    json_t *clips = json_array(), *frames = json_array();
    for (uint32_t i = 0; i < report->clip_count; i++) {
        clips = cli_append(clips, json_string(report->clips[i].name));
        frames = cli_append(frames, json_integer(report->clips[i].frame_count));
    }
    json_t *texture =
        json_pack("{si si si si}", "width", report->texture_width, "height", report->texture_height,
                  "bits", report->texture_bits, "bytes", report->texture_size);
    return cli_print_json(json_pack(
        "{si si si so sI si so si si si so sf sf si sf so so}", "bones", report->bone_count,
        "vertices", report->vertex_count, "triangles", report->triangle_count, "clips", clips,
        "bytes", (json_int_t)import->asset.size, "fps", report->fps, "frames", frames, "geometry",
        report->geometry_size, "matrices", report->matrices_size, "scratch", report->scratch_size,
        "texture", texture, "model_size", (double)report->model_size, "rounding_error",
        (double)report->rounding_error, "source_triangles", report->source_triangle_count,
        "reduction_error", (double)report->reduction_error, "joints", describe_bones(report),
        "warnings", cli_texts(import->model->warnings, import->model->warning_count)));
}
