#include "tests/server/fleet/processes.hpp"
#include "tests/support/file_text.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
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

/// Loopback addresses that were free a moment ago.
Arguments free_addresses(std::size_t count) {
    Arguments addresses;
    std::vector<int> sockets(count);
    for (int& held : sockets) {
        held = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
        sockaddr_in address{};
        address.sin_family = AF_INET;
        address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        socklen_t size = sizeof address;
        auto* const plain = reinterpret_cast<sockaddr*>(&address);
        BOOST_REQUIRE(bind(held, plain, size) == 0 && getsockname(held, plain, &size) == 0);
        addresses.push_back("127.0.0.1:" + std::to_string(ntohs(address.sin_port)));
    }
    for (const int held : sockets) {
        close(held);
    }
    return addresses;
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
    const std::string store =
        configuration.starts_with("jetstream") ? "" : "jetstream { max_file_store: 1TB }\n";
    write_file(folder_ / "nats.conf", bytes_of(store + configuration));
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

bool NatsServer::holds(const std::string& stream) const {
    return std::filesystem::exists(folder_ / "jetstream/$G/streams" / stream);
}

NatsCluster::NatsCluster() {
    const Arguments addresses = free_addresses(3);
    std::string routes;
    for (const std::string& address : addresses) {
        routes.append("\"nats://").append(address).append("\"\n");
    }
    for (const std::string& address : addresses) {
        std::string configuration = "server_name: node" + std::to_string(nodes.size());
        configuration.append("\ncluster { name: test, listen: \"").append(address);
        nodes.emplace_back(configuration.append("\", routes: [").append(routes).append("] }"));
    }
    // The leader places streams only on nodes that it has heard from.
    const auto broker =
        connect_broker({.url = nodes.front().url(), .name_space = "ready", .replicas = 3}, "test");
    BOOST_REQUIRE(in_time([&] {
        try {
            if (std::ranges::none_of(nodes, [](const NatsServer& node) {
                    return node.log().find("metadata leader") != std::string::npos;
                })) {
                return false;
            }
            broker->ensure_streams({{.name = "probe", .subjects = "probe", .bytes_max = 1 << 20}});
            return true;
        } catch (const BrokerError&) {
            return false;
        }
    }));
}

}  // namespace kartstep::test
