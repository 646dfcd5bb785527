#include "tests/fleet/processes.hpp"
#include "tests/support/file_text.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "codec/files.hpp"

namespace kartstep::test {
namespace {

std::vector<char*> pointers_to(const Arguments& words) {
    std::vector<char*> pointers;
    for (const std::string& word : words) {
        pointers.push_back(const_cast<char*>(word.c_str()));
    }
    pointers.push_back(nullptr);
    return pointers;
}

/// The process stays unreaped, so that its id cannot pass to another.
siginfo_t end_of(pid_t id) {
    siginfo_t info{};
    waitid(P_PID, static_cast<id_t>(id), &info, WEXITED | WNOHANG | WNOWAIT);
    return info;
}

}  // namespace

bool in_time(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{120};
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
        std::this_thread::sleep_for(Milliseconds{10});
    }
    return true;
}

Process::Process(const Arguments& arguments, const Arguments& environment) {
    const std::vector<char*> words = pointers_to(arguments);
    const std::vector<char*> variables = pointers_to(environment);
    const int in = open("/dev/null", O_RDONLY | O_CLOEXEC);
    const int out = open((folder_ / "out").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    const int err = open((folder_ / "err").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    id_ = fork();
    if (id_ == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (dup2(in, 0) == 0 && dup2(out, 1) == 1 && dup2(err, 2) == 2 &&
            chdir(folder_.path().c_str()) == 0) {
            execvpe(words[0], words.data(), variables.data());
        }
        _exit(127);
    }
    for (const int descriptor : {in, out, err}) {
        close(descriptor);
    }
    BOOST_REQUIRE(id_ > 0);
}

Process::~Process() {
    signal(SIGKILL);
    waitpid(id_, nullptr, 0);
}

void Process::signal(int number) const {
    kill(id_, number);
}

void Process::freeze() const {
    signal(SIGSTOP);
    siginfo_t info{};
    waitid(P_PID, static_cast<id_t>(id_), &info, WSTOPPED | WEXITED | WNOWAIT);
}

bool Process::running() const {
    return end_of(id_).si_pid == 0;
}

int Process::status() const {
    return in_time([&] { return !running(); }) && end_of(id_).si_code == CLD_EXITED ? end_of(id_).si_status
                                                                                    : -1;
}

std::string Process::out() const {
    return file_text(folder_ / "out", std::size_t{1} << 26);
}

std::string Process::err() const {
    return file_text(folder_ / "err", std::size_t{1} << 26);
}

bool Process::says(const std::string& text) const {
    const auto said = [&] { return err().find(text) != std::string::npos; };
    return in_time([&] { return said() || !running(); }) && said();
}

Arguments kartstep_with(const Arguments& arguments) {
    Arguments all{KARTSTEP_PROGRAM};
    all.insert(all.end(), arguments.begin(), arguments.end());
    return all;
}

NatsServer::NatsServer(const std::string& configuration) {
    // A stream reserves its whole limit, which a small disk could not promise.
    write_file(folder_ / "nats.conf", bytes_of("jetstream { max_file_store: 1TB }\n" + configuration));
    start();
}

void NatsServer::kill() {
    process_.reset();
}

void NatsServer::stop() {
    process_->signal(SIGINT);
    (void)process_->status();
    process_.reset();
}

void NatsServer::start() {
    process_.emplace(Arguments{KARTSTEP_NATS_SERVER, "-c", folder_ / "nats.conf", "-a", "127.0.0.1", "-p",
                               port_, "-js", "-sd", folder_.path()});
    BOOST_REQUIRE_MESSAGE(process_->says("Server is ready"), process_->err());
    const std::string log = process_->err();
    const std::string before = "client connections on 127.0.0.1:";
    port_ = std::to_string(std::stoi(log.substr(log.find(before) + before.size())));
}

}  // namespace kartstep::test
