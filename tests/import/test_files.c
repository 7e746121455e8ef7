/* Reading and writing files, telling formats apart, and the folders that a model may refer into. */
#include "import/base/limits.h"
#include "support/gltf_fixture.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each test runs in "work", beside "art" and "artful", all in a folder of its own. */
static char root[64];

static int enter_folder(void **state) {
    snprintf(root, sizeof root, "/tmp/ulna-files-XXXXXX");
    return !mkdtemp(root) || chdir(root) || mkdir("work", 0700) || mkdir("art", 0700) ||
           mkdir("artful", 0700) || chdir("work");
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    return remove(path);
}

static int leave_folder(void **state) {
    return chdir("/") || nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void put(const char *path, const char *text) {
    ulna_error error;
    assert_ok(ulna_file_write(path, text, strlen(text), &error), &error);
}

static void assert_holds(const char *path, const char *text) {
    ulna_bytes bytes;
    ulna_error error;
    assert_ok(ulna_file_read(path, &bytes, &error), &error);
    assert_int_equal(bytes.size, strlen(text));
    assert_memory_equal(bytes.data, text, bytes.size);
    assert_int_equal((uintptr_t)bytes.data % ULNA_BEST_ALIGNMENT, 0);
    free(bytes.data);
}

static int count_entries(void) {
    DIR *folder = opendir(".");
    int count = -2;
    while (folder && readdir(folder)) {
        count++;
    }
    assert_true(folder && closedir(folder) == 0);
    return count;
}

static void writing_keeps_links_and_modes(void **state) {
    assert_false(symlink("../art/real", "link"));
    put("link", "first");
    assert_false(chmod("../art/real", 0640));
    put("link", "second");
    assert_holds("../art/real", "second");
    struct stat status;
    assert_true(lstat("link", &status) == 0 && S_ISLNK(status.st_mode));
    assert_true(stat("link", &status) == 0 && (status.st_mode & 0777) == 0640);
}

static void a_failed_write_leaves_the_previous_file(void **state) {
    put("out", "old");
    struct rlimit usual;
    assert_false(getrlimit(RLIMIT_FSIZE, &usual));
    signal(SIGXFSZ, SIG_IGN);
    assert_false(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max}));
    ulna_error error;
    const ulna_result result = ulna_file_write("out", "too long", 8, &error);
    assert_false(setrlimit(RLIMIT_FSIZE, &usual));
    assert_int_equal(result, ULNA_ERROR_FILE);
    assert_mentions(error.message, "out: cannot write");
    assert_holds("out", "old");

    const char *const impossible[] = {"../art", "missing/out", "missing/", "out/below", ""};
    for (uint32_t i = 0; i < COUNT_OF(impossible); i++) {
        assert_int_equal(ulna_file_write(impossible[i], "x", 1, NULL), ULNA_ERROR_FILE);
    }
    assert_int_equal(count_entries(), 1);
}

static void pipes_are_read_and_written_in_place(void **state) {
    static char text[200000];
    memset(text, 'x', sizeof text - 1);
    assert_false(mkfifo("pipe", 0600));
    const pid_t writer = fork();
    if (writer == 0) {
        _exit(ulna_file_write("pipe", text, strlen(text), NULL) != ULNA_OK);
    }
    assert_holds("pipe", text);
    int status = 1;
    assert_true(waitpid(writer, &status, 0) == writer && status == 0);
}

static void standard_output_is_appended_to(void **state) {
    put("log", "before ");
    fflush(stdout);
    const int usual = dup(STDOUT_FILENO), log = open("log", O_WRONLY | O_APPEND);
    dup2(log, STDOUT_FILENO);
    const ulna_result result = ulna_file_write("/dev/stdout", "after", 5, NULL);
    dup2(usual, STDOUT_FILENO);
    assert_false(close(usual) || close(log) || result != ULNA_OK);
    assert_holds("log", "before after");
}

