/* Packing morph weights, under the same model-space bound as the joints. */
#include "import/compress/job.h"
#include "runtime/clip/evaluate.h"
#include "runtime/packed/stream.h"

/* However little a target moves its vertices, it may still turn their normals. */
static const float LOOSEST_TOLERANCE = 1.0F / 256;

enum { MAX_REFINEMENT = 4, MAX_FRAMES_A_KEY = 16 };

/* An upper bound on how much a matrix lengthens anything, exact unless it shears. */
static float matrix_stretch(const ulna_matrix *matrix) {
    float largest = 0;
    for (int i = 0; i < 3; i++) {
        float sum = 0;
        for (int j = 0; j < 3; j++) {
            sum += fabsf(vec3_dot(matrix_column(matrix, i), matrix_column(matrix, j)));
        }
        largest = fmaxf(largest, sum);
    }
    return sqrtf(largest);
}

static float mesh_stretch(const ulna_job *job, uint32_t holder) {
    const uint32_t index = job->model->nodes[holder].skin;
    float stretch = job->stretches[holder];
    for (uint32_t slot = 0; index != ULNA_NONE && slot < job->model->skins[index].slot_count;
         slot++) {
        const ulna_model_skin *skin = &job->model->skins[index];
        stretch = fmaxf(stretch, job->stretches[skin->nodes[slot]] *
                                     matrix_stretch(&skin->inverse_binds[slot]));
    }
    return stretch;
}

/*
 * For each target, metres for a unit of its weight, with room for all the targets that share a
 * vertex to err together.
 */
static float *find_levers(const ulna_job *job, uint32_t holder) {
    const uint32_t mesh = job->model->nodes[holder].mesh;
    const uint32_t count = job->model->meshes[mesh].morph_count;
    const ulna_morph_reach *reach = &job->budget->morphs[mesh];
    const float factor = reach->overlap * mesh_stretch(job, holder);
    float *levers = ULNA_NEW(job->arena, count, float, job->error);
    for (uint32_t target = 0; levers && target < count; target++) {
        levers[target] = reach->longest[target] * factor;
    }
    return levers;
}

typedef struct weight_track {
    const ulna_job *job;
    const ulna_sampler *sampler;
    float *levers; /* For each weight. */
    bool exact;    /* It has steps, or something other than a mesh reads it. */
    float bound;
} weight_track;

static float tolerance_of(const weight_track *track, uint32_t weight) {
    return fminf(track->bound / track->levers[weight], LOOSEST_TOLERANCE);
}

/* The dead zone adds to the half step of rounding. */
static uint8_t step_of(const weight_track *track, uint32_t weight) {
    return ulna_step_below(tolerance_of(track, weight) / (0.55F + ULNA_STREAM_DEAD_ZONE));
}

static void quantize(const ulna_quantized *quantized, const float *values, uint32_t count,
                     const uint32_t *places, float *predictions) {
    for (uint32_t i = 0; i < quantized->frames.count; i++) {
        const uint32_t frame = quantized->order[i];
        int32_t *row = ulna_quantized_row(quantized, frame);
        ulna_quantized_predict(quantized, frame, predictions);
        quantized->codes[frame] = ULNA_CODE_ONE;
        for (uint32_t lane = 0; lane < quantized->lane_count; lane++) {
            const float wanted = values[(size_t)frame * count + places[lane]] /
                                 ulna_step_value(quantized->steps[lane]);
            row[lane] = (int32_t)lroundf(
                fmaxf(-ULNA_MAX_FIELD, fminf(wanted - predictions[lane], ULNA_MAX_FIELD)));
        }
    }
}

static const ulna_stream *write_stream(const weight_track *track, ulna_frames frames) {
    ulna_arena *arena = track->job->arena;
    ulna_error *error = track->job->error;
    const uint32_t count = track->sampler->array_size;
    float *values = ULNA_NEW(arena, (size_t)frames.count * count, float, error);
    float *bits = ULNA_NEW(arena, count, float, error);
    uint32_t *moving = ULNA_NEW(arena, 2 * (size_t)count, uint32_t, error);
    if (!values || !bits || !moving) {
        return NULL;
    }
    for (uint32_t frame = 0; frame < frames.count; frame++) {
        ulna_sampler_evaluate(track->sampler, ulna_frames_time(&frames, frame), false,
                              values + (size_t)frame * count);
    }
    uint32_t lane_count = 0;
    for (uint32_t weight = 0; weight < count; weight++) {
        bool moves = false;
        for (size_t frame = 1; frame < frames.count; frame++) {
            moves = moves || values[frame * count + weight] != values[weight];
        }
        const float step = ulna_step_value(step_of(track, weight));
        bits[lane_count] = ulna_estimate_bits(values + weight, count, frames.count, step);
        moving[lane_count] = weight;
        lane_count += moves;
    }

    ulna_quantized quantized;
    uint32_t *places = moving + count;
    const uint32_t *numbers = ulna_order_by_bits(bits, lane_count, arena, error);
    if (!numbers || !ulna_quantized_create(&quantized, frames, lane_count, arena, error)) {
        return NULL;
    }
    for (uint32_t i = 0; i < lane_count; i++) {
        places[numbers[i]] = moving[i];
        quantized.steps[numbers[i]] = step_of(track, moving[i]);
    }
    quantize(&quantized, values, count, places, bits);
    const size_t tail_size = sizeof(uint32_t) * (1 + (size_t)count + lane_count);
    ulna_lanes *lanes = ulna_quantized_write(&quantized, tail_size, arena, error);
    if (lanes) {
        uint32_t *tail = ULNA_AT(uint32_t, lanes, lanes->tail);
        tail[0] = count;
        memcpy(tail + 1, values, count * sizeof *values);
        memcpy(tail + 1 + count, places, lane_count * sizeof *places);
    }
    return (const ulna_stream *)lanes;
}

