#include "base/output_file.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <boost/test/unit_test.hpp>
#include <csignal>

#include "base/descriptors.hpp"
#include "codec/files.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/file_text.hpp"
#include "tests/support/paths.hpp"

namespace kartstep::test {
namespace {

/// How a child process ends that runs `action`, as `waitpid` gives it: 0 if that returns true.
int status_of_child(auto action) {
    const pid_t child = fork();
    if (child == 0) {
        _exit(action() ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(output_file)

BOOST_AUTO_TEST_CASE(a_file_that_must_be_kept_can_be_written_again_with_the_same_bytes) {
    const FileKind deed{
        .name = "a deed",
        .mark = "deed",
        .mark_offset = 2,
        .reason_to_keep = [](const std::filesystem::path&) -> std::string_view { return "is sealed"; }};
    const TemporaryFolder folder;
    write_output(folder / "file", deed, bytes_of("a deed of gift"));
    write_output(folder / "file", deed, bytes_of("a deed of gift"));
    BOOST_TEST(
        refuses([&] { write_output(folder / "file", deed, bytes_of("a deed of sale")); }, "is sealed"));
    BOOST_TEST(file_text(folder / "file") == "a deed of gift");
    write_file(folder / "file", bytes_of("a"));
    BOOST_TEST(refuses([&] { check_output(folder / "file", deed); }, "is not a deed"));
}

BOOST_AUTO_TEST_CASE(a_process_that_dies_while_writing_a_secret_leaves_no_file_of_that_name) {
    const TemporaryFolder folder;
    const int status = status_of_child([&] {
        const rlimit nothing{0, 0};
        setrlimit(RLIMIT_CORE, &nothing);
        setrlimit(RLIMIT_FSIZE, &nothing);
        std::signal(SIGXFSZ, SIG_DFL);
        create_private_file(folder / "key", bytes_of("secret"));
        return true;
    });
    BOOST_TEST((WIFSIGNALED(status) && WTERMSIG(status) == SIGXFSZ));
    BOOST_TEST(!std::filesystem::exists(folder / "key"));
}

BOOST_AUTO_TEST_CASE(closed_standard_descriptors_are_filled_and_stdout_still_fails) {
    const int status = status_of_child([] {
        close(STDIN_FILENO);
        close(STDOUT_FILENO);
        close(STDERR_FILENO);
        reserve_standard_descriptors();
        return open("/dev/null", O_RDONLY) > STDERR_FILENO && write(STDOUT_FILENO, "x", 1) < 0 &&
               open("/dev/stdout", O_WRONLY) < 0 && write(STDERR_FILENO, "x", 1) == 1;
    });
    BOOST_TEST(status == 0);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
