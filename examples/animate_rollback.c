/* A late input: go back by memcpy, and run the missed steps again without posing them. */
#include "hero.h"

#include <string.h>

int main(int argc, char **argv) {
    const ulna_asset *asset = hero_asset(argc, argv);
    const ulna_animator_desc desc = {
        .asset = asset, .graph = ulna_asset_graph(asset), .root_motion = ULNA_ROOT_MOTION};
    require(desc.graph, "import the character with its graph");
    const uint32_t jump = ulna_graph_find_parameter(desc.graph, "jump", NULL);
    const character server = character_create(desc), client = character_create(desc);
    const size_t size = ulna_logic_size(client.animator);

    ulna_animator_set_parameter(server.animator, server.logic, jump, 1);
    character_run(&server, 8);

    const void *saved = memcpy(take(size), client.logic, size);
    character_run(&client, 8);
    printf("%zu bytes %s\n", size, memcmp(client.logic, server.logic, size) ? "differ" : "agree");

    memcpy(client.logic, saved, size);
    ulna_animator_set_parameter(client.animator, client.logic, jump, 1);
    for (int i = 0; i < 8; i++) {
        ulna_animator_advance(client.animator, client.logic, STEP, NULL);
    }
    printf("%zu bytes %s\n", size, memcmp(client.logic, server.logic, size) ? "differ" : "agree");
}
