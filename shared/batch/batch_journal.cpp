#include "batch/batch_journal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "base/output_file.hpp"
#include "base/paths.hpp"
#include "base/unicode.hpp"
#include "batch/edition.hpp"
#include "codec/digest.hpp"
#include "codec/error.hpp"
#include "import/text_file.hpp"

namespace kartstep {
namespace {

constexpr std::string_view journal_magic = "kartstep-batch-journal ";
constexpr std::string_view journal_version = "1";
constexpr std::string_view journal_build_word = "build";
/// Far more than 16 karts with the longest names need.
constexpr std::size_t journal_line_bytes_max = std::size_t{1} << 20;

std::string_view take_journal_word(std::string_view& text) {
    const std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    return word;
}

}  // namespace

std::string journal_heading(const BatchPlan& plan) {
    std::string heading = fmt::format("{}{}", journal_magic, journal_version);
    for (const BatchTrait& trait : plan.traits()) {
        heading += fmt::format(" {}={}", trait.key, trait.value);
    }
    return heading;
}

BatchJournal::BatchJournal(std::filesystem::path path, const BatchPlan& plan)
    : path_{std::move(path)}, plan_{&plan}, heading_{journal_heading(plan)} {
    if (std::error_code ignored; !path_.has_filename() || std::filesystem::is_other(path_, ignored)) {
        throw OptionError{"journal", "needs the name of an ordinary file"};
    }
    file_ = open_file(path_, FileMode::append);
    expect(file_ != nullptr, "written");
    if (!lock_file(file_.get(), IfLocked::fail) && errno == EWOULDBLOCK) {
        throw InputError{path_text(path_), "is in use by a batch that is still running"};
    }
    expect(std::fseek(file_.get(), 0, SEEK_SET) == 0, "read");
    // It may be any file, so no more of it is read than a heading takes.
    std::array<char, 1024> start{};
    const std::string_view text{start.data(), std::fread(start.data(), 1, start.size(), file_.get())};
    expect(std::ferror(file_.get()) == 0, "read");
    const std::size_t end = text.find('\n');
    if (end == std::string_view::npos && heading_.starts_with(trimmed(text))) {
        write_line(heading_);
        races_start_ = static_cast<long>(heading_.size()) + 1;
        return;
    }
    const std::string_view found = trimmed(saved_text(bytes_of(text.substr(0, end))));
    if (found.starts_with(journal_magic) && end == std::string_view::npos) {
        throw InputError{place_in(path_text(path_), 1),
                         "does not end in a line feed, as a journal's lines must"};
    }
    check_heading(found);
    races_start_ = static_cast<long>(end) + 1;
}

void BatchJournal::check_heading(std::string_view found) const {
    if (!found.starts_with(journal_magic)) {
        throw InputError{path_text(path_),
                         "is not a batch's journal; give `journal` a new file, or one it wrote"};
    }
    found.remove_prefix(journal_magic.size());
    if (const std::string_view version = take_journal_word(found); version != journal_version) {
        throw InputError{path_text(path_),
                         fmt::format("is a journal of version {}, and this build reads version {}",
                                     excerpt(version), journal_version)};
    }
    for (const BatchTrait& trait : plan_->traits()) {
        const std::string_view word = take_journal_word(found);
        if (const std::string expected = fmt::format("{}={}", trait.key, trait.value); word != expected) {
            throw InputError{
                path_text(path_),
                fmt::format("is the journal of another batch, which differs in {} ({} there, '{}' "
                            "here); repeat that batch's options, or give `journal` a new file",
                            trait.meaning, excerpt(word), expected)};
        }
    }
}

BatchJournal::Line BatchJournal::next_line() {
    Line line;
    for (int byte = 0; !line.ended && (byte = std::getc(file_.get())) != EOF;) {
        line.ended = byte == '\n';
        if (line.text.size() < journal_line_bytes_max) {
            line.text += static_cast<char>(byte);
        }
    }
    expect(std::ferror(file_.get()) == 0, "read");
    return line;
}

bool BatchJournal::is_at_end() {
    while (!writing_) {
        const Line line = next_line();
        if (!line.ended) {
            break;
        }
        if (!trimmed(line.text).empty() && !line.text.starts_with(fmt::format("{} ", journal_build_word))) {
            return false;
        }
    }
    return true;
}

std::uint64_t BatchJournal::read(std::uint64_t most, const Visitor& visit) {
    expect(std::fseek(file_.get(), races_start_, SEEK_SET) == 0, "read");
    sound_end_ = races_start_;
    writing_ = false;
    of_this_build_ = false;
    count_ = 0;
    for (std::size_t number = 2; count_ < most; ++number) {
        const Line line = next_line();
        if (!line.ended) {
            break;
        }
        std::string_view text = trimmed(line.text);
        if (text.empty()) {
            continue;
        }
        const std::string_view check = take_journal_word(text);
        if (check == journal_build_word) {
            of_this_build_ = text == build_edition();
            sound_end_ = file_position(file_.get());
            continue;
        }
        std::optional<JobRecord> record =
            check == checksum(count_, text) ? decode_record(text, plan_->job(count_)) : std::nullopt;
        if (!record) {
            throw InputError{
                place_in(path_text(path_), number),
                "is damaged or out of order; delete this line and those after it to race them again"};
        }
        sound_end_ = file_position(file_.get());
        visit(count_++, *std::move(record));
    }
    return count_;
}

void BatchJournal::adopt() {
    if (!of_this_build_ && is_at_end()) {
        write_line(fmt::format("{} {}", journal_build_word, build_edition()));
        of_this_build_ = true;
    }
}

void BatchJournal::append(const JobRecord& record) {
    adopt();
    const std::string text = encode_record(record);
    write_line(checksum(count_++, text) + ' ' + text);
}

void BatchJournal::sync() {
    expect(flush_to_disk(file_.get()), "written");
    sync_folder(path_.parent_path());
}

void BatchJournal::remove_if_spent() {
    if (std::error_code ignored; is_at_end()) {
        std::filesystem::remove(path_, ignored);
    }
}

std::string BatchJournal::checksum(std::uint64_t index, std::string_view text) const {
    Hasher hasher{"kartstep batch journal"};
    hasher.add_bytes(bytes_of(heading_));
    hasher.add_integer(static_cast<std::int64_t>(index));
    hasher.add_bytes(bytes_of(text));
    const Digest digest = hasher.digest();
    return to_hex(ByteView{digest}.first(8));
}

void BatchJournal::write_line(const std::string& text) {
    std::FILE* const file = file_.get();
    if (!std::exchange(writing_, true)) {
        // Drops what an interrupted write left.
        expect(truncate_file(file, sound_end_) && std::fseek(file, 0, SEEK_END) == 0, "written");
    }
    expect(std::fputs((text + '\n').c_str(), file) >= 0 && std::fflush(file) == 0, "written");
    sound_end_ += std::ssize(text) + 1;
}

void BatchJournal::expect(bool succeeded, std::string_view verb) const {
    if (!succeeded) {
        const std::error_code cause{errno, std::generic_category()};
        throw InputError{path_text(path_), fmt::format("cannot be {}: {}", verb, cause.message())};
    }
}

}  // namespace kartstep
