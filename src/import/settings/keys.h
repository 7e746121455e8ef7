/* The keys of a settings file. Flags become JSON and take the same way, so each has one parser. */
#ifndef ULNA_SETTINGS_KEYS_H
#define ULNA_SETTINGS_KEYS_H

#include "import/base/keys.h"
#include "import/model/model.h"
#include "ulna/settings.h"

extern const ulna_key ulna_settings_keys[];

/* The rules that span keys. */
ulna_result ulna_settings_check(const ulna_settings *settings, ulna_error *error);

#endif
