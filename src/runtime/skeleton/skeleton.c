/* Creating, validating and reading skeletons. */
#include "runtime/skeleton/skeleton.h"

#include "runtime/base/algebra.h"
#include "runtime/pose/layout.h"
#include "runtime/property/destination.h"
#include "runtime/skeleton/schedule.h"

#include <assert.h>

static const ulna_destination_desc no_properties = {0};

static uint64_t lay_out(const ulna_skeleton_desc *desc, ulna_skeleton *header) {
    const uint32_t count = desc->joints ? desc->joint_count : 0;
    uint64_t strings_size = 1;
    for (uint32_t joint = 0; joint < count; joint++) {
        strings_size += ulna_strings_cost(desc->joints[joint].name);
    }
    const ulna_destination *properties = desc->properties;
    const uint32_t block_size = properties ? ulna_destination_block_size(properties) : 0;
    const size_t properties_size = properties ? ulna_destination_stored_size(properties)
                                              : ulna_destination_size(&no_properties);
    uint64_t size = sizeof *header;
    header->joint_count = count;
    header->properties = ulna_blob_reserve(&size, properties_size, 1, ULNA_ALIGNMENT);
    header->rest_pose =
        ulna_blob_reserve(&size, ulna_pose_size_for(count, block_size), 1, ULNA_BLOB_ALIGNMENT);
    header->names = ULNA_RESERVE(&size, count, uint32_t);
    header->by_name = ULNA_RESERVE(&size, count, uint32_t);
    header->parents = ULNA_RESERVE(&size, count, uint16_t);
    header->schedule = ULNA_RESERVE(&size, count, ulna_schedule_step);
    header->strings = (ulna_strings){ULNA_RESERVE(&size, strings_size, char), 1};
    size = ulna_round_up(size, ULNA_BLOB_ALIGNMENT);
    header->size = (uint32_t)size;
    return size;
}

size_t ulna_skeleton_size(const ulna_skeleton_desc *desc) {
    ulna_skeleton header;
    const uint64_t size = lay_out(desc, &header);
    return size <= UINT32_MAX ? (size_t)size : 0;
}

static bool transform_is_finite(const ulna_transform *transform) {
    float floats[sizeof *transform / sizeof(float)];
    memcpy(floats, transform, sizeof floats);
    return ulna_all_finite(floats, sizeof floats / sizeof(float));
}

static ulna_result check_joints(const ulna_skeleton_desc *desc, ulna_error *error) {
    if (desc->joint_count > ULNA_MAX_JOINTS) {
        return ULNA_FAIL(error, ULNA_ERROR_LIMIT, "the skeleton has %u joints; the limit is %d",
                         desc->joint_count, ULNA_MAX_JOINTS);
    }
    if (desc->joint_count > 0 && !desc->joints) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT, "the skeleton's table of joints is null");
    }
    for (uint32_t index = 0; index < desc->joint_count; index++) {
        const ulna_joint *joint = &desc->joints[index];
        const char *name = joint->name ? joint->name : "";
        if (joint->parent != ULNA_NONE && joint->parent >= index) {
            return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT,
                             "joint %u '%s' has the parent %u, but parents must come first", index,
                             name, joint->parent);
        }
        if (!transform_is_finite(&joint->rest)) {
            return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT,
                             "joint %u '%s' has a rest transform that is not finite", index, name);
        }
    }
    return ULNA_OK;
}

static void write_rest_pose(ulna_skeleton *skeleton, const ulna_joint *joints) {
    const ulna_destination *properties = ulna_skeleton_properties(skeleton);
    const uint32_t count = skeleton->joint_count;
    ulna_pose *pose = ULNA_AT(ulna_pose, skeleton, skeleton->rest_pose);
    pose->size = (uint32_t)ulna_pose_size_for(count, ulna_destination_block_size(properties));
    /* For a moment the pose owns its spare lanes too, so that they get the identity. */
    pose->joint_count = ulna_group_count(count) * ULNA_LANES;
    for (uint32_t joint = 0; joint < pose->joint_count; joint++) {
        ulna_transform rest = joint < count ? joints[joint].rest : ULNA_TRANSFORM_IDENTITY;
        rest.rotation = quat_tidy(quat_normalize(rest.rotation));
        ulna_pose_set_joint(pose, joint, &rest);
    }
    pose->joint_count = count;
    memcpy(ulna_pose_edit_properties(pose), ulna_const_at(properties, properties->defaults),
           properties->block_size);
}

static ulna_result write_properties(ulna_skeleton *skeleton, const ulna_destination *properties,
                                    ulna_error *error) {
    void *memory = ulna_at(skeleton, skeleton->properties);
    const size_t room = skeleton->rest_pose - skeleton->properties;
    if (!properties) {
        return ulna_destination_create(&no_properties, memory, room, &properties, error);
    }
    for (uint32_t index = 0; index < ulna_destination_field_count(properties); index++) {
        const ulna_field field = ulna_destination_field(properties, index);
        if (field.joint != ULNA_NONE && field.joint >= skeleton->joint_count) {
            return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT,
                             "the property '%s' is masked by joint %u, but there are %u joints",
                             field.property.name, field.joint, skeleton->joint_count);
        }
    }
    memcpy(memory, properties, ulna_destination_stored_size(properties));
    return ULNA_OK;
}

