// Tests what a harness uses: its own cases, expected tests, excuses, and a block from the library.
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static jcc_block block;

static jcc_str text(const char *chars) { return (jcc_str){chars, strlen(chars)}; }

static jcc_audit *start(jcc_audit_options options) {
    jcc_audit *audit = NULL;
    OK(jcc_audit_init(block.data, block.size, &options, &audit));
    return audit;
}

static void add_report(jcc_audit *audit, const char *source, uint32_t flags, const char *xml) {
    OK(jcc_audit_begin_as(audit, source, strlen(source), NULL, 0, flags));
    OK(jcc_audit_feed(audit, xml, strlen(xml)));
    OK(jcc_audit_end(audit));
}

static jcc_case named(const char *name) {
    static const jcc_str suites[] = {{LITERAL("outer")}, {LITERAL("inner")}};
    return (jcc_case){sizeof(jcc_case), suites, 2, text("C"), text(name), text("c_test.c"), 7, JCC_OUTCOME_PASSED};
}

static void add_case(jcc_audit *audit, const char *source, uint32_t flags, jcc_case test) {
    OK(jcc_audit_begin_cases(audit, source, strlen(source), NULL, 0, flags));
    OK(jcc_audit_add_case(audit, &test));
    OK(jcc_audit_end_cases(audit));
}

static uint32_t verdict(jcc_audit *audit) {
    jcc_summary summary;
    OK(jcc_audit_summary(audit, &summary));
    return summary.verdict;
}

static uint32_t finish(jcc_audit *audit) {
    OK(jcc_audit_finish(audit));
    return verdict(audit);
}

static void a_case_collides_with_a_report(void) {
    jcc_audit *audit = start(defaults());
    add_report(audit, "a.xml", 0, "<testsuite><testcase classname='C' name='t'><failure/></testcase></testsuite>");
    add_case(audit, "registry", 0, named("t"));
    assert(finish(audit) == JCC_VERDICT_ISSUES);
    jcc_occurrence record;
    jcc_str file;
    jcc_str suite;
    OK(jcc_audit_occurrence(audit, 0, 1, &record));
    OK(jcc_audit_occurrence_file(audit, 0, 1, &file));
    OK(jcc_audit_suite(audit, 0, 1, 1, &suite));
    assert(is(record.source, "registry") && record.line == 7 && record.status == JCC_OUTCOME_PASSED);
    assert(is(file, "c_test.c") && is(suite, "inner"));
}

static void a_bad_case_changes_nothing(void) {
    jcc_audit *audit = start(defaults());
    const jcc_case good = named("t");
    const jcc_str nowhere = {NULL, 1};
    assert(jcc_audit_add_case(audit, &good) == JCC_ERROR_OUT_OF_ORDER);
    assert(jcc_audit_begin_cases(audit, LITERAL("r"), NULL, 0, 4) == JCC_ERROR_BAD_VALUE);
    OK(jcc_audit_begin_cases(audit, LITERAL("r"), NULL, 0, 0));
    assert(jcc_audit_feed(audit, LITERAL("x")) == JCC_ERROR_OUT_OF_ORDER);
    assert(jcc_audit_finish(audit) == JCC_ERROR_OUT_OF_ORDER && jcc_audit_add_case(audit, NULL) == JCC_ERROR_NULL);
    jcc_case bad[] = {good, good, good, good, good};
    const jcc_status statuses[] = {JCC_ERROR_OPTIONS_SIZE, JCC_ERROR_BAD_VALUE, JCC_ERROR_NULL, JCC_ERROR_NULL,
                                   JCC_ERROR_NULL};
    bad[0].size = 0;
    bad[1].status = JCC_OUTCOME_PASSED | JCC_OUTCOME_ERROR;
    bad[2].name = nowhere;
    bad[3].suites = NULL;
    bad[4].suites = &nowhere;
    bad[4].suite_count = 1;
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        assert(jcc_audit_add_case(audit, &bad[i]) == statuses[i]);
    }
    OK(jcc_audit_add_case(audit, &good));
    OK(jcc_audit_end_cases(audit));
    assert(finish(audit) == JCC_VERDICT_CLEAN);
}

