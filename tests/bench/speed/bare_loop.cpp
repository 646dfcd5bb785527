// Usage: bench_bare_loop ROOMS SECONDS UP_BYTES DOWN_BYTES. `./dev bench server` runs it.
//
// The least that a server must do: for each room and tick it reads and opens eight datagrams, steps a race,
// and seals and sends eight, through the server's own socket and cipher. It has no connections, messages,
// hashes or replays. It prints its microseconds of CPU for a room and tick, while a thread on another core
// stands in for the players.

#include <sched.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <stdexcept>
#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

#include "codec/secret_random.hpp"
#include "import/file_content.hpp"
#include "local/race_plan.hpp"
#include "math/random.hpp"
#include "net/cipher.hpp"
#include "net/udp/socket.hpp"
#include "race/step.hpp"

namespace kartstep::bench {
namespace {

// These four are as in `serve --players 8` and `loadtest`.
constexpr std::size_t seats = 8;
constexpr std::size_t players_per_socket = 256;
constexpr std::size_t buffer_bytes = std::size_t{4} << 20;
constexpr Duration turn_period = std::chrono::milliseconds{2};

/// In the clear, at the front of a datagram. An `Input` follows, and then padding.
struct Header {
    std::uint32_t player = 0;
    std::uint32_t counter = 0;
};

struct Player {
    KeyBytes up{};
    KeyBytes down{};
    Address address;
};

struct BareRoom {
    Race race;
    RaceState state = initial_state(race);
    Row row{};
};

struct Plan {
    std::size_t rooms = 0;
    std::size_t up_bytes = 0;
    std::size_t down_bytes = 0;
    std::vector<Player> players{};
    Instant start{};

    /// Rooms take their turns in order, spread evenly over a tick.
    [[nodiscard]] Instant time_of(std::size_t turn) const {
        return start + duration_of_ticks(static_cast<std::int64_t>(turn)) / static_cast<std::int64_t>(rooms);
    }
    [[nodiscard]] Header header(std::size_t turn, std::size_t seat) const {
        return {static_cast<std::uint32_t>(turn % rooms * seats + seat),
                static_cast<std::uint32_t>(turn / rooms)};
    }
};

void add_sealed(DatagramQueue& queue, const Address& to, std::size_t size, Header header, Input input,
                const KeyBytes& key) {
    Datagram& datagram = queue.add();
    datagram.peer = to;
    datagram.bytes.assign(size - tag_bytes, 0);
    std::memcpy(datagram.bytes.data(), &header, sizeof header);
    std::memcpy(datagram.bytes.data() + sizeof header, &input, sizeof input);
    seal(datagram.bytes, sizeof header, key, header.counter);
}

/// Keeps the calling thread to the first of its cores, or to all the others.
void choose_cores(bool first) {
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    bool is_first = true;
    for (std::size_t core = 0; core < CPU_SETSIZE; ++core) {
        if (CPU_ISSET(core, &cores) && std::exchange(is_first, false) != first) {
            CPU_CLR(core, &cores);
        }
    }
    sched_setaffinity(0, sizeof cores, &cores);
}

double thread_microseconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e6 + static_cast<double>(time.tv_nsec) / 1e3;
}

/// They weave about as `loadtest`'s do, so that the races cost what a server's do.
void play(const std::stop_token& stop, const Plan& plan, std::vector<UdpSocket>& sockets,
          const Address& server) {
    Random random{1};
    std::vector<int> sticks(plan.players.size());
    DatagramQueue outbox;
    for (std::size_t turn = 0; !stop.stop_requested();) {
        const Instant now = real_time();
        for (UdpSocket& socket : sockets) {
            while (!socket.receive_batch().empty()) {
            }
        }
        for (; plan.time_of(turn) <= now; ++turn) {
            for (std::size_t seat = 0; seat < seats; ++seat) {
                const Header header = plan.header(turn, seat);
                int& stick = sticks[header.player];
                stick = std::clamp(stick - stick / 16 + static_cast<int>(random.between(-12, 12)),
                                   -Input::axis_max, Input::axis_max);
                add_sealed(outbox, server, plan.up_bytes, header,
                           {.x = static_cast<std::int8_t>(stick), .buttons = button::a},
                           plan.players[header.player].up);
            }
            sockets[plan.header(turn, 0).player / players_per_socket].send(outbox.take_all());
        }
        std::this_thread::sleep_until(now + turn_period);
    }
}

class BareServer {
public:
    BareServer(const Plan& plan, const Race& race) : plan_{&plan}, rooms_(plan.rooms, BareRoom{race}) {
        socket_.request_receive_buffer(buffer_bytes);
    }

