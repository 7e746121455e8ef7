/* Places textures and palettes in video RAM, around the two framebuffers. */
#include "ps1/scene/steps.h"

/* A palette starts on a multiple of 16 cells, so room is kept track of in columns that wide. */
enum { COLUMN = 16, PAGE_CELLS = 64, PAGE_SIDE = 256, CELL_SIZE = 2 };

typedef struct occupancy {
    uint64_t rows[ULNA_PSX_VRAM_HEIGHT];
    uint64_t placed, homeless; /* Cells. */
} occupancy;

static uint64_t columns_of(uint32_t x, uint32_t width) {
    return ((UINT64_C(1) << (width + COLUMN - 1) / COLUMN) - 1) << x / COLUMN;
}

static void occupy(occupancy *room, const ulna_psx_upload *place) {
    for (uint32_t row = 0; row < place->height; row++) {
        room->rows[place->y + row] |= columns_of(place->x, place->width);
    }
    room->placed += (uint64_t)place->width * place->height;
}

/* `reach` is how many cells past the start of its page a texture can be addressed. */
static bool place_in_rows(occupancy *room, uint32_t y, uint32_t reach, ulna_psx_upload *place) {
    uint64_t taken = 0;
    for (uint32_t row = 0; row < place->height; row++) {
        taken |= room->rows[y + row];
    }
    for (uint32_t x = 0; x + place->width <= ULNA_PSX_VRAM_WIDTH; x += COLUMN) {
        if (!(taken & columns_of(x, place->width)) && x % PAGE_CELLS + place->width <= reach) {
            place->x = (uint16_t)x;
            place->y = (uint16_t)y;
            occupy(room, place);
            return true;
        }
    }
    return false;
}

static void place_texels(occupancy *room, ulna_ps1_sheet *sheet) {
    ulna_psx_upload *place = &sheet->texels_place;
    *place = (ulna_psx_upload){.width = (uint16_t)ulna_psx_texture_cells(sheet->width, sheet->bits),
                               .height = (uint16_t)sheet->height};
    for (uint32_t y = 0; y < ULNA_PSX_VRAM_HEIGHT; y++) {
        if (y % PAGE_SIDE + sheet->height <= PAGE_SIDE &&
            place_in_rows(room, y, ulna_psx_texture_cells(PAGE_SIDE, sheet->bits), place)) {
            return;
        }
    }
    room->homeless += (uint64_t)place->width * place->height;
}

/* From the bottom, where the strip under the framebuffers suits little else. */
static void place_palette(occupancy *room, ulna_ps1_sheet *sheet) {
    ulna_psx_upload *place = &sheet->palette_place;
    *place = (ulna_psx_upload){.width = (uint16_t)(1U << sheet->bits), .height = 1};
    for (uint32_t y = ULNA_PSX_VRAM_HEIGHT; y-- > 0;) {
        if (place_in_rows(room, y, ULNA_PSX_VRAM_WIDTH, place)) {
            return;
        }
    }
    room->homeless += place->width;
}

uint64_t ulna_ps1_place_sheets(ulna_ps1_sheet *sheets, uint32_t count) {
    occupancy room = {0};
    occupy(&room, &(ulna_psx_upload){.width = ULNA_PSX_SCREEN_WIDTH,
                                     .height = 2 * ULNA_PSX_SCREEN_HEIGHT});
    /* The tallest first, which leaves the fewest gaps. */
    for (uint32_t height = PAGE_SIDE; height > 0; height--) {
        for (uint32_t i = 0; i < count; i++) {
            if (sheets[i].height == height) {
                place_texels(&room, &sheets[i]);
            }
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        place_palette(&room, &sheets[i]);
    }
    const uint64_t all = (uint64_t)ULNA_PSX_VRAM_WIDTH * ULNA_PSX_VRAM_HEIGHT;
    return CELL_SIZE * (room.homeless ? all + room.homeless : room.placed);
}

void ulna_ps1_sheet_address(const ulna_ps1_sheet *sheet, ulna_psx_material *material) {
    const uint32_t x = sheet->texels_place.x, y = sheet->texels_place.y;
    material->page = (uint16_t)(x / PAGE_CELLS | y / PAGE_SIDE << 4 | sheet->bits / 8 << 7);
    material->clut = (uint16_t)(sheet->palette_place.y << 6 | sheet->palette_place.x / COLUMN);
    material->uv_offset[0] = (uint8_t)(x % PAGE_CELLS * 16 / sheet->bits);
    material->uv_offset[1] = (uint8_t)(y % PAGE_SIDE);
}
