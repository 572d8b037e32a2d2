// A C++17 wrapper over junit_collision.h. Objects own their blocks, lists work in a range-for, and misuse throws.
// What is wrong with a report is not misuse: it becomes a diagnostic. MIT licence.
//
// Lists, and the strings in their items, are valid for as long as the object that gave them, even if it is moved.
//
// Under -fno-exceptions, misuse prints its cause and aborts, and a function whose stream fails returns false.
#ifndef JUNIT_COLLISION_HPP
#define JUNIT_COLLISION_HPP

#if __cplusplus < 201703L
#error "junit_collision.hpp needs C++17"
#endif

#include <cstdint>
#include <istream>
#include <ostream>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "junit_collision.h"
#include "junit_collision_detail.hpp"

namespace jcc {

// The command line's defaults, or those of --strict, with a random hash seed.
struct options : jcc_audit_options {
    explicit options(bool strict_reading = false) : jcc_audit_options{} {
        detail::require(jcc_audit_options_init(strict_reading ? 1 : 0, sizeof(jcc_audit_options), this));
        std::random_device source;
        seed = std::uniform_int_distribution<std::uint64_t>()(source);
    }
};

// A test as a harness knows it. Its strings are copied when it is added.
struct test_case {
    // Outermost first.
    std::vector<std::string_view> suites;
    std::string_view classname, name;
    // A JCC_OUTCOME_*.
    std::uint32_t status = JCC_OUTCOME_PASSED;
    std::string_view file;
    std::uint64_t line = 0;
};

// A record of a group.
class occurrence : public jcc_occurrence {
  public:
    // The file that declares it, or empty.
    [[nodiscard]] std::string_view file() const {
        jcc_str text{};
        detail::require(jcc_audit_occurrence_file(audit_, group_, index_, &text));
        return view(text);
    }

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
    [[nodiscard]] std::string joined_consumer_key() const { return detail::joined(consumer_key); }

  private:
    friend class audit;
    jcc_audit *audit_ = nullptr;
    std::size_t index_ = 0;
};

// An expected test with no record.
class missing_test : public jcc_missing {
    [[nodiscard]] auto texts(jcc_status (*get)(jcc_audit *, std::size_t, std::size_t, jcc_str *)) const {
        return detail::make_list<jcc_str>([get, audit = audit_, test = index_](std::size_t at, jcc_str &text) {
            return get(audit, test, at, &text);
        });
    }

    friend class audit;
    jcc_audit *audit_ = nullptr;
    std::size_t index_ = 0;

  public:
    // The names of its suites as jcc_str, if the identity includes them.
    [[nodiscard]] auto suites() const { return texts(jcc_audit_missing_suite); }
    // GitLab's or TestRail's key, or empty.
    [[nodiscard]] std::string joined_consumer_key() const { return detail::joined(texts(jcc_audit_missing_key)); }
};

// Add each report, finish, then read the results. Its block has the options' `max_memory` bytes.
class audit {
  public:
    explicit audit(const options &settings = options()) : block_(detail::allocate(settings.max_memory)) {
        detail::require(jcc_audit_init(block_.get(), block_.get_deleter().size, &settings, &handle_));
    }

    void add(std::string_view source, std::string_view xml) { read(source, xml, 0); }
    // A stream that cannot be read gives an INPUT_ERROR diagnostic.
    void add(std::string_view source, std::istream &xml) { read(source, xml, 0); }

    // Adds a report of tests that the run must have a record of.
    void expect(std::string_view source, std::string_view xml) { read(source, xml, JCC_REPORT_EXPECTED); }
    void expect(std::string_view source, std::istream &xml) { read(source, xml, JCC_REPORT_EXPECTED); }

    // Begins a list of the harness's own cases, which counts as a report. `flags` may be JCC_REPORT_EXPECTED.
    void begin_cases(std::string_view source, std::uint32_t flags = 0) {
        detail::require(jcc_audit_begin_cases(handle(), source.data(), source.size(), nullptr, 0, flags));
    }

    void add_case(const test_case &test) {
        suites_.clear();
        for (const std::string_view suite : test.suites) {
            suites_.push_back(detail::lent(suite));
        }
        const jcc_case native{
            sizeof native,           suites_.data(),          suites_.size(), detail::lent(test.classname),
            detail::lent(test.name), detail::lent(test.file), test.line,      test.status};
        detail::require(jcc_audit_add_case(handle(), &native));
    }

    void end_cases() { detail::require(jcc_audit_end_cases(handle())); }

    jcc_summary finish() {
        detail::require(jcc_audit_finish(handle()));
        return summary();
    }

    // After `finish`, keeps the groups that `is_known(group)` picks from failing the audit, and gives the new verdict.
    // A group that could hide a failure is never offered.
    template <class IsKnown> jcc_summary excuse(IsKnown is_known) {
        auto decide = [&](std::size_t index, const jcc_group *found) {
            group item;
            static_cast<jcc_group &>(item) = *found;
            item.audit_ = handle();
            item.index_ = index;
            return is_known(std::as_const(item));
        };
        detail::decide_by(decide, jcc_audit_excuse, handle());
        return summary();
    }

    // The same for the diagnostics that a baseline can excuse, each a jcc_finding.
    template <class IsKnown> jcc_summary excuse_diagnostics(IsKnown is_known) {
        auto decide = [&](const jcc_finding *found) { return is_known(*found); };
        detail::decide_by(decide, jcc_audit_excuse_diagnostics, handle());
        return summary();
    }

