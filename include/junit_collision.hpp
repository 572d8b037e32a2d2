// A C++17 wrapper over junit_collision.h. Objects own their blocks, lists work in a range-for, and misuse throws.
// What is wrong with a report is not misuse: it becomes a diagnostic. MIT licence.
//
// Lists, and the strings in their items, are valid for as long as the object that gave them, even if it is moved.
#ifndef JUNIT_COLLISION_HPP
#define JUNIT_COLLISION_HPP

#include <cstdint>
#include <cstdlib>
#include <exception>
#include <istream>
#include <iterator>
#include <memory>
#include <new>
#include <ostream>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#ifdef __linux__
#include <sys/mman.h>
#endif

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

inline void require(jcc_status status) {
    if (status != JCC_OK) {
        throw error(status);
    }
}

struct free_block {
    void operator()(void *memory) const noexcept { std::free(memory); }
};
using block = std::unique_ptr<void, free_block>;

// Untouched pages cost nothing, so the size may be generous. It is halved if the system refuses.
inline block allocate(std::size_t &size) {
    for (;; size /= 2) {
        if (block memory{std::calloc(1, size)}) {
#ifdef MADV_HUGEPAGE
            // Past what a small input touches, page faults would take a fifth of the time.
            if (constexpr std::size_t mebibyte = 1U << 20U; size > 64 * mebibyte) {
                const std::size_t start = 3 * mebibyte - reinterpret_cast<std::uintptr_t>(memory.get()) % mebibyte;
                madvise(static_cast<char *>(memory.get()) + start, size - start - mebibyte, MADV_HUGEPAGE);
            }
#endif
            return memory;
        }
        if (size < (1U << 20U)) {
            throw std::bad_alloc();
        }
    }
}

