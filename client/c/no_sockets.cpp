#include "client/c/network_thread.hpp"
#include "client/c/transport.hpp"
#include "codec/error.hpp"

namespace kartstep::capi {

std::unique_ptr<Transport> open_socket_transport(std::string_view /*address*/) {
    throw InputError{"address", "this library has no sockets, so the transport must be the caller's"};
}

std::unique_ptr<NetworkThread> start_network_thread(const NetworkThread::Work& /*work*/) {
    throw InputError{"flags", "this library has no threads"};
}

}  // namespace kartstep::capi
