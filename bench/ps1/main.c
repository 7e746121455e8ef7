/*
 * Counts the cycles that it takes to pose a packed scene's first object and build its packets, by
 * each method. Prints the mesh's counts, and then each frame's cycles and triangles.
 */
#include "plain.h"
#include "ps1/player/hardware.h"
#include "ps1/player/trace.h"

enum { FRAMES = 16, BLANKS_APART = 5, CYCLES_PER_SCANLINE = 2160 };

static void start_timers(void) {
    psx_timers[1].mode = PSX_TIMER1_SCANLINES;
    psx_timers[2].mode = PSX_TIMER2_EIGHTHS;
    psx_timers[0].mode = 0;
    psx_barrier();
}

static uint32_t refine(uint32_t estimate, uint32_t low_bits) {
    return (uint32_t)((int32_t)estimate + (int16_t)(low_bits - estimate));
}

/* Each timer has 16 bits, so a coarser one says how often the next has wrapped round. */
static uint32_t read_cycles(void) {
    psx_barrier();
    const uint32_t cycles = psx_timers[0].count, eighths = psx_timers[2].count;
    const uint32_t scanlines = psx_timers[1].count & 0xFFFF;
    return refine(8 * refine(scanlines * (CYCLES_PER_SCANLINE / 8), eighths), cycles);
}

/* A NULL mesh measures the runtime. */
static void measure(const ulna_psx_stage *stage, const ulna_psx_object *object, plain_mesh *mesh) {
    const ulna_psx_animator *animator = &stage->actors[0].animator;
    const ulna_psx_view *view = &stage->scene->view;
    ulna_psx_matrix pose[ULNA_PSX_MAX_BONES];
    ulna_psx_canvas canvas = stage->canvas;
    uint32_t *first = canvas.next = canvas.table + canvas.table_length;

    start_timers();
    ulna_psx_animator_pose(animator, pose);
    if (mesh) {
        plain_draw(mesh, &canvas, view, pose, &object->transform, &object->material);
    } else {
        ulna_psx_draw(&canvas, view, animator->skin, pose, &object->transform, &object->material);
    }
    const uint32_t cycles = read_cycles();
    const uint32_t figures[] = {cycles, (uint32_t)(canvas.next - first) / 10};
    psx_trace_line(mesh ? "plain" : "ulna", figures, 2);
}

int main(void) {
    const ulna_psx_scene *scene = (const ulna_psx_scene *)psx_appended;
    const ulna_psx_object *object = ulna_psx_at(scene, scene->objects);
    const ulna_psx_model *skin = ulna_psx_at(scene, object->model);
    uint32_t *memory = psx_appended + (scene->size + 7) / 8 * 2;
    ulna_psx_stage stage;
    ulna_psx_stage_start(&stage, scene, memory, psx_scratchpad);
    plain_mesh *mesh = plain_unpack(skin, memory + stage.needs.memory / 4);

    const uint32_t counts[] = {skin->vertex_count, skin->triangle_count, skin->bone_count};
    psx_trace_line("mesh", counts, 3);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        ulna_psx_stage_advance(&stage, BLANKS_APART);
        ulna_psx_stage_draw(&stage);
        measure(&stage, object, NULL);
        measure(&stage, object, mesh);
    }
    psx_trace_line("end", NULL, 0);
    return 0;
}
