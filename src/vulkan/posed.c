#include "vulkan/posed.h"

#include <string.h>

static const ulna_destination *layout_of(const ulna_asset *asset) {
    return ulna_skeleton_properties(ulna_asset_skeleton(asset));
}

bool ulna_vk_animates(const ulna_asset *asset, uint64_t schema) {
    const ulna_destination *layout = layout_of(asset);
    for (uint32_t i = 0; i < ulna_destination_field_count(layout); i++) {
        if (ulna_destination_field(layout, i).target.schema == schema) {
            return true;
        }
    }
    return false;
}

void ulna_vk_read_posed(const ulna_asset *asset, const ulna_pose *pose, uint64_t schema,
                        uint32_t object, void *fields) {
    const ulna_destination *layout = layout_of(asset);
    const ulna_schema *builtin = ulna_schema_builtin(schema);
    for (uint32_t i = 0; pose && i < builtin->property_count; i++) {
        const ulna_property *wanted = &builtin->properties[i];
        const uint32_t index = ulna_destination_find_field(layout, schema, object, wanted->id);
        if (index == ULNA_NONE) {
            continue;
        }
        const ulna_property held = ulna_destination_field(layout, index).property;
        if (held.type == wanted->type && held.count == wanted->count) {
            memcpy((char *)fields + wanted->offset,
                   (const char *)ulna_pose_properties(pose) + held.offset,
                   (size_t)held.count * ulna_value_size(held.type));
        }
    }
}

void ulna_vk_read_hidden(const ulna_asset *asset, const ulna_pose *pose, bool *hidden) {
    const ulna_skeleton *skeleton = ulna_asset_skeleton(asset);
    for (uint32_t joint = 0; joint < ulna_skeleton_joint_count(skeleton); joint++) {
        ulna_node node = {.visible = !ulna_asset_attachments(asset, joint).hidden};
        ulna_vk_read_posed(asset, pose, ULNA_SCHEMA_NODE, joint, &node);
        const uint32_t parent = ulna_skeleton_joint(skeleton, joint).parent;
        hidden[joint] = !node.visible || (parent != ULNA_NONE && hidden[parent]);
    }
}
