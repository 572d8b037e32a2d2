// junit-collision: finds JUnit records that share an identity, and the failed tests in a job's output.
// Generated from ffi/src; see docs/embedding.md. MIT licence.
//
// Rules for every function:
//
// Blocks     The caller lends one block for each handle, and the library allocates nothing else. A block must be
//            initialised (jcc_block_alloc, calloc or static), aligned to JCC_BLOCK_ALIGN, and neither moved nor touched
//            while its handle is used. Only as much of it is touched as the input needs. To release a handle, free or
//            reuse its block.
// Handles    Separate handles may be used on separate threads; one handle by one thread at a time, even to read.
// Inputs     Bytes travel as a pointer and a length, and are not kept after the call. NULL is fine with length 0.
//            They must not lie in the handle's own block.
// Sizes      A struct that starts with `size` can grow. Set that to its sizeof, for an output too; the shorter struct
//            of an earlier header is accepted.
// Outputs    Come last, and are set only when JCC_OK is returned.
// Strings    A jcc_str in a result stays valid until its block is released.
// Lists      Ask for index 0, 1, 2 and so on, until JCC_END. In that order each call takes constant time.
// Callbacks  Must return: no longjmp, no exception. Calls on the same handle from one give JCC_ERROR_OUT_OF_ORDER,
//            and it must not release the block.
// Misuse     NULL, a short or misaligned block, a bad constant and a call out of order give a status and change
//            nothing.

#ifndef JUNIT_COLLISION_H
#define JUNIT_COLLISION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The header's version, to compare with `jcc_version()`.
#define JCC_VERSION (JCC_VERSION_MAJOR * 10000 + JCC_VERSION_MINOR * 100 + JCC_VERSION_PATCH)

// Changes when programs must be rebuilt. While it is 0, so does `JCC_VERSION_MINOR`.
#define JCC_VERSION_MAJOR 0

// Changes when something is added.
#define JCC_VERSION_MINOR 2

// Changes for fixes.
#define JCC_VERSION_PATCH 0

// (classname, name).
#define JCC_IDENTITY_CLASS_NAME 0

// (suites, classname, name).
#define JCC_IDENTITY_SUITE_CLASS_NAME 1

// GitLab's key, within each status.
#define JCC_IDENTITY_GITLAB 2

// The automation id of TestRail's trcli.
#define JCC_IDENTITY_TESTRAIL 3

// The tuple of the options' `fields`.
#define JCC_IDENTITY_FIELDS 4

// The names of all enclosing suites.
#define JCC_FIELD_SUITES 1

// The name of the nearest suite.
#define JCC_FIELD_SUITE 2

// The `hostname` of the nearest suite that has one.
#define JCC_FIELD_HOSTNAME 4

// The case's `file`, or else its suite's.
#define JCC_FIELD_FILE 8

// The case's `classname`.
#define JCC_FIELD_CLASSNAME 16

// The case's `name`.
#define JCC_FIELD_NAME 32

// Compare all records.
#define JCC_SCOPE_ALL 0

// Compare records within each report.
#define JCC_SCOPE_FILE 1

// Compare records within each directory.
#define JCC_SCOPE_DIR 2

// Every group fails the audit.
#define JCC_FAIL_ON_ANY 0

// Groups with different outcomes do, and those that could hide a failure.
#define JCC_FAIL_ON_CONFLICT 1

// Only groups that could hide a failure do.
#define JCC_FAIL_ON_HIDDEN 2

// A search found the report, so if it is some other XML it is left out with a note, and is not invalid.
#define JCC_REPORT_OPTIONAL 1

// The report lists tests that the run must have a record of, as that of a dry run does. Expected reports are pooled,
// never collide, and add only missing tests to the results.
#define JCC_REPORT_EXPECTED 2

// Records were read and nothing fails the audit. It does not mean that the tests passed.
#define JCC_VERDICT_CLEAN 0

// A group or a diagnostic fails the audit.
#define JCC_VERDICT_ISSUES 1

// A report was invalid, or a limit was hit.
#define JCC_VERDICT_INVALID 2

