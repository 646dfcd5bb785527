/* Prints each replay's final hash, by the C library. With no arguments, it races, saves the replay twice
 * under a name that no code page holds, and prints the hash of that. */
#include <inttypes.h>
#include <kartstep.h>
#include <stdio.h>
#include <stdlib.h>

static void check(int passed, const char* cause) {
    if (!passed) {
        fprintf(stderr, "replays: %s\n", cause);
        exit(1);
    }
}

static void ok(kartstep_status status) {
    check(status == KARTSTEP_OK, kartstep_last_error());
}

static void print_hash(const char* path) {
    const kartstep_replay_source source = {.size = sizeof source, .path = path};
    kartstep_verification verification = {.size = sizeof verification};
    ok(kartstep_verify_replay(&source, NULL, 0, &verification));
    check(verification.verdict == KARTSTEP_VERDICT_REPRODUCED, verification.reason);
    printf("%016" PRIx64 "\n", verification.final_hash);
}

static void race_and_save(const char* path) {
    kartstep_track* track = NULL;
    ok(kartstep_track_open("трасса 🏁/café.kstrack", &track));
    const kartstep_offline_options options = {
        .size = sizeof options, .flags = KARTSTEP_OFFLINE_SPECTATE, .track = track, .laps = 1};
    kartstep_session* session = NULL;
    ok(kartstep_session_open_offline(&options, &session));
    kartstep_state state = {.size = sizeof state};
    while (state.end == KARTSTEP_END_NONE) {
        ok(kartstep_session_update(session, 0.1));
        ok(kartstep_session_get_state(session, &state));
    }
    ok(kartstep_session_save_replay(session, path));
    ok(kartstep_session_save_replay(session, path));
    kartstep_session_free(session);
    kartstep_track_free(track);
    print_hash(path);
}

int main(int argc, char** argv) {
    if (argc == 1) {
        race_and_save("трасса 🏁/café.ksr");
    }
    for (int index = 1; index < argc; ++index) {
        print_hash(argv[index]);
    }
    return 0;
}
