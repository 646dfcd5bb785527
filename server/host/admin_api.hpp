#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "server/host/catalog.hpp"
#include "server/host/host.hpp"
#include "server/host/http_routes.hpp"
#include "server/host/result_pollers.hpp"

namespace kartstep {

/// The routes of docs/openapi.yaml: a handler for an `HttpServer`.
class AdminApi {
public:
    using Route = HttpRoute<AdminApi>;

    /// `host` and `catalog` must outlive it. `metrics` usually calls `metrics_text`.
    AdminApi(Host& host, const Catalog& catalog, std::function<std::string()> metrics)
        : host_{&host}, catalog_{&catalog}, metrics_{std::move(metrics)} {}

    [[nodiscard]] HttpResponse operator()(const HttpRequest& request) const;

    [[nodiscard]] static std::span<const Route> routes();
    /// For `HttpSettings`: an orchestrator's probes carry no token.
    [[nodiscard]] static std::vector<std::string> paths_without_token() { return {"/healthz", "/readyz"}; }

    /// Whether a caller that polls for results has yet to get the last ones, or their replays. Ask after
    /// `Host::stop`, and keep serving for a while if so. Copies of an `AdminApi` share what they know.
    [[nodiscard]] bool has_waiting_poller() const;
    /// Whether such a caller would miss a result if serving ended now.
    [[nodiscard]] bool has_unread_results() const;

    [[nodiscard]] ResultPollers& pollers() const { return *pollers_; }
    [[nodiscard]] Host& host() const { return *host_; }
    [[nodiscard]] const Catalog& catalog() const { return *catalog_; }
    [[nodiscard]] std::string metrics() const { return metrics_(); }

private:
    Host* host_;
    const Catalog* catalog_;
    std::function<std::string()> metrics_;
    std::shared_ptr<ResultPollers> pollers_ = std::make_shared<ResultPollers>();
};

}  // namespace kartstep
