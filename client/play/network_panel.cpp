#include <fmt/format.h>

#include <algorithm>

#include "client/play/panels.hpp"
#include "client/play/theme.hpp"

namespace kartstep::play {
namespace {

struct Series {
    float (*read)(const kartstep_network&);
    ImU32 colour;
};

/// The newest sample is at the right. The scale takes in zero, `top` and every sample.
void show_graph(const GameSession& session, const std::string& title, float top,
                std::initializer_list<Series> lines) {
    const auto& samples = session.network_samples();
    float bottom = 0;
    for (const Series& series : lines) {
        for (const kartstep_network& sample : samples) {
            top = std::max(top, series.read(sample));
            bottom = std::min(bottom, series.read(sample));
        }
    }
    paragraph(title);
    const float unit = layout_scale();
    const ImVec2 from = ImGui::GetCursorScreenPos();
    const ImVec2 size{ImGui::GetContentRegionAvail().x, 48 * unit};
    ImGui::Dummy(size);
    const auto height_of = [&](float value) {
        return from.y + size.y * (0.94F - 0.88F * (value - bottom) / (top - bottom));
    };
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(from, {from.x + size.x, from.y + size.y}, ImGui::GetColorU32(ImGuiCol_FrameBg),
                       3 * unit);
    list.AddLine({from.x, height_of(0)}, {from.x + size.x, height_of(0)}, ink::groove);
    const float step = size.x / (GameSession::network_samples_max - 1);
    for (const Series& series : lines) {
        // Segment by segment, since the mitres of one line would overshoot at every spike.
        for (std::size_t index = 1; index < samples.size(); ++index) {
            const float x = from.x + size.x - step * static_cast<float>(samples.size() - 1 - index);
            list.AddLine({x - step, height_of(series.read(samples[index - 1]))},
                         {x, height_of(series.read(samples[index]))}, series.colour, 1.5F * unit);
        }
    }
    const std::string scale = fmt::format("{:.0f}", top);
    const ImVec2 extent = ImGui::GetFont()->CalcTextSizeA(13 * unit, size.x, 0, scale.c_str());
    list.AddRectFilled(from, {from.x + extent.x + 8 * unit, from.y + extent.y + 2 * unit},
                       ImGui::GetColorU32(ImGuiCol_FrameBg), 3 * unit);
    list.AddText(ImGui::GetFont(), 13 * unit, {from.x + 4 * unit, from.y + unit}, ink::dim, scale.c_str());
}

void show_graphs(const GameSession& session) {
    using Sample = const kartstep_network&;
    Sample now = session.network_samples().back();
    show_graph(session, fmt::format("Round trip: {:.0f} ms", now.round_trip * 1000), 100,
               {{[](Sample sample) { return sample.round_trip * 1000; }, ink::blue}});
    show_graph(session, fmt::format("Loss: {:.0f}% down, {:.0f}% up", now.loss_down * 100, now.loss_up * 100),
               10,
               {{[](Sample sample) { return sample.loss_up * 100; }, ink::gold},
                {[](Sample sample) { return sample.loss_down * 100; }, ink::red}});
    show_graph(session, fmt::format("Input margin: {:.0f} ms", now.input_margin * 1000), 100,
               {{[](Sample sample) { return sample.input_margin_target * 1000; }, faded(ink::dim, 0.6F)},
                {[](Sample sample) { return sample.input_margin * 1000; }, ink::green}});
    show_graph(
        session,
        fmt::format("Rollback depth: {} {}", now.rollback_depth, now.rollback_depth == 1 ? "tick" : "ticks"),
        8, {{[](Sample sample) { return static_cast<float>(sample.rollback_depth); }, ink::gold}});
    paragraph(fmt::format("Late inputs: {} of {}\nDesyncs: {}", now.inputs_late, now.inputs_due, now.desyncs),
              ink::dim);
}

void show_impairment(GameSession& session) {
    Impairment wanted = session.plan().impairment;
    const auto slider = [](const char* id, int& value, int most, const char* format) {
        ImGui::SetNextItemWidth(-1);
        return ImGui::SliderInt(id, &value, 0, most, format, ImGuiSliderFlags_NoInput);
    };
    bool has_changed =
        slider("##delay", wanted.round_trip_ms, Impairment::round_trip_ms_max, "Add %d ms round trip");
    has_changed |= slider("##jitter", wanted.jitter_ms, Impairment::jitter_ms_max, "Add %d ms jitter");
    ImGui::SetNextItemWidth(-1);
    has_changed |= ImGui::SliderFloat("##loss", &wanted.loss_percent, 0, 100, "Add %.1f%% loss",
                                      ImGuiSliderFlags_NoInput);
    if (has_changed) {
        session.impair(wanted);
    }
}

}  // namespace

void show_network_panel(GameSession& session, bool& draws_confirmed) {
    begin_panel("network", {0, 0}, network_panel_width,
                ImGuiWindowFlags_NoNav | ImGuiWindowFlags_NoFocusOnAppearing);
    heading("Network");
    if (!session.is_online()) {
        paragraph("This race uses none. Join a server to see it.", ink::dim);
    } else {
        if (!session.network_samples().empty()) {
            show_graphs(session);
        }
        show_impairment(session);
        ImGui::Checkbox("Confirmed karts (C)", &draws_confirmed);
    }
    ImGui::End();
}

}  // namespace kartstep::play
