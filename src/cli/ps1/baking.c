#include "baking.h"

#include "bake_report.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The flags that are settings of any import. */
static const char *const settings_flags[] = {
    "scale", "up",   "forward",    "no-unit-scale", "clip", "rename",
    "cut",   "keep", "frame-rate", "allow-folder",  NULL};

/* Leaves `number` as it is if the flag was not given. False after saying what is wrong. */
static bool read_count(const cli_arguments *arguments, const char *name, uint32_t least,
                       uint32_t most, uint32_t *number) {
    const char *text = cli_value(arguments, name);
    if (!text) {
        return true;
    }
    const unsigned long long value = strtoull(text, NULL, 10);
    if (text[strspn(text, "0123456789")] || value < least || value > most) {
        cli_usage(arguments, "--%s takes a whole number from %u to %u, not '%s'", name, least, most,
                  text);
        return false;
    }
    *number = (uint32_t)value;
    return true;
}

static int read_options(const cli_arguments *arguments, ulna_ps1_bake_options *options) {
    options->fit = cli_has(arguments, "fit");
    options->single_material = cli_has(arguments, "single-material");
    options->short_names = cli_has(arguments, "short-names");
    options->smooth = cli_has(arguments, "smooth");
    const char *bits = cli_value(arguments, "texture-bits");
    if (bits && strcmp(bits, "4") != 0 && strcmp(bits, "8") != 0) {
        return cli_usage(arguments, "--texture-bits takes 4 or 8, not '%s'", bits);
    }
    options->texture_bits = bits ? (uint32_t)(*bits - '0') : 0;
    return read_count(arguments, "fps", 1, 30, &options->fps) &&
                   read_count(arguments, "texture-size", 8, 256, &options->texture_side) &&
                   read_count(arguments, "triangles", 1, 4096, &options->triangle_count)
               ? EXIT_SUCCESS
               : EXIT_USAGE;
}

static void warn_of_extension(const char *output, bool skinned) {
    const char *dot = strrchr(output, '.');
    if (dot && strcasecmp(dot, skinned ? ".msh" : ".skn") == 0) {
        cli_warn("%s holds a %s, so its name should end in %s", output,
                 skinned ? "skin" : "static mesh, since the model has no skin or clips",
                 skinned ? ".skn" : ".msh");
    }
}

static int bake(const cli_arguments *arguments, const ulna_settings *settings,
                const ulna_ps1_bake_options *options) {
    const char *output = cli_value(arguments, "output");
    ulna_import import;
    ulna_ps1_bake_report report;
    ulna_error error;
    int status;
    if (ulna_ps1_import_run(settings, options, &import, &report, &error) ||
        ulna_import_save(&import, output, cli_value(arguments, "depfile"), &error)) {
        status = cli_fail("%s", error.message);
    } else {
        cli_print_warnings(import.model);
        warn_of_extension(output, report.bone_count > 0);
        status = cli_has(arguments, "json") ? cli_print_json_bake_report(&import, &report)
                                            : cli_print_bake_report(output, &import, &report);
    }
    ulna_import_release(&import);
    return status;
}

int cli_bake(const cli_arguments *arguments, bool optimize) {
    ulna_ps1_bake_options options = {.optimize = optimize};
    ulna_settings *settings = NULL;
    int status = read_options(arguments, &options);
    status = status ? status : cli_load_settings(arguments, &settings);
    status = status ? status : cli_apply_flags(arguments, settings_flags, true, settings);
    status = status ? status : bake(arguments, settings, &options);
    ulna_settings_destroy(settings);
    return status;
}
