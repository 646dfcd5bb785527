#pragma once

#include <nlohmann/json.hpp>

#include "server/fleet/job_store.hpp"
#include "tests/server/fleet/processes.hpp"

namespace kartstep::test {

inline bool mentions(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

/// A broker, and the real program as its workers and submitters.
struct WorkRig {
    [[nodiscard]] Arguments on_fleet(const Arguments& command) const {
        return kartstep_with(command + Arguments{"--nats", server.url()});
    }

    [[nodiscard]] std::unique_ptr<Process> worker() const {
        return std::make_unique<Process>(on_fleet({"fleet", "worker", "--jobs", "1"}));
    }

    /// Returns the output, which like the exit status must be that of the command without a fleet.
    std::string check_same_as_local(const Process& submitter, const Arguments& command,
                                    int status = 0) const {
        const Process local{kartstep_with(command)};
        BOOST_TEST(local.status() == status, local.err());
        BOOST_TEST(submitter.status() == status, submitter.err());
        BOOST_TEST(!local.out().empty());
        BOOST_TEST((submitter.out() == local.out()), command.front()
                                                         << " printed something else on the fleet");
        return submitter.out();
    }

    [[nodiscard]] nlohmann::json status() const {
        const Process asked{on_fleet({"fleet", "status", "--json", "--wait", "200"})};
        BOOST_REQUIRE_MESSAGE(asked.status() == 0, asked.err());
        return nlohmann::json::parse(asked.out());
    }

    [[nodiscard]] std::uint64_t messages_in(const std::string& stream) const {
        return broker->stream_state(stream).value_or(StreamState{}).messages;
    }

    /// Sets, as an operator could, how soon the queue gives up on a silent worker.
    void shorten_wait(const std::string& queue, Milliseconds wait) const {
        store.ensure_streams();
        (void)broker->consume(
            {.stream = "jobs", .name = queue, .subjects = "job." + queue + ".*", .ack_wait = wait});
    }

    NatsServer server;
    std::unique_ptr<Broker> broker = server.connect();
    JobStore store{*broker};
    TemporaryFolder folder;
};

}  // namespace kartstep::test