// A record's status, and its bit in a group's `outcomes`.
#define JCC_OUTCOME_ERROR 1

// See `JCC_OUTCOME_ERROR`.
#define JCC_OUTCOME_FAILURE 2

// See `JCC_OUTCOME_ERROR`.
#define JCC_OUTCOME_PASSED 4

// See `JCC_OUTCOME_ERROR`.
#define JCC_OUTCOME_SKIPPED 8

// A group's records are in different reports.
#define JCC_DIFFERS_SOURCE 1

// They are in different suites.
#define JCC_DIFFERS_SUITES 2

// They have different host names.
#define JCC_DIFFERS_HOSTNAME 4

// They have different `file` attributes.
#define JCC_DIFFERS_FILE 8

// The alignment that a block needs. `malloc` and `calloc` give it, as does an array of `uint64_t` on 64-bit targets.
#define JCC_BLOCK_ALIGN 8

// `<name` was read. `data` is the name, with its prefix.
#define JCC_XML_START_TAG 0

// An attribute begins. `data` is its name.
#define JCC_XML_ATTRIBUTE 1

// `data` is a decoded piece of its value.
#define JCC_XML_VALUE 2

// The start tag is complete. `data` is the element's namespace URI, or empty.
#define JCC_XML_START_TAG_END 3

// An element ends, even an empty one. `data` is its name.
#define JCC_XML_END_TAG 4

// `data` is a decoded piece of text or of a CDATA section.
#define JCC_XML_TEXT 5

// Lenient reading has passed a fault. `data` is the cause in words.
#define JCC_XML_FLAW 6

// What is wrong with the input. The numbers never change; lenient reading passes those up to 12.
enum jcc_fault
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // A control character, U+FFFE or U+FFFF, raw or as a reference.
    JCC_FAULT_FORBIDDEN_CHARACTER = 1,
    // Bytes that are not valid in the file's encoding.
    JCC_FAULT_INVALID_BYTES = 2,
    // A reference to a surrogate or past U+10FFFF.
    JCC_FAULT_BAD_CHARACTER_REFERENCE = 3,
    // An `&` that starts no reference.
    JCC_FAULT_BARE_AMPERSAND = 4,
    // A `<` that starts no markup, or is inside an attribute value.
    JCC_FAULT_BARE_LESS_THAN = 5,
    // `]]>` in text.
    JCC_FAULT_CDATA_END_IN_TEXT = 6,
    // `--` in a comment.
    JCC_FAULT_DASHES_IN_COMMENT = 7,
    // A prefix with no namespace declaration.
    JCC_FAULT_UNDECLARED_PREFIX = 8,
    // The declared encoding contradicts the bytes.
    JCC_FAULT_WRONG_ENCODING_LABEL = 9,
    // Text before or after the root element.
    JCC_FAULT_TEXT_OUTSIDE_ROOT = 10,
    // More than one root element.
    JCC_FAULT_SEVERAL_ROOTS = 11,
    // An XML declaration that is not at the start.
    JCC_FAULT_MISPLACED_DECLARATION = 12,
    // `<!DOCTYPE`.
    JCC_FAULT_DOCTYPE = 13,
    // A reference to an entity that is not built in.
    JCC_FAULT_ENTITY = 14,
    // No bytes at all.
    JCC_FAULT_EMPTY = 15,
    // The input ends without an element.
    JCC_FAULT_NO_ROOT = 16,
    // The input ends inside an element or other markup.
    JCC_FAULT_CUT_OFF = 17,
    // An end tag that does not match the open element.
    JCC_FAULT_MISMATCHED_TAG = 18,
    // A tag or processing instruction that breaks the grammar.
    JCC_FAULT_BROKEN_TAG = 19,
    // An XML declaration that breaks the grammar.
    JCC_FAULT_BROKEN_DECLARATION = 20,
    // One attribute name twice in a tag.
    JCC_FAULT_REPEATED_ATTRIBUTE = 21,
    // An encoding that this build cannot read.
    JCC_FAULT_UNKNOWN_ENCODING = 22,
    // Elements are nested deeper than the limit.
    JCC_FAULT_TOO_DEEP = 23,
    // A name, reference, namespace URI or declaration of over 1024 bytes.
    JCC_FAULT_NAME_TOO_LONG = 24,
    // Over 256 attributes on one element.
    JCC_FAULT_TOO_MANY_ATTRIBUTES = 25,
    // Over 64 namespace bindings in scope.
    JCC_FAULT_TOO_MANY_BINDINGS = 26,
    // The scratch memory is too small for this input.
    JCC_FAULT_SCRATCH_FULL = 27,
    // The tokenizer was used after an error or after its end.
    JCC_FAULT_STOPPED = 28,
    // A bug in the tokenizer.
    JCC_FAULT_INTERNAL = 29,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum jcc_fault jcc_fault;
