#pragma once

#include <mutex>
#include <utility>

namespace kartstep::capi {

/// A value that can be reached only with its mutex held.
template <class Value>
class Locked {
public:
    /// Holds the mutex for as long as it lasts.
    class Access {
    public:
        explicit Access(Locked& owner) : lock_{owner.mutex_}, value_{&owner.value_} {}

        [[nodiscard]] Value& operator*() const { return *value_; }
        [[nodiscard]] Value* operator->() const { return value_; }

    private:
        std::scoped_lock<std::mutex> lock_;
        Value* value_;
    };

    template <class... Arguments>
    explicit Locked(Arguments&&... arguments) : value_{std::forward<Arguments>(arguments)...} {}

    [[nodiscard]] Access lock() { return Access{*this}; }

private:
    std::mutex mutex_;
    Value value_;
};

}  // namespace kartstep::capi
