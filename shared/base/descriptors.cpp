#include "base/descriptors.hpp"

#if __has_include(<unistd.h>) && !defined(_WIN32) && !defined(__wasi__)
#include <fcntl.h>
#include <unistd.h>

#include <initializer_list>

void kartstep::reserve_standard_descriptors() {
    for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(descriptor, F_GETFD) >= 0) {
            continue;
        }
        // Results that go nowhere are an error, but a program should outlive its log. Unlike /dev/null, a
        // folder cannot be opened again for writing, as /dev/stdout.
        const int filler = open(descriptor == STDOUT_FILENO ? "/" : "/dev/null",
                                descriptor == STDERR_FILENO ? O_WRONLY : O_RDONLY);
        if (filler > STDERR_FILENO) {
            close(filler);  // Another thread was quicker.
        }
    }
}
#else
void kartstep::reserve_standard_descriptors() {}
#endif
