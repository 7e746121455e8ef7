/* The systems, on any number of threads, against the same work done by hand. */
#include "support/sample_model.h"
#include "support/stage.h"
#include "ulna/pool.h"

enum { CROWD = 300, FRAMES = 6, MOST_MATRICES = 16 };

static const ulna_asset *asset;
static const ulna_skeleton *skeleton;
static const ulna_animator *animator;
static const ulna_figure *figure;

static int load(void **state) {
    ulna_model *model = sample_model();
    asset = build_asset(model, NULL);
    ulna_model_destroy(model);
    skeleton = ulna_asset_skeleton(asset);
    animator = actor_of((ulna_animator_desc){.asset = asset, .skeleton = skeleton}).animator;
    figure = figure_from((ulna_figure_desc){.asset = asset});
    return 0;
}

/* Running either twice, in the other order or with another step shows in the result. */
static void lift(const void *job, const ulna_posing *posing) {
    ulna_transform spine = ulna_pose_joint(posing->pose, SAMPLE_SPINE);
    spine.translation.y += (float)ulna_time_to_seconds(posing->step) + posing->world->m[0][3];
    ulna_pose_set_joint(posing->pose, SAMPLE_SPINE, &spine);
}

static void follow(const void *job, const ulna_posing *posing) {
    ulna_transform head = ulna_pose_joint(posing->pose, SAMPLE_HEAD);
    head.translation.z += posing->model[SAMPLE_SPINE].m[1][3];
    ulna_pose_set_joint(posing->pose, SAMPLE_HEAD, &head);
}

