#include "pose_printer.h"

#include "print.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAMES_PER_FIELD = 3 };

static bool add_name(pose_printer *printer, const char *name) {
    char *quoted = cli_quote(name);
    printer->names[printer->name_count++] = quoted;
    return quoted != NULL;
}

static bool quote_names(pose_printer *printer) {
    const ulna_destination *properties = ulna_skeleton_properties(printer->skeleton);
    const uint32_t joint_count = ulna_skeleton_joint_count(printer->skeleton);
    const uint32_t field_count = ulna_destination_field_count(properties);
    printer->names =
        cli_allocate(joint_count + (size_t)field_count * NAMES_PER_FIELD, sizeof(char *));
    bool valid = true;
    for (uint32_t i = 0; i < joint_count && valid; i++) {
        valid = add_name(printer, ulna_skeleton_joint(printer->skeleton, i).name);
    }
    for (uint32_t i = 0; i < field_count && valid; i++) {
        const ulna_field field = ulna_destination_field(properties, i);
        valid = add_name(printer, field.target.name) && add_name(printer, field.schema_name) &&
                add_name(printer, field.property.name);
    }
    return valid;
}

static int attach_meshes(pose_printer *printer, const cli_input *rig, const cli_input *meshes) {
    printer->slot_joints = cli_allocate(printer->skin.slot_count, sizeof(uint16_t));
    printer->inverse_binds = cli_allocate(printer->skin.slot_count, sizeof(ulna_matrix));
    ulna_error lack, error;
    if (!ulna_asset_bind_skin(meshes->asset, printer->skeleton, printer->slot_joints,
                              &printer->skin, &lack)) {
        return EXIT_SUCCESS;
    }
    if (ulna_asset_attach_skin(meshes->asset, printer->skeleton, printer->slot_joints,
                               printer->inverse_binds, &printer->skin, &error)) {
        return cli_fail("%s does not fit %s: %s", meshes->path, rig->path, error.message);
    }
    cli_warn("%s: %s; each such joint rides on its parent", meshes->path, lack.message);
    return EXIT_SUCCESS;
}

static int prepare_skinning(pose_printer *printer, const cli_input *rig, const cli_input *meshes) {
    printer->meshes = meshes->asset;
    printer->skin = ulna_asset_skin(meshes->asset);
    printer->palette = cli_allocate(printer->skin.slot_count, sizeof(ulna_matrix));
    size_t most_vertices = 0;
    size_t most_scratch = 0;
    for (uint32_t i = 0; i < ulna_asset_mesh_count(meshes->asset); i++) {
        const ulna_mesh *mesh = ulna_asset_mesh(meshes->asset, i);
        const size_t vertices = ulna_mesh_describe(mesh).vertex_count;
        const size_t scratch = ulna_mesh_scratch_size(mesh);
        most_vertices = vertices > most_vertices ? vertices : most_vertices;
        most_scratch = scratch > most_scratch ? scratch : most_scratch;
    }
    printer->positions = cli_allocate(most_vertices, 3 * sizeof(float));
    printer->scratch = cli_allocate(1, most_scratch);
    return meshes == rig ? EXIT_SUCCESS : attach_meshes(printer, rig, meshes);
}

int pose_printer_open(pose_printer *printer, const cli_input *rig, const cli_input *meshes,
                      bool json) {
    *printer = (pose_printer){.skeleton = ulna_asset_skeleton(rig->asset), .json = json};
    printer->matrices =
        cli_allocate(ulna_skeleton_joint_count(printer->skeleton), sizeof(ulna_matrix));
    if (!quote_names(printer)) {
        return cli_fail("%s: a name is not UTF-8; import the model again", rig->path);
    }
    return meshes ? prepare_skinning(printer, rig, meshes) : EXIT_SUCCESS;
}

void pose_printer_close(pose_printer *printer) {
    for (size_t i = 0; i < printer->name_count; i++) {
        free(printer->names[i]);
    }
    free(printer->names);
    free(printer->matrices);
    free(printer->slot_joints);
    free(printer->inverse_binds);
    free(printer->palette);
    free(printer->positions);
    free(printer->scratch);
}

static void print_joint(const pose_printer *printer, uint32_t joint) {
    float numbers[12];
    memcpy(numbers, &printer->matrices[joint], sizeof numbers);
    if (printer->json) {
        fputs(joint ? ",{\"name\":" : "{\"name\":", stdout);
        fputs(printer->names[joint], stdout);
        fputs(",\"matrix\":", stdout);
        cli_print_floats(numbers, 12);
        putchar('}');
    } else {
        printf("  %10.4f %10.4f %10.4f  %s\n", numbers[3], numbers[7], numbers[11],
               ulna_skeleton_joint(printer->skeleton, joint).name);
    }
}

