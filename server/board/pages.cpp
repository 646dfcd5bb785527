#include "server/board/pages.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <system_error>

#include "codec/files.hpp"

namespace kartstep {
namespace {

constexpr std::array<std::string_view, 4> viewer_files{"kartstep-replay.js", "kartstep-replay-worker.js",
                                                       "kartstep.wasm", "NOTICES.txt"};
constexpr std::size_t viewer_file_bytes_max = std::size_t{32} << 20;

/// No script runs but the board's own files, whatever a player's name holds.
constexpr const char* page_policy =
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; connect-src 'self' blob:; "
    "style-src 'self'; img-src 'self' blob: data:; base-uri 'none'; form-action 'self'; frame-ancestors "
    "'none'";

HttpResponse file_response(std::string_view name, std::string_view content, const char* caching) {
    static const std::map<std::string_view, const char*> types{{".html", "text/html; charset=utf-8"},
                                                               {".css", "text/css; charset=utf-8"},
                                                               {".mjs", "text/javascript; charset=utf-8"},
                                                               {".js", "text/javascript; charset=utf-8"},
                                                               {".txt", "text/plain; charset=utf-8"},
                                                               {".wasm", "application/wasm"},
                                                               {".yaml", "application/yaml"}};
    return {.body = std::string{content},
            .content_type = types.at(name.substr(name.rfind('.'))),
            .headers = {{"Content-Security-Policy", page_policy}, {"Cache-Control", caching}}};
}

}  // namespace

bool has_viewer(const std::filesystem::path& folder) {
    return std::ranges::all_of(viewer_files, [&](std::string_view name) {
        std::error_code ignored;
        return is_regular_file(folder / name, ignored);
    });
}

std::optional<HttpResponse> board_file(std::string_view path, const std::filesystem::path& viewer) {
    static const std::map<std::string_view, std::string_view> own_files{
#include "board_files.inc"
    };
    if (!path.starts_with('/')) {
        return std::nullopt;
    }
    const std::string_view name = path == "/"               ? "index.html"
                                  : path == "/openapi.yaml" ? "board-openapi.yaml"
                                                            : path.substr(1);
    if (const auto own = own_files.find(name); own != own_files.end()) {
        return file_response(name, own->second, "no-cache");
    }
    if (!viewer.empty() && std::ranges::count(viewer_files, name) != 0) {
        return file_response(name, text_of(read_file(viewer / name, viewer_file_bytes_max)), "max-age=3600");
    }
    return std::nullopt;
}

}  // namespace kartstep
