/* Copying from another model, so that it can be destroyed. */
#ifndef ULNA_ADOPT_H
#define ULNA_ADOPT_H

#include "import/edit/editor.h"

/* Copies the clip's name, keys, events and markers into the editor's model. A failure sticks. */
void ulna_editor_adopt(ulna_editor *editor);

/* Adds the warnings of `source`, each after `label`, and its files. */
ulna_result ulna_model_adopt_notes(ulna_model *model, const ulna_model *source, const char *label,
                                   ulna_error *error);

#endif