static void print_values(const ulna_property *property, const void *block) {
    const void *values = (const char *)block + property->offset;
    const size_t count = (size_t)property->count * ulna_value_components(property->type);
    if (property->type >= ULNA_FLOAT) {
        cli_print_floats(values, count);
        return;
    }
    putchar('[');
    for (size_t i = 0; i < count; i++) {
        const int64_t value = property->type == ULNA_BOOL  ? ((const uint8_t *)values)[i]
                              : property->type < ULNA_UINT ? ((const int32_t *)values)[i]
                                                           : (int64_t)((const uint32_t *)values)[i];
        printf("%s%" PRId64, i ? "," : "", value);
    }
    putchar(']');
}

static void print_properties(const pose_printer *printer, const ulna_pose *pose) {
    const ulna_destination *properties = ulna_skeleton_properties(printer->skeleton);
    char *const *names = printer->names + ulna_skeleton_joint_count(printer->skeleton);
    for (uint32_t i = 0; i < ulna_destination_field_count(properties); i++) {
        const ulna_field field = ulna_destination_field(properties, i);
        if (printer->json) {
            printf("%s{\"target\":%s,\"schema\":%s,\"property\":%s,\"values\":", i ? "," : "",
                   names[0], names[1], names[2]);
        } else {
            printf("  %s %s.%s = ", names[0], field.schema_name, field.property.name);
        }
        print_values(&field.property, ulna_pose_properties(pose));
        putchar(printer->json ? '}' : '\n');
        names += NAMES_PER_FIELD;
    }
}

/* A rig that has no weights for another asset's mesh leaves it with those it has at rest. */
static const float *morph_weights(const pose_printer *printer, const ulna_mesh *mesh,
                                  const ulna_pose *pose) {
    const float *posed = ulna_mesh_morph_weights(mesh, printer->skeleton, pose);
    const ulna_skeleton *own = ulna_asset_skeleton(printer->meshes);
    return posed ? posed : ulna_mesh_morph_weights(mesh, own, ulna_skeleton_rest_pose(own));
}

static void print_vertices(const pose_printer *printer, const ulna_pose *pose) {
    ulna_palette_compute(&printer->skin, printer->matrices, printer->palette);
    const char *separator = "";
    for (uint32_t i = 0; i < ulna_asset_mesh_count(printer->meshes); i++) {
        const ulna_mesh *mesh = ulna_asset_mesh(printer->meshes, i);
        const ulna_mesh_info info = ulna_mesh_describe(mesh);
        ulna_mesh_skin(mesh, &(ulna_skinning){
                                 .palette = printer->palette,
                                 .morph_weights = morph_weights(printer, mesh, pose),
                                 .method = info.skinning,
                                 .scratch = printer->scratch,
                                 .positions = printer->positions,
                             });
        for (size_t vertex = 0; vertex < info.vertex_count; vertex++) {
            const float *position = printer->positions + 3 * vertex;
            if (printer->json) {
                fputs(separator, stdout);
                cli_print_floats(position, 3);
                separator = ",";
            } else {
                printf("  %10.4f %10.4f %10.4f  %s, vertex %zu\n", position[0], position[1],
                       position[2], info.name, vertex);
            }
        }
    }
}

static void print_punctuation(const pose_printer *printer, const char *text) {
    if (printer->json) {
        fputs(text, stdout);
    }
}

void pose_printer_print(const pose_printer *printer, double seconds, const ulna_pose *pose) {
    ulna_pose_to_model(printer->skeleton, pose, printer->matrices);
    if (printer->json) {
        printf("{\"time\":%.17g,\"joints\":[", seconds);
    } else {
        printf("At %g s\n  %10s %10s %10s\n", seconds, "x", "y", "z");
    }
    for (uint32_t i = 0; i < ulna_skeleton_joint_count(printer->skeleton); i++) {
        print_joint(printer, i);
    }
    print_punctuation(printer, "],\"properties\":[");
    print_properties(printer, pose);
    if (printer->meshes) {
        print_punctuation(printer, "],\"vertices\":[");
        print_vertices(printer, pose);
    }
    print_punctuation(printer, "]}\n");
}
