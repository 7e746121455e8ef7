/*
 * Evaluating one sampler at one time. Each function writes the sampler's whole array to `value`.
 * With `quaternion`, every ULNA_FLOAT4 is a rotation: linear keys slerp along the shorter arc,
 * cubic ones go by component, and the result has length 1.
 */
#ifndef ULNA_CLIP_EVALUATE_H
#define ULNA_CLIP_EVALUATE_H

#include "ulna/clip.h"

/* For a described sampler that has been checked. */
void ulna_sampler_evaluate(const ulna_sampler *sampler, ulna_time time, bool quaternion,
                           void *value);

/* For one of ulna_clip_keyed_channels, with the bits of the above and of a program. */
void ulna_clip_evaluate(const ulna_clip *clip, uint32_t channel, ulna_time time, bool quaternion,
                        void *value);

#endif
