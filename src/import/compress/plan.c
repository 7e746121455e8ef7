/* Planning the packed tracks: each one's centre, axes and lanes. */
#include "import/compress/axes.h"
#include "import/compress/levers.h"

/* Shares of the bound. These steps only decide on axes and lanes; balance.c finds better ones. */
static const float TRANSLATION_STEP = 0.7F, ROTATION_STEP = 1, SCALE_STEP = 0.5F;
static const float QUANTUM_SHARE = 0.15F, REST_SHARE = 0.04F;

/* In bounds: how far a step of its rotation may swing the end of a joint's travel. */
static const float TRAVEL_STEP = 8;

/* Past this, errors no longer add up linearly. */
static const float MAX_STEP_RADIANS = 0.1F;

/* A component that stays within this share of a step gets no lane. */
static const float FLAT_SHARE = 0.2F;

/* A lane's cost beside its fields, and that of a rotation's axes. */
static const float LANE_BITS_A_FRAME = 1, AXES_BITS = 48;

/* Near its centre, a rotation turns this many radians for a unit of its parameters. */
static const float RADIANS_A_PARAMETER = 4;

/* Past this angle from its centre (about 230 degrees), a rotation goes the other way round. */
static const float LOWEST_W = -0.4F;

static float units_lever(const ulna_track *track, int index) {
    return track->lever * (index == ULNA_ROTATION ? RADIANS_A_PARAMETER : 1);
}

static void choose_quanta(ulna_job *job) {
    for (int index = 0; index < ULNA_TRACKS; index++) {
        float lever = 0;
        for (uint32_t member = 0; member < job->member_count; member++) {
            const ulna_track *track = &job->members[member].tracks[index];
            lever = track->sampler ? fmaxf(lever, units_lever(track, index)) : lever;
        }
        /* The upper limit keeps values near their own even where nothing shows them. */
        const float quantum = QUANTUM_SHARE * job->caution * job->bound / lever;
        job->quantum_exponents[index] = (int8_t)ilogbf(fmaxf(fminf(quantum, 0x1p-10F), 0x1p-60F));
    }
}

/* False if the numbers are too large for a record. */
static bool to_quanta(ulna_vec3 v, int exponent, int64_t quanta[3]) {
    const double values[3] = {v.x, v.y, v.z};
    for (int i = 0; i < 3; i++) {
        const double scaled = ldexp(values[i], -exponent);
        if (!(fabs(scaled) < 0x1p40)) {
            return false;
        }
        quanta[i] = llround(scaled);
    }
    return true;
}

static ulna_vec3 parameters_of(ulna_quat q) {
    return vec3_scale((ulna_vec3){q.x, q.y, q.z}, 1 / (1 + q.w));
}

static ulna_vec3 short_parameters_of(ulna_quat q) {
    return parameters_of(quat_scale(q, q.w < 0 ? -1 : 1));
}

static ulna_quat mean_rotation(const ulna_quat *values, uint32_t count) {
    ulna_quat sum = values[0];
    for (uint32_t i = 1; i < count; i++) {
        const ulna_quat q = quat_scale(values[i], quat_dot(sum, values[i]) < 0 ? -1 : 1);
        sum = quat_add(sum, q);
    }
    return quat_normalize(sum);
}

static ulna_vec3 middle_of_range(const ulna_quat *values, uint32_t count) {
    ulna_vec3 low = {values->x, values->y, values->z}, high = low;
    for (const ulna_quat *v = values; v < values + count; v++) {
        low = (ulna_vec3){fminf(low.x, v->x), fminf(low.y, v->y), fminf(low.z, v->z)};
        high = (ulna_vec3){fmaxf(high.x, v->x), fmaxf(high.y, v->y), fmaxf(high.z, v->z)};
    }
    return vec3_add(vec3_scale(low, 0.5F), vec3_scale(high, 0.5F));
}

static ulna_vec3 centre_from_rest(const ulna_member *member, int index, const ulna_quat *values,
                                  uint32_t count) {
    if (index == ULNA_ROTATION) {
        return short_parameters_of(
            quat_mul(quat_conjugate(member->rest.rotation), mean_rotation(values, count)));
    }
    return vec3_sub(middle_of_range(values, count),
                    index == ULNA_SCALE ? member->rest.scale : member->rest.translation);
}

