#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <shared_mutex>
#include <string>

#include "server/host/admin_api.hpp"

namespace kartstep {

/// The admin API of `serve`, which goes on answering after the host has stopped.
class ServeAdmin {
public:
    /// Starts serving, with a token of its own if `settings` has none. Throws `InputError`.
    ServeAdmin(HttpSettings settings, AdminApi api, std::function<void()> on_refusal);

    [[nodiscard]] std::string url() const { return server_.url(); }
    /// Empty if the token was given.
    [[nodiscard]] const std::filesystem::path& token_file() const { return token_file_.path; }
    [[nodiscard]] bool has_waiting_poller() const { return api_.has_waiting_poller(); }
    [[nodiscard]] bool has_unread_results() const { return api_.has_unread_results(); }

    /// Runs `action` while no request is being answered.
    void between_requests(const std::function<void()>& action);

private:
    /// Removed at the end, since its token is then of no use.
    struct TokenFile {
        TokenFile() = default;
        TokenFile(const TokenFile&) = delete;
        TokenFile& operator=(const TokenFile&) = delete;
        ~TokenFile();

        std::filesystem::path path;
    };

    [[nodiscard]] HttpSettings with_token(HttpSettings settings);
    [[nodiscard]] HttpResponse answer(const HttpRequest& request);

    AdminApi api_;
    TokenFile token_file_;
    std::mutex entrance_;  ///< Keeps new requests out, which could otherwise hold `answering_` for ever.
    std::shared_mutex answering_;
    HttpServer server_;
};

}  // namespace kartstep
