/* What an import does to the list of clips. */
#ifndef ULNA_SETTINGS_CLIPS_H
#define ULNA_SETTINGS_CLIPS_H

#include "import/model/model.h"
#include "ulna/settings.h"

#include <jansson.h>

/*
 * Names clips after the file at `path`: those without a name, with `stock_names` also those that an
 * exporter named ("Take 001"), and those whose name is a key of `taken`. Then adds them to that.
 */
ulna_result ulna_name_clips(ulna_model *model, const char *path, bool stock_names, json_t *taken,
                            ulna_error *error);

/* Cuts, renames, adds events and markers, and then picks. */
ulna_result ulna_arrange_clips(ulna_model *model, const ulna_settings *settings, ulna_error *error);

#endif
