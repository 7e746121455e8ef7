/* ulna-bench's command line. */
#include "character.h"
#include "demo/clock.h"
#include "report.h"
#include "rows.h"

#include <dlfcn.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: ulna-bench [MODEL] [OPTION]...\n"
    "Times ulna on a glTF, FBX or BVH file, beside any other libraries that are plugged in.\n"
    "Without MODEL, it uses the built-in character.\n"
    "\n"
    "  --synthetic SIZES  make up the model, as in joints=300,clips=500; the sizes are joints,\n"
    "                     clips, frames, vertices, influences, morphs, scale, steps and dual\n"
    "  --save FILE        write that model as .glb, and time nothing\n"
    "  --only PREFIX      only the rows whose names begin so; may be repeated\n"
    "  --peer LIBRARY     a shared library that implements bench/peer.h; may be repeated\n"
    "  --isa NAME         run ulna on scalar, sse2, avx2, avx512 or neon\n"
    "  --seconds S        time for each side of each row (default 0.25)\n"
    "  --cpu-time         count this process's processor time, for a busy machine\n"
    "  --json             print JSON instead of a table\n"
    "  -h, --help         print this\n";

_Noreturn static void wrong_usage(const char *problem, const char *argument) {
    fprintf(stderr, "ulna-bench: %s '%s'; see ulna-bench --help\n", problem, argument);
    exit(2);
}

static void select_isa(const char *name) {
    for (ulna_isa isa = 0; isa < ULNA_ISA_COUNT; isa++) {
        if (strcmp(name, ulna_isa_name(isa)) == 0) {
            ulna_error error;
            bench_require(ulna_isa_select(isa, &error), &error);
            return;
        }
    }
    wrong_usage("no instruction set is called", name);
}

static double parse_seconds(const char *text) {
    char *end;
    const double seconds = strtod(text, &end);
    if (end == text || *end || !(seconds >= 0 && seconds <= 3600)) {
        wrong_usage("--seconds takes a number from 0 to 3600, not", text);
    }
    return seconds;
}

static void add_prefix(bench_session *bench, const char *prefix) {
    if (bench->prefix_count == BENCH_MAX_PREFIXES) {
        wrong_usage("too many prefixes at", prefix);
    }
    bench->prefixes[bench->prefix_count++] = prefix;
}

static void add_peer(bench_session *bench, const char *path) {
    if (bench->peer_count == BENCH_MAX_PEERS) {
        wrong_usage("too many peers at", path);
    }
    /* dlopen would look for a bare file name in the system's folders alone. */
    char *whole_path = realpath(path, NULL);
    if (!whole_path) {
        bench_fail("%s: %s", path, strerror(errno));
    }
    void *library = dlopen(whole_path, RTLD_NOW);
    free(whole_path);
    const peer_library *peer = library ? dlsym(library, "ulna_bench_peer") : NULL;
    if (!peer) {
        bench_fail("%s; a peer is a shared library that implements bench/peer.h", dlerror());
    }
    if (peer->version != PEER_VERSION) {
        bench_fail("%s: made for version %u of bench/peer.h, not %u; build it again", path,
                   peer->version, PEER_VERSION);
    }
    for (uint32_t i = 0; i < bench->peer_count; i++) {
        if (strcmp(peer->name, bench->peers[i]->name) == 0) {
            wrong_usage("two peers are called", peer->name);
        }
    }
    bench->peers[bench->peer_count++] = peer;
}

typedef struct wishes {
    bool json, synthetic;
    bench_recipe recipe;
    const char *save;
} wishes;

static wishes parse_options(int argc, char **argv, bench_session *bench) {
    static const struct option options[] = {{"only", required_argument, NULL, 'o'},
                                            {"peer", required_argument, NULL, 'p'},
                                            {"isa", required_argument, NULL, 'i'},
                                            {"seconds", required_argument, NULL, 's'},
                                            {"cpu-time", no_argument, NULL, 'c'},
                                            {"json", no_argument, NULL, 'j'},
                                            {"synthetic", required_argument, NULL, 'y'},
                                            {"save", required_argument, NULL, 'w'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    wishes wished = {0};
    for (int option; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
        switch (option) {
        case 'o':
            add_prefix(bench, optarg);
            break;
        case 'p':
            add_peer(bench, optarg);
            break;
        case 'i':
            select_isa(optarg);
            break;
        case 's':
            bench->seconds = parse_seconds(optarg);
            break;
        case 'c':
            bench->clock = demo_processor_seconds;
            break;
        case 'j':
            wished.json = true;
            break;
        case 'y':
            wished.synthetic = true;
            if (!bench_recipe_parse(optarg, &wished.recipe)) {
                wrong_usage("a size is unknown or out of range in", optarg);
            }
            break;
        case 'w':
            wished.save = optarg;
            break;
        case 'h':
            fputs(usage, stdout);
            exit(0);
        default:
            wrong_usage(option == ':' ? "a value must follow" : "unknown option", argv[optind - 1]);
        }
    }
    if (argc - optind + wished.synthetic > 1) {
        wrong_usage("one model at a time, so not also", argv[optind + !wished.synthetic]);
    }
    if (wished.save && !wished.synthetic) {
        wrong_usage("only a model from --synthetic can be saved as", wished.save);
    }
    return wished;
}

int main(int argc, char **argv) {
    bench_subject subject = {.path = ULNA_CHARACTER_NAME,
                             .file = ulna_character_glb,
                             .file_size = ulna_character_glb_size};
    bench_report report = {0};
    bench_session bench = {.subject = &subject,
                           .scope = "",
                           .seconds = 0.25,
                           .clock = demo_wall_seconds,
                           .report = &report};
    const wishes wished = parse_options(argc, argv, &bench);

    ulna_error error;
    if (wished.synthetic) {
        subject = bench_synthetic_subject(&wished.recipe);
    } else if (optind < argc) {
        ulna_bytes file;
        bench_require(ulna_file_read(argv[optind], &file, &error), &error);
        subject = (bench_subject){argv[optind], file.data, file.size, .own_file = file};
    }
    if (wished.save) {
        bench_require(ulna_file_write(wished.save, subject.file, subject.file_size, &error),
                      &error);
        bench_subject_release(&subject);
        return 0;
    }
    report.rows = wished.json ? json_array() : NULL;

#define RUN_GROUP(name) name(&bench);
    BENCH_GROUPS(RUN_GROUP)

    if (report.row_count == 0) {
        fprintf(stderr, "ulna-bench: no row for %s begins with '%s'\n", subject.path,
                bench.prefixes[0]);
    }
    bench_report_finish(&report);
    ulna_arena_release(&bench.arena);
    bench_subject_release(&subject);
    return 0;
}
