/* Writes the packed scene, in the console's units. */
#include "ps1/scene/steps.h"

#include "import/base/buffer.h"
#include "ps1/scene/targets.h"

typedef struct writer {
    const ulna_ps1_stage *stage;
    ulna_buffer bytes;
    ulna_psx_scene header;
    uint32_t asset_offsets[ULNA_PS1_MAX_OBJECTS];
} writer;

static ulna_psx_time console_time(ulna_time time) {
    return (ulna_psx_time)((time * ULNA_PSX_SECOND + ULNA_SECOND / 2) / ULNA_SECOND);
}

static int16_t fixed(float value) {
    return (int16_t)lroundf(value * ULNA_PSX_ONE);
}

static void store_fixed(ulna_vec3 v, int16_t stored[3]) {
    stored[0] = fixed(v.x);
    stored[1] = fixed(v.y);
    stored[2] = fixed(v.z);
}

static void store_shifted(ulna_vec3 v, int shift, int32_t stored[3]) {
    stored[0] = (int32_t)lroundf(ldexpf(v.x, shift));
    stored[1] = (int32_t)lroundf(ldexpf(v.y, shift));
    stored[2] = (int32_t)lroundf(ldexpf(v.z, shift));
}

static ulna_psx_transform console_transform(const ulna_ps1_stage *stage, uint32_t object,
                                            const ulna_transform *transform) {
    const ulna_quat q = transform->rotation;
    ulna_psx_transform stored = {.rotation = {fixed(q.x), fixed(q.y), fixed(q.z), fixed(q.w)},
                                 .scale = {ULNA_PSX_UNIT, ULNA_PSX_UNIT, ULNA_PSX_UNIT}};
    /* To an attached object, its holder's model is the world. */
    const bool is_attached = ulna_ps1_is_attached(stage, object);
    const int shift = is_attached
                          ? ulna_ps1_model_of(stage, stage->objects[object].holder)->unit_shift
                          : stage->world_shift;
    store_shifted(vec3_sub(transform->translation, is_attached ? (ulna_vec3){0} : stage->origin),
                  shift, stored.position);
    const ulna_psx_model *model = ulna_ps1_model_of(stage, object);
    if (model) {
        store_shifted(vec3_scale(transform->scale, ULNA_PSX_UNIT), shift - model->unit_shift,
                      stored.scale);
    }
    return stored;
}

static ulna_psx_view console_view(const ulna_ps1_stage *stage) {
    const ulna_ps1_camera *camera = &stage->camera;
    const ulna_transform place = {
        camera->position, ulna_ps1_look_at(camera->position, camera->target), {1, 1, 1}};
    ulna_psx_view view = {.camera = console_transform(stage, stage->info.object_count, &place),
                          .center = {ULNA_PSX_SCREEN_WIDTH / 2, ULNA_PSX_SCREEN_HEIGHT / 2},
                          .focal_length = (uint32_t)lroundf(ulna_ps1_focal_length(camera)),
                          .depth_shift = stage->depth_shift};
    store_fixed(stage->ambient, view.lights.ambient);
    for (uint32_t i = 0; i < stage->light_count; i++) {
        store_fixed(vec3_normalize_or(stage->lights[i].from, (ulna_vec3){0, 1, 0}),
                    view.lights.directions[i]);
        store_fixed(stage->lights[i].color, view.lights.colors[i]);
    }
    return view;
}

static uint32_t append(writer *w, const void *bytes, size_t size) {
    const uint32_t offset = ulna_buffer_append(&w->bytes, bytes, size);
    ulna_buffer_align(&w->bytes, 4);
    return offset;
}

/* Cells that lie in an asset are uploaded from there. */
static ulna_psx_upload store_cells(writer *w, const ulna_psx_model *holder, const void *cells,
                                   ulna_psx_upload place) {
    for (uint32_t i = 0; i < w->stage->asset_count; i++) {
        if (w->stage->assets[i].model == holder) {
            place.cells =
                w->asset_offsets[i] + (uint32_t)((const char *)cells - (const char *)holder);
            return place;
        }
    }
    place.cells = append(w, cells, sizeof(uint16_t) * place.width * place.height);
    return place;
}

