#include "import/fbx/graph.h"

enum { LONG_TABLE = 12, LONGEST_NAME = 4096 };

/* A NULL subtype is any. Templates are told by their class, as lights and cameras share a record.
 */
static const struct {
    const char *record, *subtype, *template_class;
} kinds[FBX_KIND_COUNT] = {
    [FBX_CURVE] = {"AnimationCurve"},
    [FBX_CURVE_NODE] = {"AnimationCurveNode"},
    [FBX_LAYER] = {"AnimationLayer"},
    [FBX_STACK] = {"AnimationStack"},
    [FBX_MODEL] = {"Model"},
    [FBX_MESH] = {"Geometry", "Mesh"},
    [FBX_SHAPE] = {"Geometry", "Shape"},
    [FBX_SKIN] = {"Deformer", "Skin"},
    [FBX_CLUSTER] = {"Deformer", "Cluster"},
    [FBX_BLEND_SHAPE] = {"Deformer", "BlendShape"},
    [FBX_BLEND_CHANNEL] = {"Deformer", "BlendShapeChannel"},
    [FBX_POSE] = {"Pose", "BindPose"},
    [FBX_LIGHT] = {"NodeAttribute", "Light", "Light"},
    [FBX_CAMERA] = {"NodeAttribute", "Camera", "Camera"},
    [FBX_MATERIAL] = {"Material"},
    [FBX_TEXTURE] = {"Texture"},
    [FBX_LAYERED_TEXTURE] = {"LayeredTexture"},
    [FBX_VIDEO] = {"Video"},
};

static bool is_long(const fbx_record *table) {
    size_t count = 0;
    for (const fbx_record *property = fbx_children(table); property && count < LONG_TABLE;
         property = property->next) {
        count++;
    }
    return count == LONG_TABLE;
}

static bool read_table(fbx_graph *graph, const fbx_record *owner, const fbx_record **table) {
    *table = graph->legacy ? fbx_child(owner, "Properties60") : fbx_child(owner, "Properties70");
    if (!is_long(*table)) {
        return true;
    }
    for (fbx_record *property = (*table)->children; property; property = property->next) {
        void **slot = ulna_fbx_map_slot(&graph->long_tables, (*table)->offset,
                                        fbx_string(property, 0), graph->tree.source);
        if (!slot) {
            return false;
        }
        *slot = property;
    }
    return true;
}

/* Of properties with one name, the last counts. */
static const fbx_record *search_table(const fbx_graph *graph, const fbx_record *table,
                                      fbx_text name) {
    if (is_long(table)) {
        return ulna_fbx_map_get(&graph->long_tables, table->offset, name);
    }
    const fbx_record *found = NULL;
    for (const fbx_record *property = fbx_children(table); property; property = property->next) {
        found = fbx_same(fbx_string(property, 0), name) ? property : found;
    }
    return found;
}

const fbx_record *ulna_fbx_property(const fbx_graph *graph, const fbx_object *object,
                                    fbx_text name) {
    const fbx_record *own = search_table(graph, object->properties, name);
    return own || object->kind == FBX_KIND_COUNT
               ? own
               : search_table(graph, graph->templates[object->kind], name);
}

double ulna_fbx_property_real(const fbx_graph *graph, const fbx_object *object, const char *name,
                              double fallback) {
    return ulna_fbx_property_vector(graph, object, fbx_text_of(name), fallback).v[0];
}

int64_t ulna_fbx_property_integer(const fbx_graph *graph, const fbx_object *object,
                                  const char *name, int64_t fallback) {
    return ulna_fbx_integer(ulna_fbx_property(graph, object, fbx_text_of(name)),
                            fbx_first_value(graph), fallback);
}

fbx_vector ulna_fbx_property_vector(const fbx_graph *graph, const fbx_object *object, fbx_text name,
                                    double fallback) {
    const fbx_record *property = ulna_fbx_property(graph, object, name);
    fbx_vector vector;
    for (uint32_t i = 0; i < 3; i++) {
        vector.v[i] = ulna_fbx_real(property, fbx_first_value(graph) + i, fallback);
    }
    return vector;
}

