/*
 * What moves, and why. A clip's layers hold drivers, each of which gives curves to one property.
 * Properties are the inputs of outputs, and each output becomes one channel of the model.
 */
#ifndef ULNA_FBX_ANIMATION_H
#define ULNA_FBX_ANIMATION_H

#include "import/fbx/curve.h"
#include "import/model/clip_builder.h"

typedef enum fbx_blend_mode { FBX_ADDITIVE, FBX_OVERRIDE, FBX_PASS_THROUGH } fbx_blend_mode;

typedef struct fbx_layer {
    fbx_blend_mode mode;
    bool composes_rotations; /* Or else it treats angles and scales like any other numbers. */
    bool multiplies_scales;
    double weight; /* Percent. */
    struct fbx_driver *weight_driver;
} fbx_layer;

/* A property's components in one layer. One that has neither curve nor constant stays as it is. */
typedef struct fbx_components {
    fbx_curve *curves[3];
    double constants[3];
    bool has_constant[3];
} fbx_components;

typedef struct fbx_driver {
    fbx_components components;
    const fbx_layer *layer;
    const struct fbx_clip *clip;
    struct fbx_animated *property;
    struct fbx_driver *next_of_property; /* By clip, then by layer. */
    struct fbx_driver *next_of_clip;
} fbx_driver;

/* A property that some clip drives. */
typedef struct fbx_animated {
    const fbx_object *object;
    fbx_text name;
    fbx_driver *first, *last;
    const fbx_driver *current; /* The first driver in the latest clip to be baked that has any. */
    struct fbx_use *uses;
    struct fbx_animated *next;
} fbx_animated;

typedef struct fbx_clip {
    const fbx_record *record;
    fbx_text name;
    ulna_time start, stop;
    fbx_driver *first, *last;
} fbx_clip;

/* A time on the file's timeline, in the clip being baked. Without a clip it is the rest pose. */
typedef struct fbx_moment {
    const fbx_clip *clip;
    ulna_time time;
} fbx_moment;

#define FBX_AT_REST ((fbx_moment){0})

/* How layers blend a property. */
typedef enum fbx_meaning { FBX_NUMBERS, FBX_ANGLES, FBX_SCALES } fbx_meaning;

typedef struct fbx_input {
    fbx_vector rest;
    fbx_animated *animated; /* Or NULL. */
    fbx_meaning meaning;
    fbx_order order; /* Of angles. */
} fbx_input;

/* Up to FBX_BATCH moments of one clip. */
typedef struct fbx_moments {
    const fbx_clip *clip;
    const ulna_time *times;
    size_t count;
} fbx_moments;

/* Writes up to four numbers. */
typedef void fbx_evaluator(const void *context, fbx_moment at, double *value);
typedef void fbx_batch_evaluator(const void *context, fbx_moments at, fbx_columns *values);

typedef struct fbx_output {
    ulna_channel_address address;
    ulna_value_type type; /* A Boolean, an integer, or one to four floats. */
    fbx_evaluator *evaluate;
    const void *context;
    bool affine;  /* In its inputs, so that it is straight wherever their curves are. */
    double lever; /* For a morph weight, how far a weight of 1 moves a vertex in its mesh. */
    fbx_batch_evaluator *evaluate_batch; /* Or NULL. It gives the same four numbers, but faster. */

    struct fbx_use *uses;
    uint32_t pass; /* The latest in which it was baked. */
} fbx_output;

typedef struct fbx_use {
    fbx_animated *property;
    fbx_output *output;
    struct fbx_use *next_of_property, *next_of_output;
} fbx_use;

/* The layer of a take, and the first of a stack: its drivers replace the rest value. */
extern const fbx_layer ulna_fbx_base_layer;

/* The calls up to ulna_fbx_finish_clip act on this clip, which lies just past the scene's count. */
void ulna_fbx_begin_clip(fbx_scene *scene, const fbx_record *record, fbx_text name);
void ulna_fbx_note_keys(fbx_scene *scene, ulna_time first, ulna_time last);
fbx_driver *ulna_fbx_add_driver(fbx_scene *scene, const fbx_layer *layer, const fbx_object *object,
                                fbx_text property, const fbx_components *components);

/* Keeps the clip if it has any keys. If the span in ticks is empty, it spans those keys. */
bool ulna_fbx_finish_clip(fbx_scene *scene, int64_t start, int64_t stop);

/* An object's property, with `fallback` in each component that the file does not give. */
fbx_input ulna_fbx_input_named(const fbx_scene *scene, const fbx_object *object, fbx_text name,
                               double fallback);

static inline fbx_input fbx_input_of(const fbx_scene *scene, const fbx_object *object,
                                     const char *name, double fallback) {
    return ulna_fbx_input_named(scene, object, fbx_text_of(name), fallback);
}

/* A driver if it belongs to the clip, and else NULL. */
static inline const fbx_driver *fbx_driver_in(const fbx_driver *driver, const fbx_clip *clip) {
    return driver && driver->clip == clip ? driver : NULL;
}

fbx_vector ulna_fbx_blend_layers(const fbx_input *input, fbx_moment at);

static inline fbx_vector fbx_vector_at(const fbx_input *input, fbx_moment at) {
    return input->animated ? ulna_fbx_blend_layers(input, at) : input->rest;
}

void ulna_fbx_vectors_at(const fbx_input *input, fbx_moments at, fbx_columns *values);

static inline double fbx_scalar_at(const fbx_input *input, fbx_moment at) {
    return fbx_vector_at(input, at).v[0];
}

/* Adds an output, and writes its value at rest in its type. Its context must last. */
fbx_output *ulna_fbx_add_output(fbx_scene *scene, const fbx_output *description, void *rest);

/* Says that an output reads these inputs. It fails if `output` is NULL. */
bool ulna_fbx_depend(fbx_scene *scene, fbx_output *output, const fbx_input *inputs, size_t count);

/* Writes numbers as one value of an output's type. */
void ulna_fbx_store_value(ulna_value_type type, const double *numbers, void *value);

#endif
