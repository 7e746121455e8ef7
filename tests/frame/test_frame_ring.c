/* Palettes are per frame, and the join is the render handle. */
#include "support/gltf_fixture.h"
#include "support/stage.h"

enum { SLOTS = 2 };

/* Characters of one kind, with handles from 1. Joint 0 starts at x = 4 and moves 1 a second. */
static ulna_character *walkers(uint32_t count) {
    const actor kind =
        actor_of((ulna_animator_desc){CLIPS(clip_of((move){.name = "walk",
                                                           .seconds = 100,
                                                           .from.translation = {4, 0, 0},
                                                           .to.translation = {104, 0, 0}}))});
    const ulna_figure *figure = figure_of_joints(ulna_animator_skeleton(kind.animator));
    ulna_character *characters = test_memory(count * sizeof *characters);
    for (uint32_t i = 0; i < count; i++) {
        void *logic = test_memory(ulna_logic_size(kind.animator));
        characters[i] = (ulna_character){.object = {.handle = i + 1, .figure = figure},
                                         .animator = kind.animator,
                                         .logic = ulna_logic_create(kind.animator, logic)};
    }
    return characters;
}

static ulna_update second_of(ulna_character *characters, uint32_t count) {
    return (ulna_update){.characters = characters, .character_count = count, .step = ULNA_SECOND};
}

static void play(stage *on, ulna_character *characters, uint32_t count) {
    assert_ok(stage_play(on, second_of(characters, count)), &on->error);
}

static void assert_drawn(const stage *on, uint64_t handle, float x, float motion) {
    const ulna_offer *offer = &on->classic.offers[handle];
    assert_int_equal(offer->handle, handle);
    const float now = on->ring[offer->palette].m[0][3];
    assert_near(now, x, 1e-4);
    assert_near(now - on->ring[offer->previous_palette].m[0][3], motion, 1e-4);
}

static void palettes_are_never_stale_or_unset(void **state) {
    for (int variant = 0; variant < 4; variant++) {
        stage *on = stage_of(2 * SLOTS, (ulna_frame_desc){0});
        ulna_character *pair = walkers(2);
        const ulna_skeleton *skeleton = ulna_animator_skeleton(pair->animator);
        pair[0].kept_pose = variant & 1 ? test_memory(ulna_pose_size(skeleton)) : NULL;
        pair[1] =
            (ulna_character){.object = pair[1].object,
                             .clips = {{rig_bind(clip_holding("held", -5), skeleton, NULL), 0}}};
        static const float places[] = {5, 6, 6}, motions[] = {0, 1, 0};
        for (int frame = 0; frame < 3; frame++) {
            ulna_update update = second_of(pair, 2);
            if (frame == 2 && variant & 2) {
                update.systems = ULNA_SYSTEM_SKIN;
            } else if (frame == 2) {
                pair[0].skip = true;
            }
            assert_ok(stage_play(on, update), &on->error);
            assert_drawn(on, 1, places[frame], motions[frame]);
            assert_drawn(on, 2, -5, 0);
        }
    }
}

static void new_room_for_a_kept_pose_is_filled_before_it_is_drawn(void **state) {
    stage *on = stage_of(SLOTS, (ulna_frame_desc){0});
    ulna_character *walker = walkers(1);
    for (int frame = 0; frame < 2; frame++) {
        walker->kept_pose = rig_rest_pose(ulna_animator_skeleton(walker->animator));
        walker->skip = frame;
        play(on, walker, 1);
        assert_drawn(on, 1, 5, 0);
    }
}

static void a_frame_without_the_system_skins_nothing(void **state) {
    stage *on = stage_of(SLOTS, (ulna_frame_desc){0});
    ulna_character *walker = walkers(1);
    play(on, walker, 1);
    ulna_update update = second_of(walker, 1);
    update.systems = ULNA_SYSTEM_ANIMATE | ULNA_SYSTEM_PROCESS;
    assert_ok(stage_play(on, update), &on->error);
    assert_int_equal(on->classic.offers[1].handle, 0);
    assert_int_equal(on->counters.skinned, 0);
    assert_int_equal(on->counters.size, 0);
    play(on, walker, 1);
    assert_drawn(on, 1, 7, 0);
}

