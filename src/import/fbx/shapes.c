/* Blend shapes. Each Shape is one morph target; a channel's percentage sets all of its shapes. */
#include "import/fbx/mesh.h"

#include "import/base/limits.h"
#include "runtime/base/algebra.h"
#include "runtime/base/sort.h"

typedef struct blend_channel {
    fbx_input percent;
    double *knots; /* Rising: where each shape is fully on, and 0, where none is. */
    uint32_t knot_count;
} blend_channel;

typedef struct fbx_target {
    const blend_channel *channel;
    uint32_t knot;
    float lever;
} fbx_target;

typedef struct shape {
    fbx_numbers points, positions, normals;
    fbx_numbers percents; /* For each entry, or none. */
    uint32_t count;
} shape;

static void evaluate_weight(const void *context, fbx_moment at, double *value) {
    const fbx_target *target = context;
    const double *knots = target->channel->knots;
    const double percent = fbx_scalar_at(&target->channel->percent, at);
    /* The outermost intervals go on without end. */
    const uint32_t own = target->knot, last = target->channel->knot_count - 1;
    const bool rises = own > 0 && (percent < knots[own] || own == last);
    const uint32_t other = rises ? own - 1 : own + 1;
    const double share =
        knots[own] == knots[other] ? 0 : (percent - knots[other]) / (knots[own] - knots[other]);
    const bool outside = share < 0 && other != 0 && other != last;
    *value = outside ? 0 : share;
}

static int by_point(const void *points, uint32_t a, uint32_t b) {
    return ULNA_COMPARE(fbx_integer_at(points, a), fbx_integer_at(points, b));
}

/* The run of vertices that an entry moves, which is empty for a point that is not there. */
static uint32_t vertices_of(const fbx_mesh *build, const shape *deltas, uint32_t entry,
                            uint32_t *first) {
    const int64_t point = fbx_integer_at(&deltas->points, entry);
    const bool valid = point >= 0 && point < build->point_count;
    *first = valid ? build->first_vertices[point] : 0;
    return valid ? build->first_vertices[point + 1] - *first : 0;
}

static bool has_normals(const shape *deltas) {
    for (size_t i = 0; deltas->normals.count / 3 >= deltas->count && i < deltas->count; i++) {
        const ulna_vec3 normal = fbx_vec3_at(&deltas->normals, i);
        if (vec3_dot(normal, normal) > 0) {
            return true;
        }
    }
    return false;
}

/* Entries come in order of point. Those of one point add up. */
static void add_entry(const fbx_mesh *build, const shape *deltas, uint32_t entry,
                      ulna_model_morph *morph) {
    uint32_t first;
    const uint32_t count = vertices_of(build, deltas, entry, &first);
    const float share =
        entry < deltas->percents.count ? (float)fbx_real_at(&deltas->percents, entry) / 100 : 1;
    const ulna_vec3 position = matrix_apply_direction(
        &build->placement, vec3_scale(fbx_vec3_at(&deltas->positions, entry), share));
    ulna_vec3 normal = {0, 0, 0};
    if (morph->normals) {
        normal = matrix_apply_direction(&build->normal_placement,
                                        vec3_scale(fbx_vec3_at(&deltas->normals, entry), share));
        normal = isfinite(vec3_dot(normal, normal)) ? normal : (ulna_vec3){0, 0, 0};
    }
    const bool again = morph->count > 0 && morph->vertices[morph->count - 1] >= first;
    morph->count -= again ? count : 0;
    for (uint32_t i = 0; i < count; i++, morph->count++) {
        morph->vertices[morph->count] = first + i;
        morph->positions[morph->count] = vec3_add(morph->positions[morph->count], position);
        if (morph->normals) {
            morph->normals[morph->count] = vec3_add(morph->normals[morph->count], normal);
        }
    }
}

