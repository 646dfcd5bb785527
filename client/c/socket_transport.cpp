#include "client/c/transport.hpp"
#include "client/udp_transport.hpp"

namespace kartstep::capi {
namespace {

class SocketTransport final : public Transport {
public:
    explicit SocketTransport(std::string_view address) : udp_{address} {}

    [[nodiscard]] Instant now() const override { return real_time(); }
    Instant receive(ClientSession& session, double /*seconds*/) override { return udp_.receive(session); }
    void send(ClientSession& session) override { udp_.send(session); }
    void impair(const LinkProfile& profile) override { udp_.set_impairment(profile); }

private:
    UdpTransport udp_;
};

}  // namespace

std::unique_ptr<Transport> open_socket_transport(std::string_view address) {
    return std::make_unique<SocketTransport>(address);
}

}  // namespace kartstep::capi
