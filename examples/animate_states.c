/* The asset's own graph: nested states, triggers, and an arm that waves in a layer of its own. */
#include "hero.h"

int main(int argc, char **argv) {
    const ulna_asset *asset = hero_asset(argc, argv);
    const ulna_graph *graph = ulna_asset_graph(asset);
    require(graph, "import the character with its graph");
    const character hero = character_create((ulna_animator_desc){.asset = asset, .graph = graph});

    static const char *const commands[] = {"speed", "wave", "jump"};
    for (int second = 0; second < 5; second++) {
        if (second < 3) {
            const uint32_t parameter = ulna_graph_find_parameter(graph, commands[second], NULL);
            ulna_animator_set_parameter(hero.animator, hero.logic, parameter, 1);
        }
        character_run(&hero, 60);
        printf("%s + %s\n", ulna_player_status(hero.animator, hero.logic, 0).name,
               ulna_player_status(hero.animator, hero.logic, 1).name);
    }
}