#else
typedef uint32_t jcc_fault;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// An audit: `begin`, `feed` and `end` each report, then `finish`, then read the results.
//
// What is wrong with a report is no error here. It becomes a diagnostic in the results.
typedef struct jcc_audit jcc_audit;

// Finds the failed tests in a job's output: `feed` it, `finish`, then read the failures. It keeps failure text.
typedef struct jcc_diagnosis jcc_diagnosis;

// A tokenizer for any XML without a DTD: `feed` it, then `finish`.
typedef struct jcc_xml jcc_xml;

// `JCC_OK`, or why a call did nothing. The numbers never change.
typedef int32_t jcc_status;

// Bytes with no NUL after them, which may hold NUL and invalid UTF-8. `data` is NULL for an absent value.
typedef struct jcc_str {
    // The first byte.
    const char *data;
    // How many there are.
    size_t len;
} jcc_str;

// A test as a harness knows it. Any string may be left as zeroes.
typedef struct jcc_case {
    // `sizeof(jcc_case)`.
    size_t size;
    // The names of the suites around it, outermost first.
    const struct jcc_str *suites;
    // How many there are.
    size_t suite_count;
    // Its class.
    struct jcc_str classname;
    // Its name.
    struct jcc_str name;
    // The file that declares it.
    struct jcc_str file;
    // Its line in that file, or 0.
    uint64_t line;
    // One `JCC_OUTCOME_*`. A test that has not run yet can be given as passed.
    uint32_t status;
} jcc_case;

// Records that share an identity. A part of the identity is absent unless the identity or the scope includes it.
typedef struct jcc_group {
    // `CONFLICTING_OUTCOMES` or `DUPLICATE_IDENTITY`.
    struct jcc_str code;
    // The report or directory.
    struct jcc_str source;
    // The nearest suite.
    struct jcc_str suite;
    // The host name.
    struct jcc_str hostname;
    // The `file` attribute.
    struct jcc_str file;
    // The `classname`.
    struct jcc_str classname;
    // The `name`.
    struct jcc_str name;
    // GitLab's or TestRail's key, in parts to be joined with nothing between them.
    struct jcc_str consumer_key[5];
    // The SHA-256 of that key, or else zeroes.
    uint8_t consumer_key_sha256[32];
    // The `JCC_OUTCOME_*` among its records.
    uint32_t outcomes;
    // Any `JCC_DIFFERS_*`.
    uint32_t differs_by;
    // The suites of its records are part of the identity.
    bool has_suites;
    // A failure or an error stands beside a pass or a skip.
    bool potential_hidden_failure;
    // The options' `fail_on` picks it, and it is not excused.
    bool fails_audit;
} jcc_group;

// Returns whether the group with this index is known.
typedef bool (*jcc_excuse_fn)(void *context, size_t index, const struct jcc_group *group);

// A diagnostic, which sets the verdict, or a note, which does not.
typedef struct jcc_finding {
    // Its stable code, such as `INVALID_XML`.
    struct jcc_str code;
    // Its report, or empty if it is about the whole set.
    struct jcc_str source;
    // The cause in plain words: fewer of them if the block is full, and none without the `messages` feature.
    struct jcc_str message;
    // Present only for a record that is both skipped and failed.
    struct jcc_str classname;
    // See `classname`.
    struct jcc_str name;
    // Where it was first met, or 0.
    uint64_t line;
    // How often it was met in that report.
    uint64_t count;
} jcc_finding;

