/* Prints the C library's verdict on the replay that it is given, and fails unless it is reproduced. */
#include <kartstep.h>
#include <stdio.h>

int main(int argc, char** argv) {
    const kartstep_replay_source source = {.size = sizeof source, .path = argc == 2 ? argv[1] : NULL};
    kartstep_verification verification = {.size = sizeof verification};
    if (kartstep_verify_replay(&source, NULL, 0, &verification) != KARTSTEP_OK) {
        return 2;
    }
    puts(verification.reason);
    return verification.verdict != KARTSTEP_VERDICT_REPRODUCED;
}
