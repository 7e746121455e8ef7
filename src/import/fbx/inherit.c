/* Inherit modes and units: what multiplies a node's scale and translation. See node.h. */
#include "import/fbx/node.h"

enum { MOST_FACTORS = 256 };

/* Scales this close count as equal. It is well above float noise and well below the error bound. */
#define SCALE_NOISE 1e-5
/* Dividing by less than this would cost the child's scale its precision. */
#define SMALLEST_DIVISOR 1e-3

typedef struct fbx_factor {
    const fbx_input *scale;
    bool divides;
    const struct fbx_factor *next;
} fbx_factor;

static const fbx_product empty_product = {.constant = {{1, 1, 1}}, .uniform = true};

static fbx_vector apply(fbx_vector product, fbx_vector scale, bool divides) {
    for (int i = 0; i < 3; i++) {
        product.v[i] = divides ? product.v[i] / scale.v[i] : product.v[i] * scale.v[i];
    }
    return product;
}

fbx_vector ulna_fbx_product_at(const fbx_product *product, fbx_moment at) {
    fbx_vector value = product->constant;
    for (const fbx_factor *factor = product->factors; factor; factor = factor->next) {
        value = apply(value, fbx_vector_at(factor->scale, at), factor->divides);
    }
    return value;
}

void ulna_fbx_products_at(const fbx_product *product, fbx_moments at, fbx_columns *values) {
    for (size_t row = 0; row < at.count; row++) {
        fbx_set_row(values, row, product->constant.v, 3);
    }
    for (const fbx_factor *factor = product->factors; factor; factor = factor->next) {
        fbx_columns scales;
        ulna_fbx_vectors_at(factor->scale, at, &scales);
        for (size_t row = 0; row < at.count; row++) {
            const fbx_vector value =
                apply(fbx_vector_in(values, row), fbx_vector_in(&scales, row), factor->divides);
            fbx_set_row(values, row, value.v, 3);
        }
    }
}

bool ulna_fbx_depend_on_product(fbx_scene *scene, fbx_output *output, const fbx_product *product) {
    bool added = output != NULL;
    for (const fbx_factor *factor = product->factors; added && factor; factor = factor->next) {
        added = ulna_fbx_depend(scene, output, factor->scale, 1);
    }
    return added;
}

static bool near(double a, double b) {
    return fabs(a - b) <= SCALE_NOISE * fmax(fabs(a), fabs(b));
}

/* A segment's value stays within the range of these. */
static void control_values(const fbx_curve *curve, uint32_t index, double values[3]) {
    const fbx_key *key = &curve->keys[index];
    values[0] = values[1] = values[2] = key->value;
    if (index + 1 < curve->count && key->segment == FBX_CUBIC) {
        const double seconds = ulna_time_to_seconds(key[1].time - key[0].time);
        values[1] = key[0].value + seconds * key->out_weight * key->out_slope;
        values[2] = key[1].value - seconds * key->next_in_weight * key->next_in_slope;
    }
}

typedef struct range {
    double low, high;
} range;

static range component_range(const fbx_driver *driver, int component, const fbx_input *input) {
    const fbx_components *components = &driver->components;
    const fbx_curve *curve = components->curves[component];
    if (!curve) {
        const double value = components->has_constant[component] ? components->constants[component]
                                                                 : input->rest.v[component];
        return (range){value, value};
    }
    range found = {INFINITY, -INFINITY};
    for (uint32_t key = 0; key < curve->count; key++) {
        double values[3];
        control_values(curve, key, values);
        for (int i = 0; i < 3; i++) {
            found = (range){fmin(found.low, values[i]), fmax(found.high, values[i])};
        }
    }
    const bool drifts =
        curve->before.mode == FBX_KEEP_SLOPE || curve->after.mode == FBX_KEEP_SLOPE ||
        curve->before.mode == FBX_REPEAT_RELATIVE || curve->after.mode == FBX_REPEAT_RELATIVE;
    return drifts ? (range){-1e30, 1e30} : found;
}

static bool same_curve(const fbx_curve *a, const fbx_curve *b) {
    bool same = a && b && a->count == b->count &&
                memcmp(&a->before, &b->before, sizeof a->before) == 0 &&
                memcmp(&a->after, &b->after, sizeof a->after) == 0;
    for (uint32_t i = 0; same && i < a->count; i++) {
        const fbx_key *x = &a->keys[i], *y = &b->keys[i];
        double u[3], v[3];
        control_values(a, i, u);
        control_values(b, i, v);
        same = x->time == y->time && x->segment == y->segment && x->out_weight == y->out_weight &&
               x->next_in_weight == y->next_in_weight && near(u[0], v[0]) && near(u[1], v[1]) &&
               near(u[2], v[2]);
    }
    return same;
}