static void the_previous_palette_follows_the_object(void **state) {
    stage *on = stage_of(3 * SLOTS, (ulna_frame_desc){0});
    ulna_character *three = walkers(3);
    play(on, three + 2, 1);
    play(on, three + 1, 2);
    assert_drawn(on, 2, 5, 0);
    assert_drawn(on, 3, 6, 1);

    const ulna_character moved = three[2];
    three[2] = three[0];
    three[0] = moved;
    three[1].object.handle = 9;
    play(on, three, 3);
    assert_drawn(on, 3, 7, 1);
    assert_drawn(on, 9, 6, 0);
    assert_drawn(on, 1, 5, 0);

    memset(&three[0].object.upload, 0, sizeof three[0].object.upload);
    play(on, three, 1);
    assert_drawn(on, 3, 8, 0);
    play(on, three, 3);
    assert_drawn(on, 3, 9, 1);
    assert_drawn(on, 9, 7, 0);
}

static void frames_in_flight_are_not_overwritten(void **state) {
    for (uint32_t in_flight = 1; in_flight <= 4; in_flight++) {
        stage *on = stage_of(16, (ulna_frame_desc){.frames_in_flight = in_flight});
        ulna_character *crowd = walkers(8);
        ulna_offer offers[12];
        for (uint32_t frame = 0; frame < COUNT_OF(offers); frame++) {
            play(on, crowd, 8);
            offers[frame] = on->classic.offers[8];
            assert_int_equal(on->counters.size, 16 * sizeof(ulna_matrix));
            assert_int_equal(on->counters.offset,
                             on->classic.offers[1].palette * sizeof(ulna_matrix));
            for (uint32_t age = 0; age < in_flight && age < frame; age++) {
                const ulna_offer *old = &offers[frame - age];
                assert_near(on->ring[old->palette].m[0][3], 5 + frame - age, 1e-4);
                assert_near(on->ring[old->previous_palette].m[0][3], 4 + frame - age, 1e-4);
            }
        }
    }
}

static void a_full_buffer_is_reported_and_not_overrun(void **state) {
    stage *on = stage_of(16, (ulna_frame_desc){0});
    ulna_character *crowd = walkers(11);
    for (uint32_t frame = 0; frame < 3; frame++) {
        memset(on->ring, 0x55, on->ring_size);
        assert_int_equal(stage_play(on, second_of(crowd, 11)), ULNA_ERROR_LIMIT);
        assert_mentions(on->error.message, "3 objects");
        assert_int_equal(on->counters.skinned, 8);
        assert_int_equal(on->counters.dropped, 3);
        assert_int_equal(on->counters.needed_size, sizeof(ulna_matrix) * 11 * SLOTS);
        assert_int_equal(on->classic.asked, 8);
        for (size_t at = 0; at < on->ring_size; at++) {
            if (at - on->counters.offset >= on->counters.size) {
                assert_int_equal(((const unsigned char *)on->ring)[at], 0x55);
            }
        }
    }
    play(on, crowd + 10, 1);
    assert_drawn(on, 11, 8, 0);
}

static void meshlets_are_asked_first_and_bad_wiring_is_counted(void **state) {
    stage *on = stage_of(16, (ulna_frame_desc){0});
    on->meshlets.end_handle = 3;
    on->classic.end_handle = 6;
    ulna_character *crowd = walkers(8);
    crowd[6].object.handle = 0;
    crowd[7].object.figure = NULL;
    play(on, crowd, 8);
    assert_int_equal(on->meshlets.asked, 6);
    assert_int_equal(on->classic.asked, 4);
    assert_int_equal(on->counters.skinned, 5);
    assert_int_equal(on->counters.virtualized, 2);
    assert_int_equal(on->counters.unjoined, 3);
    assert_int_equal(on->counters.size, sizeof(ulna_matrix) * 5 * SLOTS);
    assert_int_equal(on->classic.offers[2].handle, 0);
    assert_near(on->ring[on->meshlets.offers[2].palette].m[0][3], 5, 1e-4);
    assert_int_equal(on->classic.offers[4].palette,
                     on->classic.offers[3].palette + on->classic.offers[3].stride);
}

