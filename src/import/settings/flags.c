/* Settings as they are typed on a command line. */
#include "import/base/number.h"
#include "import/edit/match.h"
#include "import/settings/keys.h"

#include <string.h>

/* What the flags give a key, as a file would hold it, or NULL. */
static json_t *gather(const ulna_key *key, const ulna_flag *flags, uint32_t count, bool *starved) {
    json_t *gathered = NULL;
    for (const ulna_flag *flag = flags; key->flag && flag < flags + count; flag++) {
        if (strcmp(flag->name, key->flag) != 0) {
            continue;
        }
        json_t *value = flag->value ? json_string_nocheck(flag->value)
                                    : json_boolean(strncmp(flag->name, "no-", 3) != 0);
        *starved |= !value;
        if (key->is_list) {
            gathered = gathered ? gathered : json_array();
            *starved |= json_array_append_new(gathered, value) != 0;
        } else {
            json_decref(gathered);
            gathered = value;
        }
    }
    return gathered;
}

static ulna_clip_settings *find_clip(const ulna_settings *settings, const char *name) {
    for (uint32_t i = 0; i < settings->clip_count; i++) {
        if (strcmp(settings->clips[i].name, name) == 0) {
            return &settings->clips[i];
        }
    }
    return NULL;
}

/* Splits NAME=REST, and gives the clip of that name, which is added if it is new. */
static ulna_clip_settings *split(ulna_settings *settings, const char *text, char **rest,
                                 const char *form, ulna_error *error) {
    char *name = ulna_arena_format(settings->arena, error, "%s", text ? text : "");
    if (!name) {
        return NULL;
    }
    char *equals = strchr(name, '=');
    if (!equals || equals == name || !equals[1]) {
        ulna_error_set(error, ULNA_ERROR_ARGUMENT, "it takes %s, not \"%.60s\"", form, name);
        return NULL;
    }
    *equals = '\0';
    *rest = equals + 1;
    ulna_clip_settings *clip = find_clip(settings, name);
    if (!clip) {
        clip = &settings->clips[settings->clip_count++];
        clip->name = name;
    }
    return clip;
}

static ulna_result rename_clip(ulna_settings *settings, const char *text, ulna_error *error) {
    char *name;
    ulna_clip_settings *clip = split(settings, text, &name, "OLD=NEW", error);
    if (!clip) {
        return ulna_failure(error);
    }
    clip->from = clip->from || clip->is_cut ? clip->from : clip->name;
    clip->name = name;
    return ULNA_OK;
}

static ulna_result cut_clip(ulna_settings *settings, const char *text, ulna_error *error) {
    static const char form[] = "NAME=FIRST:LAST or NAME=TAKE@FIRST:LAST, such as Walk=10:42";
    char *rest;
    ulna_clip_settings *clip = split(settings, text, &rest, form, error);
    if (!clip) {
        return ulna_failure(error);
    }
    char *at = strrchr(rest, '@');
    if (at) {
        *at = '\0';
        clip->from = rest;
        rest = at + 1;
    }
    const char *end = strchr(rest, '\0');
    const char *colon = ulna_parse_number(rest, end, &clip->frames[0]);
    if (!colon || *colon != ':' || ulna_parse_number(colon + 1, end, &clip->frames[1]) != end ||
        clip->frames[0] > clip->frames[1]) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT, "it takes %s, not \"%.60s\"", form, text);
    }
    clip->is_cut = true;
    return ULNA_OK;
}

static ulna_result check_known(const char *name, ulna_error *error) {
    ulna_suggestion suggestion = {.typed = name};
    for (const ulna_key *key = ulna_settings_keys; key->name; key++) {
        if (key->flag && strcmp(key->flag, name) == 0) {
            return ULNA_OK;
        }
        ulna_suggest(&suggestion, key->flag ? key->flag : "cut");
    }
    return ulna_fail_unknown("flag", &suggestion, error);
}

/* Handles the flags that have no key. A choice also undoes the file's opposite choice. */
static ulna_result prepare(ulna_settings *settings, const ulna_flag *flag, ulna_error *error) {
    ulna_build_options *build = &settings->build;
    build->lossless &= strcmp(flag->name, "error") != 0;
    build->without_clips &= strcmp(flag->name, "clips-only") != 0;
    build->without_meshes &= strcmp(flag->name, "meshes-only") != 0;
    const ulna_result result =
        strcmp(flag->name, "cut") == 0      ? cut_clip(settings, flag->value, error)
        : strcmp(flag->name, "rename") == 0 ? rename_clip(settings, flag->value, error)
                                            : check_known(flag->name, error);
    if (result) {
        ulna_error_prefix(error, "--%s", flag->name);
    }
    return result;
}

ulna_result ulna_settings_override(ulna_settings *settings, const ulna_flag *flags,
                                   uint32_t flag_count, ulna_error *error) {
    ulna_clip_settings *clips = ULNA_NEW(settings->arena, (size_t)settings->clip_count + flag_count,
                                         ulna_clip_settings, error);
    if (!clips) {
        return ulna_failure(error);
    }
    for (uint32_t i = 0; i < settings->clip_count; i++) {
        clips[i] = settings->clips[i];
    }
    settings->clips = clips;
    ulna_result result = ULNA_OK;
    for (uint32_t i = 0; i < flag_count && !result; i++) {
        result = prepare(settings, &flags[i], error);
    }
    const ulna_key_context context = {settings->arena, "", error};
    for (const ulna_key *key = ulna_settings_keys; key->name && !result && flag_count; key++) {
        bool starved = false;
        json_t *value = gather(key, flags, flag_count, &starved);
        if (starved) {
            result = ULNA_FAIL(error, ULNA_ERROR_MEMORY, "out of memory");
        } else if (value) {
            result = key->read(&context, value, (char *)settings + key->offset);
        }
        json_decref(value);
        if (result) {
            ulna_error_prefix(error, "--%s", key->flag);
        }
    }
    return result ? result : ulna_settings_check(settings, error);
}
