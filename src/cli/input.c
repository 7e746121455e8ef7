#include "input.h"

#include "progress.h"
#include "ulna/suggest.h"

#include <stdlib.h>
#include <string.h>

void cli_print_warnings(const ulna_model *model) {
    for (uint32_t i = 0; i < model->warning_count; i++) {
        cli_warn("%s", model->warnings[i]);
    }
}

int cli_load_settings(const cli_arguments *arguments, ulna_settings **settings) {
    const char *file = cli_value(arguments, "settings");
    const bool without_file = cli_has(arguments, "no-settings");
    if (file && without_file) {
        return cli_usage(arguments, "give --settings or --no-settings, not both");
    }
    *settings = ulna_settings_create(arguments->operands[0]);
    if (!*settings) {
        return cli_fail("out of memory");
    }
    ulna_error error;
    ulna_result result = without_file ? ULNA_OK : ulna_settings_read(*settings, file, &error);
    if (!result) {
        result = ulna_settings_add_clip_files(*settings, arguments->operands + 1,
                                              arguments->operand_count - 1, &error);
    }
    return result ? cli_fail("%s", error.message) : EXIT_SUCCESS;
}

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(name, *names) != 0) {
        names++;
    }
    return *names;
}

int cli_apply_flags(const cli_arguments *arguments, const char *const *names, bool listed,
                    ulna_settings *settings) {
    ulna_flag *flags = cli_allocate(arguments->flag_count, sizeof *flags);
    uint32_t count = 0;
    for (uint32_t i = 0; i < arguments->flag_count; i++) {
        if (is_among(arguments->flags[i].name, names) == listed) {
            flags[count++] = arguments->flags[i];
        }
    }
    ulna_error error;
    const ulna_result result = ulna_settings_override(settings, flags, count, &error);
    free(flags);
    return result ? cli_usage(arguments, "%s", error.message) : EXIT_SUCCESS;
}

static int open_bytes(cli_input *input) {
    ulna_error error;
    const ulna_bytes *bytes = &input->import.asset;
    if (ulna_asset_open(bytes->data, bytes->size, &input->asset, &error)) {
        return cli_fail("%s: %s", input->path, error.message);
    }
    return EXIT_SUCCESS;
}

int cli_open_import(const ulna_settings *settings, cli_input *input) {
    *input = (cli_input){.path = settings->model};
    cli_progress progress = cli_progress_start("Compressing");
    ulna_settings watched = *settings;
    watched.build.progress = cli_progress_show;
    watched.build.user = &progress;
    ulna_error error;
    const ulna_result result = ulna_import_run(&watched, &input->import, &error);
    cli_progress_finish(&progress);
    if (result) {
        return cli_fail("%s", error.message);
    }
    cli_print_warnings(input->import.model);
    return open_bytes(input);
}

static int open_model(const char *path, bool to_draw, cli_input *input) {
    ulna_settings *settings = ulna_settings_create(path);
    if (!settings) {
        return cli_fail("out of memory");
    }
    ulna_error error;
    const ulna_result result = ulna_settings_read(settings, NULL, &error);
    settings->build.without_meshlets |= !to_draw;
    const int status = result ? cli_fail("%s", error.message) : cli_open_import(settings, input);
    ulna_settings_destroy(settings);
    input->path = path; /* The settings' copy has gone. */
    return status;
}

static int open_any(const char *path, bool to_draw, cli_input *input) {
    *input = (cli_input){.path = path};
    ulna_error error;
    ulna_bytes bytes;
    if (ulna_file_read(path, &bytes, &error)) {
        return cli_fail("%s", error.message);
    }
    if (!ulna_asset_recognize(bytes.data, bytes.size)) {
        free(bytes.data);
        return open_model(path, to_draw, input);
    }
    input->import.asset = bytes;
    return open_bytes(input);
}

int cli_open(const char *path, cli_input *input) {
    return open_any(path, false, input);
}

int cli_open_to_draw(const char *path, cli_input *input) {
    return open_any(path, true, input);
}

void cli_close(cli_input *input) {
    ulna_import_release(&input->import);
}

static int clip_by_name(const cli_input *input, const char *name, const ulna_clip **clip) {
    *clip = ulna_asset_find_clip(input->asset, name);
    if (*clip) {
        return EXIT_SUCCESS;
    }
    ulna_suggestion suggestion = {.typed = name};
    for (uint32_t i = 0; i < ulna_asset_clip_count(input->asset); i++) {
        ulna_suggest(&suggestion, ulna_clip_name(ulna_asset_clip(input->asset, i)));
    }
    if (!suggestion.nearest) {
        return cli_fail("%s: there is no clip '%s', nor any other", input->path, name);
    }
    return cli_fail("%s: there is no clip '%s'; did you mean '%s'? 'ulna info' lists them all.",
                    input->path, name, suggestion.nearest);
}

int cli_choose_clip(const cli_arguments *arguments, const cli_input *input,
                    const ulna_clip **clip) {
    *clip = NULL;
    const char *name = cli_value(arguments, "clip");
    const char *index = cli_value(arguments, "clip-index");
    if (!index) {
        return name ? clip_by_name(input, name, clip) : EXIT_SUCCESS;
    }
    if (name) {
        return cli_usage(arguments, "give --clip or --clip-index, not both");
    }
    if (!*index || index[strspn(index, "0123456789")]) {
        return cli_usage(arguments, "--clip-index takes a whole number from 0, not '%s'", index);
    }
    const unsigned long long place = strtoull(index, NULL, 10);
    const uint32_t count = ulna_asset_clip_count(input->asset);
    if (place >= count) {
        return cli_fail("%s: there is no clip %s; it has %u, numbered from 0", input->path, index,
                        count);
    }
    *clip = ulna_asset_clip(input->asset, (uint32_t)place);
    return EXIT_SUCCESS;
}

int cli_bind(const ulna_clip *clip, const cli_input *rig, void **memory,
             const ulna_binding **binding) {
    const ulna_skeleton *skeleton = ulna_asset_skeleton(rig->asset);
    const size_t size = ulna_binding_size(clip, skeleton);
    *memory = cli_allocate(1, size);
    ulna_unbound first;
    ulna_bind_report report = {.unbound = &first, .capacity = 1};
    ulna_error error;
    if (ulna_binding_create(clip, skeleton, *memory, size, binding, &report, &error)) {
        return cli_fail("%s: %s", rig->path, error.message);
    }
    if (report.unbound_count) {
        cli_warn("%s has no place for %u of the clip's channels; the first moves '%s'", rig->path,
                 report.unbound_count, first.target.name ? first.target.name : "");
    }
    return EXIT_SUCCESS;
}
