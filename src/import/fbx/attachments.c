/* Visibility, lights and cameras, in glTF's terms. */
#include "import/fbx/node.h"

#include <float.h>

enum { POINT_LIGHT, DIRECTIONAL_LIGHT, SPOT_LIGHT };
enum { BOTH_ANGLES, HORIZONTAL_ANGLE, VERTICAL_ANGLE, FOCAL_LENGTH };

#define MILLIMETRES_IN_AN_INCH 25.4
/* Autodesk's programs give an orthographic view's width in multiples of this. */
#define ORTHOGRAPHIC_WIDTH 30

/* Most properties are one input times a factor, kept within a range. */
typedef struct scaled_input {
    fbx_input input;
    double factor, most;
} scaled_input;

enum { LENS, FILM_WIDTH, FILM_HEIGHT, LENS_INPUT_COUNT };

typedef struct lens {
    fbx_input inputs[LENS_INPUT_COUNT]; /* LENS is an angle or a length, by the mode. */
    int64_t mode;
} lens;

bool ulna_fbx_find_aim(const fbx_scene *scene, fbx_node *node) {
    const int64_t type =
        node->light ? ulna_fbx_property_integer(&scene->graph, node->light, "LightType", 0) : 0;
    /* Cameras face +X and lights -Y. A negative unit reverses the joint's axes. */
    const double quarter = node->unit < 0 ? 90 : -90;
    node->aim_axis = node->camera ? 0 : type == DIRECTIONAL_LIGHT || type == SPOT_LIGHT ? 1 : 2;
    const fbx_vector camera = {{0, -90, 0}}, reversed_camera = {{0, -90, 180}};
    const fbx_vector light = {{quarter, 0, 0}};
    node->aim = ulna_fbx_from_euler(!node->camera    ? light
                                    : node->unit < 0 ? reversed_camera
                                                     : camera,
                                    FBX_XYZ);
    return node->aim_axis != 2;
}

static void evaluate_scaled(const void *context, fbx_moment at, double *value) {
    const scaled_input *scaled = context;
    const fbx_vector own = fbx_vector_at(&scaled->input, at);
    for (int i = 0; i < 3; i++) {
        value[i] = fbx_clamp(own.v[i] * scaled->factor, 0, scaled->most);
    }
}

/* Adds an output for a property of a built-in schema, whose struct gets the rest value. */
static fbx_output *add_property(fbx_scene *scene, ulna_channel_address address, void *object,
                                fbx_evaluator *evaluate, const void *context) {
    const ulna_property *property =
        ulna_schema_property(ulna_schema_builtin(address.schema), address.property);
    const fbx_output output = {address, property->type, evaluate, .context = context};
    return ulna_fbx_add_output(scene, &output, (char *)object + property->offset);
}

static bool add_scaled(fbx_scene *scene, ulna_channel_address address, uint32_t property,
                       void *object, scaled_input scaled) {
    address.property = property;
    const scaled_input *kept =
        ulna_arena_copy(scene->source->scratch, &scaled, 1, sizeof scaled, scene->error);
    return kept &&
           ulna_fbx_depend(scene, add_property(scene, address, object, evaluate_scaled, kept),
                           &kept->input, 1);
}

static bool add_visibility(fbx_scene *scene, const fbx_node *node) {
    ulna_node rest = {0};
    const scaled_input visibility = {fbx_input_of(scene, node->object, "Visibility", 1), 1, 1};
    const bool added =
        add_scaled(scene, (ulna_channel_address){ULNA_SCHEMA_NODE, node->joint, 0, 0},
                   ULNA_NODE_VISIBLE, &rest, visibility);
    scene->model->nodes[node->joint].attachments.hidden = !rest.visible;
    return added;
}