static jcc_audit *lose_a_test(uint32_t identity) {
    jcc_audit_options options = defaults();
    options.identity = identity;
    jcc_audit *audit = start(options);
    add_report(
        audit, "plan.xml", JCC_REPORT_EXPECTED,
        "<testsuite name='outer'><testsuite name='inner'><testcase classname='C' name='t'/></testsuite></testsuite>");
    add_case(audit, "plan", JCC_REPORT_EXPECTED, named("lost"));
    add_case(audit, "run", 0, named("t"));
    assert(finish(audit) == JCC_VERDICT_ISSUES);
    return audit;
}

static void missing_tests_are_listed(void) {
    jcc_audit *audit = lose_a_test(JCC_IDENTITY_SUITE_CLASS_NAME);
    size_t count = 0;
    jcc_missing test = {.size = sizeof test};
    jcc_str part;
    OK(jcc_audit_missing_count(audit, &count));
    OK(jcc_audit_missing(audit, 0, &test));
    OK(jcc_audit_missing_suite(audit, 0, 1, &part));
    assert(count == 1 && is(test.classname, "C") && is(test.name, "lost") && is(part, "inner"));
    assert(jcc_audit_missing(audit, 1, &test) == JCC_END && jcc_audit_missing_key(audit, 0, 0, &part) == JCC_END);

    test = (jcc_missing){.size = offsetof(jcc_missing, name)};
    OK(jcc_audit_missing(audit, 0, &test));
    assert(is(test.classname, "C") && test.name.data == NULL);

    OK(jcc_audit_missing_key(lose_a_test(JCC_IDENTITY_TESTRAIL), 0, 0, &part));
    assert(is(part, "C"));
}

static void least_counts_and_retries_apply(void) {
    const char *retried = "<testsuite><testcase name='t'><failure/></testcase><testcase name='t'/></testsuite>";
    const char *codes[] = {NULL, "MISSING_REPORTS", "MISSING_TESTS"};
    for (unsigned i = 0; i < 3; i++) {
        jcc_audit_options options = defaults();
        options.allow_retries = 1;
        options.min_reports = 1 + (i == 1);
        options.min_tests = 1 + (i == 2);
        jcc_audit *audit = start(options);
        add_report(audit, "a.xml", 0, retried);
        assert(finish(audit) == (i == 0 ? JCC_VERDICT_CLEAN : JCC_VERDICT_ISSUES));
        jcc_finding finding;
        assert(i == 0 || (jcc_audit_diagnostic(audit, 0, &finding) == JCC_OK && is(finding.code, codes[i])));
    }
}

static void shorter_options_are_accepted(void) {
    const size_t released = offsetof(jcc_audit_options, min_reports);
    void *options = malloc(released);
    jcc_audit *audit = NULL;
    OK(jcc_audit_options_init(0, released, options));
    OK(jcc_audit_init(block.data, block.size, options, &audit));
    add_case(audit, "run", 0, named("t"));
    assert(finish(audit) == JCC_VERDICT_CLEAN);
    assert(jcc_audit_options_init(0, released - 8, options) == JCC_ERROR_OPTIONS_SIZE);
    free(options);
}

static bool is_in_inner(void *audit, size_t index, const jcc_group *group) {
    jcc_str suite;
    assert(!group->potential_hidden_failure && jcc_audit_finish(audit) == JCC_ERROR_OUT_OF_ORDER);
    return jcc_audit_suite(audit, index, 0, 1, &suite) == JCC_OK && is(suite, "inner");
}

