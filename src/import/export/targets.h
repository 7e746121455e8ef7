/* Where a glTF channel writes. */
#ifndef ULNA_EXPORT_TARGETS_H
#define ULNA_EXPORT_TARGETS_H

#include "import/export/document.h"

/*
 * A channel's "target" for a built-in property: a node and a path where glTF's core has one, or
 * else a pointer, whose place it adds to the document. NULL if glTF has nowhere for the property.
 */
json_t *ulna_export_target(ulna_document *document, const ulna_target *target,
                           const ulna_property *property, const void *rest);

#endif
