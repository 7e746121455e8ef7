#include "input.h"
#include "print.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const cli_option options[] = {
    {"output", "OUT.glb", "The file to write", 'o', true},
    {.name = "json", .help = "Print the report as JSON"},
    {0},
};

static int report(const cli_arguments *arguments, const ulna_model *model, size_t size) {
    cli_print_warnings(model);
    const char *output = cli_value(arguments, "output"), *suffix = strrchr(output, '.');
    if (suffix && strcasecmp(suffix, ".gltf") == 0) {
        cli_warn("%s holds binary glTF, which viewers open only if it is named .glb", output);
    }
    if (cli_has(arguments, "json")) {
        return cli_print_json(json_pack("{sI si si si}", "bytes", (json_int_t)size, "nodes",
                                        model->node_count, "meshes", model->mesh_count, "clips",
                                        model->clip_count));
    }
    printf("%s: %s, %s, %s, %s\n", output, cli_bytes(size).text,
           cli_count(model->node_count, "node", "nodes").text,
           cli_count(model->mesh_count, "mesh", "meshes").text,
           cli_count(model->clip_count, "clip", "clips").text);
    return EXIT_SUCCESS;
}

static int write_glb(const cli_arguments *arguments, const cli_input *input) {
    const char *output = cli_value(arguments, "output");
    const ulna_model *source = input->import.model;
    ulna_error error;
    if (source ? ulna_file_check_not_input(output, source->files, source->file_count, &error)
               : ulna_file_check_not_input(output, &input->path, 1, &error)) {
        return cli_fail("%s", error.message);
    }
    ulna_model *model = NULL;
    ulna_bytes glb = {0};
    int status;
    if (ulna_model_from_asset(input->asset, &model, &error) ||
        ulna_model_export_glb(model, &glb, &error)) {
        status = cli_fail("%s: %s", input->path, error.message);
    } else if (ulna_file_write(output, glb.data, glb.size, &error)) {
        status = cli_fail("%s", error.message);
    } else {
        status = report(arguments, model, glb.size);
    }
    free(glb.data);
    ulna_model_destroy(model);
    return status;
}

static int run(const cli_arguments *arguments) {
    cli_input input;
    int status = cli_open(arguments->operands[0], &input);
    status = status ? status : write_glb(arguments, &input);
    cli_close(&input);
    return status;
}

const cli_command cli_export = {
    .name = "export",
    .synopsis = "ASSET -o OUT.glb",
    .summary = "Write an asset as binary glTF, for any viewer",
    .details =
        "Clips are written as they play, after compression. ASSET may also be a model file.\n",
    .options = options,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
