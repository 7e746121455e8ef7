/*
 * A program that uses the import library as an editor would, in its user's locale:
 *
 *     host JOB FILE            does a job, writes the file "out" and prints its decimal point
 *     host JOB FILE starve     does it again and again, with each allocation failing in turn
 */
#include "faults/allocator.h"
#include "ulna/ps1_import.h"
#include "ulna/ps1_scene.h"
#include "ulna/retarget_import.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char output[] = "out";

typedef ulna_result job_function(const ulna_settings *settings, ulna_error *error);

static ulna_result save_import(ulna_result result, ulna_import *import, ulna_error *error) {
    result = result ? result : ulna_import_save(import, output, "out.d", error);
    ulna_import_release(import);
    return result;
}

static ulna_result save_bytes(ulna_result result, const ulna_bytes *bytes, ulna_error *error) {
    if (result == ULNA_OK) {
        result = ulna_file_write(output, bytes->data, bytes->size, error);
        free(bytes->data);
    }
    return result;
}

static ulna_result import(const ulna_settings *settings, ulna_error *error) {
    ulna_import made;
    return save_import(ulna_import_run(settings, &made, error), &made, error);
}

static ulna_result retarget(const ulna_settings *settings, ulna_error *error) {
    ulna_import made;
    return save_import(ulna_retarget_import_run(settings, settings, NULL, &made, NULL, error),
                       &made, error);
}

static ulna_result bake(const ulna_settings *settings, ulna_error *error) {
    const ulna_ps1_bake_options options = {
        .single_material = true, .smooth = true, .optimize = strstr(settings->model, ".msh")};
    ulna_import made;
    return save_import(ulna_ps1_import_run(settings, &options, &made, NULL, error), &made, error);
}

static ulna_result export(const ulna_settings *settings, ulna_error *error) {
    ulna_bytes file, glb;
    const ulna_asset *asset;
    ulna_model *model = NULL;
    ulna_result result = ulna_file_read(settings->model, &file, error);
    result = result ? result : ulna_asset_open(file.data, file.size, &asset, error);
    result = result ? result : ulna_model_from_asset(asset, &model, error);
    result = result ? result : ulna_model_export_glb(model, &glb, error);
    ulna_model_destroy(model);
    free(file.data);
    return save_bytes(result, &glb, error);
}

static ulna_result pack(const ulna_settings *settings, ulna_error *error) {
    ulna_ps1_stage *stage;
    ulna_bytes packed;
    ulna_result result = ulna_ps1_stage_read(settings->model, &stage, error);
    result = result ? result : ulna_ps1_stage_pack(stage, &packed, NULL, error);
    ulna_ps1_stage_destroy(stage);
    return save_bytes(result, &packed, error);
}

static ulna_result run(job_function *job, const char *path, ulna_error *error) {
    ulna_settings *settings = ulna_settings_create(path);
    if (!settings) {
        *error = (ulna_error){ULNA_ERROR_MEMORY, "out of memory"};
        return error->code;
    }
    ulna_result result = ulna_settings_read(settings, NULL, error);
    static const ulna_flag flags[] = {
        {"threads", "1"}, {"shell", "2.5cm"}, {"allow-folder", "seeds"}, {"allow-folder", "."}};
    result = result ? result : ulna_settings_override(settings, flags, 4, error);
    result = result ? result : job(settings, error);
    ulna_settings_destroy(settings);
    return result;
}

static bool output_is(const ulna_bytes *wanted) {
    ulna_bytes found;
    const bool same = ulna_file_read(output, &found, NULL) == ULNA_OK &&
                      found.size == wanted->size && !memcmp(found.data, wanted->data, found.size);
    free(found.data);
    return same;
}

/* A run must either say that memory ran out, or give the same file. Prints how many did each. */
static bool starve(job_function *job, const char *path) {
    ulna_bytes wanted;
    bool passed = ulna_file_read(output, &wanted, NULL) == ULNA_OK, failed_one = passed;
    unsigned long runs = 0, refusals = 0;
    for (; failed_one; runs++) {
        ulna_error error = {0};
        fail_allocation(runs);
        const ulna_result result = run(job, path, &error);
        failed_one = stop_failing_allocations();
        const bool honest =
            result == ULNA_ERROR_MEMORY && error.code == result && strstr(error.message, "memory");
        refusals += honest;
        if ((result != ULNA_OK && !honest) || !output_is(&wanted)) {
            fprintf(stderr, "allocation %lu: result %d: %s\n", runs, (int)result,
                    result ? error.message : "the file differs");
            passed = false;
            ulna_file_write(output, wanted.data, wanted.size, NULL);
        }
    }
    free(wanted.data);
    printf("%lu %lu\n", refusals, runs - refusals);
    return passed;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        job_function *run;
    } jobs[] = {{"import", import},
                {"retarget", retarget},
                {"bake", bake},
                {"export", export},
                {"pack", pack}};
    setlocale(LC_ALL, "");
    for (size_t i = 0; argc > 2 && i < sizeof jobs / sizeof *jobs; i++) {
        ulna_error error;
        if (strcmp(argv[1], jobs[i].name) != 0) {
            continue;
        }
        if (run(jobs[i].run, argv[2], &error) != ULNA_OK) {
            fprintf(stderr, "%s\n", error.message);
            return EXIT_FAILURE;
        }
        if (argc > 3) {
            return starve(jobs[i].run, argv[2]) ? EXIT_SUCCESS : EXIT_FAILURE;
        }
        puts(localeconv()->decimal_point);
        return EXIT_SUCCESS;
    }
    return 2;
}