static bool add_cone(fbx_scene *scene, const fbx_object *object, ulna_channel_address address,
                     ulna_light *light) {
    const char *inner = "InnerAngle", *outer = "OuterAngle";
    if (ulna_fbx_property(&scene->graph, object, fbx_text_of("Cone angle"))) {
        inner = "HotSpot";
        outer = "Cone angle";
    }
    return add_scaled(scene, address, ULNA_LIGHT_OUTER_CONE_ANGLE, light,
                      (scaled_input){fbx_input_of(scene, object, outer, 45), FBX_DEGREE / 2,
                                     90 * FBX_DEGREE}) &&
           add_scaled(scene, address, ULNA_LIGHT_INNER_CONE_ANGLE, light,
                      (scaled_input){fbx_input_of(scene, object, inner, 0), FBX_DEGREE / 2,
                                     90 * FBX_DEGREE});
}

static bool add_light(fbx_scene *scene, const fbx_node *node) {
    ulna_model *model = scene->model;
    const fbx_object *object = node->light;
    const ulna_channel_address address = {ULNA_SCHEMA_LIGHT, model->light_count, 0, 0};
    model->nodes[node->aimed_joint].attachments.light = model->light_count;
    ulna_light *light = &model->lights[model->light_count++];
    const int64_t type = ulna_fbx_property_integer(&scene->graph, object, "LightType", POINT_LIGHT);
    *light = ulna_default_light();
    light->name = model->nodes[node->joint].name;
    light->type = type == DIRECTIONAL_LIGHT ? ULNA_DIRECTIONAL_LIGHT
                  : type == SPOT_LIGHT      ? ULNA_SPOT_LIGHT
                                            : ULNA_POINT_LIGHT;
    const bool fades = ulna_fbx_property_integer(&scene->graph, object, "EnableFarAttenuation", 0);
    const scaled_input color = {fbx_input_of(scene, object, "Color", 1), 1, 1};
    const scaled_input intensity = {fbx_input_of(scene, object, "Intensity", 100), 0.01, FLT_MAX};
    const scaled_input range = {fbx_input_of(scene, object, "FarAttenuationEnd", 0),
                                fabs(scene->unit), FLT_MAX};
    return add_scaled(scene, address, ULNA_LIGHT_COLOR, light, color) &&
           add_scaled(scene, address, ULNA_LIGHT_INTENSITY, light, intensity) &&
           (!fades || add_scaled(scene, address, ULNA_LIGHT_RANGE, light, range)) &&
           (type != SPOT_LIGHT || add_cone(scene, object, address, light));
}

static void evaluate_aspect(const void *context, fbx_moment at, double *value) {
    const fbx_input *inputs = ((const lens *)context)->inputs;
    *value =
        fbx_clamp(fbx_scalar_at(&inputs[FILM_WIDTH], at) / fbx_scalar_at(&inputs[FILM_HEIGHT], at),
                  1e-3, 1e3);
}

static void evaluate_field_of_view(const void *context, fbx_moment at, double *value) {
    const lens *optics = context;
    const double own = fbx_scalar_at(&optics->inputs[LENS], at);
    double angle = own * FBX_DEGREE, aspect;
    if (optics->mode == FOCAL_LENGTH) {
        const double height = fbx_scalar_at(&optics->inputs[FILM_HEIGHT], at);
        angle = 2 * atan2(height * MILLIMETRES_IN_AN_INCH / 2, own);
    } else if (optics->mode == HORIZONTAL_ANGLE) {
        evaluate_aspect(context, at, &aspect);
        angle = 2 * atan(tan(angle / 2) / aspect);
    }
    *value = fbx_clamp(angle, 1e-3 * FBX_DEGREE, 179 * FBX_DEGREE);
}

static bool add_perspective(fbx_scene *scene, const lens *optics, ulna_channel_address address,
                            ulna_camera *camera) {
    ulna_channel_address aspect = address;
    address.property = ULNA_CAMERA_YFOV;
    aspect.property = ULNA_CAMERA_ASPECT_RATIO;
    return ulna_fbx_depend(scene,
                           add_property(scene, address, camera, evaluate_field_of_view, optics),
                           optics->inputs, LENS_INPUT_COUNT) &&
           ulna_fbx_depend(scene, add_property(scene, aspect, camera, evaluate_aspect, optics),
                           &optics->inputs[FILM_WIDTH], 2);
}

