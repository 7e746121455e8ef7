/* No graph: play by name, cross-fade, pause, seek and reverse. */
#include "hero.h"

static void run_and_show(const character *hero, int steps) {
    character_run(hero, steps);
    const ulna_playing now = ulna_player_status(hero->animator, hero->logic, 0);
    printf("%s at %.2f s, weight %.1f%s\n", now.name, ulna_time_to_seconds(now.time), now.weight,
           now.finished ? ", finished" : "");
}

int main(int argc, char **argv) {
    const character hero = character_create((ulna_animator_desc){.asset = hero_asset(argc, argv)});
    ulna_error error;
    require(!ulna_player_play(hero.animator, hero.logic, "walk", NULL, &error), error.message);
    run_and_show(&hero, 75);

    const ulna_play jump = {.mode = ULNA_ONCE, .speed = 2, .fade = ULNA_SECOND / 5};
    require(!ulna_player_play(hero.animator, hero.logic, "jump", &jump, &error), error.message);
    run_and_show(&hero, 6);
    run_and_show(&hero, 60);

    ulna_player_pause(hero.animator, hero.logic, 0, true);
    ulna_player_seek(hero.animator, hero.logic, 0, ULNA_SECOND);
    run_and_show(&hero, 60);

    ulna_player_pause(hero.animator, hero.logic, 0, false);
    ulna_player_reverse(hero.animator, hero.logic, 0);
    run_and_show(&hero, 15);
}