// Returns whether the diagnostic is known. Its `message` is only the cause, without the numbers.
typedef bool (*jcc_excuse_diagnostic_fn)(void *context, const struct jcc_finding *diagnostic);

// More about a diagnostic, as data.
typedef struct jcc_details {
    // `sizeof(jcc_details)`, which the caller sets.
    size_t size;
    // The element or encoding that it is about, or why the report could not be read. It may be empty, and
    // without the `messages` feature it names no element or encoding.
    struct jcc_str subject;
    // For `UNRECORDED_FAILURE`: `suite`, `counter`, `attribute` or `not-run`. Otherwise it is absent.
    struct jcc_str shown_by;
    // The limit or the least count that was passed, or 0.
    uint64_t limit;
    // It does not fail the audit.
    bool is_excused;
} jcc_details;

// An expected test with no record. A part of its identity is absent unless the identity or the scope includes it.
typedef struct jcc_missing {
    // `sizeof(jcc_missing)`, which the caller sets.
    size_t size;
    // The directory that lacks it.
    struct jcc_str source;
    // The nearest suite.
    struct jcc_str suite;
    // The host name.
    struct jcc_str hostname;
    // The `file` attribute.
    struct jcc_str file;
    // The `classname`.
    struct jcc_str classname;
    // The `name`.
    struct jcc_str name;
} jcc_missing;

// The settings of an audit. Fill it with `jcc_audit_options_init`, then change what you need.
typedef struct jcc_audit_options {
    // `sizeof(jcc_audit_options)`.
    size_t size;
    // A `JCC_IDENTITY_*`.
    uint32_t identity;
    // For `JCC_IDENTITY_FIELDS`, one or more `JCC_FIELD_*`.
    uint32_t fields;
    // A `JCC_SCOPE_*`.
    uint32_t scope;
    // A `JCC_FAIL_ON_*`.
    uint32_t fail_on;
    // 1 to refuse what would get a note and stop at the first invalid report, or else 0.
    uint32_t strict;
    // Nesting of elements; the root has depth 1. At most 4096 has an effect.
    uint32_t max_depth;
    // Characters in one component of an identity.
    uint32_t max_identity_chars;
    // Bytes in one report.
    uint64_t max_file_bytes;
    // Bytes in all reports, invalid ones too.
    uint64_t max_total_bytes;
    // Records in all valid reports.
    uint64_t max_cases;
    // Reports.
    uint64_t max_files;
    // Bytes of the block that records may use. Under 4 GiB has an effect.
    uint64_t max_memory;
    // Seeds the hash. Any value will do: it never shows in a result, and the time is bounded whatever it is.
    uint64_t seed;
    // The fewest reports with a record that pass, for each directory under `JCC_SCOPE_DIR`.
    uint64_t min_reports;
    // The same for identities.
    uint64_t min_tests;
    // 1 to excuse a group whose records differ by nothing and whose last record does not fail, or else 0.
    uint32_t allow_retries;
} jcc_audit_options;

// The verdict, and counts over the valid reports.
typedef struct jcc_summary {
    // A `JCC_VERDICT_*`, which is also the command line's exit status.
    uint32_t verdict;
    // Valid reports.
    uint32_t parsed_files;
    // Records.
    uint32_t testcases;
    // Distinct identities.
    uint32_t unique_identities;
    // Records beyond the first of each identity.
    uint32_t duplicate_records;
    // Identities with more than one record.
    uint32_t collision_groups;
    // Groups with a failure or an error beside a pass or a skip.
    uint32_t potential_hidden_failure_groups;
    // Records with children such as `flakyFailure`.
    uint32_t cases_with_retry_metadata;
} jcc_summary;

