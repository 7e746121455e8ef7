/* Whole numbers of every width, through the writer and each decoder. */
#include "import/compress/quantized.h"
#include "runtime/packed/stream.h"
#include "support/check.h"

enum { FRAME_TIME = 1000 };

/* Lane n is value n. Fills `wanted` with each frame's values. */
static const ulna_stream *random_stream(uint64_t *seed, uint32_t widest, ulna_arena *arena,
                                        ulna_quantized *quantized, float **wanted) {
    const uint32_t lanes = 1 + random_below(seed, 40), frames = 2 + random_below(seed, 40);
    const ulna_frames times = {FRAME_TIME, (ulna_time)(frames - 1) * FRAME_TIME - 300, frames};
    assert_true(ulna_quantized_create(quantized, times, lanes, arena, NULL));
    quantized->roughness = (float)(lanes % 5) / 4;
    *wanted = test_memory((size_t)frames * lanes * sizeof **wanted);
    for (uint32_t lane = 0; lane < lanes; lane++) {
        quantized->steps[lane] = (uint8_t)random_below(seed, 256);
    }
    for (uint32_t i = 0; i < frames; i++) {
        const uint32_t frame = quantized->order[i];
        const uint32_t width = random_below(seed, 2) ? widest : random_below(seed, widest + 1);
        float *values = *wanted + frame * lanes;
        ulna_quantized_predict(quantized, frame, values);
        quantized->codes[frame] = (uint8_t)random_below(seed, ULNA_CODE_MASK + 1);
        for (uint32_t lane = 0; lane < lanes; lane++) {
            const int32_t field = (int32_t)random_below(seed, 1U << width) - (1 << width) / 2;
            const float steps =
                values[lane] + (float)field * ulna_code_value(quantized->codes[frame]);
            ulna_quantized_row(quantized, frame)[lane] = field;
            values[lane] = steps * ulna_step_value(quantized->steps[lane]);
        }
    }
    ulna_lanes *blob = ulna_quantized_write(quantized, 4 * (1 + 2 * (size_t)lanes), arena, NULL);
    uint32_t *tail = ULNA_AT(uint32_t, blob, blob->tail);
    tail[0] = lanes;
    for (uint32_t lane = 0; lane < lanes; lane++) {
        tail[1 + lanes + lane] = lane;
    }
    ulna_error error;
    assert_ok(ulna_stream_validate((ulna_stream *)blob, blob->size, &error), &error);
    return (ulna_stream *)blob;
}

static void assert_frame(const ulna_stream *stream, const ulna_quantized *quantized, ulna_time time,
                         const float *wanted) {
    float values[40];
    ulna_stream_sample(stream, time, values);
    const ulna_moment moment = ulna_lanes_moment(&stream->lanes, time);
    for (uint32_t lane = 0; lane < quantized->lane_count; lane++) {
        const float dead = ULNA_STREAM_DEAD_ZONE * ulna_step_value(quantized->steps[lane]);
        assert_true(values[lane] == (fabsf(wanted[lane]) < dead ? 0 : wanted[lane]));
        assert_true(ulna_lanes_sample_one(&stream->lanes, moment, lane) == wanted[lane]);
    }
}

static void every_frame_decodes_to_what_the_encoder_predicted(void **state) {
    for (uint64_t round = 0; round < 24 * 4; round++) {
        uint64_t seed = round;
        ulna_arena arena = {0};
        ulna_quantized quantized;
        float *wanted;
        const ulna_stream *stream =
            random_stream(&seed, (uint32_t)round % 24, &arena, &quantized, &wanted);
        const uint32_t frames = quantized.frames.count, lanes = quantized.lane_count;
        FOR_EACH_ISA (isa) {
            for (uint32_t frame = 0; frame < frames; frame++) {
                assert_frame(stream, &quantized, ulna_frames_time(&quantized.frames, frame),
                             wanted + frame * lanes);
            }
            assert_frame(stream, &quantized, INT64_MIN, wanted);
            assert_frame(stream, &quantized, INT64_MAX, wanted + (frames - 1) * lanes);
        }
        ulna_arena_release(&arena);
    }
}

static void lanes_are_straight_between_frames(void **state) {
    for (uint64_t round = 0; round < 30; round++) {
        uint64_t seed = round;
        ulna_arena arena = {0};
        ulna_quantized quantized;
        float *wanted;
        const ulna_stream *stream = random_stream(&seed, 6, &arena, &quantized, &wanted);
        for (uint32_t frame = 0; frame + 1 < quantized.frames.count; frame++) {
            const ulna_time start = ulna_frames_time(&quantized.frames, frame);
            const ulna_time time =
                start + (ulna_frames_time(&quantized.frames, frame + 1) - start) / 4;
            const float *from = wanted + frame * quantized.lane_count;
            assert_near(
                ulna_lanes_sample_one(&stream->lanes, ulna_lanes_moment(&stream->lanes, time), 0),
                0.75 * from[0] + 0.25 * from[quantized.lane_count],
                1e-3 * ulna_step_value(quantized.steps[0]));
        }
        ulna_arena_release(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_frame_decodes_to_what_the_encoder_predicted),
        cmocka_unit_test(lanes_are_straight_between_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
