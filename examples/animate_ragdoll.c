/* Blending to a pose from outside, and back. */
#include "hero.h"

static const ulna_state states[] = {{.clip = "idle"}, {.name = "ragdoll", .input = 1}};
static const ulna_graph_layer layer = {.states = states, .state_count = 2};

int main(int argc, char **argv) {
    const ulna_graph_desc desc = {.layers = &layer, .layer_count = 1};
    const size_t size = ulna_graph_size(&desc);
    ulna_animator_desc kind = {.asset = hero_asset(argc, argv)};
    require(!ulna_graph_create(&desc, take(size), size, &kind.graph, NULL), "the graph is wrong");
    character hero = character_create(kind);

    /* Physics would fill this every frame, by ulna_pose_from_model. Here it has only sunk. */
    const ulna_skeleton *skeleton = ulna_asset_skeleton(kind.asset);
    ulna_pose *limp = ulna_pose_create(skeleton, take(ulna_pose_size(skeleton)));
    const ulna_transform sunk = {{0, -1, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    ulna_pose_set_joint(limp, ulna_skeleton_find_joint(skeleton, "Root"), &sunk);
    hero.job.inputs = (const ulna_pose *[]){limp};
    hero.job.input_count = 1;

    const ulna_play slowly = {.fade = ULNA_SECOND};
    for (int i = 0; i < 2; i++) {
        ulna_player_play(hero.animator, hero.logic, i ? "idle" : "ragdoll", &slowly, NULL);
        character_run(&hero, 45);
        printf("root at %.3f\n", height_of(&hero, "Root"));
    }
}