// A report.
typedef struct jcc_file {
    // Its name.
    struct jcc_str source;
    // Its size.
    uint64_t bytes;
    // Its records.
    uint32_t cases;
    // If not, it is invalid and the counts are 0.
    bool parsed;
} jcc_file;

// A record of a group.
typedef struct jcc_occurrence {
    // Its report.
    struct jcc_str source;
    // Its `classname`, empty if it has none.
    struct jcc_str classname;
    // Its `name`, empty if it has none.
    struct jcc_str name;
    // Where its start tag opens, from 1, or the line that its harness gave.
    uint64_t line;
    // Its place among the records of its report, from 1.
    uint32_t testcase;
    // A `JCC_OUTCOME_*`.
    uint32_t status;
    // It has children such as `flakyFailure`.
    bool retry_metadata;
    // Under `JCC_IDENTITY_GITLAB`, it is the one that GitLab keeps.
    bool kept;
} jcc_occurrence;

// Takes all of `data`, and returns 0, or anything else to stop.
typedef int (*jcc_write_fn)(void *context, const char *data, size_t len);

// A block from `jcc_block_alloc`.
typedef struct jcc_block {
    // Its first byte.
    void *data;
    // How many there are.
    size_t size;
} jcc_block;

// The settings of a diagnosis. Zeroes are the defaults.
typedef struct jcc_diagnosis_options {
    // `sizeof(jcc_diagnosis_options)`.
    size_t size;
    // The absolute path of the project. Paths below it become relative. It is copied.
    struct jcc_str root;
    // Failures past this many are only counted; 0 means 10,000.
    uint32_t max_failures;
} jcc_diagnosis_options;

// What the output held.
typedef struct jcc_diagnosis_summary {
    // Cases that were not skipped.
    uint64_t tests_run;
    // Failures that were only counted.
    uint64_t omitted;
    // A report was found with its end tag.
    bool has_report;
    // A report lacks its end tag, so failures may be missing.
    bool has_unclosed_report;
} jcc_diagnosis_summary;

// A failed or errored case, or a suite's own failure or error.
typedef struct jcc_failure {
    // The name of the case or of the suite.
    struct jcc_str name;
    // Absent for a suite.
    struct jcc_str classname;
    // Free of terminal escapes, and never empty.
    struct jcc_str message;
    // The start of the failure's text, if it has any.
    struct jcc_str detail;
    // The best candidate's path, or absent if there is none. It may be only the end of a path.
    struct jcc_str file;
    // From 1, or 0 if unknown.
    uint32_t line;
    // From 1, or 0 if unknown.
    uint32_t col;
} jcc_failure;

// More about a failure.
typedef struct jcc_failure_facts {
    // Set it to `sizeof(jcc_failure_facts)` before the call.
    size_t size;
    // The names of the suites around it, outermost first, each followed by a NUL.
    struct jcc_str suites;
    // The `file` attribute of its case or else of its suite, or empty.
    struct jcc_str declared_file;
    // The file of its innermost frame, if it has one.
    struct jcc_str innermost_file;
    // The line of that frame, or 0.
    uint32_t innermost_line;
    // How often its test failed with this message and place in this report.
    uint32_t attempts;
    // The number of its report in the output.
    uint32_t report;
    // The message says no more than that the test failed.
    bool is_placeholder;
    // It is a `flakyFailure` or `flakyError`. See `jcc_diagnosis_list_flaky`.
    bool is_flaky;
    // The report is whole, and the test's last record in it passed. This proves a retry only if the job passed too.
    bool passed_last;
} jcc_failure_facts;

// A file that a failure names. Only a look at the project can tell whether it exists.
typedef struct jcc_candidate {
    // Set it to `sizeof(jcc_candidate)` before the call.
    size_t size;
    // With forward slashes, and relative to the root if it is below it. It may be only the end of a path.
    struct jcc_str path;
    // For a frame that gives only the file's name, its package, such as `com.shop`. Otherwise empty.
    struct jcc_str package_name;
    // From 1, or 0 if unknown.
    uint32_t line;
    // From 1, or 0 if unknown.
    uint32_t col;
    // The report gave an absolute path below the root, so `path` is exact.
    bool is_exact;
    // An attribute names it as the test's file, or its path looks like that of a test or a test's helper.
    bool is_test;
    // Only a message or a title quotes it.
    bool is_quoted;
} jcc_candidate;

