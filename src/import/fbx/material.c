/* Lambert and Phong materials, as near as glTF's model comes to them. */
#include "import/fbx/mesh.h"

#include <float.h>

enum {
    DIFFUSE_COLOR,
    DIFFUSE_FACTOR,
    TRANSPARENT_COLOR,
    TRANSPARENCY_FACTOR,
    OPACITY,
    EMISSIVE_COLOR,
    EMISSIVE_FACTOR,
    SURFACE_INPUT_COUNT
};

typedef struct surface {
    fbx_input inputs[SURFACE_INPUT_COUNT];
    bool has_opacity;
    bool has_color_texture, has_emissive_texture; /* A texture takes the place of its colour. */
} surface;

/* The classic property comes first, and then what Maya's and 3ds Max's own shaders call it. */
static const struct {
    const char *property;
    ulna_texture_slot slot;
} texture_slots[] = {
    {"DiffuseColor", ULNA_TEXTURE_BASE_COLOR},
    {"Maya|baseColor", ULNA_TEXTURE_BASE_COLOR},
    {"Maya|TEX_color_map", ULNA_TEXTURE_BASE_COLOR},
    {"3dsMax|Parameters|base_color_map", ULNA_TEXTURE_BASE_COLOR},
    {"3dsMax|main|base_color_map", ULNA_TEXTURE_BASE_COLOR},
    {"NormalMap", ULNA_TEXTURE_NORMAL},
    {"Maya|normalCamera", ULNA_TEXTURE_NORMAL},
    {"Maya|TEX_normal_map", ULNA_TEXTURE_NORMAL},
    {"3dsMax|main|norm_map", ULNA_TEXTURE_NORMAL},
    {"EmissiveColor", ULNA_TEXTURE_EMISSIVE},
    {"Maya|emissionColor", ULNA_TEXTURE_EMISSIVE},
    {"Maya|TEX_emissive_map", ULNA_TEXTURE_EMISSIVE},
    {"3dsMax|Parameters|emit_color_map", ULNA_TEXTURE_EMISSIVE},
    {"3dsMax|main|emit_color_map", ULNA_TEXTURE_EMISSIVE},
    {"Maya|TEX_ao_map", ULNA_TEXTURE_OCCLUSION},
    {"3dsMax|main|ao_map", ULNA_TEXTURE_OCCLUSION},
};

/* `inputs` are a colour and its factor. */
static void weigh_color(const fbx_input *inputs, bool textured, fbx_moment at, double *value) {
    const fbx_vector color = textured ? FBX_ONES : fbx_vector_at(&inputs[0], at);
    const double factor = fbx_scalar_at(&inputs[1], at);
    for (int i = 0; i < 3; i++) {
        value[i] = fbx_clamp(color.v[i] * factor, 0, 1);
    }
}

static void evaluate_base_color(const void *context, fbx_moment at, double *value) {
    const surface *own = context;
    double clear[3];
    weigh_color(&own->inputs[DIFFUSE_COLOR], own->has_color_texture, at, value);
    weigh_color(&own->inputs[TRANSPARENT_COLOR], false, at, clear);
    value[3] = own->has_opacity ? fbx_clamp(fbx_scalar_at(&own->inputs[OPACITY], at), 0, 1)
                                : 1 - (clear[0] + clear[1] + clear[2]) / 3;
}

static void evaluate_emission(const void *context, fbx_moment at, double *value) {
    const surface *own = context;
    weigh_color(&own->inputs[EMISSIVE_COLOR], own->has_emissive_texture, at, value);
}

static bool add_colors(fbx_scene *scene, const fbx_object *object, uint32_t index) {
    static const struct {
        const char *name;
        double fallback;
    } properties[SURFACE_INPUT_COUNT] = {{"DiffuseColor", 0.8},   {"DiffuseFactor", 1},
                                         {"TransparentColor", 0}, {"TransparencyFactor", 0},
                                         {"Opacity", 1},          {"EmissiveColor", 0},
                                         {"EmissiveFactor", 1}};
    ulna_material *material = &scene->model->materials[index];
    surface *own = FBX_SCRATCH(scene, 1, surface);
    if (!own) {
        return false;
    }
    fbx_input *inputs = own->inputs;
    for (int i = 0; i < SURFACE_INPUT_COUNT; i++) {
        inputs[i] = fbx_input_of(scene, object, properties[i].name, properties[i].fallback);
    }
    /* Exporters disagree on transparency, but they animate it and not the opacity beside it. */
    const bool fades = inputs[TRANSPARENT_COLOR].animated || inputs[TRANSPARENCY_FACTOR].animated;
    own->has_opacity = !fades && ulna_fbx_property(&scene->graph, object, fbx_text_of("Opacity"));
    own->has_color_texture = material->textures[ULNA_TEXTURE_BASE_COLOR].texture != ULNA_NONE;
    own->has_emissive_texture = material->textures[ULNA_TEXTURE_EMISSIVE].texture != ULNA_NONE;
    const fbx_output base = {{ULNA_SCHEMA_MATERIAL, index, ULNA_MATERIAL_BASE_COLOR, 0},
                             ULNA_FLOAT4,
                             evaluate_base_color,
                             .context = own};
    const fbx_output emission = {{ULNA_SCHEMA_MATERIAL, index, ULNA_MATERIAL_EMISSIVE, 0},
                                 ULNA_FLOAT3,
                                 evaluate_emission,
                                 .context = own};
    const bool added =
        ulna_fbx_depend(scene, ulna_fbx_add_output(scene, &base, material->base_color), inputs,
                        EMISSIVE_COLOR) &&
        ulna_fbx_depend(scene, ulna_fbx_add_output(scene, &emission, material->emissive),
                        &inputs[EMISSIVE_COLOR], 2);
    if (fades || inputs[OPACITY].animated || material->base_color[3] < 1) {
        material->alpha_mode = ULNA_ALPHA_BLEND;
    }
    return added;
}

