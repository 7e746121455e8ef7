/* The numbers that glTF 2.0 fixes, for the reader and the exporter. */
#ifndef ULNA_GLTF_FORMAT_H
#define ULNA_GLTF_FORMAT_H

/* A .glb file is a header and chunks, with little-endian 32-bit fields. */
enum {
    GLB_MAGIC = 0x46546C67,
    GLB_VERSION = 2,
    GLB_HEADER_SIZE = 12,
    GLB_CHUNK_HEADER_SIZE = 8,
    GLB_CHUNK_JSON = 0x4E4F534A,
    GLB_CHUNK_BIN = 0x004E4942
};

enum {
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE,
    GLTF_SHORT,
    GLTF_UNSIGNED_SHORT,
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT
};

enum { GLTF_ARRAY_BUFFER = 34962, GLTF_ELEMENT_ARRAY_BUFFER };

/* Lower modes are points and lines. */
enum { GLTF_TRIANGLES = 4, GLTF_TRIANGLE_STRIP, GLTF_TRIANGLE_FAN };

enum { GLTF_NEAREST = 9728, GLTF_LINEAR };

enum { GLTF_REPEAT = 10497, GLTF_CLAMP_TO_EDGE = 33071, GLTF_MIRRORED_REPEAT = 33648 };

/* Lists in the order of ulna_interpolation, ulna_alpha_mode and ulna_light_type. */
#define GLTF_INTERPOLATION_NAMES "STEP", "LINEAR", "CUBICSPLINE"
#define GLTF_ALPHA_MODE_NAMES "OPAQUE", "MASK", "BLEND"
#define GLTF_LIGHT_TYPE_NAMES "directional", "point", "spot"

#define GLTF_DRACO "KHR_draco_mesh_compression"
#define GLTF_EXT_MESHOPT "EXT_meshopt_compression"
#define GLTF_KHR_MESHOPT "KHR_meshopt_compression"

/* A generic value whose name is no pointer is animated here, followed by its escaped name. */
#define GLTF_NAMED_VALUE_PREFIX "/extras/values/"

#endif