static void write_uploads(writer *w) {
    ulna_psx_upload pair[2];
    w->header.upload_count = 2 * w->stage->sheet_count;
    w->header.uploads = append(w, NULL, w->stage->sheet_count * sizeof pair);
    for (uint32_t i = 0; i < w->stage->sheet_count; i++) {
        const ulna_ps1_sheet *sheet = &w->stage->sheets[i];
        pair[0] = store_cells(w, sheet->holder, sheet->texels, sheet->texels_place);
        pair[1] = store_cells(w, sheet->holder, sheet->palette, sheet->palette_place);
        ulna_buffer_patch(&w->bytes, w->header.uploads + i * sizeof pair, pair, sizeof pair);
    }
}

static void write_objects(writer *w) {
    const ulna_ps1_stage *stage = w->stage;
    w->header.object_count = stage->info.object_count;
    w->header.objects = append(w, NULL, 0);
    for (uint32_t i = 0; i < stage->info.object_count; i++) {
        const ulna_ps1_object *object = &stage->objects[i];
        ulna_psx_object stored = {
            .model = object->asset == ULNA_NONE ? 0 : w->asset_offsets[object->asset],
            .transform = console_transform(stage, i, &object->transform),
            .material = object->material,
            .animator = object->animator,
            .holder = (uint16_t)object->holder,
            .bone = (uint8_t)object->bone,
            .is_attached = ulna_ps1_is_attached(stage, i)};
        if (object->sheet != ULNA_NONE) {
            ulna_ps1_sheet_address(&stage->sheets[object->sheet], &stored.material);
        }
        append(w, &stored, sizeof stored);
    }
}

/* A script's calls follow the other cues of their time, as they do when it runs live. */
static void write_cues(writer *w, const ulna_psx_cue *calls, uint32_t call_count) {
    const ulna_ps1_stage *stage = w->stage;
    ulna_buffer goals = {0};
    uint32_t call = 0;
    w->header.cue_count = stage->cue_count + call_count;
    w->header.cues = append(w, NULL, 0);
    for (uint32_t i = 0; i < stage->cue_count; i++) {
        const ulna_ps1_draft_cue *draft = &stage->cues[i];
        const bool is_camera = draft->object == stage->info.object_count;
        ulna_psx_cue cue = {.time = console_time(draft->time),
                            .object = is_camera ? ULNA_PSX_CAMERA : (uint16_t)draft->object,
                            .kind = (uint8_t)draft->kind,
                            .loop = draft->loop,
                            .value = draft->value};
        cue.duration = console_time(draft->time + draft->duration) - cue.time;
        if (draft->kind == ULNA_PSX_CUE_MOVE) {
            const ulna_psx_transform goal = console_transform(stage, draft->object, &draft->to);
            ulna_buffer_append(&goals, &goal, sizeof goal);
            cue.value = w->header.transform_count++;
        }
        for (; call < call_count && calls[call].time < cue.time; call++) {
            append(w, &calls[call], sizeof cue);
        }
        append(w, &cue, sizeof cue);
    }
    for (; call < call_count; call++) {
        append(w, &calls[call], sizeof *calls);
    }
    w->header.transforms = append(w, NULL, 0);
    ulna_buffer_absorb(&w->bytes, &goals);
}

ulna_result ulna_ps1_write_scene(const ulna_ps1_stage *stage, const ulna_psx_cue *calls,
                                 uint32_t call_count, ulna_bytes *packed, ulna_error *error) {
    writer w = {.stage = stage,
                .header = {.magic = ULNA_PSX_SCENE_MAGIC,
                           .video = stage->info.pal ? ULNA_PSX_PAL : ULNA_PSX_NTSC,
                           .dither = stage->dither,
                           .view = console_view(stage),
                           .cue_period = stage->repeat ? console_time(stage->duration) : 0}};
    ulna_ps1_color_bytes(stage->background, w.header.background);
    append(&w, NULL, sizeof w.header);
    for (uint32_t i = 0; i < stage->asset_count; i++) {
        w.asset_offsets[i] = append(&w, stage->assets[i].model, stage->assets[i].model->size);
    }
    write_uploads(&w);
    write_objects(&w);
    write_cues(&w, calls, call_count);
    w.header.size = append(&w, NULL, 0);
    ulna_buffer_patch(&w.bytes, 0, &w.header, sizeof w.header);
    return ulna_buffer_finish(&w.bytes, packed, error);
}
