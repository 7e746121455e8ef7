// What the C++ adapters share: objects as sides, and memory aligned as ulna's is.
#ifndef ULNA_BENCH_SIDE_H
#define ULNA_BENCH_SIDE_H

#include "../peer.h"

#include <cstring>
#include <new>
#include <string_view>
#include <vector>

template <typename T> struct CacheLineAllocator {
    using value_type = T;
    static constexpr std::align_val_t alignment{64};

    T *allocate(size_t count) {
        return static_cast<T *>(operator new(count * sizeof(T), alignment));
    }
    void deallocate(T *items, size_t) {
        operator delete(items, alignment);
    }
    bool operator==(const CacheLineAllocator &) const {
        return true;
    }
    bool operator!=(const CacheLineAllocator &) const {
        return false;
    }
};

template <typename T> using Buffer = std::vector<T, CacheLineAllocator<T>>;

// Hands over an object that has `run()` and `result(Result *)`.
template <typename Result, typename Work> bool offer(Work *work, peer_side *side) {
    *side = {work, [](void *state) { static_cast<Work *>(state)->run(); },
             [](void *state, void *result) {
                 static_cast<Work *>(state)->result(static_cast<Result *>(result));
             },
             [](void *state) { delete static_cast<Work *>(state); }};
    return true;
}

// Sampling and compression take the same two steps, and differ in which of them is timed.
template <typename Sampling> struct Compression : Sampling {
    using Sampling::Sampling;

    void run() {
        Sampling::compress();
    }
    void result(ulna_transform *locals) {
        Sampling::run();
        Sampling::result(locals);
    }
};

template <typename Sampling>
bool offer_clips(std::string_view work, const peer_sample_job &job, peer_side *side) {
    if (work == "compress") {
        return offer<ulna_transform>(new Compression<Sampling>(job), side);
    }
    auto *sampling = new Sampling(job);
    sampling->compress();
    return offer<ulna_transform>(sampling, side);
}

#endif
