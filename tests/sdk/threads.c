/* Threads that each meet an error, verify the replay that is given, and end. What the library keeps for
 * each must be freed without harm to the heap. */
#include <kartstep.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

enum { rounds = 5, thread_count = 4 };

static DWORD WINAPI work(void* path) {
    const kartstep_replay_source source = {.size = sizeof source, .path = path};
    kartstep_verification verification = {.size = sizeof verification};
    kartstep_track* track = NULL;
    const int has_passed = *kartstep_last_error() == 0 && kartstep_track_open("meadwo", &track) < 0 &&
                           kartstep_verify_replay(&source, NULL, 0, &verification) == KARTSTEP_OK &&
                           verification.kart_count > 0 && strstr(kartstep_last_error(), "meadow") != NULL;
    return has_passed ? 0 : 1;
}

int main(int argc, char** argv) {
    int passed = 0;
    for (int round = 0; round < rounds && argc == 2; ++round) {
        HANDLE threads[thread_count];
        for (int index = 0; index < thread_count; ++index) {
            threads[index] = CreateThread(NULL, 0, work, argv[1], 0, NULL);
        }
        for (int index = 0; index < thread_count; ++index) {
            DWORD status = 1;
            WaitForSingleObject(threads[index], INFINITE);
            GetExitCodeThread(threads[index], &status);
            CloseHandle(threads[index]);
            passed += status == 0;
        }
    }
    printf("%d of %d threads passed\n", passed, rounds * thread_count);
    return passed == rounds * thread_count ? 0 : 1;
}
