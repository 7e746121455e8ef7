/* Putting parents before their children. */
#ifndef ULNA_ORDER_H
#define ULNA_ORDER_H

#include "import/model/model.h"

/*
 * Reorders nodes whose `parent` may be any node, and renumbers those parents. An order that is
 * already right stays. Nothing else is renumbered: `places`, from `scratch`, gives each node's new
 * index by its old one. A cycle is an error that names a node on it.
 */
ulna_result ulna_model_order_nodes(ulna_model *model, ulna_arena *scratch, const uint32_t **places,
                                   ulna_error *error);

#endif
