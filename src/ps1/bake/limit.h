/* Refusing what is past one of the console's limits. */
#ifndef ULNA_PS1_BAKE_LIMIT_H
#define ULNA_PS1_BAKE_LIMIT_H

#include "runtime/base/error.h"

#define PS1_NOT_STATIC                                                                             \
    "it is skinned or animated, and only static meshes are optimized, since its bones, weights "   \
    "and clips would be lost; reduce it in the program that made it"

/* Passes up to `limit`. The message gives the figure, counted in `unit`, the limit and `cure`. */
ulna_result ulna_ps1_check_limit(uint64_t figure, const char *unit, uint32_t limit,
                                 const char *cure, ulna_error *error);

/* One that is not known yet is left at zero. Geometry and matrices are in bytes. */
typedef struct ps1_figures {
    uint64_t indices, vertices, bones, clips, geometry, matrices;
} ps1_figures;

ulna_result ulna_ps1_check_figures(const ps1_figures *figures, bool animated, ulna_error *error);

ulna_result ulna_ps1_check_clip_name(const char *name, ulna_error *error);
ulna_result ulna_ps1_check_bone_name(const char *name, ulna_error *error);

#endif
