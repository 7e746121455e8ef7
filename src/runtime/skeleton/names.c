#include "runtime/skeleton/names.h"

#include <string.h>

const char *ulna_name_stem(const char *name) {
    const char *stem = name;
    for (const char *at = name; *at; at++) {
        if ((*at == ':' || *at == '|') && at[1]) {
            stem = at + 1;
        }
    }
    /* Tools that forbid colons turn Mixamo's into an underscore, or drop it. */
    static const char mixamo[] = "mixamorig";
    if (strncmp(stem, mixamo, sizeof mixamo - 1) == 0) {
        const char *rest = stem + sizeof mixamo - 1;
        rest += strspn(rest, "0123456789");
        rest += *rest == '_';
        stem = *rest ? rest : stem;
    }
    return stem;
}
