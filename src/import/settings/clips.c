#include "import/settings/clips.h"

#include "import/edit/match.h"
#include "import/model/frame_grid.h"

#include <math.h>
#include <string.h>

static ulna_result find_source(const ulna_model *model, const ulna_clip_settings *wanted,
                               uint32_t *source, ulna_error *error) {
    ulna_suggestion suggestion = {.typed = wanted->from ? wanted->from : wanted->name};
    for (*source = 0; *source < model->clip_count; ++*source) {
        if (strcmp(model->clips[*source].desc.name, suggestion.typed) == 0) {
            return ULNA_OK;
        }
    }
    if (wanted->is_cut && !wanted->from && model->clip_count > 0) {
        *source = 0;
        return model->clip_count == 1
                   ? ULNA_OK
                   : ULNA_FAIL(error, ULNA_ERROR_ARGUMENT,
                               "there are %u takes, such as \"%.80s\"; name the one to cut, with "
                               "\"from\" or as NAME=TAKE@FIRST:LAST",
                               model->clip_count, model->clips[0].desc.name);
    }
    for (uint32_t i = 0; i < model->clip_count; i++) {
        ulna_suggest(&suggestion, model->clips[i].desc.name);
    }
    return ulna_fail_unknown("clip", &suggestion, error);
}

static ulna_result cut_frames(ulna_model *model, const double frames[2], double frame_rate,
                              ulna_model_clip *clip, ulna_error *error) {
    /* 29.97 stands for 30000/1001. */
    const double length =
        (double)(frame_rate > 0 ? ulna_frame_time_snap(1 / frame_rate, 1e-5 / frame_rate)
                                : clip->frame_time);
    if (length == 0) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT,
                         "the keys of \"%.80s\" lie on no grid of frames; give --frame-rate",
                         clip->desc.name);
    }
    const double start = (double)clip->start;
    const double duration = (double)clip->desc.duration;
    const double from = frames[0] * length - start;
    const double to = frames[1] * length - start;
    const double slack = length / 100;
    if (!(from >= -slack && from <= to && to <= duration + slack)) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT,
                         "frames %g to %g are not within \"%.80s\", which has frames %g to %g at "
                         "%g a second",
                         frames[0], frames[1], clip->desc.name, start / length,
                         (start + duration) / length, (double)ULNA_SECOND / length);
    }
    return ulna_model_cut_clip(model, clip, llround(fmin(fmax(from, 0), duration)),
                               llround(fmin(fmax(to, 0), duration)), clip, error);
}

/* A time typed to three decimals may pass the clip's end by that much. */
static bool settle_moment(ulna_model *model, const ulna_clip_desc *clip, ulna_time *time,
                          const char **name, ulna_error *error) {
    if (*time > clip->duration + ULNA_SECOND / 2000) {
        ulna_error_set(error, ULNA_ERROR_CLIP_EVENT, "\"%.80s\" at %g s is past the end, at %g s",
                       *name, ulna_time_to_seconds(*time), ulna_time_to_seconds(clip->duration));
        return false;
    }
    *time = *time < clip->duration ? *time : clip->duration;
    *name = ulna_arena_format(model->arena, error, "%s", *name);
    return *name != NULL;
}

static bool add_events(ulna_model *model, const ulna_clip_settings *wanted, ulna_clip_desc *clip,
                       ulna_error *error) {
    const uint32_t count = clip->event_count + wanted->event_count;
    ulna_event *events = ULNA_NEW(model->arena, count, ulna_event, error);
    bool ok = events != NULL;
    for (uint32_t i = 0; ok && i < count; i++) {
        ulna_event *event = &events[i];
        *event = i < clip->event_count ? clip->events[i] : wanted->events[i - clip->event_count];
        if (event->payload) {
            event->payload =
                ulna_arena_copy(model->arena, event->payload, event->payload_size, 1, error);
            ok = event->payload != NULL;
        }
        ok = ok && settle_moment(model, clip, &event->time, &event->name, error);
    }
    clip->events = count ? events : NULL;
    clip->event_count = count;
    return ok;
}

static bool add_markers(ulna_model *model, const ulna_clip_settings *wanted, ulna_clip_desc *clip,
                        ulna_error *error) {
    const uint32_t own = clip->marker_count;
    ulna_marker *markers = ULNA_NEW(model->arena, own + wanted->marker_count, ulna_marker, error);
    bool ok = markers != NULL;
    clip->marker_count += wanted->marker_count;
    for (uint32_t i = 0; ok && i < clip->marker_count; i++) {
        markers[i] = i < own ? clip->markers[i] : wanted->markers[i - own];
        ok = settle_moment(model, clip, &markers[i].time, &markers[i].name, error);
    }
    clip->markers = clip->marker_count ? markers : NULL;
    return ok;
}

