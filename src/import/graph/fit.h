/* Whether a graph plays on an asset. */
#ifndef ULNA_GRAPH_FIT_H
#define ULNA_GRAPH_FIT_H

#include "ulna/asset.h"

/* Binds the asset's own graph once, so that a wrong clip or joint shows at import. */
ulna_result ulna_graph_check_fit(const ulna_asset *asset, ulna_error *error);

#endif
