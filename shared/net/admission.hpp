#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "codec/keys.hpp"
#include "net/packets.hpp"
#include "net/token.hpp"

namespace kartstep {

/// A client that has proven its address and, where tokens are needed, shown a good one.
struct Applicant {
    Address peer;
    Address local;
    std::optional<Token> token;  ///< Empty on an open server.
    Bytes request;               ///< For the layer above, and unchecked.
    VersionRange physics;        ///< What it can simulate.
    bool is_exempt = false;      ///< Its address is shared by many, and no limit for each address applies.
};

/// What a handshake leaves each end with. Make only one `Connection` from it: two would repeat nonces.
struct ConnectionTerms {
    ConnectionId id = 0;
    KeyBytes send_key{};
    KeyBytes receive_key{};
    std::uint32_t first_counter = 0;  ///< Of packets and of chunks, in both directions.
};

/// Passes from the `Gate` to a shard's `ConnectionTable`, which may be on another thread.
struct Admission {
    Applicant applicant;
    std::size_t shard = 0;
    ConnectionTerms terms;
    /// While a copy lives, the connection counts against its address.
    std::shared_ptr<const void> lease;
};

}  // namespace kartstep
