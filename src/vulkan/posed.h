/* Reading materials, lights, cameras and visibility from a pose of an asset's own skeleton. */
#ifndef ULNA_VULKAN_POSED_H
#define ULNA_VULKAN_POSED_H

#include "ulna/asset.h"

/* Whether any clip of the asset animates a property of that built-in schema. */
bool ulna_vk_animates(const ulna_asset *asset, uint64_t schema);

/* Overwrites the animated fields of the schema's struct. A NULL pose leaves them. */
void ulna_vk_read_posed(const ulna_asset *asset, const ulna_pose *pose, uint64_t schema,
                        uint32_t object, void *fields);

/* For each joint, whether it or one above it is invisible. */
void ulna_vk_read_hidden(const ulna_asset *asset, const ulna_pose *pose, bool *hidden);

#endif
