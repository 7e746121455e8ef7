/* Clips from version 7000 on: stacks of layers of curve nodes. */
#include "import/fbx/animation.h"

static int component_named(fbx_text name) {
    return fbx_is(name, "d|Y") ? 1 : fbx_is(name, "d|Z") ? 2 : 0;
}

static bool is_component(fbx_text name) {
    return name.size > 2 && name.chars[0] == 'd' && name.chars[1] == '|';
}

static bool read_components(fbx_scene *scene, const fbx_object *node, fbx_components *components) {
    for (const fbx_record *property = fbx_children(node->properties); property;
         property = property->next) {
        const fbx_text name = fbx_string(property, 0);
        if (is_component(name)) {
            const int i = component_named(name);
            components->constants[i] = ulna_fbx_real(property, fbx_first_value(&scene->graph), 0);
            components->has_constant[i] = true;
        }
    }
    FBX_EACH_SOURCE (link, node, FBX_CURVE) {
        fbx_curve *curve = link->source->made;
        if (!curve) {
            curve = link->source->made = FBX_SCRATCH(scene, 1, fbx_curve);
            if (!curve || !ulna_fbx_read_curve(scene, link->source->record, curve)) {
                return false;
            }
        }
        if (curve->count > 0) {
            ulna_fbx_note_keys(scene, curve->first, curve->last);
            components->curves[component_named(ulna_fbx_link_property(link))] = curve;
        }
    }
    return true;
}

/* A layer or a curve node serves only the first stack or layer that has it. */
static bool claim(fbx_object *object) {
    const bool free = !object->made;
    object->made = object;
    return free;
}

static bool read_curve_node(fbx_scene *scene, const fbx_object *node, const fbx_object *owner,
                            fbx_layer *layer) {
    fbx_components components = {0};
    if (!read_components(scene, node, &components)) {
        return false;
    }
    for (const fbx_link *link = node->outgoing; link; link = link->next_outgoing) {
        const fbx_text property = ulna_fbx_link_property(link);
        if (property.size == 0) {
            continue;
        }
        fbx_driver *driver =
            ulna_fbx_add_driver(scene, layer, link->destination, property, &components);
        if (!driver) {
            return false;
        }
        if (link->destination == owner && fbx_is(property, "Weight")) {
            layer->weight_driver = driver;
        }
    }
    return true;
}

static fbx_layer describe_layer(const fbx_graph *graph, const fbx_object *object) {
    const int64_t mode = ulna_fbx_property_integer(graph, object, "BlendMode", FBX_ADDITIVE);
    return (fbx_layer){
        .mode =
            mode == FBX_ADDITIVE || mode == FBX_PASS_THROUGH ? (fbx_blend_mode)mode : FBX_OVERRIDE,
        .composes_rotations =
            !ulna_fbx_property_integer(graph, object, "RotationAccumulationMode", 0),
        .multiplies_scales = !ulna_fbx_property_integer(graph, object, "ScaleAccumulationMode", 0),
        .weight = ulna_fbx_property_real(graph, object, "Weight", 100)};
}

static bool read_layer(fbx_scene *scene, const fbx_object *object, bool first) {
    fbx_layer *layer = FBX_SCRATCH(scene, 1, fbx_layer);
    if (!layer) {
        return false;
    }
    *layer = first ? ulna_fbx_base_layer : describe_layer(&scene->graph, object);
    FBX_EACH_SOURCE (link, object, FBX_CURVE_NODE) {
        if (claim(link->source) && !read_curve_node(scene, link->source, object, layer)) {
            return false;
        }
    }
    return true;
}

static bool read_stack(fbx_scene *scene, const fbx_object *stack, const fbx_map *takes) {
    const fbx_graph *graph = &scene->graph;
    const fbx_text name = ulna_fbx_name(graph, stack);
    ulna_fbx_begin_clip(scene, stack->record, name);
    bool first = true;
    FBX_EACH_SOURCE (link, stack, FBX_LAYER) {
        if (claim(link->source) && !read_layer(scene, link->source, first)) {
            return false;
        }
        first = false;
    }
    int64_t start = ulna_fbx_property_integer(graph, stack, "LocalStart", 0);
    int64_t stop = ulna_fbx_property_integer(graph, stack, "LocalStop", 0);
    if (start == 0 && stop == 0) {
        start = ulna_fbx_property_integer(graph, stack, "ReferenceStart", 0);
        stop = ulna_fbx_property_integer(graph, stack, "ReferenceStop", 0);
    }
    if (start == 0 && stop == 0) {
        const fbx_record *span = ulna_fbx_map_get(takes, 0, name);
        start = ulna_fbx_integer(span, 0, 0);
        stop = ulna_fbx_integer(span, 1, 0);
    }
    return ulna_fbx_finish_clip(scene, start, stop);
}

/* Takes remain in these files for their spans alone. */
static bool index_takes(fbx_scene *scene, fbx_map *spans) {
    for (const fbx_record *take = fbx_child(fbx_child(scene->graph.tree.root, "Takes"), "Take");
         take; take = fbx_next_alike(take)) {
        for (fbx_record *field = take->children; field; field = field->next) {
            if (fbx_is(field->name, "LocalTime") &&
                !ulna_fbx_map_add(spans, 0, fbx_string(take, 0), field, scene->source)) {
                return false;
            }
        }
    }
    return true;
}

bool ulna_fbx_read_stacks(fbx_scene *scene) {
    fbx_map takes = {0};
    scene->clips = FBX_SCRATCH(scene, scene->graph.counts[FBX_STACK], fbx_clip);
    bool read = scene->clips && index_takes(scene, &takes);
    for (const fbx_object *stack = scene->graph.first[FBX_STACK]; read && stack;
         stack = stack->next_of_kind) {
        read = read_stack(scene, stack, &takes);
    }
    return read;
}