// An event of the tokenizer. Only the division of text and values into pieces depends on how input is cut.
typedef struct jcc_xml_event {
    // Valid only during the callback.
    struct jcc_str data;
    // From 1, for a start tag and for a fault; otherwise 0.
    uint64_t line;
    // A `JCC_XML_*`.
    uint32_t kind;
    // For a fault, a `JCC_FAULT_*`; otherwise 0.
    uint32_t fault;
} jcc_xml_event;

// Returns 0, or anything else to stop.
typedef int (*jcc_xml_event_fn)(void *context, const struct jcc_xml_event *event);

// The settings of a tokenizer. Zeroes are the defaults.
typedef struct jcc_xml_options {
    // `sizeof(jcc_xml_options)`.
    size_t size;
    // Receives each event. With NULL, the input is only checked.
    jcc_xml_event_fn on_event;
    // Passed to it.
    void *context;
    // 1 to read past faults whose meaning is plain, or 0 to accept only well-formed XML.
    uint32_t lenient;
    // The deepest nesting, where the root has depth 1; 0 means 64.
    uint32_t max_depth;
} jcc_xml_options;

// Success.
#define JCC_OK 0

// An index is past the end of its list.
#define JCC_END 1

// A pointer is NULL that must not be.
#define JCC_ERROR_NULL 2

// The block is too small to start in.
#define JCC_ERROR_BLOCK_TOO_SMALL 3

// The block is not aligned to `JCC_BLOCK_ALIGN`, or another pointer is not aligned for its type.
#define JCC_ERROR_MISALIGNED 4

// A number is none of the constants for its place, or a length is impossible.
#define JCC_ERROR_BAD_VALUE 5

// The `size` of a struct is not one that this library knows.
#define JCC_ERROR_OPTIONS_SIZE 6

// The handle is not one of this kind, or its block has been moved.
#define JCC_ERROR_BAD_HANDLE 7

// The call does not fit what came before it, or was made from the handle's own callback.
#define JCC_ERROR_OUT_OF_ORDER 8

// A callback returned a value other than 0.
#define JCC_ERROR_CALLBACK 9

// The tokenizer refused its input; `jcc_xml_error` says why.
#define JCC_ERROR_XML 10

// The system would not give even a small block.
#define JCC_ERROR_NO_MEMORY 11

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, to compare with the header's `JCC_VERSION`.
uint32_t jcc_version(void);

// Begins a list of cases, which counts as a report. The arguments are those of `jcc_audit_begin_as`.
//
// A program that only adds cases, and is linked with `--gc-sections`, holds no XML parser.
jcc_status jcc_audit_begin_cases(struct jcc_audit *audit,
                                 const char *source,
                                 size_t source_len,
                                 const char *directory,
                                 size_t directory_len,
                                 uint32_t flags);

// Adds a case to the open list. A limit that it passes is a diagnostic, as in a report.
jcc_status jcc_audit_add_case(struct jcc_audit *audit, const struct jcc_case *test);

// Ends the open list of cases.
jcc_status jcc_audit_end_cases(struct jcc_audit *audit);

// Keeps the groups that `is_known` picks from failing a finished audit. They stay listed, and the summary has the new
// verdict. A group that could hide a failure is never offered.
//
// Unlike other callbacks, `is_known` may read the audit's results, such as the records of the group.
jcc_status jcc_audit_excuse(struct jcc_audit *audit, jcc_excuse_fn is_known, void *context);

// The same for a record that is both skipped and failed, and for a failure that only a report's counters claim. No
// other diagnostic can be excused.
jcc_status jcc_audit_excuse_diagnostics(struct jcc_audit *audit, jcc_excuse_diagnostic_fn is_known, void *context);

