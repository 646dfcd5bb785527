#pragma once

#ifdef __MINGW32__
#include <pthread.h>

#include <memory>
#include <new>
#endif

namespace kartstep::capi {

/// This thread's one `Value`, which ends with the thread. Use it for any `thread_local` that has a
/// destructor, since MinGW runs those after it has freed their memory.
template <class Value>
[[nodiscard]] Value& per_thread() {
#ifdef __MINGW32__
    static const pthread_key_t key = [] {
        pthread_key_t made{};
        if (pthread_key_create(&made, [](void* value) { delete static_cast<Value*>(value); }) != 0) {
            throw std::bad_alloc{};
        }
        return made;
    }();
    if (void* const known = pthread_getspecific(key)) {
        return *static_cast<Value*>(known);
    }
    auto value = std::make_unique<Value>();
    if (pthread_setspecific(key, value.get()) != 0) {
        throw std::bad_alloc{};
    }
    return *value.release();
#else
    thread_local Value value;
    return value;
#endif
}

}  // namespace kartstep::capi
