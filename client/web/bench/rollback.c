/* The native side of rollback.mjs. Usage: rollback REPLAY ROUNDS TIME...
 * In each round it seeks to the replay's end and then back to each time. It prints the least nanoseconds that
 * each seek took, and the hash after the last. */

#include <inttypes.h>
#include <kartstep.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { times_max = 64 };

static void check(kartstep_status status) {
    if (status != KARTSTEP_OK) {
        fprintf(stderr, "%s\n", kartstep_last_error());
        exit(EXIT_FAILURE);
    }
}

static double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

int main(int argc, char** argv) {
    const int time_count = argc - 3;
    if (time_count < 1 || time_count > times_max) {
        fprintf(stderr, "usage: rollback REPLAY ROUNDS TIME...\n");
        return EXIT_FAILURE;
    }
    const kartstep_replay_source source = {.size = sizeof source, .path = argv[1]};
    kartstep_session* session = NULL;
    kartstep_state state = {.size = sizeof state};
    check(kartstep_session_open_replay(&source, &session));
    check(kartstep_session_get_state(session, &state));

    double least_ns[times_max] = {0};
    for (int round = 0; round < atoi(argv[2]); ++round) {
        check(kartstep_session_seek(session, state.end_time));
        for (int i = 0; i < time_count; ++i) {
            const double time = atof(argv[3 + i]);
            const double start_ns = now_ns();
            check(kartstep_session_seek(session, time));
            const double ns = now_ns() - start_ns;
            least_ns[i] = round == 0 || ns < least_ns[i] ? ns : least_ns[i];
        }
    }
    check(kartstep_session_get_state(session, &state));
    for (int i = 0; i < time_count; ++i) {
        printf("%.0f ", least_ns[i]);
    }
    printf("%" PRIu64 "\n", state.hash);
    kartstep_session_free(session);
    return EXIT_SUCCESS;
}
