/* Models and packed scenes for tests of the console runtime. Memory is freed when the program ends.
 */
#ifndef ULNA_TESTS_PSX_FIXTURE_H
#define ULNA_TESTS_PSX_FIXTURE_H

#include "ps1/console/host/model_write.h"
#include "ps1/console/stage.h"
#include "support/check.h"

/* Clip 0, "Walk", lasts 1 s in 5 frames; clip 1, "Wave", 0.5 s in 3; clip 2, "Still", has one. */
enum { PSX_WALK, PSX_WAVE, PSX_STILL, PSX_FIXTURE_FRAMES = 9 };

/*
 * Random triangles within 2,000 units, with random poses and a 4-bit texture. A triangle's first
 * two UV bytes are its index, so that a packet tells where it came from. No bones make a mesh.
 */
ulna_psx_model_desc psx_random_desc(uint64_t *seed, uint32_t vertex_count, uint32_t triangle_count,
                                    uint32_t bone_count);
ulna_psx_model *psx_store(const ulna_psx_model_desc *desc);

/* Unscaled and unturned. */
ulna_psx_transform psx_at(int32_t x, int32_t y, int32_t z);
ulna_psx_transform psx_random_transform(uint64_t *seed, float reach);

/* Three random lights, and a camera at (0, 0, 10000) that looks at the origin. */
ulna_psx_view psx_random_view(uint64_t *seed);

/* A scene with that view and room for 512 KiB, and a way to append to it. Returns the offset. */
ulna_psx_scene *psx_new_scene(uint64_t *seed);
uint32_t psx_append(ulna_psx_scene *scene, const void *bytes, size_t size);

/* At the origin, white, lit and textured, and looping its first clip. */
ulna_psx_object psx_object_of(uint32_t model);

#endif
