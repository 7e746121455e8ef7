/* A graph in C: a blend space from walk to run. Morph weights blend with the joints. */
#include "hero.h"

enum { SPEED };

static const ulna_parameter parameters[] = {[SPEED] = {.name = "speed"}};
static const ulna_blend_point gaits[] = {{.clip = "walk", .at = {1}}, {.clip = "run", .at = {3}}};
static const ulna_state move = {
    .name = "move", .blend = {"speed"}, .points = gaits, .point_count = 2};
static const ulna_graph_layer layer = {.states = &move, .state_count = 1};

int main(int argc, char **argv) {
    const ulna_graph_desc desc = {
        .parameters = parameters, .parameter_count = 1, .layers = &layer, .layer_count = 1};
    const size_t size = ulna_graph_size(&desc);
    const ulna_graph *graph;
    ulna_error error;
    require(!ulna_graph_create(&desc, take(size), size, &graph, &error), error.message);

    const ulna_asset *asset = hero_asset(argc, argv);
    const character hero = character_create((ulna_animator_desc){.asset = asset, .graph = graph});
    for (int speed = 1; speed <= 3; speed++) {
        ulna_animator_set_parameter(hero.animator, hero.logic, SPEED, (float)speed);
        character_run(&hero, 10);
        const ulna_playing now = ulna_player_status(hero.animator, hero.logic, 0);
        const float *morphs = ulna_mesh_morph_weights(ulna_asset_mesh(asset, 0),
                                                      ulna_asset_skeleton(asset), hero.pose);
        printf("cycle %.3f s, smile %.3f\n", ulna_time_to_seconds(now.duration), morphs[1]);
    }
}
