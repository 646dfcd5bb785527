#include "tools/serve/serve_admin.hpp"

#include <fmt/format.h>

#include <system_error>
#include <utility>

#include "base/output_file.hpp"
#include "codec/error.hpp"
#include "codec/text.hpp"

namespace kartstep {

ServeAdmin::TokenFile::~TokenFile() {
    std::error_code ignored;
    std::filesystem::remove(path, ignored);
}

ServeAdmin::ServeAdmin(HttpSettings settings, AdminApi api, std::function<void()> on_refusal)
    : api_{std::move(api)},
      server_{with_token(std::move(settings)), [this](const HttpRequest& request) { return answer(request); },
              std::move(on_refusal)} {}

HttpSettings ServeAdmin::with_token(HttpSettings settings) {
    if (!settings.bearer_token.empty()) {
        return settings;
    }
    settings.bearer_token = to_hex(SecretRandom::system().bytes<32>());
    try {
        // The run's id is partly random, so neither another server nor another user can have taken the name.
        std::filesystem::path path = std::filesystem::absolute(std::filesystem::temp_directory_path()) /
                                     fmt::format("kartstep-admin-{}.token", api_.host().run_id());
        create_private_file(path, bytes_of(settings.bearer_token + '\n'));
        token_file_.path = std::move(path);
    } catch (const std::exception& error) {
        throw InputError{
            "the admin API's token",
            fmt::format("{}; set TMPDIR to a folder for it, or give --admin-token-file", error.what())};
    }
    return settings;
}

HttpResponse ServeAdmin::answer(const HttpRequest& request) {
    std::unique_lock entering{entrance_};
    const std::shared_lock lock{answering_};
    entering.unlock();
    return api_(request);
}

void ServeAdmin::between_requests(const std::function<void()>& action) {
    const std::scoped_lock closed{entrance_};
    const std::scoped_lock alone{answering_};
    action();
}

}  // namespace kartstep
