/* Names are UTF-8 from the reader on, so that writing them as JSON cannot fail. */
#ifndef ULNA_TEXT_H
#define ULNA_TEXT_H

#include "import/model/model.h"

/*
 * The text itself if it is UTF-8, and "" for NULL. Otherwise a copy with each byte above 127 as
 * %XX, so that names that differed still differ. NULL without memory.
 */
const char *ulna_text_make_valid(ulna_arena *arena, const char *text, ulna_error *error);

/* The same for every name and warning of a model. Paths of files stay as they are. */
ulna_result ulna_model_make_text_valid(ulna_model *model, ulna_error *error);

#endif
