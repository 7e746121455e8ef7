/* One clip waves either hand. */
#include "hero.h"

int main(int argc, char **argv) {
    const character hero = character_create((ulna_animator_desc){.asset = hero_asset(argc, argv)});
    for (int mirror = 0; mirror < 2; mirror++) {
        const ulna_play how = {.mirror = mirror};
        require(!ulna_player_play(hero.animator, hero.logic, "wave", &how, NULL),
                "there is no wave");
        character_run(&hero, 60);
        const bool left = height_of(&hero, "LeftHand") > height_of(&hero, "RightHand");
        printf("the %s hand is up\n", left ? "left" : "right");
    }
}