/* The zoom gives the longer side of the picture. Blender writes it in its own units. */
static bool add_orthographic(fbx_scene *scene, const fbx_object *object,
                             ulna_channel_address address, ulna_camera *camera) {
    const double aspect =
        fbx_clamp(ulna_fbx_property_real(&scene->graph, object, "AspectWidth", 1) /
                      ulna_fbx_property_real(&scene->graph, object, "AspectHeight", 1),
                  1e-3, 1e3);
    const double half =
        fabs(scene->unit) * (scene->from_blender ? 1 / scene->stated_unit : ORTHOGRAPHIC_WIDTH) / 2;
    const fbx_input zoom = fbx_input_of(scene, object, "OrthoZoom", 1);
    return add_scaled(scene, address, ULNA_CAMERA_XMAG, camera,
                      (scaled_input){zoom, half * fmin(aspect, 1), FLT_MAX}) &&
           add_scaled(scene, address, ULNA_CAMERA_YMAG, camera,
                      (scaled_input){zoom, half / fmax(aspect, 1), FLT_MAX});
}

static const lens *read_lens(fbx_scene *scene, const fbx_object *object) {
    lens *optics = FBX_SCRATCH(scene, 1, lens);
    if (optics) {
        optics->mode =
            ulna_fbx_property_integer(&scene->graph, object, "ApertureMode", VERTICAL_ANGLE);
        optics->inputs[LENS] = fbx_input_of(scene, object,
                                            optics->mode == FOCAL_LENGTH  ? "FocalLength"
                                            : optics->mode == BOTH_ANGLES ? "FieldOfViewY"
                                                                          : "FieldOfView",
                                            40);
        optics->inputs[FILM_WIDTH] = fbx_input_of(scene, object, "FilmWidth", 0.816);
        optics->inputs[FILM_HEIGHT] = fbx_input_of(scene, object, "FilmHeight", 0.612);
    }
    return optics;
}

static bool add_camera(fbx_scene *scene, const fbx_node *node) {
    ulna_model *model = scene->model;
    const fbx_object *object = node->camera;
    const ulna_channel_address address = {ULNA_SCHEMA_CAMERA, model->camera_count, 0, 0};
    model->nodes[node->aimed_joint].attachments.camera = model->camera_count;
    ulna_camera *camera = &model->cameras[model->camera_count++];
    *camera = ulna_default_camera();
    camera->name = model->nodes[node->joint].name;
    camera->orthographic =
        ulna_fbx_property_integer(&scene->graph, object, "CameraProjectionType", 0);
    const double unit = fabs(scene->unit);
    const scaled_input near = {fbx_input_of(scene, object, "NearPlane", 10), unit, FLT_MAX};
    const scaled_input far = {fbx_input_of(scene, object, "FarPlane", 4000), unit, FLT_MAX};
    const lens *optics = read_lens(scene, object);
    return optics && add_scaled(scene, address, ULNA_CAMERA_ZNEAR, camera, near) &&
           add_scaled(scene, address, ULNA_CAMERA_ZFAR, camera, far) &&
           (camera->orthographic ? add_orthographic(scene, object, address, camera)
                                 : add_perspective(scene, optics, address, camera));
}

bool ulna_fbx_read_attachments(fbx_scene *scene) {
    size_t lights = 0, cameras = 0;
    for (const fbx_node *node = scene->first_node; node; node = node->next) {
        lights += node->light != NULL;
        cameras += node->camera != NULL;
    }
    scene->model->lights = FBX_KEPT(scene, lights, ulna_light);
    scene->model->cameras = FBX_KEPT(scene, cameras, ulna_camera);
    bool read = scene->model->lights && scene->model->cameras;
    for (const fbx_node *node = scene->first_node; read && node; node = node->next) {
        read = add_visibility(scene, node) && (!node->light || add_light(scene, node)) &&
               (!node->camera || add_camera(scene, node));
    }
    return read;
}