// Gives each chunk to `feed` until it returns false. Returns whether the stream could be read.
template <class Feed> bool read_chunks(std::istream &input, Feed feed) {
    std::vector<char> chunk(64U << 10U);
    while (input) {
        input.read(chunk.data(), static_cast<std::streamsize>(chunk.size()));
        if (!feed(std::string_view(chunk.data(), static_cast<std::size_t>(input.gcount())))) {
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

// Runs `call(write, context)`. An exception from the stream waits until the library has returned.
template <class Call> void write_to(std::ostream &output, Call call) {
    using target = std::pair<std::ostream *, std::exception_ptr>;
    target state{&output, nullptr};
    const auto write = [](void *context, const char *data, std::size_t len) noexcept -> int {
        auto &[stream, thrown] = *static_cast<target *>(context);
        try {
            return stream->write(data, static_cast<std::streamsize>(len)) ? 0 : 1;
        } catch (...) {
            thrown = std::current_exception();
            return 1;
        }
    };
    const jcc_status status = call(write, &state);
    if (state.second) {
        std::rethrow_exception(state.second);
    }
    require(status);
}

} // namespace detail

// The command line's defaults, or those of --strict, with a random hash seed.
struct options : jcc_audit_options {
    explicit options(bool strict_reading = false) : jcc_audit_options{} {
        detail::require(jcc_audit_options_init(strict_reading ? 1 : 0, sizeof(jcc_audit_options), this));
        std::random_device source;
        seed = std::uniform_int_distribution<std::uint64_t>()(source);
    }
};

// A record of a group.
class occurrence : public jcc_occurrence {
  public:
    // The names of its suites as jcc_str, outermost first.
    [[nodiscard]] auto suites() const {
        return detail::make_list<jcc_str>(
            [audit = audit_, group = group_, index = index_](std::size_t at, jcc_str &suite) {
                return jcc_audit_suite(audit, group, index, at, &suite);
            });
    }

  private:
    friend class group;
    jcc_audit *audit_ = nullptr;
    std::size_t group_ = 0, index_ = 0;
};

// Records that share an identity.
class group : public jcc_group {
  public:
    [[nodiscard]] auto occurrences() const {
        return detail::make_list<occurrence>([audit = audit_, group = index_](std::size_t index, occurrence &item) {
            item.audit_ = audit;
            item.group_ = group;
            item.index_ = index;
            return jcc_audit_occurrence(audit, group, index, &item);
        });
    }

    // GitLab's or TestRail's key, or empty.
    [[nodiscard]] std::string joined_consumer_key() const {
        std::string key;
        for (const jcc_str part : consumer_key) {
            key += view(part);
        }
        return key;
    }

  private:
    friend class audit;
    jcc_audit *audit_ = nullptr;
    std::size_t index_ = 0;
};

// Add each report, finish, then read the results. Its block has the options' `max_memory` bytes.
class audit {
  public:
    explicit audit(const options &settings = options()) {
        auto size = static_cast<std::size_t>(settings.max_memory < UINT32_MAX ? settings.max_memory : UINT32_MAX);
        block_ = detail::allocate(size);
        detail::require(jcc_audit_init(block_.get(), size, &settings, &handle_));
    }

    void add(std::string_view source, std::string_view xml) {
        begin(source);
        feed(xml);
        detail::require(jcc_audit_end(handle()));
    }

    // A stream that cannot be read gives an INPUT_ERROR diagnostic.
    void add(std::string_view source, std::istream &xml) {
        begin(source);
        const std::string_view reason = "the stream failed";
        bool was_read = false;
        try {
            was_read = detail::read_chunks(xml, [this](std::string_view chunk) { return feed(chunk); });
        } catch (...) {
            jcc_audit_fail(handle(), reason.data(), reason.size());
            throw;
        }
        detail::require(was_read ? jcc_audit_end(handle()) : jcc_audit_fail(handle(), reason.data(), reason.size()));
    }

    jcc_summary finish() {
        detail::require(jcc_audit_finish(handle()));
        jcc_summary summary{};
        detail::require(jcc_audit_summary(handle(), &summary));
        return summary;
    }

    [[nodiscard]] auto groups() const {
        return detail::make_list<group>([audit = handle()](std::size_t index, group &item) {
            item.audit_ = audit;
            item.index_ = index;
            return jcc_audit_group(audit, index, &item);
        });
    }
    [[nodiscard]] auto files() const { return detail::make_list(handle(), jcc_audit_file); }
    [[nodiscard]] auto diagnostics() const { return detail::make_list(handle(), jcc_audit_diagnostic); }
    [[nodiscard]] auto notes() const { return detail::make_list(handle(), jcc_audit_note); }

    void write_json(std::ostream &output) const {
        detail::write_to(output,
                         [this](jcc_write_fn write, void *to) { return jcc_audit_write_json(handle(), write, to); });
    }
    void write_text(std::ostream &output) const {
        detail::write_to(output,
                         [this](jcc_write_fn write, void *to) { return jcc_audit_write_text(handle(), 0, write, to); });
    }

    // For the C functions. NULL once moved from.
    [[nodiscard]] jcc_audit *handle() const noexcept { return block_ ? handle_ : nullptr; }

  private:
    void begin(std::string_view source) const {
        detail::require(jcc_audit_begin(handle(), source.data(), source.size(), nullptr, 0));
    }

    bool feed(std::string_view chunk) const {
        bool wants_more = false;
        detail::require(jcc_audit_feed(handle(), chunk.data(), chunk.size()));
        detail::require(jcc_audit_wants_more(handle(), &wants_more));
        return wants_more;
    }

    detail::block block_;
    jcc_audit *handle_ = nullptr;
};

// Feed a job's output, finish, then read the failures. Paths below `root` become relative.
class diagnosis {
  public:
    explicit diagnosis(std::string_view root = {}, std::uint32_t max_failures = 10000) {
        std::size_t size = jcc_diagnosis_size(max_failures);
        block_ = detail::allocate(size);
        const jcc_diagnosis_options settings{sizeof settings, {root.data(), root.size()}, max_failures};
        detail::require(jcc_diagnosis_init(block_.get(), size, &settings, &handle_));
    }

    void feed(std::string_view chunk) { detail::require(jcc_diagnosis_feed(handle(), chunk.data(), chunk.size())); }

    void feed(std::istream &output) {
        if (!detail::read_chunks(output, [this](std::string_view chunk) { return feed(chunk), true; })) {
            throw std::ios_base::failure("the stream failed");
        }
    }

    jcc_diagnosis_summary finish() {
        jcc_diagnosis_summary summary{};
        detail::require(jcc_diagnosis_finish(handle(), &summary));
        return summary;
    }

    [[nodiscard]] auto failures() const { return detail::make_list(handle(), jcc_diagnosis_failure); }

    // For the C functions. NULL once moved from.
    [[nodiscard]] jcc_diagnosis *handle() const noexcept { return block_ ? handle_ : nullptr; }

  private:
    detail::block block_;
    jcc_diagnosis *handle_ = nullptr;
};

} // namespace jcc

#endif // JUNIT_COLLISION_HPP
