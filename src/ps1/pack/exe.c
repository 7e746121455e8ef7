#include "ulna/ps1_pack.h"

#include "import/base/buffer.h"
#include "ps1/pack/sector.h"
#include "ps1/player/player.h"

ulna_result ulna_ps1_make_exe(const void *packed, size_t size, ulna_bytes *exe, ulna_error *error) {
#ifdef ULNA_WITH_PS1_PLAYER
    ulna_buffer file = {0};
    ulna_buffer_append(&file, ulna_ps1_player, ulna_ps1_player_size);
    ulna_buffer_append(&file, packed, size);
    /* The BIOS reads whole sectors, of which the header takes one. */
    const uint32_t loaded = ulna_buffer_align(&file, ULNA_SECTOR_DATA_SIZE) - ULNA_SECTOR_DATA_SIZE;
    ulna_buffer_patch(&file, ULNA_PS1_EXE_SIZE_OFFSET, &loaded, sizeof loaded);
    return ulna_buffer_finish(&file, exe, error);
#else
    (void)packed, (void)size, (void)exe;
    return ULNA_FAIL(error, ULNA_ERROR_UNSUPPORTED,
                     "this ulna was built without the PlayStation player; install "
                     "gcc-mipsel-linux-gnu, then configure and build again");
#endif
}
