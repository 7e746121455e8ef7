#include "ps1/scene/sheet.h"

#include "ps1/bake/palette.h"

#include <stdlib.h>

static ulna_result fill_sheet(const ulna_picture *picture, ulna_arena *arena, ulna_ps1_sheet *sheet,
                              ulna_error *error) {
    const uint32_t width = sheet->width, height = sheet->height;
    const ulna_picture sized = {ULNA_NEW(arena, width * height * 4, uint8_t, error), width, height};
    uint8_t *indices = ULNA_NEW(arena, width * height, uint8_t, error);
    uint16_t *palette = ULNA_NEW(arena, 256, uint16_t, error);
    uint16_t *cells = ULNA_NEW(arena, ulna_psx_texture_cells(width, 8) * height, uint16_t, error);
    if (!sized.pixels || !indices || !palette || !cells) {
        return ulna_failure(error);
    }
    ulna_ps1_resample(picture, PS1_WHOLE_PICTURE, 0.5F, &sized);
    const ulna_result result = ulna_ps1_quantize(&sized, &sheet->bits, palette, indices, error);
    const uint32_t row_cells = ulna_psx_texture_cells(width, sheet->bits);
    for (uint32_t i = 0; !result && i < width * height; i++) {
        const uint32_t bit = i % width * sheet->bits;
        cells[i / width * row_cells + bit / 16] |= (uint16_t)(indices[i] << bit % 16);
    }
    sheet->texels = cells;
    sheet->palette = palette;
    return result;
}

ulna_result ulna_ps1_sheet_from_picture(const void *data, size_t size, const ulna_psx_model *model,
                                        ulna_arena *arena, ulna_ps1_sheet *sheet,
                                        ulna_error *error) {
    *sheet = (ulna_ps1_sheet){.width = model->texture_width, .height = model->texture_height};
    ulna_picture picture;
    ulna_result result = ulna_picture_decode(data, size, &picture, error);
    result = result ? result : fill_sheet(&picture, arena, sheet, error);
    free(picture.pixels);
    return result;
}
