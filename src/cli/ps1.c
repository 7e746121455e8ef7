#include "command.h"

#ifdef ULNA_WITH_PS1

/* The build lists each ps1/NAME.c here. It defines cli_ps1_NAME, with the name "ps1 NAME". */
#include "ps1_commands.h"

#define DECLARE(name) extern const cli_command cli_ps1_##name;
#define ADDRESS(name) &cli_ps1_##name,

PS1_COMMANDS(DECLARE)

static const cli_command *const members[] = {PS1_COMMANDS(ADDRESS) NULL};

#endif

const cli_command cli_ps1 = {
    .name = "ps1",
    .summary = "Bake, budget, preview and pack for the PlayStation",
#ifdef ULNA_WITH_PS1
    .members = members,
#else
    .details = "this ulna was built without the PlayStation tools; install libpng-dev, "
               "libturbojpeg0-dev and libwebp-dev, and configure with -DULNA_BUILD_PS1=ON",
#endif
};