static bool read_templates(fbx_graph *graph) {
    const fbx_record *definitions = fbx_child(graph->tree.root, "Definitions");
    for (const fbx_record *type = fbx_child(definitions, "ObjectType"); type;
         type = fbx_next_alike(type)) {
        const fbx_record *template = fbx_child(type, "PropertyTemplate");
        for (int kind = 0; kind < FBX_KIND_COUNT; kind++) {
            const char *class = kinds[kind].template_class;
            if (fbx_is(fbx_string(type, 0), kinds[kind].record) &&
                (!class || ulna_fbx_contains(fbx_string(template, 0), class)) &&
                !read_table(graph, template, &graph->templates[kind])) {
                return false;
            }
        }
    }
    return true;
}

/* Text files write Class::name, and binary ones name, 0, 1, Class. */
static fbx_text strip_class(const fbx_graph *graph, fbx_text name) {
    const char *separator = graph->tree.binary ? "\0\1" : "::";
    for (size_t i = 0; i + 2 <= name.size; i++) {
        if (memcmp(name.chars + i, separator, 2) == 0) {
            return graph->tree.binary ? (fbx_text){name.chars, i}
                                      : (fbx_text){name.chars + i + 2, name.size - i - 2};
        }
    }
    return name;
}

fbx_text ulna_fbx_name(const fbx_graph *graph, const fbx_object *object) {
    return strip_class(graph, fbx_string(object->record, graph->legacy ? 0 : 1));
}

fbx_text ulna_fbx_subtype(const fbx_graph *graph, const fbx_object *object) {
    return fbx_string(object->record, graph->legacy ? 1 : 2);
}

fbx_object *ulna_fbx_lookup(const fbx_graph *graph, const fbx_record *record, uint32_t index) {
    return ulna_fbx_map_get(&graph->objects, (uint64_t)ulna_fbx_integer(record, index, 0),
                            fbx_string(record, index));
}

static fbx_kind kind_of(const fbx_graph *graph, const fbx_object *object) {
    fbx_kind kind = 0;
    while (
        kind < FBX_KIND_COUNT &&
        !(fbx_is(object->record->name, kinds[kind].record) &&
          (!kinds[kind].subtype || fbx_is(ulna_fbx_subtype(graph, object), kinds[kind].subtype)))) {
        kind++;
    }
    return kind;
}

static bool read_objects(fbx_graph *graph, const fbx_record *section) {
    const ulna_source *source = graph->tree.source;
    const size_t count = ulna_fbx_count_children(section);
    fbx_object *object = ULNA_NEW(source->scratch, count, fbx_object, source->error);
    if (!object || !ulna_fbx_map_reserve(&graph->objects, count, source)) {
        return false;
    }
    fbx_object *last[FBX_KIND_COUNT] = {0};
    for (const fbx_record *record = section->children; record; record = record->next) {
        object->record = record;
        const fbx_kind kind = object->kind = kind_of(graph, object);
        if (kind == FBX_KIND_COUNT) {
            continue;
        }
        if (fbx_string(record, !graph->legacy).size > LONGEST_NAME) {
            return FBX_PAST_LIMIT(&graph->tree, record->offset,
                                  "a name is longer than the limit of %d bytes", LONGEST_NAME);
        }
        /* Id 0 is the scene's root, whatever object claims it. */
        const uint64_t id = (uint64_t)ulna_fbx_integer(record, 0, 0);
        const fbx_text name = fbx_string(record, 0);
        if (!read_table(graph, record, &object->properties) ||
            ((id || name.size) && !ulna_fbx_map_add(&graph->objects, id, name, object, source))) {
            return false;
        }
        *(last[kind] ? &last[kind]->next_of_kind : &graph->first[kind]) = object;
        last[kind] = object++;
        graph->counts[kind]++;
    }
    return true;
}

