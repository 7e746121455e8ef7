/* The joints of a BVH file. Nesting follows the nodes' parents, so depth costs no stack. */
#include "import/bvh/bvh.h"

static ulna_result open_joint(bvh_file *file, uint32_t *current) {
    ulna_model *model = file->source->model;
    ulna_error *error = file->scan.error;
    const uint32_t count = model->node_count;
    if (count == ULNA_MAX_JOINTS) {
        return ULNA_FAIL(error, ULNA_ERROR_LIMIT, "more joints than the limit of %d",
                         ULNA_MAX_JOINTS);
    }
    const char *text;
    const size_t length = ulna_bvh_name(&file->scan, &text);
    const char *name = ulna_arena_text(model->arena, text, length, error);
    model->nodes = ulna_arena_grow(model->arena, model->nodes, count, sizeof *model->nodes, error);
    file->joints =
        ulna_arena_grow(file->source->scratch, file->joints, count, sizeof(bvh_joint), error);
    if (!name || !model->nodes || !file->joints) {
        return ulna_failure(error);
    }
    model->nodes[count] = ulna_default_node();
    model->nodes[count].name = name;
    model->nodes[count].parent = *current;
    *current = model->node_count++;
    return ulna_bvh_expect(&file->scan, "{");
}

static ulna_result read_offset(bvh_file *file, ulna_vec3 *offset) {
    double xyz[3] = {0};
    ulna_result result = ULNA_OK;
    for (int axis = 0; axis < 3 && !result; axis++) {
        result = ulna_bvh_number(&file->scan, &xyz[axis]);
    }
    *offset = (ulna_vec3){(float)(xyz[0] * file->unit), (float)(xyz[1] * file->unit),
                          (float)(xyz[2] * file->unit)};
    return result;
}

static ulna_result read_channel(bvh_scanner *scan, bvh_channel *channel) {
    static const char *const names[BVH_KIND_COUNT][3] = {
        [BVH_POSITION] = {"Xposition", "Yposition", "Zposition"},
        [BVH_ROTATION] = {"Xrotation", "Yrotation", "Zrotation"},
        [BVH_SCALE] = {"Xscale", "Yscale", "Zscale"}};
    for (int i = 0; i < 3 * BVH_KIND_COUNT; i++) {
        if (ulna_bvh_accept(scan, names[i / 3][i % 3])) {
            *channel = (bvh_channel){(uint8_t)(i / 3), (uint8_t)(i % 3)};
            return ULNA_OK;
        }
    }
    return ulna_bvh_unexpected(scan, "a channel such as Xposition or Zrotation");
}

static ulna_result read_channels(bvh_file *file, bvh_joint *joint) {
    if (joint->channel_count) {
        return ULNA_FAIL(file->scan.error, ULNA_ERROR_FORMAT, "this joint has CHANNELS already");
    }
    ulna_result result =
        ulna_bvh_count(&file->scan, "channels", BVH_MAX_CHANNELS, &joint->channel_count);
    for (uint32_t i = 0; i < joint->channel_count && !result; i++) {
        result = read_channel(&file->scan, &joint->channels[i]);
    }
    joint->first_column = file->column_count;
    file->column_count += joint->channel_count;
    return result;
}

/* An End Site only says where a bone's tip is. It is no joint. */
static ulna_result skip_end_site(bvh_file *file) {
    const char *name;
    ulna_vec3 tip;
    ulna_bvh_name(&file->scan, &name);
    ulna_result result = ulna_bvh_expect(&file->scan, "{");
    if (!result && ulna_bvh_accept(&file->scan, "OFFSET")) {
        result = read_offset(file, &tip);
    }
    return result ? result : ulna_bvh_expect(&file->scan, "}");
}

static ulna_result read_statement(bvh_file *file, uint32_t *current) {
    bvh_scanner *scan = &file->scan;
    ulna_model_node *node = &file->source->model->nodes[*current];
    if (ulna_bvh_accept(scan, "OFFSET")) {
        return read_offset(file, &node->rest.translation);
    }
    if (ulna_bvh_accept(scan, "CHANNELS")) {
        return read_channels(file, &file->joints[*current]);
    }
    if (ulna_bvh_accept(scan, "JOINT")) {
        return open_joint(file, current);
    }
    if (ulna_bvh_accept(scan, "End") || ulna_bvh_accept(scan, "EndSite")) {
        return skip_end_site(file);
    }
    if (ulna_bvh_accept(scan, "}")) {
        *current = node->parent;
        return ULNA_OK;
    }
    return ulna_bvh_unexpected(scan, "OFFSET, CHANNELS, JOINT, End Site or }");
}

ulna_result ulna_bvh_read_hierarchy(bvh_file *file) {
    ulna_result result = ulna_bvh_expect(&file->scan, "HIERARCHY");
    result = result ? result : ulna_bvh_expect(&file->scan, "ROOT");
    for (bool has_root = true; has_root && !result;) {
        uint32_t current = ULNA_NONE;
        result = open_joint(file, &current);
        while (!result && current != ULNA_NONE) {
            result = read_statement(file, &current);
        }
        has_root = !result && ulna_bvh_accept(&file->scan, "ROOT");
    }
    return result;
}
