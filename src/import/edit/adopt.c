#include "import/edit/adopt.h"

#include "import/read/source.h"

#include <string.h>

static const void *adopt(ulna_editor *editor, const void *items, size_t count, size_t size) {
    void *copy = items && count ? ulna_editor_allocate(editor, count, size) : NULL;
    return copy ? memcpy(copy, items, count * size) : NULL;
}

static const char *adopt_text(ulna_editor *editor, const char *text) {
    return text ? adopt(editor, text, strlen(text) + 1, 1) : NULL;
}

static void adopt_keys(ulna_editor *editor) {
    ulna_sampler previous = {0};
    const ulna_time *times = NULL;
    for (uint32_t i = 0; i < editor->builder.sampler_count && !editor->result; i++) {
        ulna_sampler *sampler = &editor->builder.samplers[i];
        if (sampler->times != previous.times || sampler->key_count != previous.key_count) {
            times = adopt(editor, sampler->times, sampler->key_count, sizeof *times);
        }
        previous = *sampler;
        sampler->times = times;
        sampler->values = adopt(editor, sampler->values, sampler->values_size, 1);
    }
}

static void adopt_moments(ulna_editor *editor) {
    ulna_clip_desc *desc = &editor->from.desc;
    ulna_event *events = ulna_editor_allocate(editor, desc->event_count, sizeof *events);
    ulna_marker *markers = ulna_editor_allocate(editor, desc->marker_count, sizeof *markers);
    for (uint32_t i = 0; events && i < desc->event_count; i++) {
        events[i] = desc->events[i];
        events[i].name = adopt_text(editor, events[i].name);
        events[i].payload = adopt(editor, events[i].payload, events[i].payload_size, 1);
    }
    for (uint32_t i = 0; markers && i < desc->marker_count; i++) {
        markers[i] =
            (ulna_marker){desc->markers[i].time, adopt_text(editor, desc->markers[i].name)};
    }
    desc->name = adopt_text(editor, desc->name);
    desc->events = desc->event_count ? events : NULL;
    desc->markers = desc->marker_count ? markers : NULL;
}

void ulna_editor_adopt(ulna_editor *editor) {
    editor->keys = editor->builder.model->arena;
    adopt_keys(editor);
    adopt_moments(editor);
}

ulna_result ulna_model_adopt_notes(ulna_model *model, const ulna_model *source, const char *label,
                                   ulna_error *error) {
    ulna_result result = ULNA_OK;
    for (uint32_t i = 0; i < source->warning_count && !result; i++) {
        result = ulna_model_warn(model, error, "%s: %s", label, source->warnings[i]);
    }
    for (uint32_t i = 0; i < source->file_count && !result; i++) {
        result =
            ulna_source_note_file(&(ulna_source){.model = model, .error = error}, source->files[i]);
    }
    return result;
}
