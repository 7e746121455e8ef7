/* The halves of an import, for those that do more between them. */
#ifndef ULNA_SETTINGS_STEPS_H
#define ULNA_SETTINGS_STEPS_H

#include "ulna/settings.h"

/* Reads the model and joins its clip files. `*model` starts NULL, and a failure may leave one. */
ulna_result ulna_import_gather(const ulna_settings *settings, bool allow_asset, ulna_model **model,
                               ulna_error *error);

/* The same for a model or an asset, and then cuts and picks its clips. */
ulna_result ulna_import_arranged(const ulna_settings *settings, ulna_model **model,
                                 ulna_error *error);

/* Cuts, picks, strips and builds `import->model`. */
ulna_result ulna_import_finish(const ulna_settings *settings, ulna_import *import,
                               ulna_error *error);

#endif
