#pragma once

#include <sys/types.h>

#include <functional>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "server/fleet/broker.hpp"
#include "tests/support/paths.hpp"

namespace kartstep::test {

using Arguments = std::vector<std::string>;

inline Arguments operator+(Arguments first, const Arguments& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// Whether `condition` comes true before a slow, busy machine would have got there.
[[nodiscard]] bool in_time(const std::function<bool()>& condition);

/// A program in an empty folder of its own. It dies with the object, and with the thread that made it.
class Process {
public:
    /// `environment` holds NAME=VALUE.
    explicit Process(const Arguments& arguments, const Arguments& environment = {});
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    void signal(int number) const;
    /// Returns once every thread has stopped, which is some time after the signal. SIGCONT resumes it.
    void freeze() const;
    [[nodiscard]] bool running() const;
    /// Waits for its exit status; -1 if a signal ended it, or it does not end.
    [[nodiscard]] int status() const;
    [[nodiscard]] std::string out() const;
    [[nodiscard]] std::string err() const;
    /// Waits for that text on stderr.
    [[nodiscard]] bool says(const std::string& text) const;

private:
    TemporaryFolder folder_;
    pid_t id_ = 0;
};

/// The real `kartstep`, with those arguments.
[[nodiscard]] Arguments kartstep_with(const Arguments& arguments);

/// A real nats-server with JetStream, on a loopback port of its own.
class NatsServer {
public:
    /// `configuration` is the text of its configuration file.
    explicit NatsServer(const std::string& configuration = {});

    /// As a power cut would.
    void kill();
    /// As an operator would.
    void stop();
    /// On the same port, with what it had stored.
    void start();

    /// Whether it has a copy of that stream on its disk.
    [[nodiscard]] bool holds(const std::string& stream) const;
    [[nodiscard]] std::string log() const { return process_->err(); }
    [[nodiscard]] const std::string& port() const { return port_; }
    [[nodiscard]] std::string url() const { return "nats://127.0.0.1:" + port_; }
    [[nodiscard]] std::unique_ptr<Broker> connect() const { return connect_broker({.url = url()}, "test"); }

private:
    TemporaryFolder folder_;
    std::string port_ = "-1";
    std::optional<Process> process_;
};

/// Three of them, which have chosen a leader.
struct NatsCluster {
    NatsCluster();

    std::list<NatsServer> nodes;
};

}  // namespace kartstep::test
