/* The parts of a glTF document, in the order that they are written. */
#ifndef ULNA_EXPORT_STEPS_H
#define ULNA_EXPORT_STEPS_H

#include "import/export/document.h"

/* Nodes that glTF's rules for skins force on a model. They follow the model's own. */
#define ULNA_ADDED_NODE_NAME "ulna_skin_helper"

/* With their textures and images. */
void ulna_export_materials(ulna_document *document);

/* With their lights and cameras. */
void ulna_export_nodes(ulna_document *document);

/* With their skins. */
void ulna_export_meshes(ulna_document *document);

void ulna_export_scene(ulna_document *document);
void ulna_export_animations(ulna_document *document);

/* How many sets of texture coordinates a material that has been written reads. */
uint32_t ulna_export_uv_sets_read(ulna_document *document, uint32_t material);

#endif
