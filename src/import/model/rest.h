/* The properties that a model's clips may animate, and their values at rest. */
#ifndef ULNA_REST_H
#define ULNA_REST_H

#include "import/model/model.h"

/* A built-in property of a checked target, with the type and length that it has there. */
ulna_property ulna_model_property(const ulna_model *model, const ulna_target *target, uint32_t id);

/* Writes every element of that property. */
void ulna_model_rest_value(const ulna_model *model, const ulna_target *target, uint32_t id,
                           void *value);

#endif