static bool fill_morph(fbx_scene *scene, const fbx_mesh *build, const shape *deltas,
                       ulna_model_morph *morph) {
    uint64_t room = 0;
    for (uint32_t entry = 0, first; entry < deltas->count; entry++) {
        room += vertices_of(build, deltas, entry, &first);
    }
    if (!ulna_fbx_spend(scene, 4 * room + 16, build->geometry->record)) {
        return false;
    }
    const bool with_normals = build->mesh->normals && has_normals(deltas);
    uint32_t *order = ULNA_NEW(build->temporary, deltas->count, uint32_t, scene->error);
    morph->vertices = FBX_KEPT(scene, room, uint32_t);
    morph->positions = FBX_KEPT(scene, room, ulna_vec3);
    morph->normals = with_normals ? FBX_KEPT(scene, room, ulna_vec3) : NULL;
    if (!order || !morph->vertices || !morph->positions || (with_normals && !morph->normals)) {
        return false;
    }
    ulna_sort_indices(order, deltas->count, by_point, &deltas->points);
    for (uint32_t i = 0; i < deltas->count; i++) {
        add_entry(build, deltas, order[i], morph);
    }
    return true;
}

static bool add_target(fbx_scene *scene, fbx_mesh *build, const fbx_record *record, fbx_text name,
                       const fbx_numbers *percents, fbx_target target) {
    ulna_model_mesh *mesh = build->mesh;
    if (mesh->morph_count == ULNA_MAX_MORPHS) {
        return FBX_PAST_LIMIT(&scene->graph.tree, record->offset,
                              "a mesh has more than the limit of %d shapes", ULNA_MAX_MORPHS);
    }
    shape deltas = {.percents = percents ? *percents : (fbx_numbers){0}};
    mesh->morphs = ulna_arena_grow(scene->model->arena, mesh->morphs, mesh->morph_count,
                                   sizeof *mesh->morphs, scene->error);
    build->targets = ulna_arena_grow(scene->source->scratch, build->targets, mesh->morph_count,
                                     sizeof target, scene->error);
    if (!mesh->morphs || !build->targets || !ulna_fbx_spend(scene, name.size, record) ||
        !ulna_fbx_mesh_numbers(scene, record, "Indexes", &deltas.points) ||
        !ulna_fbx_mesh_numbers(scene, record, "Vertices", &deltas.positions) ||
        !ulna_fbx_mesh_numbers(scene, record, "Normals", &deltas.normals)) {
        return false;
    }
    deltas.count = deltas.positions.count / 3;
    deltas.count = deltas.points.count < deltas.count ? deltas.points.count : deltas.count;
    ulna_model_morph *morph = &mesh->morphs[mesh->morph_count];
    morph->name = ulna_fbx_keep_text(scene, name);
    if (!morph->name || !fill_morph(scene, build, &deltas, morph)) {
        return false;
    }
    for (uint32_t i = 0; i < morph->count; i++) {
        target.lever = fmaxf(target.lever, vec3_length(morph->positions[i]));
    }
    build->targets[mesh->morph_count++] = target;
    return true;
}

static int by_knot(const void *knots, uint32_t a, uint32_t b) {
    return ULNA_COMPARE(((const double *)knots)[a], ((const double *)knots)[b]);
}

/* `places` tells each shape, from index 1 on, where its knot is. */
static const blend_channel *make_channel(fbx_scene *scene, fbx_input percent,
                                         const fbx_numbers *full_weights, uint32_t shape_count,
                                         uint32_t **places) {
    const uint32_t count = shape_count + 1;
    blend_channel *channel = FBX_SCRATCH(scene, 1, blend_channel);
    double *knots = FBX_SCRATCH(scene, 2 * (size_t)count, double);
    uint32_t *order = FBX_SCRATCH(scene, 2 * (size_t)count, uint32_t);
    if (!channel || !knots || !order) {
        return NULL;
    }
    for (uint32_t i = 0; i < shape_count; i++) {
        const double knot = i < full_weights->count ? fbx_real_at(full_weights, i) : 100;
        knots[i + 1] = isfinite(knot) ? knot : 100;
    }
    *channel = (blend_channel){percent, knots + count, count};
    *places = order + count;
    ulna_sort_indices(order, count, by_knot, knots);
    for (uint32_t i = 0; i < count; i++) {
        channel->knots[i] = knots[order[i]];
        (*places)[order[i]] = i;
    }
    return channel;
}