    [[nodiscard]] jcc_summary summary() const {
        jcc_summary counts{};
        detail::require(jcc_audit_summary(handle(), &counts));
        return counts;
    }

    [[nodiscard]] auto missing() const {
        return detail::make_list<missing_test>([audit = handle()](std::size_t index, missing_test &item) {
            item.size = sizeof(jcc_missing);
            item.audit_ = audit;
            item.index_ = index;
            return jcc_audit_missing(audit, index, &item);
        });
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
    // One for each diagnostic, in the same order.
    [[nodiscard]] auto details() const {
        return detail::make_list<jcc_details>([audit = handle()](std::size_t index, jcc_details &item) {
            item.size = sizeof item;
            return jcc_audit_details(audit, index, &item);
        });
    }
    [[nodiscard]] auto notes() const { return detail::make_list(handle(), jcc_audit_note); }

    bool write_json(std::ostream &output) const {
        return detail::write_to(
            output, [this](jcc_write_fn write, void *to) { return jcc_audit_write_json(handle(), write, to); });
    }
    bool write_text(std::ostream &output) const {
        return detail::write_to(
            output, [this](jcc_write_fn write, void *to) { return jcc_audit_write_text(handle(), 0, write, to); });
    }

    // For the C functions. NULL once moved from.
    [[nodiscard]] jcc_audit *handle() const noexcept { return block_ ? handle_ : nullptr; }

  private:
    void read(std::string_view source, std::string_view xml, std::uint32_t flags) const {
        detail::require(jcc_audit_begin_as(handle(), source.data(), source.size(), nullptr, 0, flags));
        feed(xml);
        detail::require(jcc_audit_end(handle()));
    }

    void read(std::string_view source, std::istream &xml, std::uint32_t flags) const {
        detail::require(jcc_audit_begin_as(handle(), source.data(), source.size(), nullptr, 0, flags));
        const std::string_view reason = "the stream failed";
        bool was_read = false;
        const std::exception_ptr thrown = detail::thrown_by(
            [&] { was_read = detail::read_chunks(xml, [this](std::string_view chunk) { return feed(chunk); }); });
        detail::require(was_read ? jcc_audit_end(handle()) : jcc_audit_fail(handle(), reason.data(), reason.size()));
        detail::rethrow(thrown);
    }

    bool feed(std::string_view chunk) const {
        bool wants_more = false;
        detail::require(jcc_audit_feed(handle(), chunk.data(), chunk.size()));
        detail::require(jcc_audit_wants_more(handle(), &wants_more));
        return wants_more;
    }

    detail::block block_;
    jcc_audit *handle_ = nullptr;
    std::vector<jcc_str> suites_;
};

// A failed test.
class failure : public jcc_failure {
  public:
    [[nodiscard]] jcc_failure_facts facts() const {
        jcc_failure_facts found{};
        found.size = sizeof found;
        detail::require(jcc_diagnosis_failure_facts(diagnosis_, index_, &found));
        return found;
    }

    // The places where it may be, best first.
    [[nodiscard]] auto candidates() const {
        return detail::make_list<jcc_candidate>(
            [diagnosis = diagnosis_, index = index_](std::size_t at, jcc_candidate &item) {
                item.size = sizeof item;
                return jcc_diagnosis_candidate(diagnosis, index, at, &item);
            });
    }

  private:
    friend class diagnosis;
    jcc_diagnosis *diagnosis_ = nullptr;
    std::size_t index_ = 0;
};

// Feed a job's output, finish, then read the failures. Paths below `root` become relative.
class diagnosis {
  public:
    explicit diagnosis(std::string_view root = {}, std::uint32_t max_failures = 10000)
        : block_(detail::allocate(jcc_diagnosis_size(max_failures))) {
        const jcc_diagnosis_options settings{sizeof settings, {root.data(), root.size()}, max_failures};
        detail::require(jcc_diagnosis_init(block_.get(), block_.get_deleter().size, &settings, &handle_));
    }

    // Lists flakyFailure and flakyError children too. Call it before the first chunk.
    void list_flaky() { detail::require(jcc_diagnosis_list_flaky(handle())); }

    void feed(std::string_view chunk) { detail::require(jcc_diagnosis_feed(handle(), chunk.data(), chunk.size())); }

    bool feed(std::istream &output) {
        const bool was_read = detail::read_chunks(output, [this](std::string_view chunk) {
            feed(chunk);
            return true;
        });
        if (!was_read && detail::has_exceptions) {
            detail::raise(std::ios_base::failure("the stream failed"));
        }
        return was_read;
    }

    jcc_diagnosis_summary finish() {
        jcc_diagnosis_summary summary{};
        detail::require(jcc_diagnosis_finish(handle(), &summary));
        return summary;
    }

    [[nodiscard]] auto failures() const {
        return detail::make_list<failure>([owner = handle()](std::size_t index, failure &item) {
            item.diagnosis_ = owner;
            item.index_ = index;
            return jcc_diagnosis_failure(owner, index, &item);
        });
    }

    // For the C functions. NULL once moved from.
    [[nodiscard]] jcc_diagnosis *handle() const noexcept { return block_ ? handle_ : nullptr; }

  private:
    detail::block block_;
    jcc_diagnosis *handle_ = nullptr;
};

} // namespace jcc

#endif // JUNIT_COLLISION_HPP
