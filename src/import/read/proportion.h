/* Instances and shared data let a few bytes describe a model that takes gigabytes to build. */
#ifndef ULNA_PROPORTION_H
#define ULNA_PROPORTION_H

#include "ulna/model.h"

/* Refuses a checked model that is out of all proportion to the bytes that it was read from. */
ulna_result ulna_check_proportion(const ulna_model *model, uint64_t input_size, ulna_error *error);

#endif