static bool read_channel(fbx_scene *scene, fbx_mesh *build, const fbx_object *object) {
    uint32_t count = 0, *places;
    FBX_EACH_SOURCE (link, object, FBX_SHAPE) {
        count++;
    }
    fbx_numbers full_weights;
    const fbx_numbers none = {0};
    if (!ulna_fbx_spend(scene, 16 * (uint64_t)count + 32, object->record) ||
        !ulna_fbx_mesh_numbers(scene, object->record, "FullWeights", &full_weights)) {
        return false;
    }
    /* Blender has no in-betweens, and stores a shape's vertex group in their place. */
    const bool by_entry = scene->from_blender && scene->graph.tree.binary;
    const double field = ulna_fbx_real(fbx_child(object->record, "DeformPercent"), 0, 0);
    const blend_channel *channel =
        make_channel(scene, fbx_input_of(scene, object, "DeformPercent", field),
                     by_entry ? &none : &full_weights, count, &places);
    if (!channel) {
        return false;
    }
    FBX_EACH_SOURCE (link, object, FBX_SHAPE) {
        const fbx_text name = ulna_fbx_name(&scene->graph, link->source);
        if (!add_target(scene, build, link->source->record,
                        name.size ? name : ulna_fbx_name(&scene->graph, object),
                        by_entry ? &full_weights : NULL, (fbx_target){channel, *++places, 0})) {
            return false;
        }
    }
    return true;
}

/* Up to version 7100 a mesh holds its shapes, each driven by its property of the same name. */
static bool read_inner_shapes(fbx_scene *scene, fbx_mesh *build) {
    for (const fbx_record *record = fbx_child(build->geometry->record, "Shape"); record;
         record = fbx_next_alike(record)) {
        const fbx_text name = fbx_string(record, 0);
        uint32_t *places;
        const blend_channel *channel =
            make_channel(scene, ulna_fbx_input_named(scene, build->geometry, name, 0),
                         &(fbx_numbers){0}, 1, &places);
        if (!channel ||
            !add_target(scene, build, record, name, NULL, (fbx_target){channel, places[1], 0})) {
            return false;
        }
    }
    return true;
}

bool ulna_fbx_read_shapes(fbx_scene *scene, fbx_mesh *build) {
    FBX_EACH_SOURCE (deformer, build->geometry, FBX_BLEND_SHAPE) {
        FBX_EACH_SOURCE (link, deformer->source, FBX_BLEND_CHANNEL) {
            if (!read_channel(scene, build, link->source)) {
                return false;
            }
        }
    }
    return build->mesh->morph_count > 0 || read_inner_shapes(scene, build);
}

bool ulna_fbx_add_morph_weights(fbx_scene *scene, const fbx_mesh *built, const fbx_node *node) {
    const uint32_t count = built->mesh->morph_count;
    if (count == 0) {
        return true;
    }
    float *weights = FBX_KEPT(scene, count, float);
    scene->model->nodes[node->scaled_joint].morph_weights = weights;
    bool added = weights && ulna_fbx_spend(scene, 32 * (uint64_t)count, node->object->record);
    for (uint32_t i = 0; added && i < count; i++) {
        const fbx_target *target = &built->targets[i];
        const fbx_output output = {{ULNA_SCHEMA_MORPH, node->scaled_joint, ULNA_MORPH_WEIGHTS, i},
                                   ULNA_FLOAT,
                                   evaluate_weight,
                                   target,
                                   .affine = target->channel->knot_count == 2,
                                   .lever = target->lever};
        added = ulna_fbx_depend(scene, ulna_fbx_add_output(scene, &output, &weights[i]),
                                &target->channel->percent, 1);
    }
    return added;
}