// Gives a diagnostic, in the order of the reports.
jcc_status jcc_audit_diagnostic(struct jcc_audit *audit, size_t index, struct jcc_finding *diagnostic);

// Gives the details of a diagnostic.
jcc_status jcc_audit_details(struct jcc_audit *audit, size_t index, struct jcc_details *details);

// Gives a note, in the order of the reports.
jcc_status jcc_audit_note(struct jcc_audit *audit, size_t index, struct jcc_finding *note);

// Gives how many expected tests have no record.
jcc_status jcc_audit_missing_count(struct jcc_audit *audit, size_t *count);

// Gives a missing test, in bytewise order of identity.
jcc_status jcc_audit_missing(struct jcc_audit *audit, size_t index, struct jcc_missing *test);

// Gives the name of a suite around a missing test, outermost first. There are none unless the identity includes them.
jcc_status jcc_audit_missing_suite(struct jcc_audit *audit, size_t test, size_t index, struct jcc_str *name);

// Gives a part of GitLab's or TestRail's key for a missing test, to be joined with nothing between them.
jcc_status jcc_audit_missing_key(struct jcc_audit *audit, size_t test, size_t index, struct jcc_str *part);

// Sets the command line's defaults; with `strict` as 1, those of `--strict`. `size` is `sizeof *options`.
jcc_status jcc_audit_options_init(uint32_t strict, size_t size, struct jcc_audit_options *options);

// Gives a block size that holds `cases` records.
//
// `bytes_per_case` is the mean length of a case's name, plus that of its classname, file and automation id where
// they differ from the previous case's. Count each report, suite, finding and expected case as two cases.
jcc_status jcc_audit_size(const struct jcc_audit_options *options, size_t cases, size_t bytes_per_case, size_t *size);

// Starts an audit in `block`. The options are copied.
jcc_status jcc_audit_init(void *block, size_t size, const struct jcc_audit_options *options, struct jcc_audit **audit);

// Begins a report. `source` names it in the results, and each report needs its own.
//
// `directory` is its population under `JCC_SCOPE_DIR`; if NULL, that is `source` up to its last slash.
jcc_status jcc_audit_begin(struct jcc_audit *audit,
                           const char *source,
                           size_t source_len,
                           const char *directory,
                           size_t directory_len);

// Begins a report as `jcc_audit_begin` does, with any `JCC_REPORT_*` in `flags`.
jcc_status jcc_audit_begin_as(struct jcc_audit *audit,
                              const char *source,
                              size_t source_len,
                              const char *directory,
                              size_t directory_len,
                              uint32_t flags);

// Reads the next chunk of the open report. Chunks may be cut anywhere, and may be empty.
jcc_status jcc_audit_feed(struct jcc_audit *audit, const void *data, size_t len);

// Gives whether more of the open report can change what is said about it. If not, it may be ended at once.
jcc_status jcc_audit_wants_more(struct jcc_audit *audit, bool *wants_more);

// Ends the open report.
jcc_status jcc_audit_end(struct jcc_audit *audit);

// Ends the open report as `INPUT_ERROR`, because it could not be read for this `reason`.
jcc_status jcc_audit_fail(struct jcc_audit *audit, const char *reason, size_t reason_len);

// Leaves the open report out, with a note that gives this `reason`. A strict audit takes that as `jcc_audit_fail`.
jcc_status jcc_audit_skip(struct jcc_audit *audit, const char *reason, size_t reason_len);

// Groups the records. No report may be open, and none can be added afterwards.
jcc_status jcc_audit_finish(struct jcc_audit *audit);

// Gives the verdict and the counts.
jcc_status jcc_audit_summary(struct jcc_audit *audit, struct jcc_summary *summary);

// Gives a report, in input order.
jcc_status jcc_audit_file(struct jcc_audit *audit, size_t index, struct jcc_file *file);

// Gives a group, in bytewise order of identity.
jcc_status jcc_audit_group(struct jcc_audit *audit, size_t index, struct jcc_group *group);

// Gives a record of a group, in input order.
jcc_status jcc_audit_occurrence(struct jcc_audit *audit, size_t group, size_t index, struct jcc_occurrence *occurrence);