static void update_frame(const ulna_job *job, ulna_member *member, int index) {
    ulna_track *track = &member->tracks[index];
    track->frame = ulna_track_frame_from(&track->record, (uint32_t)index + 1, &member->rest,
                                         job->quantum_exponents[index]);
}

static void update_params(const ulna_job *job, ulna_track *track, int index) {
    const ulna_quat left = track->frame.left;
    ulna_quat previous = ULNA_QUAT_IDENTITY;
    for (uint32_t frame = 0; frame < job->frames.count; frame++) {
        const ulna_quat value = track->values[frame];
        if (index != ULNA_ROTATION) {
            track->params[frame] =
                (ulna_vec3){value.x - left.x, value.y - left.y, value.z - left.z};
            continue;
        }
        ulna_quat turn = quat_normalize(
            quat_mul(quat_mul(quat_conjugate(left), value), quat_conjugate(track->frame.right)));
        turn = quat_scale(turn, quat_dot(turn, previous) < 0 ? -1 : 1);
        previous = quat_scale(turn, turn.w < LOWEST_W ? -1 : 1);
        track->params[frame] = parameters_of(previous);
    }
}

/* What a track's lanes would be. A component without a lane has negative bits. */
typedef struct lane_plan {
    float steps[3], bits[3];
    float total;
    bool fits;
} lane_plan;

/* Root motion turns each loop's travel by the heading that the last one ended with. */
static float max_step_of(const ulna_job *job, const ulna_member *member, int index) {
    if (index != ULNA_ROTATION) {
        return INFINITY;
    }
    const float travel =
        member->tracks[ULNA_TRANSLATION].lever *
        ulna_track_distance(ULNA_TRANSLATION, ulna_track_value(member, ULNA_TRANSLATION, 0),
                            ulna_track_value(member, ULNA_TRANSLATION, job->clip->desc.duration));
    const float radians = TRAVEL_STEP * job->bound / (travel + ULNA_TINY);
    return fminf(radians, MAX_STEP_RADIANS) / RADIANS_A_PARAMETER;
}

