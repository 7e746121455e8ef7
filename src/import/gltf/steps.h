/* The steps of reading a document, in order. Each does nothing after a failure. */
#ifndef ULNA_GLTF_STEPS_H
#define ULNA_GLTF_STEPS_H

#include "import/gltf/document.h"

/* container.c */
bool ulna_gltf_recognize(const unsigned char *data, size_t size);
void ulna_gltf_parse(gltf_document *doc);

/* extensions.c */
void ulna_gltf_check_extensions(gltf_document *doc);
void ulna_gltf_refuse_extension(gltf_document *doc, const char *name);

/* images.c: images and textures. */
void ulna_gltf_read_textures(gltf_document *doc);

/* materials.c: materials, lights and cameras. */
void ulna_gltf_read_appearance(gltf_document *doc);

/* Reads each property of a built-in schema that `json` has into the schema's struct. */
void ulna_gltf_read_properties(gltf_document *doc, const json_t *json, uint64_t schema,
                               void *object);

/* meshes.c */
void ulna_gltf_read_meshes(gltf_document *doc);

/* nodes.c: nodes, the scene and skins. */
void ulna_gltf_read_nodes(gltf_document *doc);

/* A rotation at length 1. One that is there but for rounding keeps its bits. */
ulna_quat ulna_gltf_unit_rotation(ulna_quat rotation);

/* animations.c */
void ulna_gltf_read_animations(gltf_document *doc);

/* buffers.c: buffers and images that were not needed are still no place for an output. */
void ulna_gltf_note_unread_files(gltf_document *doc);

#endif
