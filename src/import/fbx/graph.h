/* The file's objects, their properties and the links between them, alike for every version. */
#ifndef ULNA_FBX_GRAPH_H
#define ULNA_FBX_GRAPH_H

#include "import/fbx/map.h"
#include "import/fbx/space.h"

typedef enum fbx_kind {
    FBX_CURVE,
    FBX_CURVE_NODE,
    FBX_LAYER,
    FBX_STACK,
    FBX_MODEL,
    FBX_MESH,
    FBX_SHAPE,
    FBX_SKIN,
    FBX_CLUSTER,
    FBX_BLEND_SHAPE,
    FBX_BLEND_CHANNEL,
    FBX_POSE,
    FBX_LIGHT,
    FBX_CAMERA,
    FBX_MATERIAL,
    FBX_TEXTURE,
    FBX_LAYERED_TEXTURE,
    FBX_VIDEO,
    FBX_KIND_COUNT
} fbx_kind;

typedef struct fbx_object {
    const fbx_record *record;
    const fbx_record *properties; /* Or NULL. */
    struct fbx_link *incoming;    /* In the file's order, as are the outgoing ones. */
    struct fbx_link *outgoing;
    struct fbx_object *next_of_kind;
    void *made; /* What the reader has made of it so far; the type depends on the kind. */
    fbx_kind kind;
} fbx_object;

typedef struct fbx_link {
    fbx_object *source;
    fbx_object *destination;
    const fbx_record *record;
    struct fbx_link *next_incoming;
    struct fbx_link *next_outgoing;
} fbx_link;

typedef struct fbx_graph {
    fbx_tree tree;
    bool legacy; /* Before version 7000: names serve as ids, and a Model holds its own mesh. */
    fbx_object *first[FBX_KIND_COUNT];
    uint32_t counts[FBX_KIND_COUNT];
    const fbx_record *templates[FBX_KIND_COUNT];
    fbx_object settings;
    fbx_map objects;
    fbx_map long_tables; /* Properties by table and name, where a search would be slow. */
} fbx_graph;

/* Builds the graph from its tree. Objects of other kinds, and links to them, are left out. */
bool ulna_fbx_read_graph(fbx_graph *graph);

/* Whether the file's Creator mentions a program. */
bool ulna_fbx_made_by(const fbx_graph *graph, const char *program);

/* The object whose id is a record's value, or NULL. */
fbx_object *ulna_fbx_lookup(const fbx_graph *graph, const fbx_record *record, uint32_t index);

/* Without its class. */
fbx_text ulna_fbx_name(const fbx_graph *graph, const fbx_object *object);
fbx_text ulna_fbx_subtype(const fbx_graph *graph, const fbx_object *object);

/* The property of its destination that a link leads to, or "". */
fbx_text ulna_fbx_link_property(const fbx_link *link);

/* The first incoming link, from `link` on, whose source is of the kind; or NULL. */
const fbx_link *ulna_fbx_link_from(const fbx_link *link, fbx_kind kind);

/* The first object of the kind that links to `object`, or NULL. */
fbx_object *ulna_fbx_source(const fbx_object *object, fbx_kind kind);

#define FBX_EACH_SOURCE(link, object, kind)                                                        \
    for (const fbx_link *(link) = ulna_fbx_link_from((object)->incoming, kind); (link);            \
         (link) = ulna_fbx_link_from((link)->next_incoming, kind))

/* The object's own property, or else its template's, or NULL. */
const fbx_record *ulna_fbx_property(const fbx_graph *graph, const fbx_object *object,
                                    fbx_text name);

/* Where a property's values begin. Its flags come just before. */
static inline uint32_t fbx_first_value(const fbx_graph *graph) {
    return graph->legacy ? 3 : 4;
}

double ulna_fbx_property_real(const fbx_graph *graph, const fbx_object *object, const char *name,
                              double fallback);
int64_t ulna_fbx_property_integer(const fbx_graph *graph, const fbx_object *object,
                                  const char *name, int64_t fallback);
fbx_vector ulna_fbx_property_vector(const fbx_graph *graph, const fbx_object *object, fbx_text name,
                                    double fallback);

#endif
