/* Property binding as a part of joint binding. */
#ifndef ULNA_PROPERTY_BIND_H
#define ULNA_PROPERTY_BIND_H

#include "ulna/property.h"

/* Whether joint binding takes a channel: a node's translation, rotation or scale. */
static inline bool ulna_moves_joint(uint64_t schema, uint32_t property) {
    return schema == ULNA_SCHEMA_NODE && property >= ULNA_NODE_TRANSLATION &&
           property <= ULNA_NODE_SCALE;
}

/* The joint that a node or morph target means, or ULNA_NONE. */
typedef struct ulna_joint_finder {
    uint32_t (*find)(const void *context, const ulna_target *target);
    const void *context;
} ulna_joint_finder;

/* A multiple of ULNA_BLOB_ALIGNMENT. */
uint64_t ulna_pose_properties_binding_size(const ulna_clip *clip,
                                           const ulna_destination *destination);

/*
 * Binds every channel but those that move joints, and adds to the counts of `report`. `memory` has
 * that size and is aligned to ULNA_BLOB_ALIGNMENT; on success it is the ulna_property_binding.
 * A node or morph target for which `finder` gives a joint goes to the object of that number.
 */
ulna_result ulna_pose_properties_bind(const ulna_clip *clip, const ulna_destination *destination,
                                      ulna_joint_finder finder, void *memory,
                                      ulna_bind_report *report, ulna_error *error);

/* Counts a channel in a report, which may be NULL. */
void ulna_report_bound(ulna_bind_report *report);
void ulna_report_unbound(ulna_bind_report *report, const ulna_channel_info *channel,
                         ulna_unbound_reason reason);

/* Whether a channel has the property's type, and ends within it. The message names the channel. */
ulna_result ulna_check_fit(const ulna_channel_info *channel, uint32_t index,
                           const ulna_property *property, ulna_error *error);

#endif