ulna_result ulna_skeleton_create(const ulna_skeleton_desc *desc, void *memory, size_t size,
                                 const ulna_skeleton **skeleton, ulna_error *error) {
    *skeleton = NULL;
    ulna_skeleton header;
    ulna_result result = check_joints(desc, error);
    if (result == ULNA_OK) {
        result = ulna_check_memory("skeleton", memory, size, lay_out(desc, &header), error);
    }
    if (result != ULNA_OK) {
        return result;
    }
    ulna_skeleton *made = memset(memory, 0, header.size);
    *made = header;
    result = write_properties(made, desc->properties, error);
    if (result != ULNA_OK) {
        return result;
    }
    for (uint32_t joint = 0; joint < made->joint_count; joint++) {
        ULNA_AT(uint16_t, made, made->parents)[joint] = (uint16_t)desc->joints[joint].parent;
        uint32_t *names = ULNA_AT(uint32_t, made, made->names);
        names[joint] = ulna_strings_add(made, &made->strings, desc->joints[joint].name);
    }
    write_rest_pose(made, desc->joints);
    ulna_skeleton_index_names(made);
    ulna_schedule_create(made);
    *skeleton = made;
    return ULNA_OK;
}

static bool tables_are_valid(const ulna_skeleton *skeleton, size_t room) {
    if (room < sizeof *skeleton || skeleton->size > room) {
        return false;
    }
    const uint32_t size = skeleton->size, count = skeleton->joint_count;
    bool valid = count <= ULNA_MAX_JOINTS && ULNA_HOLDS(size, skeleton->names, count, uint32_t) &&
                 ULNA_HOLDS(size, skeleton->by_name, count, uint32_t) &&
                 ULNA_HOLDS(size, skeleton->parents, count, uint16_t) &&
                 ulna_blob_holds(size, skeleton->properties, 0, 1, ULNA_BLOB_ALIGNMENT) &&
                 ulna_strings_valid(skeleton, size, skeleton->strings);
    for (uint32_t joint = 0; valid && joint < count; joint++) {
        const uint32_t parent = ulna_skeleton_parents(skeleton)[joint];
        valid =
            (parent < joint || parent == ULNA_NO_PARENT) &&
            ULNA_CONST_AT(uint32_t, skeleton, skeleton->names)[joint] < skeleton->strings.size &&
            ULNA_CONST_AT(uint32_t, skeleton, skeleton->by_name)[joint] < count;
    }
    return valid && ulna_schedule_is_valid(skeleton);
}

static bool rest_pose_is_valid(const ulna_skeleton *skeleton) {
    const ulna_destination *properties = ulna_skeleton_properties(skeleton);
    const uint32_t count = skeleton->joint_count;
    const uint64_t size = ulna_pose_size_for(count, properties->block_size);
    if (!ulna_blob_holds(skeleton->size, skeleton->rest_pose, size, 1, ULNA_BLOB_ALIGNMENT)) {
        return false;
    }
    const ulna_pose *pose = ulna_skeleton_rest_pose(skeleton);
    return pose->size == size && pose->joint_count == count &&
           ulna_all_finite(pose->groups, ulna_group_count(count) * ULNA_GROUP_FLOATS) &&
           memcmp(ulna_pose_properties(pose), ulna_const_at(properties, properties->defaults),
                  properties->block_size) == 0;
}

ulna_result ulna_skeleton_validate(const ulna_skeleton *skeleton, size_t room, ulna_error *error) {
    if (!tables_are_valid(skeleton, room)) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "the skeleton's table of joints is damaged");
    }
    const ulna_result result = ulna_destination_validate(ulna_skeleton_properties(skeleton),
                                                         skeleton->size - skeleton->properties,
                                                         skeleton->joint_count, error);
    if (result == ULNA_OK && !rest_pose_is_valid(skeleton)) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "the skeleton's rest pose is damaged");
    }
    return result;
}

uint32_t ulna_skeleton_joint_count(const ulna_skeleton *skeleton) {
    return skeleton->joint_count;
}

ulna_joint ulna_skeleton_joint(const ulna_skeleton *skeleton, uint32_t index) {
    assert(index < skeleton->joint_count);
    const uint32_t parent = ulna_skeleton_parents(skeleton)[index];
    return (ulna_joint){ulna_skeleton_name(skeleton, index),
                        parent == ULNA_NO_PARENT ? ULNA_NONE : parent,
                        ulna_pose_joint(ulna_skeleton_rest_pose(skeleton), index)};
}

const ulna_destination *ulna_skeleton_properties(const ulna_skeleton *skeleton) {
    return ULNA_CONST_AT(ulna_destination, skeleton, skeleton->properties);
}

const ulna_pose *ulna_skeleton_rest_pose(const ulna_skeleton *skeleton) {
    return ULNA_CONST_AT(ulna_pose, skeleton, skeleton->rest_pose);
}

void ulna_skeleton_mask_branch(const ulna_skeleton *skeleton, uint32_t joint, float weight,
                               float *mask) {
    assert(joint < skeleton->joint_count);
    const uint16_t *parents = ulna_skeleton_parents(skeleton);
    uint8_t in_branch[ULNA_MAX_JOINTS / 8 + 1];
    memset(in_branch, 0, skeleton->joint_count / 8 + 1);
    for (uint32_t at = joint; at < skeleton->joint_count; at++) {
        const uint32_t parent = parents[at];
        if (at == joint || (parent != ULNA_NO_PARENT && in_branch[parent / 8] >> parent % 8 & 1)) {
            in_branch[at / 8] |= (uint8_t)(1U << at % 8);
            mask[at] = weight;
        }
    }
}
