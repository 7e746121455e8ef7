/* An asset's meshes as OpenGL objects. */
#ifndef MODEL_H
#define MODEL_H

#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>
#include <ulna/frame.h>

/* Texture units. */
enum { PALETTE_UNIT, MORPH_UNIT, COLOR_UNIT };

typedef struct gl_mesh {
    ulna_mesh_info info;
    GLuint vertices; /* A vertex array. */
    GLuint morphs;   /* A buffer texture. */
} gl_mesh;

typedef struct gl_model {
    const ulna_asset *asset;
    gl_mesh *meshes;
    GLuint *textures; /* The asset's, and then a white one. */
} gl_model;

/* Leaves the buffer bound to GL_TEXTURE_BUFFER, and returns its texture. */
GLuint buffer_texture(GLenum unit, GLenum format, size_t size, const void *data);

gl_model model_upload(const ulna_asset *asset);

/* Draws every mesh with the palette and the weights that the frame offered. */
void model_draw(const gl_model *model, GLuint program, const ulna_offer *offer);

#endif
