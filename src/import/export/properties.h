/* Writing the built-in schemas' properties where their pointers lead. */
#ifndef ULNA_EXPORT_PROPERTIES_H
#define ULNA_EXPORT_PROPERTIES_H

#include "import/export/document.h"

/*
 * Makes the place of a property below `object`, and returns its path. NULL if the object lacks
 * what the property belongs to: a texture, a spot light's cone or a kind of projection.
 */
const char *ulna_export_property_place(ulna_document *document, json_t *object, uint64_t schema,
                                       uint32_t property);

/* Writes each property that has a place, and that differs between two of the schema's structs. */
void ulna_export_properties(ulna_document *document, json_t *object, uint64_t schema,
                            const void *values, const void *defaults);

/* A rotation of length 1. One that is so already, within rounding, keeps its bits. */
ulna_quat ulna_export_rotation(ulna_quat rotation);

/* Brings floats into a range that glTF demands, and sets `changed` if that moved any. */
void ulna_clamp_floats(float *values, size_t count, float low, float high, bool *changed);

/* Warns, if it `changed`, that an object did not fit glTF's ranges. */
void ulna_export_note_clamping(ulna_document *document, const char *kind, const char *name,
                               bool changed);

#endif
