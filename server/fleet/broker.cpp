#include "server/fleet/broker.hpp"

namespace kartstep {

Responder::Responder(Broker& broker, const std::string& subject, Answer answer,
                     const std::string& queue_group)
    : thread_{{},
              [&broker, answer = std::move(answer),
               requests = broker.subscribe(subject, queue_group)](const std::stop_token& stop) {
                  constexpr Milliseconds stop_check{100};
                  // After an exception, whoever asked will time out.
                  Thread::repeat(stop, stop_check, [&] {
                      const std::optional<BrokerMessage> request = requests->next(stop_check);
                      if (const std::optional<std::string> text = request ? answer(*request) : std::nullopt) {
                          broker.reply(*request, bytes_of(*text));
                      }
                  });
              }} {}

}  // namespace kartstep
