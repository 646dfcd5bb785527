/* Races through the C API: `racer` against bots, or `racer HOST:PORT` on a server.
 * cc racer.c $(pkg-config --cflags --libs kartstep) -o racer */
#define _POSIX_C_SOURCE 199309L /* For nanosleep. */

#include <kartstep.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32
#include <windows.h>
static void draw_frame(void) {
    Sleep(5);
}
#else
#include <time.h>
static void draw_frame(void) {
    nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
}
#endif

static int ok(kartstep_status status) {
    if (status < 0) {
        fprintf(stderr, "racer: %s\n", kartstep_last_error());
        exit(2);
    }
    return status == KARTSTEP_OK;
}

int main(int argc, char** argv) {
    kartstep_session* session = NULL;
    const int is_online = argc > 1;
    if (is_online) {
        const kartstep_online_options options = {.size = sizeof options,
                                                 .flags = KARTSTEP_ONLINE_THREAD,
                                                 .address = argv[1],
                                                 .token = getenv("KARTSTEP_TOKEN"),
                                                 .name = "racer"};
        ok(kartstep_session_open_online(&options, &session));
    } else {
        const kartstep_offline_options options = {.size = sizeof options, .name = "racer"};
        ok(kartstep_session_open_offline(&options, &session));
    }
    /* A game calls kartstep_session_set_input each frame instead. */
    ok(kartstep_session_set_bot(session, 0, KARTSTEP_BOT_EXPERT));

    kartstep_state state = {.size = sizeof state};
    kartstep_kart kart = {.size = sizeof kart};
    while (state.end == KARTSTEP_END_NONE && state.phase != KARTSTEP_PHASE_CLOSED) {
        if (is_online) {
            draw_frame();
        }
        ok(kartstep_session_update(session, 1.0 / 60));
        ok(kartstep_session_get_state(session, &state));
        kartstep_event event = {.size = sizeof event};
        while (ok(kartstep_session_poll_event(session, &event))) {
            if (event.kind == KARTSTEP_EVENT_LAP &&
                ok(kartstep_session_get_kart(session, (uint32_t)event.kart, &kart)) && kart.seat == 0) {
                printf("Lap %u took %.3f s\n", (unsigned)event.value, kart.last_lap);
            }
        }
    }

    int finished = 0;
    for (uint32_t index = 0; ok(kartstep_session_get_standing(session, index, &kart)); ++index) {
        if (kart.seat == 0 && kart.finished) {
            printf("Finished in place %u, in %.3f s\n", (unsigned)kart.place, kart.lap_start);
            finished = 1;
        }
    }
    if (is_online) {
        kartstep_connection connection = {.size = sizeof connection};
        ok(kartstep_session_leave(session));
        ok(kartstep_session_get_connection(session, &connection));
        printf("Closed: %s\n", connection.close_text);
    }
    kartstep_session_free(session);
    return finished ? 0 : 1;
}