static void unreadable_files_are_named(void **state) {
    put("huge", "");
    assert_false(truncate("huge", (off_t)ULNA_MAX_FILE_SIZE + 1));
    static const char *const cases[][2] = {{"gone", "gone: cannot open"},
                                           {"../art", "../art: cannot read"},
                                           {"huge", "huge: the file is larger than the limit"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        ulna_bytes bytes;
        ulna_error error;
        assert_int_not_equal(ulna_file_read(cases[i][0], &bytes, &error), ULNA_OK);
        assert_mentions(error.message, cases[i][1]);
        assert_null(bytes.data);
    }
}

static void foreign_files_say_what_they_are(void **state) {
    static const char *const cases[][2] = {
        {"", "empty"},
        {"\xEF\xBB\xBF", "empty"},
        {"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
        {"\xFF\xFE{", "UTF-16"},
        {"PK\x03\x04", "zip"},
        {"BLENDER-v304", ".blend"},
        {"\x89PNG\r\n\x1A\n", "image"},
        {"Dear diary", "not a glTF, FBX, BVH or OBJ file"},
        {"{\n\"asset\": ", "truncated at line 2"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        put("hero.glb", cases[i][0]);
        ulna_model *model;
        ulna_error error;
        assert_int_equal(ulna_model_read("hero.glb", NULL, &model, &error), ULNA_ERROR_FORMAT);
        assert_mentions(error.message, cases[i][1]);
        assert_memory_equal(error.message, "hero.glb: ", 10);
    }
}

/* What becomes of an image that ../art/hero.FBX names: its bytes, or the one warning. */
static const char *image_outcome(const char *uri, const char *allowed) {
    char text[512];
    snprintf(text, sizeof text,
             "\xEF\xBB\xBF\r\n{\"asset\":{\"version\":\"2.0\"},"
             "\"images\":[{\"uri\":\"%s\"},{\"uri\":\"%s\"}]}",
             uri, uri);
    put("../art/hero.FBX", text);
    const ulna_read_options options = {.allowed_folders = &allowed,
                                       .allowed_folder_count = !!allowed};
    ulna_model *model;
    ulna_error error;
    assert_ok(ulna_model_read("../art/hero.FBX", &options, &model, &error), &error);
    const ulna_image *image = &model->images[1];
    assert_int_equal(model->warning_count, !image->bytes);
    /* A placeholder is an input too: fetching the real file must make the asset stale. */
    assert_int_equal(model->file_count, image->bytes || strcmp(uri, "lfs.png") == 0 ? 2 : 1);
    char *outcome = test_memory(512);
    snprintf(outcome, 512, "%.*s", image->bytes ? (int)image->size : 511,
             image->bytes ? (const char *)image->bytes : model->warnings[0]);
    ulna_model_destroy(model);
    return outcome;
}

static void references_stay_within_their_folders(void **state) {
    put("../art/a b+.png", "own");
    put("near.png", "working");
    put("../artful/far.png", "far");
    put("../art/lfs.png", "version https://git-lfs.github.com/spec/v1");
    assert_false(symlink("../artful", "../art/door") || symlink("loop", "../art/loop") ||
                 symlink("../artful/none.png", "../art/dangling") || mkfifo("../art/pipe", 0600));
    assert_string_equal(image_outcome("a%20b+.png", NULL), "own");
    assert_string_equal(image_outcome("..\\\\work\\\\near.png", NULL), "working");
    assert_string_equal(image_outcome("door/far.png", "../artful/"), "far");
    assert_mentions(image_outcome("gone.png", NULL), "\"gone.png\": no such file");
    assert_mentions(image_outcome("a%20b+.png%00.txt", NULL), "no such file");
    assert_mentions(image_outcome("pipe", NULL), "not a regular file");
    assert_mentions(image_outcome("lfs.png", NULL), "Git LFS");

    /* Whether the file is there makes no difference to the message. */
    char absolute[96];
    snprintf(absolute, sizeof absolute, "%s/artful/far.png", root);
    const char *const outside[] = {"../artful/far.png",
                                   "../artful/none.png",
                                   "door/far.png",
                                   "door/none.png",
                                   "dangling",
                                   "loop",
                                   absolute,
                                   "gone/../door/far.png"};
    const char *first = strstr(image_outcome(outside[0], NULL), "\" is");
    assert_mentions(first, "--allow-folder DIR");
    for (uint32_t i = 1; i < COUNT_OF(outside); i++) {
        assert_mentions(image_outcome(outside[i], NULL), first);
    }
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(writing_keeps_links_and_modes),
        IN_FOLDER(a_failed_write_leaves_the_previous_file),
        IN_FOLDER(pipes_are_read_and_written_in_place),
        IN_FOLDER(standard_output_is_appended_to),
        IN_FOLDER(unreadable_files_are_named),
        IN_FOLDER(foreign_files_say_what_they_are),
        IN_FOLDER(references_stay_within_their_folders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