static bool read_links(fbx_graph *graph, const fbx_record *section) {
    const ulna_source *source = graph->tree.source;
    fbx_link *links =
        ULNA_NEW(source->scratch, ulna_fbx_count_children(section), fbx_link, source->error);
    if (!links) {
        return false;
    }
    size_t count = 0;
    for (const fbx_record *record = section->children; record; record = record->next) {
        const fbx_text type = fbx_string(record, 0);
        if (fbx_is(type, "OO") || fbx_is(type, "OP")) {
            links[count] = (fbx_link){.source = ulna_fbx_lookup(graph, record, 1),
                                      .destination = ulna_fbx_lookup(graph, record, 2),
                                      .record = record};
            count += links[count].source && links[count].destination;
        }
    }
    while (count > 0) {
        fbx_link *link = &links[--count];
        link->next_incoming = link->destination->incoming;
        link->next_outgoing = link->source->outgoing;
        link->destination->incoming = link->source->outgoing = link;
    }
    return true;
}

fbx_text ulna_fbx_link_property(const fbx_link *link) {
    return fbx_string(link->record, 3);
}

const fbx_link *ulna_fbx_link_from(const fbx_link *link, fbx_kind kind) {
    while (link && link->source->kind != kind) {
        link = link->next_incoming;
    }
    return link;
}

fbx_object *ulna_fbx_source(const fbx_object *object, fbx_kind kind) {
    const fbx_link *link = ulna_fbx_link_from(object->incoming, kind);
    return link ? link->source : NULL;
}

bool ulna_fbx_made_by(const fbx_graph *graph, const char *program) {
    const fbx_record *header = fbx_child(graph->tree.root, "FBXHeaderExtension");
    return ulna_fbx_contains(fbx_string(fbx_child(header, "Creator"), 0), program) ||
           ulna_fbx_contains(fbx_string(fbx_child(graph->tree.root, "Creator"), 0), program);
}

/* A text file that is cut between two sections still parses, so their absence must tell. */
static const fbx_record *section(const fbx_graph *graph, const char *name) {
    const fbx_record *record = fbx_child(graph->tree.root, name);
    if (!record) {
        ulna_fbx_report(&graph->tree, graph->tree.source->size, ULNA_ERROR_FORMAT,
                        "the file ends without its %s section; it is cut short or damaged", name);
    }
    return record;
}

/*
 * The sections after Connections are optional. But Autodesk's text files, and those that pass for
 * them, close with Version5 before version 7000, and from then on put a heading only above Takes.
 */
static bool check_ending(const fbx_graph *graph) {
    const fbx_tree *tree = &graph->tree;
    if (tree->binary) {
        return true;
    }
    if (ulna_fbx_made_by(graph, "FBX SDK/FBX Plugins")) {
        return graph->legacy ? section(graph, "Version5") != NULL
                             : !tree->ends_in_comment || section(graph, "Takes");
    }
    return !graph->legacy || fbx_child(tree->root, "Takes") || fbx_child(tree->root, "Version5") ||
           ulna_model_warn(tree->source->model, tree->source->error,
                           "the file ends without a Takes section; if it should hold animation, "
                           "it is cut short") == ULNA_OK;
}

bool ulna_fbx_read_graph(fbx_graph *graph) {
    graph->legacy = graph->tree.version < FBX_FIRST_VERSION_WITH_IDS;
    const fbx_record *objects = section(graph, "Objects");
    const fbx_record *links = objects ? section(graph, "Connections") : NULL;
    if (!links || !check_ending(graph)) {
        return false;
    }
    graph->settings = (fbx_object){
        .record = fbx_child(graph->legacy ? objects : graph->tree.root, "GlobalSettings"),
        .kind = FBX_KIND_COUNT};
    return read_table(graph, graph->settings.record, &graph->settings.properties) &&
           read_templates(graph) && read_objects(graph, objects) && read_links(graph, links);
}
