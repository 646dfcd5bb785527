#include "learning/input_history.hpp"

namespace kartstep::learning {
namespace {

/// A copy costs up to this many inputs.
constexpr std::size_t block_inputs = 1024;

}  // namespace

/// Blocks free one another recursively, which is safe because the longest race makes only 3,400.
struct InputHistory::Block {
    std::shared_ptr<const Block> earlier;
    std::vector<Input> inputs;
};

void InputHistory::append(std::span<const Input> inputs) {
    recent_.insert(recent_.end(), inputs.begin(), inputs.end());
    if (recent_.size() >= block_inputs) {
        sealed_ = std::make_shared<const Block>(Block{sealed_, recent_});
        recent_.clear();
    }
}

std::vector<Input> InputHistory::all() const {
    std::vector<Input> backward(recent_.rbegin(), recent_.rend());
    for (const Block* block = sealed_.get(); block != nullptr; block = block->earlier.get()) {
        backward.insert(backward.end(), block->inputs.rbegin(), block->inputs.rend());
    }
    return {backward.rbegin(), backward.rend()};
}

}  // namespace kartstep::learning
