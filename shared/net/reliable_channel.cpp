#include "net/reliable_channel.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

// Chunk indices wrap, so they are only ever subtracted, never compared.

namespace kartstep {

ReliableChannel::ReliableChannel(std::size_t incoming_bytes_max, std::uint32_t first_index)
    : incoming_bytes_max_{incoming_bytes_max}, next_incoming_{first_index}, first_in_flight_{first_index} {}

bool ReliableChannel::send(SharedBytes message) {
    assert(!message->empty());
    if (queued_.size() == queued_messages_max) {
        return false;
    }
    queued_.push_back(std::move(message));
    return true;
}

bool ReliableChannel::handle(const StreamPacket& packet) {
    handle_acknowledgement(packet);
    if (packet.data.empty()) {
        return true;
    }
    // Even for a repeat: it shows that the last acknowledgement was lost.
    owes_acknowledgement_ = true;
    if (packet.index - next_incoming_ < window) {
        early_.try_emplace(packet.index,
                           IncomingChunk{{packet.data.begin(), packet.data.end()}, packet.ends_message});
    }
    while (const auto next = early_.extract(next_incoming_)) {
        const IncomingChunk& chunk = next.mapped();
        if (partial_.size() + chunk.data.size() > incoming_bytes_max_) {
            return false;
        }
        partial_.insert(partial_.end(), chunk.data.begin(), chunk.data.end());
        if (chunk.ends_message) {
            delivered_.push_back(std::exchange(partial_, {}));
        }
        ++next_incoming_;
    }
    return true;
}

void ReliableChannel::handle_acknowledgement(const StreamPacket& packet) {
    const std::uint32_t arrived = packet.received - first_in_flight_;
    if (arrived > in_flight_.size()) {
        return;  // Overtaken by a later one.
    }
    in_flight_.erase(in_flight_.begin(), in_flight_.begin() + arrived);
    first_in_flight_ = packet.received;
    for (std::size_t offset = 1; offset < in_flight_.size(); ++offset) {
        in_flight_[offset].acknowledged |= (packet.received_beyond >> offset & 1) != 0;
    }
}

void ReliableChannel::fill_window() {
    while (in_flight_.size() < window && !queued_.empty()) {
        const ByteView rest = ByteView{*queued_.front()}.subspan(queued_offset_);
        const ByteView data = rest.first(std::min(rest.size(), StreamPacket::data_bytes_max));
        const bool ends_message = data.size() == rest.size();
        in_flight_.push_back({queued_.front(), data, ends_message});
        queued_offset_ += data.size();
        if (ends_message) {
            queued_.erase(queued_.begin());
            queued_offset_ = 0;
        }
    }
}

std::optional<StreamPacket> ReliableChannel::poll_packet(Instant now, Duration resend_after) {
    fill_window();
    auto due = std::ranges::find_if(in_flight_, [&](const OutgoingChunk& chunk) {
        return !chunk.acknowledged && (!chunk.sent_at || now - *chunk.sent_at >= resend_after);
    });
    if (due != in_flight_.end() && due->sent_at && !repeat_limit_.allow(now)) {
        due = std::find_if(due, in_flight_.end(),
                           [](const OutgoingChunk& chunk) { return !chunk.acknowledged && !chunk.sent_at; });
    }
    if (due == in_flight_.end() && !owes_acknowledgement_) {
        return std::nullopt;
    }
    owes_acknowledgement_ = false;
    StreamPacket packet = acknowledgement();
    if (due != in_flight_.end()) {
        if (!std::exchange(due->sent_at, now)) {
            repeat_limit_.grant(2);
        }
        packet.index = first_in_flight_ + static_cast<std::uint32_t>(due - in_flight_.begin());
        packet.ends_message = due->ends_message;
        packet.data = due->data;
    }
    return packet;
}

std::optional<Bytes> ReliableChannel::poll_message() {
    if (delivered_.empty()) {
        return std::nullopt;
    }
    std::optional<Bytes> message{std::move(delivered_.front())};
    delivered_.erase(delivered_.begin());
    return message;
}

StreamPacket ReliableChannel::acknowledgement() const {
    StreamPacket packet{.received = next_incoming_};
    for (const auto& [index, chunk] : early_) {
        packet.received_beyond |= std::uint64_t{1} << (index - next_incoming_);
    }
    return packet;
}

}  // namespace kartstep
