/* Writing an import's asset, and the rule that tells a build system when to make it again. */
#include "import/base/buffer.h"
#include "import/base/file.h"
#include "ulna/settings.h"

#include <stdlib.h>
#include <string.h>

static void append_text(ulna_buffer *rule, const char *text) {
    ulna_buffer_append(rule, text, strlen(text));
}

static void append_path(ulna_buffer *rule, const char *path) {
    for (const char *at = path; *at; at++) {
        append_text(rule, *at == '$' ? "$" : strchr(" #:", *at) ? "\\" : "");
        ulna_buffer_append(rule, at, 1);
    }
}

/* Make and Ninja have no escape for these that both understand. */
static ulna_result check_spelling(const char *depfile, const char *path, ulna_error *error) {
    const char *fault = strpbrk(path, "\n\r\t;=|\\");
    if (!fault) {
        return ULNA_OK;
    }
    return ULNA_FAIL(error, ULNA_ERROR_UNSUPPORTED,
                     "%.160s: a depfile cannot hold the path \"%.200s\"; rename it without line "
                     "breaks, tabs and the characters ; = | \\",
                     depfile, path);
}

static ulna_result make_rule(const ulna_model *model, const char *output, const char *depfile,
                             ulna_bytes *text, ulna_error *error) {
    ulna_result result = ulna_file_check_not_input(depfile, model->files, model->file_count, error);
    if (!result && ulna_paths_coincide(depfile, output)) {
        result = ULNA_FAIL(error, ULNA_ERROR_ARGUMENT,
                           "%.200s: the depfile and the asset need different names", depfile);
    }
    result = result ? result : check_spelling(depfile, output, error);
    for (uint32_t i = 0; i < model->file_count && !result; i++) {
        result = check_spelling(depfile, model->files[i], error);
    }
    if (result) {
        return result;
    }
    ulna_buffer rule = {0};
    append_path(&rule, output);
    append_text(&rule, ":");
    for (uint32_t i = 0; i < model->file_count; i++) {
        append_text(&rule, " \\\n  ");
        append_path(&rule, model->files[i]);
    }
    append_text(&rule, "\n");
    /* With an empty rule for each input, Make goes on when one has been deleted. */
    for (uint32_t i = 1; i < model->file_count; i++) {
        append_path(&rule, model->files[i]);
        append_text(&rule, ":\n");
    }
    return ulna_buffer_finish(&rule, text, error);
}

ulna_result ulna_import_save(const ulna_import *import, const char *output, const char *depfile,
                             ulna_error *error) {
    const ulna_model *model = import->model;
    ulna_result result = ulna_file_check_not_input(output, model->files, model->file_count, error);
    ulna_bytes rule = {0};
    if (!result && depfile) {
        result = make_rule(model, output, depfile, &rule, error);
    }
    /* The asset comes last, so that it is never newer than a stale rule. */
    const ulna_output files[] = {{depfile, rule.data, rule.size},
                                 {output, import->asset.data, import->asset.size}};
    result = result ? result : ulna_files_write(files + !depfile, depfile ? 2 : 1, error);
    free(rule.data);
    return result;
}
