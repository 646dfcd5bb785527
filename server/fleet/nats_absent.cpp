#include "codec/error.hpp"
#include "server/fleet/broker.hpp"

namespace kartstep {

std::unique_ptr<Broker> connect_broker(const BrokerSettings&, const std::string&, IfAway) {
    throw OptionError{"nats",
                      "is not built in: install libnats and configure with -DKARTSTEP_BUILD_FLEET=ON"};
}

}  // namespace kartstep
