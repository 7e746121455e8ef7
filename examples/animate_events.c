/* Footsteps with their payloads, from one long step. */
#include "hero.h"

int main(int argc, char **argv) {
    const character hero = character_create((ulna_animator_desc){.asset = hero_asset(argc, argv)});
    require(!ulna_player_play(hero.animator, hero.logic, "walk", NULL, NULL), "there is no walk");

    ulna_fired_event events[3];
    ulna_step step = {.events = events, .capacity = 3};
    const bool all = ulna_animator_advance(hero.animator, hero.logic, 10 * ULNA_SECOND, &step);
    for (const ulna_fired_event *fired = events; fired < events + step.event_count; fired++) {
        printf("%.1f s: %s %.*s\n", ulna_time_to_seconds(fired->delay), fired->event.name,
               (int)fired->event.payload_size, (const char *)fired->event.payload);
    }
    if (!all) {
        printf("and %llu more\n", (unsigned long long)step.unlisted);
    }
}