/* The worst error at a time, as a share of the tolerance. `scratch` holds two keys. */
static float error_at(const weight_track *track, const ulna_stream *stream, ulna_time time,
                      float *scratch) {
    const uint32_t count = track->sampler->array_size;
    ulna_sampler_evaluate(track->sampler, time, false, scratch);
    ulna_stream_sample(stream, time, scratch + count);
    float worst = 0;
    for (uint32_t weight = 0; weight < count; weight++) {
        const float gap = fabsf(scratch[weight] - scratch[count + weight]);
        worst = fmaxf(worst, gap / tolerance_of(track, weight));
    }
    return worst;
}

/* As a share of the bound at the keys. Infinite if the looser bound between them is missed. */
static float measure_stream(const weight_track *track, const ulna_stream *stream, float *scratch) {
    const ulna_frames frames = ulna_stream_frames(stream);
    float worst = 0;
    for (uint32_t key = 0; key < track->sampler->key_count; key++) {
        const ulna_time time = track->sampler->times[key];
        const float error = error_at(track, stream, time, scratch);
        if (error > track->job->between) {
            return INFINITY;
        }
        worst = ulna_is_source_key(track->job->clip, time) ? fmaxf(worst, error) : worst;
    }
    for (ulna_time time = 0; time < frames.end; time += frames.frame_time / 4 + 1) {
        if (error_at(track, stream, time, scratch) > track->job->between) {
            return INFINITY;
        }
    }
    return worst;
}

static bool pack_track(const weight_track *track, ulna_packed_blob *blob, float *error) {
    const ulna_job *job = track->job;
    const ulna_sampler *sampler = track->sampler;
    float *scratch = ULNA_NEW(job->arena, 2 * (size_t)sampler->array_size, float, job->error);
    if (!scratch) {
        return false;
    }
    for (int parts = 1; parts <= MAX_REFINEMENT; parts *= 2) {
        const ulna_frames frames =
            ulna_frames_over(job->clip->desc.duration, ulna_source_frame_time(job->clip) / parts);
        if (frames.count == 0 || frames.count / MAX_FRAMES_A_KEY > sampler->key_count) {
            break;
        }
        const ulna_stream *stream = write_stream(track, frames);
        if (!stream) {
            return false;
        }
        if (stream->lanes.size >= sampler->values_size) {
            break;
        }
        const float share = measure_stream(track, stream, scratch);
        if (share <= 1) {
            *blob = (ulna_packed_blob){stream, stream->lanes.size};
            *error = fmaxf(*error, share * track->bound);
            break;
        }
    }
    return true;
}

/* A sampler that several meshes read must suit the most sensitive. */
static bool add_channel(weight_track *track, const ulna_channel *channel,
                        float **levers_by_target) {
    const ulna_job *job = track->job;
    const ulna_target *target = &job->clip->desc.targets[channel->target];
    if (target->schema != ULNA_SCHEMA_MORPH || track->sampler->interpolation == ULNA_STEP) {
        track->exact = true;
        return true;
    }
    float **levers = &levers_by_target[channel->target];
    *levers = *levers ? *levers : find_levers(job, (uint32_t)target->object);
    if (!track->levers) {
        track->levers = ULNA_NEW(job->arena, track->sampler->array_size, float, job->error);
    }
    for (uint32_t i = 0; *levers && track->levers && i < track->sampler->array_size; i++) {
        track->levers[i] = fmaxf(track->levers[i], (*levers)[channel->first + i]);
    }
    return *levers && track->levers;
}

static bool moves_vertices(const weight_track *track) {
    bool moves = false;
    for (uint32_t i = 0; track->levers && i < track->sampler->array_size; i++) {
        moves = moves || track->levers[i] > 0;
    }
    return moves;
}

bool ulna_pack_weights(const ulna_job *job, float bound, ulna_packed_blob *streams, float *error) {
    const ulna_clip_desc *desc = &job->clip->desc;
    weight_track *tracks = ULNA_NEW(job->arena, desc->sampler_count, weight_track, job->error);
    float **levers = ULNA_NEW(job->arena, desc->target_count, float *, job->error);
    bool ok = tracks && levers;
    for (uint32_t i = 0; ok && i < desc->sampler_count; i++) {
        tracks[i] = (weight_track){.job = job, .sampler = &desc->samplers[i], .bound = bound};
    }
    for (uint32_t i = 0; ok && i < desc->channel_count; i++) {
        ok = add_channel(&tracks[desc->channels[i].sampler], &desc->channels[i], levers);
    }
    *error = 0;
    for (uint32_t i = 0; ok && i < desc->sampler_count; i++) {
        if (!tracks[i].exact && moves_vertices(&tracks[i])) {
            ok = pack_track(&tracks[i], &streams[i], error);
        }
    }
    return ok;
}