static void absent_features_are_harmless(void **state) {
    ulna_frame_desc desc = {.ring_size = ulna_frame_ring_size(SLOTS * sizeof(ulna_matrix), 0)};
    desc.ring = test_memory(desc.ring_size);
    const size_t size = ulna_frame_size(&desc);
    stage *on = memset(test_memory(sizeof *on), 0, sizeof *on);
    assert_ok(ulna_frame_create(&desc, test_memory(size), size, &on->frame, &on->error),
              &on->error);
    play(on, walkers(2), 2);
    assert_int_equal(on->counters.skinned, 0);
    assert_int_equal(on->counters.unjoined, 2);
}

static void assert_refusal(stage *on, ulna_character character, const char *words) {
    assert_int_equal(stage_play(on, second_of(&character, 1)), ULNA_ERROR_ARGUMENT);
    assert_mentions(on->error.message, words);
    assert_int_equal(on->counters.refused, 1);
    assert_int_equal(on->classic.asked, 0);
}

static void contradictions_are_refused_by_name(void **state) {
    stage *on = stage_of(16, (ulna_frame_desc){0});
    ulna_character good = *walkers(1);
    const ulna_skeleton *skeleton = ulna_animator_skeleton(good.animator);
    good.kept_pose = test_memory(ulna_pose_size(skeleton));
    uint64_t seed = 1;
    const ulna_skeleton *other = rig_random(&seed, 40);

    ulna_character bad = good;
    bad.logic = NULL;
    assert_refusal(on, bad, "logic");
    bad = good;
    bad.own_pose = ulna_skeleton_rest_pose(skeleton);
    assert_refusal(on, bad, "more than one");
    bad = good;
    bad.object.figure = figure_of_joints(other);
    assert_refusal(on, bad, "another skeleton");
    bad = (ulna_character){.object = good.object, .own_pose = ulna_skeleton_rest_pose(other)};
    assert_refusal(on, bad, "own pose");
    bad = (ulna_character){.object = good.object};
    bad.clips[1].binding = rig_bind(clip_holding("held", 1), skeleton, NULL);
    assert_refusal(on, bad, "second clip");
    assert_refusal(stage_of(16, (ulna_frame_desc){.scratch_size = 64}), good, "scratch_size");

    stage *unbegun = stage_of(16, (ulna_frame_desc){0});
    ulna_frame_run(&(ulna_update){unbegun->frame, 0, 1, &good, 0});
    assert_int_equal(ulna_frame_end(unbegun->frame, NULL, &on->error), ULNA_ERROR_ARGUMENT);
    assert_mentions(on->error.message, "ulna_frame_begin");
}

static void bad_descriptions_are_refused(void **state) {
    const ulna_frame_desc good = {.ring = test_memory(4096), .ring_size = 4096};
    ulna_frame_desc descs[] = {good, good, good, good, good};
    descs[0].ring = NULL;
    descs[1].ring_size = 100;
    descs[2].frames_in_flight = UINT32_MAX;
    descs[3].scheduler.worker_count = 2;
    descs[4].scratch_size = SIZE_MAX;
    const size_t size = ulna_frame_size(&good);
    void *memory = test_memory(size);
    ulna_frame *frame;
    for (uint32_t i = 0; i < COUNT_OF(descs); i++) {
        assert_int_not_equal(ulna_frame_create(&descs[i], memory, size, &frame, NULL), ULNA_OK);
        assert_null(frame);
    }
    assert_int_equal(ulna_frame_create(&good, memory, size - 1, &frame, NULL), ULNA_ERROR_MEMORY);
    assert_int_equal(ulna_frame_create(&good, memory, size, &frame, NULL), ULNA_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(palettes_are_never_stale_or_unset),
        cmocka_unit_test(new_room_for_a_kept_pose_is_filled_before_it_is_drawn),
        cmocka_unit_test(a_frame_without_the_system_skins_nothing),
        cmocka_unit_test(the_previous_palette_follows_the_object),
        cmocka_unit_test(frames_in_flight_are_not_overwritten),
        cmocka_unit_test(a_full_buffer_is_reported_and_not_overrun),
        cmocka_unit_test(meshlets_are_asked_first_and_bad_wiring_is_counted),
        cmocka_unit_test(absent_features_are_harmless),
        cmocka_unit_test(contradictions_are_refused_by_name),
        cmocka_unit_test(bad_descriptions_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
