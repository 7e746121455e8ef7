#include "import/base/limits.h"
#include "import/meshlets/job.h"

enum { FACES_FOR_A_THREAD = 1024 };

/* Why a mesh takes the classic path, as far as its description tells; or NULL. */
static const char *unsuited(const meshlets_job *job) {
    if (job->info.skinning == ULNA_SKINNING_DUAL_QUATERNION && job->info.max_influences > 1) {
        return "it is skinned with dual quaternions";
    }
    for (uint32_t i = 0; i < job->info.part_count; i++) {
        if (job->info.parts[i].index_count &&
            part_material(job, i).alpha_mode != ULNA_ALPHA_BLEND) {
            return NULL;
        }
    }
    return "its materials blend";
}

static bool build_mesh(const meshlets_shared *shared, const ulna_mesh *mesh, uint32_t index,
                       ulna_arena *arena, ulna_built_meshlets *built, ulna_error *error) {
    static bool (*const steps[])(meshlets_job *) = {ulna_meshlets_read, ulna_meshlets_probe,
                                                    ulna_meshlets_weld, ulna_meshlets_make_levels};
    meshlets_job job = {
        .shared = shared, .mesh = mesh, .info = ulna_mesh_describe(mesh), .error = error};
    job.classic_reason = unsuited(&job);
    bool done = true;
    for (size_t i = 0; i < sizeof steps / sizeof *steps && done && !job.classic_reason; i++) {
        done = steps[i](&job);
    }
    if (done && !job.classic_reason) {
        built->blobs[built->count] = ulna_meshlets_write(&job, index, arena);
        done = built->blobs[built->count++] != NULL;
    }
    built->classic_reasons[index] = job.classic_reason;
    ulna_crew_clear(shared->crew);
    ulna_arena_release(&job.arena);
    if (!done) {
        ulna_error_prefix(error, "the meshlets of \"%s\", which --no-meshlets leaves out",
                          job.info.name);
    }
    return done;
}

/* No more threads than the largest mesh has work for. */
static uint32_t useful_threads(const ulna_built_meshes *meshes, uint32_t threads) {
    uint32_t most = 1;
    for (uint32_t i = 0; i < meshes->mesh_count; i++) {
        const uint32_t useful =
            ulna_mesh_describe(meshes->meshes[i]).index_count / 3 / FACES_FOR_A_THREAD;
        most = useful > most ? useful : most;
    }
    threads = ulna_pool_thread_count(threads);
    return threads < most ? threads : most;
}

ulna_result ulna_meshlets_build(ulna_model *model, const ulna_built_meshes *meshes,
                                uint32_t threads, ulna_arena *arena, ulna_built_meshlets *built,
                                ulna_error *error) {
    const uint32_t slot_count = meshes->skin.slot_count;
    ulna_arena scratch = {0};
    meshlets_crew crew = {0};
    const meshlets_shared shared = {
        .model = model,
        .skin = meshes->skin,
        .crew = &crew,
        .slots = ULNA_NEW(&scratch, slot_count, tally, error),
        .targets = ULNA_NEW(&scratch, ULNA_MAX_MORPHS, tally, error),
        .touched = ULNA_NEW(&scratch, slot_count + ULNA_MAX_MORPHS, uint32_t, error),
        .joint_slots = ULNA_NEW(&scratch, model->node_count, uint32_t, error),
        .palettes = ulna_arena_allocate(&scratch, slot_count, sizeof *shared.palettes, error)};
    *built = (ulna_built_meshlets){
        .blobs = ULNA_NEW(arena, meshes->mesh_count, const ulna_meshlets *, error),
        .classic_reasons = ULNA_NEW(model->arena, meshes->mesh_count, const char *, error)};
    bool done = shared.slots && shared.targets && shared.touched && shared.joint_slots &&
                shared.palettes && built->blobs && built->classic_reasons &&
                ulna_crew_create(useful_threads(meshes, threads), &scratch, &crew, error);
    for (uint32_t i = 0; done && i < meshes->mesh_count; i++) {
        done = build_mesh(&shared, meshes->meshes[i], i, arena, built, error);
    }
    ulna_crew_destroy(&crew);
    ulna_arena_release(&scratch);
    return done ? ULNA_OK : ulna_failure(error);
}