static float component_step(const ulna_job *job, const ulna_member *member, int index,
                            const ulna_swing *swing, int component) {
    const ulna_track *track = &member->tracks[index];
    if (index != ULNA_ROTATION) {
        const float share = index == ULNA_SCALE ? SCALE_STEP : TRANSLATION_STEP;
        return share * job->bound / track->lever;
    }
    const ulna_vec3 units[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const ulna_vec3 axis = quat_rotate(quat_conjugate(track->frame.right), units[component]);
    const float radians = ROTATION_STEP * job->bound / ulna_swing_lever(member, swing, axis);
    return fminf(radians / RADIANS_A_PARAMETER, max_step_of(job, member, index));
}

static lane_plan plan_lanes(const ulna_job *job, ulna_member *member, int index,
                            const ulna_swing *swing) {
    ulna_track *track = &member->tracks[index];
    const uint32_t count = job->frames.count;
    update_frame(job, member, index);
    update_params(job, track, index);
    lane_plan plan = {.fits = true};
    for (int component = 0; component < 3; component++) {
        const float *params = (const float *)track->params + component;
        const float range = ulna_largest_size(params, 3, count);
        const float step = plan.steps[component] =
            ulna_step_value(ulna_step_below(component_step(job, member, index, swing, component)));
        plan.fits = plan.fits && range / step < ULNA_MAX_PLANNED_FIELD;
        plan.bits[component] = -1;
        if (range > FLAT_SHARE * job->caution * step) {
            plan.bits[component] = ulna_estimate_bits(params, 3, count, step);
            plan.total += plan.bits[component] + LANE_BITS_A_FRAME * (float)count;
        }
    }
    return plan;
}

static lane_plan plan_best_axes(const ulna_job *job, ulna_member *member, const ulna_swing *swing) {
    ulna_track *track = &member->tracks[ULNA_ROTATION];
    const lane_plan plain = plan_lanes(job, member, ULNA_ROTATION, swing);
    const ulna_quat axes = quat_conjugate(ulna_principal_axes(track->params, job->frames.count));
    if (to_quanta(short_parameters_of(axes), job->quantum_exponents[ULNA_ROTATION],
                  track->record.axes)) {
        const lane_plan turned = plan_lanes(job, member, ULNA_ROTATION, swing);
        if (turned.total + AXES_BITS < plain.total) {
            return turned;
        }
    }
    memset(track->record.axes, 0, sizeof track->record.axes);
    return plan_lanes(job, member, ULNA_ROTATION, swing);
}

static void plan_constant(const ulna_job *job, ulna_member *member, int index) {
    ulna_track *track = &member->tracks[index];
    const ulna_quat value = ulna_track_value(member, index, 0);
    const ulna_vec3 centre = centre_from_rest(member, index, &value, 1);
    const float from_rest = vec3_length(centre);
    track->kind = ULNA_KIND_CONSTANT;
    if (from_rest < 0x1p-10F &&
        from_rest * units_lever(track, index) <= REST_SHARE * job->caution * job->bound) {
        track->kind = ULNA_KIND_REST;
    } else if (!to_quanta(centre, job->quantum_exponents[index], track->record.centre)) {
        track->kept = true;
    }
    update_frame(job, member, index);
}

static bool plan_animated(ulna_job *job, ulna_member *member, int index, const ulna_swing *swing) {
    ulna_track *track = &member->tracks[index];
    const uint32_t count = job->frames.count;
    track->values = ULNA_NEW(job->arena, count, ulna_quat, job->error);
    track->params = ULNA_NEW(job->arena, count, ulna_vec3, job->error);
    if (!track->values || !track->params) {
        return false;
    }
    for (uint32_t frame = 0; frame < count; frame++) {
        track->values[frame] =
            ulna_track_value(member, index, ulna_frames_time(&job->frames, frame));
    }
    const bool centred = to_quanta(centre_from_rest(member, index, track->values, count),
                                   job->quantum_exponents[index], track->record.centre);
    const lane_plan plan = index == ULNA_ROTATION ? plan_best_axes(job, member, swing)
                                                  : plan_lanes(job, member, index, swing);
    track->kept = !centred || !plan.fits;
    track->kind = ULNA_KIND_CONSTANT;
    for (int component = 0; !track->kept && component < 3; component++) {
        if (plan.bits[component] >= 0) {
            track->kind = ULNA_KIND_ANIMATED;
            track->record.lanes[component] = job->lane_count;
            job->lanes[job->lane_count++] = (ulna_lane){.params = track->params,
                                                        .track = (uint8_t)index,
                                                        .component = (uint8_t)component,
                                                        .step = plan.steps[component],
                                                        .max_step = max_step_of(job, member, index),
                                                        .bits = plan.bits[component],
                                                        .leader = ULNA_NONE};
        }
    }
    if (track->kind == ULNA_KIND_CONSTANT) {
        memset(track->record.axes, 0, sizeof track->record.axes);
        update_frame(job, member, index);
    }
    return true;
}

bool ulna_plan_tracks(ulna_job *job) {
    const ulna_swing *swings = ulna_find_swings(job);
    job->lanes = ULNA_NEW(job->arena, 9 * (size_t)job->member_count, ulna_lane, job->error);
    job->lane_count = 0;
    if (!swings || !job->lanes) {
        return false;
    }
    choose_quanta(job);
    for (uint32_t i = 0; i < job->member_count * ULNA_TRACKS; i++) {
        ulna_member *member = &job->members[i / ULNA_TRACKS];
        const int index = (int)(i % ULNA_TRACKS);
        ulna_track *track = &member->tracks[index];
        track->record = (ulna_track_record){.lanes = {ULNA_NONE, ULNA_NONE, ULNA_NONE}};
        track->values = NULL;
        if (track->still) {
            plan_constant(job, member, index);
        } else if (ulna_track_is_free(track) &&
                   !plan_animated(job, member, index, &swings[i / ULNA_TRACKS])) {
            return false;
        }
        track->kind = track->sampler && !track->kept ? track->kind : ULNA_KIND_ABSENT;
    }
    return true;
}
