/** The fixed limits of an asset, of a scene and of the console. Sizes are in bytes. */
#ifndef ULNA_PSX_CAPACITY_H
#define ULNA_PSX_CAPACITY_H

/* One asset. */
enum {
    ULNA_PSX_MAX_BONES = 64,
    ULNA_PSX_MAX_CLIPS = 16,
    ULNA_PSX_MAX_VERTICES = 4096,
    ULNA_PSX_MAX_INDICES = 12288,
    ULNA_PSX_MAX_GEOMETRY = 128 * 1024,
    ULNA_PSX_MAX_MATRICES = 192 * 1024,
    ULNA_PSX_MAX_CLIP_NAME = 24, /**< Characters, as is the next. */
    ULNA_PSX_MAX_BONE_NAME = 31,
    ULNA_PSX_MAX_TEXTURE_SIDE = 256,
    ULNA_PSX_MAX_FPS = 30
};

/* One scene. */
enum {
    ULNA_PSX_MAX_SKINNED_MESHES = 16,
    ULNA_PSX_MAX_SCENE_GEOMETRY = 192 * 1024,
    ULNA_PSX_MAX_SCENE_MATRICES = 256 * 1024,
    ULNA_PSX_MAX_SCRATCH = 64 * 1024
};

/* The console. Video RAM is measured in 16-bit cells. */
enum {
    ULNA_PSX_MAIN_RAM = 2 * 1024 * 1024,
    /** What the BIOS (64 KiB), the player (48 KiB) and its stack (16 KiB) take of that. */
    ULNA_PSX_RESERVED_RAM = 128 * 1024,
    ULNA_PSX_VRAM_WIDTH = 1024,
    ULNA_PSX_VRAM_HEIGHT = 512,
    /** The two framebuffers are at (0, 0) and (0, ULNA_PSX_SCREEN_HEIGHT). */
    ULNA_PSX_SCREEN_WIDTH = 320,
    ULNA_PSX_SCREEN_HEIGHT = 240
};

#endif
