#include "import/fbx/animation.h"

const fbx_layer ulna_fbx_base_layer = {.mode = FBX_OVERRIDE, .weight = 100};

static fbx_animated *find_or_add_animated(fbx_scene *scene, const fbx_object *object,
                                          fbx_text name) {
    void **slot = ulna_fbx_map_slot(&scene->animated, object->record->offset, name, scene->source);
    if (!slot || *slot) {
        return slot ? *slot : NULL;
    }
    fbx_animated *property = *slot = FBX_SCRATCH(scene, 1, fbx_animated);
    if (property) {
        *property = (fbx_animated){.object = object, .name = name};
        *(scene->last_animated ? &scene->last_animated->next : &scene->first_animated) = property;
        scene->last_animated = property;
    }
    return property;
}

fbx_driver *ulna_fbx_add_driver(fbx_scene *scene, const fbx_layer *layer, const fbx_object *object,
                                fbx_text property, const fbx_components *components) {
    fbx_animated *animated = find_or_add_animated(scene, object, property);
    fbx_driver *driver = animated ? FBX_SCRATCH(scene, 1, fbx_driver) : NULL;
    if (!driver) {
        return NULL;
    }
    fbx_clip *clip = &scene->clips[scene->clip_count];
    *driver =
        (fbx_driver){.components = *components, .layer = layer, .clip = clip, .property = animated};
    *(animated->last ? &animated->last->next_of_property : &animated->first) = driver;
    *(clip->last ? &clip->last->next_of_clip : &clip->first) = driver;
    animated->last = clip->last = driver;
    return driver;
}

void ulna_fbx_begin_clip(fbx_scene *scene, const fbx_record *record, fbx_text name) {
    scene->clips[scene->clip_count] =
        (fbx_clip){.record = record, .name = name, .start = INT64_MAX, .stop = INT64_MIN};
}

void ulna_fbx_note_keys(fbx_scene *scene, ulna_time first, ulna_time last) {
    fbx_clip *clip = &scene->clips[scene->clip_count];
    clip->start = first < clip->start ? first : clip->start;
    clip->stop = last > clip->stop ? last : clip->stop;
}

bool ulna_fbx_finish_clip(fbx_scene *scene, int64_t start, int64_t stop) {
    fbx_clip *clip = &scene->clips[scene->clip_count];
    if (clip->start > clip->stop) {
        static const fbx_clip no_clip;
        for (fbx_driver *driver = clip->first; driver; driver = driver->next_of_clip) {
            driver->clip = &no_clip;
        }
        return true;
    }
    if (start < stop) {
        clip->start = fbx_time(scene, start);
        clip->stop = fbx_time(scene, stop);
    }
    scene->clip_count++;
    return clip->stop - clip->start <= ULNA_MAX_DURATION ||
           FBX_PAST_LIMIT(&scene->graph.tree, clip->record->offset,
                          "clip \"%.*s\" lasts %g s, past the limit of %g s", FBX_QUOTE(clip->name),
                          ulna_time_to_seconds(clip->stop - clip->start),
                          ulna_time_to_seconds(ULNA_MAX_DURATION));
}

fbx_input ulna_fbx_input_named(const fbx_scene *scene, const fbx_object *object, fbx_text name,
                               double fallback) {
    return (fbx_input){.rest = ulna_fbx_property_vector(&scene->graph, object, name, fallback),
                       .animated =
                           ulna_fbx_map_get(&scene->animated, object->record->offset, name)};
}

void ulna_fbx_store_value(ulna_value_type type, const double *numbers, void *value) {
    if (type == ULNA_BOOL) {
        *(uint8_t *)value = numbers[0] != 0;
    } else if (type == ULNA_INT) {
        *(int32_t *)value = (int32_t)fbx_clamp(round(numbers[0]), INT32_MIN, INT32_MAX);
    } else {
        for (int i = 0; i <= (int)type - ULNA_FLOAT; i++) {
            ((float *)value)[i] = (float)numbers[i];
        }
    }
}

fbx_output *ulna_fbx_add_output(fbx_scene *scene, const fbx_output *description, void *rest) {
    double numbers[4] = {0};
    description->evaluate(description->context, FBX_AT_REST, numbers);
    ulna_fbx_store_value(description->type, numbers, rest);
    return ulna_arena_copy(scene->source->scratch, description, 1, sizeof *description,
                           scene->error);
}

bool ulna_fbx_depend(fbx_scene *scene, fbx_output *output, const fbx_input *inputs, size_t count) {
    for (size_t i = 0; output && i < count; i++) {
        fbx_animated *property = inputs[i].animated;
        if (!property) {
            continue;
        }
        fbx_use *use = FBX_SCRATCH(scene, 1, fbx_use);
        if (!use) {
            return false;
        }
        *use = (fbx_use){property, output, property->uses, output->uses};
        property->uses = output->uses = use;
    }
    return output != NULL;
}