    [[nodiscard]] Address address() const { return socket_.local_address(); }

    /// Returns the microseconds of CPU for a room and tick.
    double run_until(Instant end) {
        const double start = thread_microseconds();
        const std::size_t first_turn = turn_;
        std::size_t opened = 0;
        for (Instant now = real_time(); now < end; now = real_time()) {
            for (auto batch = socket_.receive_batch(); !batch.empty(); batch = socket_.receive_batch()) {
                std::ranges::for_each(batch, [&](const Datagram& datagram) { open(datagram.bytes); });
                opened += batch.size();
            }
            for (; plan_->time_of(turn_) <= now; ++turn_) {
                tick();
            }
            socket_.send(outbox_.take_all());
            std::this_thread::sleep_until(now + turn_period);
        }
        if (100 * opened < 95 * seats * (turn_ - first_turn) || socket_.statistics().send_errors != 0) {
            throw std::runtime_error{"datagrams were lost, or the players fell behind"};
        }
        return (thread_microseconds() - start) / static_cast<double>(turn_ - first_turn);
    }

private:
    void open(ByteView datagram) {
        Header header;
        std::memcpy(&header, datagram.data(), sizeof header);
        payload_ = unseal(datagram, sizeof header, plan_->players.at(header.player).up, header.counter,
                          std::move(payload_))
                       .value();
        std::memcpy(&rooms_[header.player / seats].row.inputs[header.player % seats], payload_.data(),
                    sizeof(Input));
    }

    void tick() {
        BareRoom& room = rooms_[turn_ % rooms_.size()];
        step(room.race, room.state, room.row, events_);
        for (std::size_t seat = 0; seat < seats; ++seat) {
            const Header header = plan_->header(turn_, seat);
            const Player& player = plan_->players[header.player];
            add_sealed(outbox_, player.address, plan_->down_bytes, header, {}, player.down);
        }
    }

    const Plan* plan_;
    UdpSocket socket_{resolve("127.0.0.1:0").front()};
    std::vector<BareRoom> rooms_;
    std::size_t turn_ = 0;
    DatagramQueue outbox_;
    Bytes payload_;
    Events events_;
};

double measure(Plan plan, Duration duration) {
    SecretRandom secrets = SecretRandom::system();
    std::vector<UdpSocket> sockets;
    while (plan.players.size() < plan.rooms * seats) {
        if (plan.players.size() % players_per_socket == 0) {
            sockets.emplace_back(resolve("127.0.0.1:0").front()).request_receive_buffer(buffer_bytes);
        }
        plan.players.push_back({secrets.bytes<sizeof(KeyBytes)>(), secrets.bytes<sizeof(KeyBytes)>(),
                                sockets.back().local_address()});
    }
    const Race race = make_race({}, FileContent{}).race;
    BareServer server{plan, race};
    plan.start = real_time();
    const std::jthread players{[&, address = server.address()](const std::stop_token& stop) {
        choose_cores(false);
        play(stop, plan, sockets, address);
    }};
    choose_cores(true);
    // Karts that wait for the signal cost less.
    const Instant racing = plan.start + duration_of_ticks(race.setup().countdown_ticks);
    server.run_until(racing);
    return server.run_until(racing + duration);
}

}  // namespace
}  // namespace kartstep::bench

int main(int argc, char** argv) try {
    using namespace kartstep;
    const auto number = [&](int index, std::size_t min, std::size_t max) {
        const std::size_t value = argc == 5 ? std::strtoul(argv[index], nullptr, 10) : 0;
        if (value < min || value > max) {
            throw std::runtime_error{
                "give ROOMS (1 to 2000), SECONDS (1 to 60), UP_BYTES and DOWN_BYTES (30 to 1200)"};
        }
        return value;
    };
    const bench::Plan plan{number(1, 1, 2000), number(3, 30, datagram_bytes_max),
                           number(4, 30, datagram_bytes_max)};
    std::printf("%.2f\n", bench::measure(plan, std::chrono::seconds{number(2, 1, 60)}));
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "bench_bare_loop: %s\n", error.what());
    return 2;
}
