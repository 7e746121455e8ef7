/* replay TARGET FILE...: runs a fuzz target on files, and prints the paths of those that opened. */
#include "fuzz/targets.h"
#include "fuzz/use.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    fuzz_function *target = fuzz_find(argc > 1 ? argv[1] : "");
    for (int i = 2; i < argc; i++) {
        ulna_bytes file;
        ulna_error error;
        fprintf(stderr, "%s\n", argv[i]);
        require_ok(ulna_file_read(argv[i], &file, &error), &error);
        if (target(file.data, file.size)) {
            puts(argv[i]);
        }
        free(file.data);
    }
    return EXIT_SUCCESS;
}