static void a_callback_excuses_all_but_a_hidden_failure(void) {
    for (uint32_t status = JCC_OUTCOME_FAILURE; status <= JCC_OUTCOME_PASSED; status *= 2) {
        jcc_audit *audit = start(defaults());
        jcc_case again = named("t");
        again.status = status;
        add_case(audit, "one", 0, named("t"));
        add_case(audit, "two", 0, again);
        assert(jcc_audit_excuse(audit, is_in_inner, audit) == JCC_ERROR_OUT_OF_ORDER);
        assert(finish(audit) == JCC_VERDICT_ISSUES && jcc_audit_excuse(audit, NULL, NULL) == JCC_ERROR_NULL);
        OK(jcc_audit_excuse(audit, is_in_inner, audit));
        assert(verdict(audit) == (status == JCC_OUTCOME_PASSED ? JCC_VERDICT_CLEAN : JCC_VERDICT_ISSUES));
    }
}

static bool claims_two(void *unused, const jcc_finding *diagnostic) {
    return unused == NULL && is(diagnostic->code, "UNRECORDED_FAILURE") && diagnostic->count == 2;
}

static void a_callback_excuses_a_wrong_counter(void) {
    jcc_audit *audit = start(defaults());
    add_report(audit, "a.xml", 0, "<testsuite failures='2'><testcase name='t'/></testsuite>");
    assert(finish(audit) == JCC_VERDICT_ISSUES);
    OK(jcc_audit_excuse_diagnostics(audit, claims_two, NULL));
    jcc_details details = {.size = sizeof details};
    OK(jcc_audit_details(audit, 0, &details));
    assert(verdict(audit) == JCC_VERDICT_CLEAN && details.is_excused && is(details.shown_by, "counter"));
}

static void messages_last_and_name_their_subject(void) {
    jcc_audit *audit = start(defaults());
    add_report(audit, "a.xml", 0, "<html/>");
    OK(jcc_audit_begin(audit, LITERAL("b.xml"), NULL, 0));
    OK(jcc_audit_fail(audit, LITERAL("gone")));
    add_report(audit, "c.xml", JCC_REPORT_OPTIONAL, "<coverage/>");
    assert(finish(audit) == JCC_VERDICT_INVALID);
    jcc_finding found[3];
    OK(jcc_audit_diagnostic(audit, 1, &found[1]));
    OK(jcc_audit_note(audit, 0, &found[2]));
    OK(jcc_audit_diagnostic(audit, 0, &found[0]));
    assert(is(found[0].message, "root is <html>, not <testsuites> or <testsuite>"));
    assert(is(found[1].message, "cannot read it: gone") && is(found[2].source, "c.xml"));
}

static void a_full_block_still_says_so(void) {
    jcc_audit_options options = defaults();
    options.max_memory = 4096;
    jcc_audit *audit = start(options);
    const jcc_case test = named("t");
    OK(jcc_audit_begin_cases(audit, LITERAL("run"), NULL, 0, 0));
    for (int i = 0; i < 1000; i++) {
        OK(jcc_audit_add_case(audit, &test));
    }
    OK(jcc_audit_end_cases(audit));
    assert(finish(audit) == JCC_VERDICT_INVALID);
    jcc_finding finding;
    OK(jcc_audit_diagnostic(audit, 0, &finding));
    assert(is(finding.code, "MEMORY_LIMIT") && finding.message.len > 0);
}

int main(void) {
    assert(jcc_block_alloc(1, NULL) == JCC_ERROR_NULL);
    OK(jcc_block_alloc(defaults().max_memory, &block));
    a_case_collides_with_a_report();
    a_bad_case_changes_nothing();
    missing_tests_are_listed();
    least_counts_and_retries_apply();
    shorter_options_are_accepted();
    a_callback_excuses_all_but_a_hidden_failure();
    a_callback_excuses_a_wrong_counter();
    messages_last_and_name_their_subject();
    a_full_block_still_says_so();
    jcc_block_free(block);
    jcc_block_free((jcc_block){NULL, 0});
    return puts("C harness: 9 passed, 0 failed") < 0;
}