static ulna_result make_clip(ulna_model *model, const ulna_clip_settings *wanted, double frame_rate,
                             ulna_model_clip *clip, uint32_t *source, ulna_error *error) {
    ulna_result result = find_source(model, wanted, source, error);
    if (result) {
        return result;
    }
    *clip = model->clips[*source];
    result = wanted->is_cut ? cut_frames(model, wanted->frames, frame_rate, clip, error) : ULNA_OK;
    if (!result) {
        clip->desc.name = ulna_arena_format(model->arena, error, "%s", wanted->name);
        const bool ok = clip->desc.name && add_events(model, wanted, &clip->desc, error) &&
                        add_markers(model, wanted, &clip->desc, error);
        result = ok ? ULNA_OK : ulna_failure(error);
    }
    if (result) {
        ulna_error_prefix(error, "clip \"%.80s\"", wanted->name);
    }
    return result;
}

/* Each clip that the settings make stands where its source stood. */
static ulna_result make_clips(ulna_model *model, const ulna_settings *settings, ulna_error *error) {
    const uint32_t count = settings->clip_count;
    ulna_model_clip *made = ULNA_NEW(model->arena, count, ulna_model_clip, error);
    uint32_t *sources = ULNA_NEW(model->arena, count, uint32_t, error);
    ulna_model_clip *clips =
        ULNA_NEW(model->arena, (size_t)model->clip_count + count, ulna_model_clip, error);
    ulna_result result = made && sources && clips ? ULNA_OK : ulna_failure(error);
    for (uint32_t i = 0; i < count && !result; i++) {
        result = make_clip(model, &settings->clips[i], settings->frame_rate, &made[i], &sources[i],
                           error);
    }
    if (result) {
        return result;
    }
    uint32_t total = 0;
    for (uint32_t source = 0; source < model->clip_count; source++) {
        const uint32_t before = total;
        for (uint32_t i = 0; i < count; i++) {
            if (sources[i] == source) {
                clips[total++] = made[i];
            }
        }
        if (total == before) {
            clips[total++] = model->clips[source];
        }
    }
    model->clips = clips;
    model->clip_count = total;
    return ULNA_OK;
}

/* A second clip of one name could never be found by it. */
static ulna_result check_names(const ulna_model *model, const ulna_settings *settings,
                               ulna_error *error) {
    for (uint32_t i = 0; i < settings->clip_count; i++) {
        const ulna_clip_settings *wanted = &settings->clips[i];
        uint32_t bearers = 0;
        for (uint32_t clip = 0; clip < model->clip_count; clip++) {
            bearers += strcmp(model->clips[clip].desc.name, wanted->name) == 0;
        }
        if (bearers > 1 && (wanted->from || wanted->is_cut)) {
            return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT,
                             "%u clips would be called \"%.80s\"; give each its own name", bearers,
                             wanted->name);
        }
    }
    return ULNA_OK;
}

static ulna_result pick_clips(ulna_model *model, const ulna_text_list *patterns,
                              ulna_error *error) {
    bool *picked = ULNA_NEW(model->arena, model->clip_count, bool, error);
    if (!picked) {
        return ulna_failure(error);
    }
    for (uint32_t i = 0; i < patterns->count; i++) {
        ulna_suggestion suggestion = {.typed = patterns->items[i]};
        bool found = false;
        for (uint32_t clip = 0; clip < model->clip_count; clip++) {
            if (ulna_name_fits(model->clips[clip].desc.name, suggestion.typed)) {
                picked[clip] = found = true;
            }
            ulna_suggest(&suggestion, model->clips[clip].desc.name);
        }
        if (!found) {
            return ulna_fail_unknown("clip", &suggestion, error);
        }
    }
    uint32_t count = 0;
    for (uint32_t clip = 0; clip < model->clip_count; clip++) {
        model->clips[count] = model->clips[clip];
        count += picked[clip];
    }
    model->clip_count = count;
    return ULNA_OK;
}

ulna_result ulna_arrange_clips(ulna_model *model, const ulna_settings *settings,
                               ulna_error *error) {
    ulna_result result = make_clips(model, settings, error);
    if (!result && settings->pick.count) {
        result = pick_clips(model, &settings->pick, error);
    }
    return result ? result : check_names(model, settings, error);
}