// Gives the file that declares a record, which is empty if neither its report nor its harness names one.
jcc_status jcc_audit_occurrence_file(struct jcc_audit *audit, size_t group, size_t occurrence, struct jcc_str *file);

// Gives the name of a suite around a record, outermost first.
jcc_status jcc_audit_suite(struct jcc_audit *audit,
                           size_t group,
                           size_t occurrence,
                           size_t index,
                           struct jcc_str *name);

// Streams the command line's JSON result to `write`.
jcc_status jcc_audit_write_json(struct jcc_audit *audit, jcc_write_fn write, void *context);

// Streams the command line's text to `write`, with terminal colours if `colour` is 1 and without if it is 0.
jcc_status jcc_audit_write_text(struct jcc_audit *audit, uint32_t colour, jcc_write_fn write, void *context);

// Gets a block of `wanted` bytes, or fewer if address space is short. It costs only as much memory as is touched,
// also under valgrind, the sanitizers and `MALLOC_PERTURB_`, so an audit can ask for its options' `max_memory`.
//
// A library built for bare metal has neither this function nor `jcc_block_free`.
jcc_status jcc_block_alloc(uint64_t wanted, struct jcc_block *block);

// Releases a block as `jcc_block_alloc` gave it, and with it its handle. It does nothing if `data` is NULL.
void jcc_block_free(struct jcc_block block);

// A block size that holds this many failures.
size_t jcc_diagnosis_size(size_t failures);

// Starts a diagnosis in `block`.
jcc_status jcc_diagnosis_init(void *block,
                              size_t size,
                              const struct jcc_diagnosis_options *options,
                              struct jcc_diagnosis **diagnosis);

// Lists `flakyFailure` and `flakyError` children as failures too. Call it before the first chunk.
jcc_status jcc_diagnosis_list_flaky(struct jcc_diagnosis *diagnosis);

// Reads the next chunk of output. Chunks may be cut anywhere, and may hold anything.
jcc_status jcc_diagnosis_feed(struct jcc_diagnosis *diagnosis, const void *data, size_t len);

// Ends the input, and gives what it held.
jcc_status jcc_diagnosis_finish(struct jcc_diagnosis *diagnosis, struct jcc_diagnosis_summary *summary);

// Gives a failure, in input order.
jcc_status jcc_diagnosis_failure(struct jcc_diagnosis *diagnosis, size_t index, struct jcc_failure *failure);

// Gives more about failure `index`.
jcc_status jcc_diagnosis_failure_facts(struct jcc_diagnosis *diagnosis, size_t index, struct jcc_failure_facts *facts);

// Gives a place where failure `failure` may be, best first.
jcc_status jcc_diagnosis_candidate(struct jcc_diagnosis *diagnosis,
                                   size_t failure,
                                   size_t index,
                                   struct jcc_candidate *candidate);

// A status in words, as a static string that ends with NUL. It is empty without the `messages` feature.
const char *jcc_status_message(jcc_status status);

// A block size in which no input up to this depth gives `JCC_FAULT_SCRATCH_FULL`. Real input needs far less: 2 KiB
// will do for names of up to 128 bytes.
size_t jcc_xml_size(uint32_t max_depth);

// Starts a tokenizer in `block`. The options are copied.
jcc_status jcc_xml_init(void *block, size_t size, const struct jcc_xml_options *options, struct jcc_xml **xml);

// Reads the next chunk. After `JCC_ERROR_XML` or `JCC_ERROR_CALLBACK`, further input is out of order.
jcc_status jcc_xml_feed(struct jcc_xml *xml, const void *data, size_t len);

// Ends the input, which may show it to be empty or cut off.
jcc_status jcc_xml_finish(struct jcc_xml *xml);

// Gives the fault that caused `JCC_ERROR_XML`, with static words, or `JCC_END` if there was none.
jcc_status jcc_xml_error(struct jcc_xml *xml, struct jcc_xml_event *error);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* JUNIT_COLLISION_H */
