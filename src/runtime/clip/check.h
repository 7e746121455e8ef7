/* Checking a clip's description without creating the clip. */
#ifndef ULNA_CLIP_CHECK_H
#define ULNA_CLIP_CHECK_H

#include "ulna/clip.h"

/* How many indices of scratch ulna_clip_check needs: at least 1. Safe on any description. */
uint32_t ulna_clip_check_scratch(const ulna_clip_desc *desc);

/* Every rule of ulna_clip_create, in O(n log n). */
ulna_result ulna_clip_check(const ulna_clip_desc *desc, uint32_t *scratch, ulna_error *error);

/* The first rules, after which the description's tables can be read. */
ulna_result ulna_clip_check_tables(const ulna_clip_desc *desc, ulna_error *error);

/* The rules after which a sampler's times and values can be read. */
ulna_result ulna_sampler_check_shape(const ulna_sampler *sampler, ulna_error *error);

/* Puts a channel's number, target and property before an error's message. */
void ulna_error_name_channel(ulna_error *error, uint32_t channel, const ulna_target *target,
                             uint32_t property);

#endif