static const ulna_processor PROCESSORS[] = {{lift, NULL}, {follow, NULL}};
static const ulna_matrix WORLD = {{{1, 0, 0, 0.25F}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

static ulna_character random_character(uint64_t *seed, uint32_t handle) {
    static const float blends[] = {-1, 0, 0.3F, 0.9F, 1, 2};
    ulna_character made = {.object = {.handle = handle, .figure = figure}, .world = &WORLD};
    const uint32_t source = random_below(seed, 6);
    if (source < 2) {
        made.animator = animator;
        made.logic = ulna_logic_create(animator, test_memory(ulna_logic_size(animator)));
        ulna_animator_advance(animator, made.logic, random_below(seed, ULNA_SECOND), NULL);
        if (source == 1) {
            made.tween =
                ulna_tween_create(animator, handle, test_memory(ulna_tween_size(animator)));
            made.interval = ULNA_SECOND / 10;
        }
    } else if (source < 4) {
        for (uint32_t i = 0; i + 1 < source; i++) {
            made.clips[i].binding = rig_bind(ulna_asset_clip(asset, i), skeleton, NULL);
            made.clips[i].time = random_below(seed, ULNA_SECOND);
        }
        made.blend = blends[random_below(seed, COUNT_OF(blends))];
    } else if (source == 4) {
        made.own_pose = rig_random_pose(skeleton, seed);
    }
    made.processors = PROCESSORS;
    made.processor_count = random_below(seed, 3);
    made.kept_pose = random_below(seed, 2) ? test_memory(ulna_pose_size(skeleton)) : NULL;
    return made;
}

static ulna_character *random_crowd(uint64_t seed) {
    ulna_character *crowd = test_memory(CROWD * sizeof *crowd);
    for (uint32_t i = 0; i < CROWD; i++) {
        crowd[i] = random_character(&seed, i + 1);
    }
    return crowd;
}

static void pose_by_hand(const ulna_character *who, ulna_time step, ulna_pose *pose) {
    static void *scratch;
    scratch = scratch ? scratch : test_memory(ulna_animator_scratch_size(animator));
    ulna_pose_copy(who->own_pose ? who->own_pose : ulna_skeleton_rest_pose(skeleton), pose);
    if (who->animator) {
        const ulna_pose_job job = {.scratch = scratch};
        ulna_animator_advance(animator, who->logic, step, NULL);
        if (who->tween) {
            ulna_animator_pose_every(animator, who->logic, who->interval, who->tween, &job, pose);
        } else {
            ulna_animator_pose(animator, who->logic, &job, pose);
        }
    }
    const bool two = who->clips[1].binding;
    if (who->clips[0].binding) {
        const ulna_clip_time *first = &who->clips[two && who->blend >= 1];
        ulna_binding_sample(first->binding, first->time, pose);
    }
    if (two && who->blend > 0 && who->blend < 1) {
        ulna_binding_sample(who->clips[1].binding, who->clips[1].time, scratch);
        ulna_pose_override(skeleton, &(ulna_pose_layer){scratch, who->blend, NULL}, pose);
    }
}

static void assert_upload(const stage *on, const ulna_offer *offer, const ulna_pose *pose) {
    ulna_matrix model[MOST_MATRICES], palette[MOST_MATRICES];
    const ulna_skin skin = ulna_asset_skin(asset);
    ulna_pose_to_model(skeleton, pose, model);
    ulna_palette_compute(&skin, model, palette);
    assert_int_equal(offer->slot_count, skin.slot_count);
    assert_memory_equal(on->ring + offer->palette, palette, skin.slot_count * sizeof *palette);
    assert_int_equal(offer->weight_count, 2);
    assert_memory_equal((const float *)on->ring + offer->weights,
                        ulna_mesh_morph_weights(ulna_asset_mesh(asset, 0), skeleton, pose),
                        2 * sizeof(float));
}

/* Halves of the crowd animate side by side; then come the other systems, one after another. */
static void play_split(ulna_update whole, ulna_pool *pool) {
    ulna_update updates[] = {whole, whole, whole, whole};
    updates[0].systems = updates[1].systems = ULNA_SYSTEM_ANIMATE;
    updates[0].character_count = updates[1].character_count = CROWD / 2;
    updates[1].characters += CROWD / 2;
    updates[2].systems = ULNA_SYSTEM_PROCESS;
    updates[3].systems = ULNA_SYSTEM_SKIN;
    const ulna_job_handle half = ulna_frame_schedule(&updates[0], 0);
    ulna_frame_run(&updates[1]);
    ulna_pool_wait(pool, ulna_frame_schedule(&updates[3], ulna_frame_schedule(&updates[2], half)));
}

static void check_crowd(uint32_t threads, bool split) {
    ulna_pool *pool;
    assert_int_equal(ulna_pool_create(threads, &pool, NULL), ULNA_OK);
    stage *on = stage_of(CROWD * MOST_MATRICES,
                         (ulna_frame_desc){.scheduler = ulna_pool_scheduler(pool),
                                           .scratch_size = ulna_frame_scratch_size(skeleton)});
    on->meshlets.end_handle = CROWD / 3;
    ulna_character *crowd = random_crowd(7), *twins = random_crowd(7);
    ulna_pose *pose = rig_rest_pose(skeleton);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        const ulna_update update = {on->frame, 0, CROWD, crowd, ULNA_SECOND / (20 + frame)};
        ulna_frame_begin(on->frame);
        if (split) {
            play_split(update, pool);
        } else {
            ulna_pool_wait(pool, ulna_frame_schedule(&update, 0));
        }
        assert_ok(ulna_frame_end(on->frame, &on->counters, &on->error), &on->error);
        assert_int_equal(on->counters.skinned, CROWD);
        for (uint32_t i = 0; i < CROWD; i++) {
            ulna_matrix model[MOST_MATRICES];
            pose_by_hand(&twins[i], update.step, pose);
            ulna_pose_process(PROCESSORS, twins[i].processor_count,
                              &(ulna_posing){skeleton, pose, model, &WORLD, update.step});
            const stage_feature *owner = i + 1 < CROWD / 3 ? &on->meshlets : &on->classic;
            const ulna_offer *offer = &owner->offers[i + 1];
            assert_int_equal(offer->palette * sizeof(ulna_matrix),
                             on->counters.offset + i * ulna_figure_upload_size(figure));
            assert_upload(on, offer, pose);
            if (crowd[i].kept_pose) {
                assert_upload(on, offer, crowd[i].kept_pose);
            }
        }
    }
    ulna_pool_destroy(pool);
}

static void any_number_of_threads_gives_the_same_bits(void **state) {
    for (uint32_t threads = 1; threads <= 8; threads += threads / 2 + 1) {
        check_crowd(threads, false);
        check_crowd(threads, true);
    }
}

typedef struct job_log {
    ulna_job_desc jobs[4];
    ulna_job_handle dependencies[4];
    uint32_t count;
} job_log;

static ulna_job_handle note_job(void *user, const ulna_job_desc *job, ulna_job_handle dependency) {
    job_log *log = user;
    log->jobs[log->count] = *job;
    log->dependencies[log->count] = dependency;
    return 100 + log->count++;
}

static void jobs_wait_for_their_dependency_and_may_be_cut_anywhere(void **state) {
    job_log log = {0};
    stage *on =
        stage_of(CROWD * MOST_MATRICES, (ulna_frame_desc){.scheduler = {note_job, &log, 3}});
    const ulna_update update = {on->frame, 0, CROWD, random_crowd(3), ULNA_SECOND / 30};
    ulna_frame_begin(on->frame);
    const ulna_job_handle last = ulna_frame_schedule(&update, 42);
    assert_int_equal(last, 100 + log.count - 1);
    assert_int_equal(on->classic.asked, 0);
    const ulna_access declared = ulna_systems_access(ULNA_SYSTEM_ALL);
    for (uint32_t i = 0; i < log.count; i++) {
        const ulna_job_desc *job = &log.jobs[i];
        assert_int_equal(log.dependencies[i], i ? 100 + i - 1 : 42);
        assert_int_equal(job->access.writes & ~declared.writes, 0);
        assert_int_equal(job->access.reads & ~(declared.reads | declared.writes), 0);
        for (uint32_t item = job->count; item-- > 0;) {
            job->run(job->context, item, item + 1, item % 3);
        }
    }
    assert_ok(ulna_frame_end(on->frame, &on->counters, &on->error), &on->error);

    stage *direct = stage_of(CROWD * MOST_MATRICES, (ulna_frame_desc){0});
    const ulna_update same = {direct->frame, 0, CROWD, random_crowd(3), update.step};
    ulna_frame_begin(direct->frame);
    assert_int_equal(ulna_frame_schedule(&same, 0), 0);
    assert_int_equal(on->counters.size, CROWD * ulna_figure_upload_size(figure));
    assert_memory_equal(on->ring, direct->ring, on->counters.size);
}

static void systems_write_only_what_they_declare(void **state) {
    for (uint32_t system = ULNA_SYSTEM_ANIMATE; system <= ULNA_SYSTEM_SKIN; system *= 2) {
        stage *on = stage_of(CROWD * MOST_MATRICES, (ulna_frame_desc){0});
        ulna_character *crowd = random_crowd(5), *twins = random_crowd(5);
        const ulna_update update = {NULL, system, CROWD, crowd, ULNA_SECOND / 30};
        assert_ok(stage_play(on, update), &on->error);
        uint32_t written = on->classic.asked ? ULNA_DATA_RENDERER : 0;
        for (uint32_t i = 0; i < CROWD; i++) {
            const ulna_character *now = &crowd[i], *before = &twins[i];
            if (now->logic && memcmp(now->logic, before->logic, ulna_logic_size(animator)) != 0) {
                written |= ULNA_DATA_LOGIC;
            }
            written |= now->object.upload.frame ? ULNA_DATA_OBJECTS : 0;
            written |= now->progress.kept ? ULNA_DATA_POSES : 0;
        }
        assert_int_equal(written, ulna_systems_access(system).writes);
    }
}

static void a_skipped_character_holds_its_pose_and_then_catches_up(void **state) {
    const actor kind = actor_of((ulna_animator_desc){
        .skeleton = skeleton,
        CLIPS(clip_of((move){"walk", 10, .to.translation = {10, 0, 0}, .events = "a0.5 b2.5"}))});
    ulna_fired_event events[4];
    ulna_step step = {.events = events, .capacity = COUNT_OF(events)};
    ulna_character who = {.object = {.handle = 1, .figure = figure},
                          .animator = kind.animator,
                          .logic = kind.logic,
                          .step = &step,
                          .processors = PROCESSORS,
                          .processor_count = 1,
                          .world = &WORLD,
                          .kept_pose = kind.pose};
    const float rest = ulna_skeleton_joint(skeleton, SAMPLE_SPINE).rest.translation.y;
    static const float places[] = {1, 1, 1, 4}, steps[] = {1, 1, 1, 3};
    stage *on = stage_of(MOST_MATRICES, (ulna_frame_desc){0});
    for (int frame = 0; frame < 4; frame++) {
        who.skip = frame == 1 || frame == 2;
        assert_ok(stage_play(on, (ulna_update){NULL, 0, 1, &who, ULNA_SECOND}), &on->error);
        assert_near(actor_x(&kind), places[frame], 1e-4);
        assert_near(ulna_pose_joint(kind.pose, SAMPLE_SPINE).translation.y,
                    rest + steps[frame] + 0.25, 1e-4);
        assert_int_equal(step.event_count, !who.skip);
        assert_upload(on, &on->classic.offers[1], kind.pose);
    }
}

/* The rig has the asset's joints in another order, without its hat and its morph weights. */
static void attachments_share_the_pose_of_another_rig(void **state) {
    ulna_joint joints[4] = {{"extra", ULNA_NONE, AT_REST}};
    for (uint32_t i = 0; i < 3; i++) {
        joints[i + 1] = ulna_skeleton_joint(skeleton, i);
        joints[i + 1].parent = i;
    }
    const ulna_skeleton *rig = rig_create(joints, 4);
    uint64_t seed = 9;
    ulna_pose *own = rig_rest_pose(rig), *expected = rig_rest_pose(skeleton);
    const ulna_transform turned = rig_random_transform(&seed);
    ulna_pose_set_joint(own, SAMPLE_SPINE + 1, &turned);
    ulna_pose_set_joint(expected, SAMPLE_SPINE, &turned);
    ulna_drawable armour = {
        .handle = 2, .figure = figure_from((ulna_figure_desc){.asset = asset, .skeleton = rig})};
    ulna_character who = {.object = {.handle = 1, .figure = figure_of_joints(rig)},
                          .attachments = &armour,
                          .attachment_count = 1,
                          .own_pose = own};
    stage *on = stage_of(2 * MOST_MATRICES, (ulna_frame_desc){0});
    on->classic.first_handle = 2;
    assert_ok(stage_play(on, (ulna_update){NULL, 0, 1, &who, 0}), &on->error);
    assert_int_equal(on->counters.skinned, 1);

    const ulna_offer *offer = &on->classic.offers[2];
    const ulna_skin skin = ulna_asset_skin(asset);
    ulna_matrix model[MOST_MATRICES], palette[MOST_MATRICES];
    ulna_pose_to_model(skeleton, expected, model);
    ulna_palette_compute(&skin, model, palette);
    for (uint32_t i = 0; i < skin.slot_count * 12; i++) {
        assert_near(on->ring[offer->palette + i / 12].m[i % 12 / 4][i % 4],
                    palette[i / 12].m[i % 12 / 4][i % 4], 1e-4);
    }
    assert_memory_equal((const float *)on->ring + offer->weights,
                        ulna_mesh_morph_weights(ulna_asset_mesh(asset, 0), skeleton, expected),
                        2 * sizeof(float));
    assert_int_equal(ulna_figure_first_weight(armour.figure, 1), 2);
}

static void a_level_of_detail_keeps_its_motion_vectors(void **state) {
    const float keep[MOST_MATRICES] = {1, 1};
    const ulna_detail_desc fewer = {skeleton, ulna_asset_skin(asset), keep};
    const size_t size = ulna_detail_size(&fewer);
    const ulna_detail *detail;
    assert_int_equal(ulna_detail_create(&fewer, test_memory(size), size, &detail, NULL), ULNA_OK);
    actor near = actor_of((ulna_animator_desc){.asset = asset, .skeleton = skeleton});
    ulna_character who = {.object = {.handle = 1, .figure = figure},
                          .animator = near.animator,
                          .logic = near.logic,
                          .kept_pose = near.pose};
    stage *on = stage_of(MOST_MATRICES, (ulna_frame_desc){0});
    const ulna_update update = {NULL, 0, 1, &who, ULNA_SECOND / 3};
    assert_ok(stage_play(on, update), &on->error);
    const ulna_offer before = on->classic.offers[1];

    who.skip = true;
    who.detail =
        actor_of((ulna_animator_desc){.asset = asset, .skeleton = skeleton, .detail = detail})
            .animator;
    who.object.figure = figure_from(
        (ulna_figure_desc){asset, ulna_detail_skeleton(detail), ulna_detail_skin(detail)});
    assert_ok(stage_play(on, update), &on->error);
    const ulna_offer *after = &on->classic.offers[1];
    assert_int_equal(after->previous_palette, before.palette);
    assert_int_equal(after->previous_weights, before.weights);
    /* The clip moves only joints that were kept. */
    for (uint32_t slot = 0; slot < after->slot_count; slot++) {
        assert_near(on->ring[after->palette + slot].m[0][3],
                    on->ring[before.palette + slot].m[0][3], 1e-4);
    }
}

static void figures_refuse_skins_that_do_not_fit(void **state) {
    const ulna_skin skin = ulna_asset_skin(asset);
    const ulna_skeleton *stranger = rig_named((const char *[]){"stranger", NULL});
    const ulna_figure_desc descs[] = {
        {.skin = skin},
        {.asset = asset, .skin = {skin.joints, skin.inverse_binds, 1}},
        {.skeleton = stranger, .skin = skin},
        {.asset = asset, .skeleton = stranger}};
    for (uint32_t i = 0; i < COUNT_OF(descs); i++) {
        const size_t size = ulna_figure_size(&descs[i]);
        const ulna_figure *made = figure;
        assert_int_not_equal(ulna_figure_create(&descs[i], test_memory(size), size, &made, NULL),
                             ULNA_OK);
        assert_null(made);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_threads_gives_the_same_bits),
        cmocka_unit_test(jobs_wait_for_their_dependency_and_may_be_cut_anywhere),
        cmocka_unit_test(systems_write_only_what_they_declare),
        cmocka_unit_test(a_skipped_character_holds_its_pose_and_then_catches_up),
        cmocka_unit_test(attachments_share_the_pose_of_another_rig),
        cmocka_unit_test(a_level_of_detail_keeps_its_motion_vectors),
        cmocka_unit_test(figures_refuse_skins_that_do_not_fit),
    };
    return cmocka_run_group_tests(tests, load, NULL);
}
