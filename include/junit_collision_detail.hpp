// Errors, blocks, lists and streams for junit_collision.hpp, which is the header to include. MIT licence.
#ifndef JUNIT_COLLISION_DETAIL_HPP
#define JUNIT_COLLISION_DETAIL_HPP

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <istream>
#include <iterator>
#include <memory>
#include <new>
#include <ostream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "junit_collision.h"

namespace jcc {

// A call into the library failed.
class error : public std::runtime_error {
  public:
    explicit error(jcc_status status) : std::runtime_error(jcc_status_message(status)), status_(status) {}
    [[nodiscard]] jcc_status status() const noexcept { return status_; }

  private:
    jcc_status status_;
};

// A string of a result; empty if it is absent.
inline std::string_view view(jcc_str text) noexcept { return {text.data, text.len}; }

namespace detail {

#ifdef __cpp_exceptions
inline constexpr bool has_exceptions = true;

template <class Error> [[noreturn]] void raise(const Error &thrown) { throw thrown; }

// What `call` threw, if anything. No exception may pass through the library.
template <class Call> std::exception_ptr thrown_by(Call call) noexcept {
    try {
        call();
        return nullptr;
    } catch (...) {
        return std::current_exception();
    }
}
#else
inline constexpr bool has_exceptions = false;

template <class Error> [[noreturn]] void raise(const Error &thrown) {
    (void)std::fprintf(stderr, "junit-collision: %s\n", thrown.what());
    std::abort();
}

template <class Call> std::exception_ptr thrown_by(Call call) noexcept {
    call();
    return nullptr;
}
#endif

inline void rethrow(const std::exception_ptr &thrown) {
    if (thrown) {
        std::rethrow_exception(thrown);
    }
}

inline void require(jcc_status status) {
    if (status != JCC_OK) {
        raise(error(status));
    }
}

inline jcc_str lent(std::string_view text) noexcept { return {text.data(), text.size()}; }

template <class Parts> std::string joined(const Parts &parts) {
    std::string whole;
    for (const jcc_str part : parts) {
        whole += view(part);
    }
    return whole;
}

struct free_block {
    std::size_t size;
    void operator()(void *data) const noexcept { jcc_block_free({data, size}); }
};
using block = std::unique_ptr<void, free_block>;

inline block allocate(std::uint64_t wanted) {
    jcc_block granted{};
    if (jcc_block_alloc(wanted, &granted) != JCC_OK) {
        raise(std::bad_alloc());
    }
    return {granted.data, free_block{granted.size}};
}

// Gives each chunk to `feed` until it returns false. Returns whether the stream could be read.
template <class Feed> bool read_chunks(std::istream &input, Feed feed) {
    constexpr std::streamsize size = 64 << 10;
    // Not a vector, whose zeroing would add a twentieth to the time of a small report.
    const std::unique_ptr<char[]> chunk(new char[size]);
    while (input) {
        input.read(chunk.get(), size);
        if (!feed(std::string_view(chunk.get(), static_cast<std::size_t>(input.gcount())))) {
            return true;
        }
    }
    return input.eof() && !input.bad();
}

// The items that `get(index, item)` gives.
template <class Item, class Get> class list {
  public:
    class iterator {
      public:
        using iterator_category = std::input_iterator_tag;
        using value_type = Item;
        using difference_type = std::ptrdiff_t;
        using pointer = const Item *;
        using reference = const Item &;

        iterator(Get get, std::size_t index) : get_(std::move(get)), index_(index) { load(); }
        reference operator*() const { return item_; }
        pointer operator->() const { return &item_; }
        iterator &operator++() {
            ++index_;
            load();
            return *this;
        }
        bool operator==(const iterator &other) const { return index_ == other.index_; }
        bool operator!=(const iterator &other) const { return index_ != other.index_; }

      private:
        void load() {
            const jcc_status status = index_ == past_end ? JCC_END : get_(index_, item_);
            if (status == JCC_END) {
                index_ = past_end;
            } else {
                require(status);
            }
        }

        Get get_;
        std::size_t index_;
        Item item_{};
    };

    explicit list(Get get) : get_(std::move(get)) {}
    [[nodiscard]] iterator begin() const { return {get_, 0}; }
    [[nodiscard]] iterator end() const { return {get_, past_end}; }

  private:
    static constexpr std::size_t past_end = SIZE_MAX;
    Get get_;
};

template <class Item, class Get> list<Item, Get> make_list(Get get) { return list<Item, Get>(std::move(get)); }

template <class Handle, class Item> auto make_list(Handle *handle, jcc_status (*get)(Handle *, std::size_t, Item *)) {
    return make_list<Item>([=](std::size_t index, Item &item) { return get(handle, index, &item); });
}

// Runs `call(write, context)`. Without exceptions, it returns whether the stream took everything.
template <class Call> bool write_to(std::ostream &output, Call call) {
    using target = std::pair<std::ostream *, std::exception_ptr>;
    target state{&output, nullptr};
    const auto write = [](void *context, const char *data, std::size_t len) noexcept -> int {
        target &to = *static_cast<target *>(context);
        to.second = thrown_by([&] { to.first->write(data, static_cast<std::streamsize>(len)); });
        return to.second || to.first->fail() ? 1 : 0;
    };
    const jcc_status status = call(write, &state);
    rethrow(state.second);
    if (has_exceptions || status != JCC_ERROR_CALLBACK) {
        require(status);
    }
    return status == JCC_OK;
}

// Calls `excuse` with a callback that asks `decide`. Once that has thrown, the answer is no.
template <class Decide, class... Arguments>
void decide_by(Decide decide, jcc_status (*excuse)(jcc_audit *, bool (*)(void *, Arguments...), void *),
               jcc_audit *audit) {
    using target = std::pair<Decide *, std::exception_ptr>;
    target state{&decide, nullptr};
    const auto ask = [](void *context, Arguments... arguments) noexcept -> bool {
        target &to = *static_cast<target *>(context);
        bool answer = false;
        if (!to.second) {
            to.second = thrown_by([&] { answer = (*to.first)(arguments...); });
        }
        return answer;
    };
    const jcc_status status = excuse(audit, ask, &state);
    rethrow(state.second);
    require(status);
}

} // namespace detail
} // namespace jcc

#endif // JUNIT_COLLISION_DETAIL_HPP