/* What holds for a scale at rest and at all times of every clip. */
typedef struct scale_facts {
    bool uniform, positive;
} scale_facts;

static bool survey_scale(fbx_scene *scene, const fbx_node *node, scale_facts *facts) {
    const fbx_input *input = &node->inputs[FBX_SCALING];
    const double *rest = input->rest.v;
    *facts = (scale_facts){near(rest[0], rest[1]) && near(rest[0], rest[2]),
                           fmin(rest[0], fmin(rest[1], rest[2])) > SMALLEST_DIVISOR};
    for (const fbx_driver *driver = input->animated ? input->animated->first : NULL; driver;
         driver = driver->next_of_property) {
        fbx_curve *const *curves = driver->components.curves;
        range all = {INFINITY, -INFINITY};
        for (int i = 0; i < 3; i++) {
            if (curves[i] && !ulna_fbx_spend(scene, curves[i]->count, node->object->record)) {
                return false;
            }
            const range one = component_range(driver, i, input);
            all = (range){fmin(all.low, one.low), fmax(all.high, one.high)};
        }
        const bool sums = driver->layer->mode == FBX_ADDITIVE && !driver->layer->multiplies_scales;
        facts->positive &= sums ? all.low >= 0 : all.low > SMALLEST_DIVISOR;
        facts->uniform &= near(all.low, all.high) ||
                          (same_curve(curves[0], curves[1]) && same_curve(curves[0], curves[2]));
    }
    return true;
}

static bool extend(fbx_scene *scene, const fbx_node *node, const fbx_input *scale, bool divides,
                   fbx_product *product) {
    if (!scale->animated) {
        product->constant = apply(product->constant, scale->rest, divides);
        return true;
    }
    if (++product->factor_count > MOST_FACTORS) {
        return FBX_PAST_LIMIT(&scene->graph.tree, node->object->record->offset,
                              "a node inherits more than the limit of %d animated scales",
                              MOST_FACTORS);
    }
    fbx_factor *factor = FBX_SCRATCH(scene, 1, fbx_factor);
    if (factor) {
        *factor = (fbx_factor){scale, divides, product->factors};
        product->factors = factor;
    }
    return factor && ulna_fbx_spend(scene, 16 * product->factor_count, node->object->record);
}

static bool inherit_from_parent(fbx_scene *scene, fbx_node *node) {
    const fbx_node *parent = node->parent;
    node->stretch = node->handed_down = empty_product;
    if (!parent || node->inherit == FBX_MATRIX_PRODUCT) {
        return true;
    }
    const bool drops = node->inherit == FBX_DROP_PARENT_SCALE;
    if (parent->split) {
        node->stretch = parent->scale;
        node->handed_down = drops ? parent->handed_down : parent->scale;
        return true;
    }
    return !drops || extend(scene, node, &parent->inputs[FBX_SCALING], true, &node->handed_down);
}

/*
 * The part of a top node's scale that only converts units. Blender scales every top node to get
 * from metres to the file's unit, and rigs made in centimetres are often shrunk by 0.01.
 */
static double unit_in_scale(const fbx_scene *scene, const fbx_node *node) {
    const double *scale = node->inputs[FBX_SCALING].rest.v;
    const double usual[] = {1, 1 / scene->stated_unit, 0.01};
    for (size_t i = 0; i < sizeof usual / sizeof *usual; i++) {
        if (near(scale[0], usual[i]) && near(scale[1], usual[i]) && near(scale[2], usual[i])) {
            return usual[i];
        }
    }
    return scene->from_blender && !scene->graph.legacy ? 1 / scene->stated_unit : 1;
}

bool ulna_fbx_resolve_inheritance(fbx_scene *scene, fbx_node *node) {
    bool special = false, dropped = false;
    for (const fbx_node *child = node->first_child; child; child = child->next_sibling) {
        special |= child->inherit != FBX_MATRIX_PRODUCT;
        dropped |= child->inherit == FBX_DROP_PARENT_SCALE;
    }
    scale_facts facts = {true, true};
    if (!inherit_from_parent(scene, node) || (special && !survey_scale(scene, node, &facts))) {
        return false;
    }
    node->scale = node->handed_down;
    node->scale.uniform &= facts.uniform;
    node->split = (special && !node->scale.uniform) || (dropped && !facts.positive);

    node->axes = node->parent ? FBX_NO_ROTATION : scene->axes;
    node->parent_unit = node->parent ? node->parent->unit : scene->unit;
    node->unit = node->parent_unit * (node->parent || node->split ? 1 : unit_in_scale(scene, node));
    return extend(scene, node, &node->inputs[FBX_SCALING], false, &node->scale);
}
