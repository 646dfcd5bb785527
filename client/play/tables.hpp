#pragma once

#include <imgui.h>

#include <string>
#include <string_view>
#include <vector>

#include "client/play/theme.hpp"

namespace kartstep::play {

inline void cell(const std::string& text, ImU32 colour = ink::white) {
    ImGui::TableNextColumn();
    ImGui::TextColored(ImColor{colour}, "%s", text.c_str());
}

/// The column that is named `wide` takes the spare width. If it returns true, end it by `ImGui::EndTable`.
inline bool begin_table(const char* id, const std::vector<const char*>& titles, std::string_view wide) {
    if (!ImGui::BeginTable(id, static_cast<int>(titles.size()),
                           ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX)) {
        return false;
    }
    for (const char* title : titles) {
        ImGui::TableSetupColumn(
            title, title == wide ? ImGuiTableColumnFlags_WidthStretch : ImGuiTableColumnFlags_WidthFixed);
    }
    for (const char* title : titles) {
        cell(title, ink::dim);
    }
    return true;
}

}  // namespace kartstep::play