/* Blender keeps its metalness and roughness in Phong's properties. */
static void read_finish(const fbx_scene *scene, const fbx_object *object, ulna_material *material) {
    const fbx_graph *graph = &scene->graph;
    const double shininess =
        fbx_clamp(ulna_fbx_property_real(graph, object, "ShininessExponent",
                                         ulna_fbx_property_real(graph, object, "Shininess", 0)),
                  0, FLT_MAX);
    const fbx_text shading = fbx_string(fbx_child(object->record, "ShadingModel"), 0);
    if (fbx_is(shading, "lambert") || fbx_is(shading, "Lambert")) {
        material->roughness = 1;
    } else if (scene->from_blender) {
        material->roughness = (float)fbx_clamp(1 - sqrt(shininess) / 10, 0, 1);
        material->metallic =
            (float)fbx_clamp(ulna_fbx_property_real(graph, object, "ReflectionFactor", 0), 0, 1);
    } else {
        material->roughness = (float)sqrt(sqrt(2 / (shininess + 2)));
    }
}

/* A layered texture gives its first layer. */
static bool read_textures(fbx_scene *scene, const fbx_mesh *build, const fbx_object *object,
                          ulna_material *material) {
    for (const fbx_link *link = object->incoming; link; link = link->next_incoming) {
        const fbx_object *texture = link->source->kind == FBX_LAYERED_TEXTURE
                                        ? ulna_fbx_source(link->source, FBX_TEXTURE)
                                        : link->source;
        if (!ulna_fbx_spend(scene, 1, object->record)) {
            return false;
        }
        if (!texture || texture->kind != FBX_TEXTURE) {
            continue;
        }
        const fbx_text property = ulna_fbx_link_property(link);
        if (fbx_is(property, "TransparentColor") || fbx_is(property, "TransparencyFactor")) {
            material->alpha_mode = ULNA_ALPHA_BLEND;
        }
        for (size_t i = 0; i < sizeof texture_slots / sizeof *texture_slots; i++) {
            ulna_texture_use *use = &material->textures[texture_slots[i].slot];
            if (fbx_is(property, texture_slots[i].property) && use->texture == ULNA_NONE &&
                !ulna_fbx_use_texture(scene, build, texture, use)) {
                return false;
            }
        }
    }
    return true;
}

static bool add_material(fbx_scene *scene, const fbx_mesh *build, const fbx_object *object,
                         const fbx_object *texture) {
    ulna_model *model = scene->model;
    model->materials = ulna_arena_grow(model->arena, model->materials, model->material_count,
                                       sizeof *model->materials, scene->error);
    if (!model->materials) {
        return false;
    }
    const uint32_t index = model->material_count++;
    ulna_material *material = &model->materials[index];
    *material = ulna_default_material();
    material->metallic = 0;
    material->name = ulna_fbx_keep_name(scene, object ? object : texture);
    if (!material->name || !ulna_fbx_spend(scene, 256, build->geometry->record) ||
        (texture && !ulna_fbx_use_texture(scene, build, texture,
                                          &material->textures[ULNA_TEXTURE_BASE_COLOR]))) {
        return false;
    }
    if (!object) {
        return true;
    }
    read_finish(scene, object, material);
    return read_textures(scene, build, object, material) && add_colors(scene, object, index);
}

bool ulna_fbx_use_material(fbx_scene *scene, const fbx_mesh *build, const fbx_object *material,
                           const fbx_object *texture, uint32_t *index) {
    *index = ULNA_NONE;
    if (!material && !texture) {
        return true;
    }
    const uint64_t key = fbx_look_key(material, texture);
    uint32_t *known = ulna_fbx_map_get(&scene->materials, key, FBX_NO_TEXT);
    if (!known) {
        known = ulna_arena_copy(scene->source->scratch, &scene->model->material_count, 1,
                                sizeof *known, scene->error);
        if (!known ||
            !ulna_fbx_map_add(&scene->materials, key, FBX_NO_TEXT, known, scene->source) ||
            !add_material(scene, build, material, texture)) {
            return false;
        }
    }
    *index = *known;
    return true;
}
