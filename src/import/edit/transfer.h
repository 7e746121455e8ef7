/* Carrying a clip's translations, rotations and scales over to a fitted rig. */
#ifndef ULNA_TRANSFER_H
#define ULNA_TRANSFER_H

#include "import/edit/fit.h"

bool ulna_is_transform(ulna_channel_address address);

/*
 * Adds the channels that make the model's joints move as their partners do in the editor's clip.
 * Keys are mapped one for one where that is possible. A joint is sampled if it hangs elsewhere
 * in the model, or from moving nodes that the model lacks.
 */
void ulna_transfer_transforms(const ulna_fit *fit, ulna_editor *editor);

#endif
