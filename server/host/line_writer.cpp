#include "server/host/line_writer.hpp"

#include <poll.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <future>
#include <string_view>

#include "server/host/mailbox.hpp"

namespace kartstep {
namespace {

constexpr std::chrono::seconds stalled_reader_patience{2};

/// Not through stdio, whose lock a stuck thread would hold against the program's exit. `mid_line` says
/// whether the output now stops short of a line's end.
bool write_whole_line(int descriptor, std::string_view text, bool& mid_line) {
    while (!text.empty()) {
        const ssize_t written = ::write(descriptor, text.data(), text.size());
        if (written >= 0) {
            mid_line = static_cast<std::size_t>(written) < text.size();
            text.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno == EAGAIN) {
            pollfd wanted{.fd = descriptor, .events = POLLOUT};
            ::poll(&wanted, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

}  // namespace

struct LineWriter::Shared {
    explicit Shared(std::size_t queued_max) : lines{queued_max} {}

    Mailbox<std::string> lines;
    std::atomic<std::uint64_t> handled = 0;
    std::atomic<std::uint64_t> lost = 0;
    std::promise<void> ended;
};

LineWriter::LineWriter(int descriptor, std::size_t queued_max)
    : shared_{std::make_shared<Shared>(queued_max)}, thread_{[descriptor, shared = shared_] {
          bool mid_line = false;
          while (const std::optional<std::string> line = shared->lines.wait()) {
              // A line that a full disk cut short must not spoil the next.
              const bool written = (!mid_line || write_whole_line(descriptor, "\n", mid_line)) &&
                                   write_whole_line(descriptor, *line, mid_line);
              shared->lost += written ? 0 : 1;
              ++shared->handled;
          }
          shared->ended.set_value();
      }} {}

void LineWriter::finish() {
    if (!thread_.joinable()) {
        return;
    }
    const std::future<void> ended = shared_->ended.get_future();
    shared_->lines.close();
    for (;;) {
        const std::uint64_t handled = shared_->handled;
        if (ended.wait_for(stalled_reader_patience) == std::future_status::ready) {
            thread_.join();
            return;
        }
        if (shared_->handled == handled) {
            thread_.detach();
            // The one that it is stuck on, and the rest.
            for (++shared_->lost; shared_->lines.poll();) {
                ++shared_->lost;
            }
            return;
        }
    }
}

void LineWriter::write(std::string line) {
    line += '\n';
    if (!shared_->lines.offer(std::move(line))) {
        ++shared_->lost;
    }
}

std::uint64_t LineWriter::lines_lost() const {
    return shared_->lost;
}

}  // namespace kartstep
