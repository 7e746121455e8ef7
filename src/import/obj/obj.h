/* Wavefront OBJ: one static mesh, with the colours and textures of its .mtl files. */
#ifndef ULNA_OBJ_H
#define ULNA_OBJ_H

#include "import/bvh/scanner.h"
#include "import/read/source.h"

#include <jansson.h>

typedef struct obj_materials {
    const ulna_source *source;
    json_t *numbers; /* Each material's index, by its name. */
    json_t *files;   /* The libraries that were read, and each image's texture, by reference. */
} obj_materials;

/* Passes over what is left of the line. */
void ulna_obj_skip_line(bvh_scanner *scan);

/* Reads the numbers that are left on the line, up to `most`, and fails under `least`. */
ulna_result ulna_obj_numbers(bvh_scanner *scan, uint32_t least, uint32_t most, float *numbers,
                             uint32_t *count);

/* The material that the rest of the line names, which is added if it is new. */
ulna_result ulna_obj_material(obj_materials *materials, bvh_scanner *scan, uint32_t *index);

/* Reads the library that the rest of the line names. One that is missing is a warning. */
ulna_result ulna_obj_library(obj_materials *materials, bvh_scanner *scan);

#endif
