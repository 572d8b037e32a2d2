// Tests the C API: its results, and that each kind of misuse gives a status.
#include "support.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 128 << 10 };

static const char report[] =
    "<testsuite name='s' hostname='h'>\n"
    "<testcase classname='C' name='t'><failure message='no'>at /ci/a/b.c:7:2</failure></testcase>\n"
    "<testcase classname='C' name='t'><flakyFailure/></testcase></testsuite>";

static void add(jcc_audit *audit, const char *source, const char *xml) {
    OK(jcc_audit_begin(audit, source, strlen(source), NULL, 0));
    for (; *xml != '\0'; xml++) {
        OK(jcc_audit_feed(audit, xml, 1));
    }
    OK(jcc_audit_end(audit));
}

// Audits two copies of the report, in different directories.
static jcc_audit *audit_two(void *block, jcc_audit_options options, jcc_summary *summary) {
    jcc_audit *audit = NULL;
    OK(jcc_audit_init(block, BLOCK_SIZE, &options, &audit));
    add(audit, "x/a.xml", report);
    add(audit, "y/a.xml", report);
    OK(jcc_audit_finish(audit));
    OK(jcc_audit_summary(audit, summary));
    return audit;
}

static void results_are_structs(void *block) {
    jcc_summary summary;
    jcc_audit *audit = audit_two(block, defaults(), &summary);
    assert(summary.verdict == JCC_VERDICT_ISSUES && summary.testcases == 4 && summary.cases_with_retry_metadata == 2);
    jcc_group group;
    OK(jcc_audit_group(audit, 0, &group));
    assert(is(group.code, "CONFLICTING_OUTCOMES") && is(group.classname, "C") && group.source.data == NULL);
    assert(group.outcomes == (JCC_OUTCOME_FAILURE | JCC_OUTCOME_PASSED) && group.differs_by == JCC_DIFFERS_SOURCE);
    assert(jcc_audit_group(audit, 1, &group) == JCC_END && jcc_audit_group(audit, SIZE_MAX, &group) == JCC_END);
    jcc_occurrence record;
    OK(jcc_audit_occurrence(audit, 0, 3, &record));
    assert(is(record.source, "y/a.xml") && record.line == 3 && record.testcase == 2 && record.retry_metadata);
    OK(jcc_audit_occurrence(audit, 0, 0, &record));
    assert(is(record.source, "x/a.xml") && record.status == JCC_OUTCOME_FAILURE);
    assert(jcc_audit_occurrence(audit, 0, SIZE_MAX, &record) == JCC_END);
    jcc_str suite;
    OK(jcc_audit_suite(audit, 0, 1, 0, &suite));
    assert(is(suite, "s") && jcc_audit_suite(audit, 0, 1, 1, &suite) == JCC_END);
    jcc_file file;
    OK(jcc_audit_file(audit, 1, &file));
    assert(file.parsed && file.bytes == sizeof report - 1 && file.cases == 2);
}

static void every_identity_scope_and_limit(void *block) {
    jcc_summary summary;
    jcc_group group;
    jcc_audit_options options = defaults();
    options.identity = JCC_IDENTITY_GITLAB;
    OK(jcc_audit_group(audit_two(block, options, &summary), 0, &group));
    assert(summary.collision_groups == 2 && is(group.consumer_key[0], "s") && group.name.data == NULL);
    options.identity = JCC_IDENTITY_FIELDS;
    options.fields = JCC_FIELD_HOSTNAME | JCC_FIELD_SUITES;
    options.scope = JCC_SCOPE_DIR;
    OK(jcc_audit_group(audit_two(block, options, &summary), 1, &group));
    assert(is(group.hostname, "h") && is(group.source, "y") && group.has_suites);

    const char *codes[] = {"FILE_SIZE_LIMIT",  "TOTAL_LIMIT", "CASE_LIMIT",
                           "FILE_COUNT_LIMIT", "DEPTH_LIMIT", "IDENTITY_LIMIT"};
    jcc_audit_options tight[] = {defaults(), defaults(), defaults(), defaults(), defaults(), defaults()};
    tight[0].max_file_bytes = tight[1].max_total_bytes = tight[2].max_cases = tight[3].max_files = 1;
    tight[4].max_depth = tight[5].max_identity_chars = 0;
    for (size_t i = 0; i < sizeof tight / sizeof *tight; i++) {
        jcc_finding finding;
        OK(jcc_audit_diagnostic(audit_two(block, tight[i], &summary), 0, &finding));
        assert(summary.verdict == JCC_VERDICT_INVALID && is(finding.code, codes[i]));
    }
}

static void the_size_formula_is_enough(void *unused) {
    (void)unused;
    jcc_audit_options options = defaults();
    size_t size = 0;
    OK(jcc_audit_size(&options, 5000 + 4, 14, &size));
    void *block = calloc(1, size);
    jcc_audit *audit = NULL;
    OK(jcc_audit_init(block, size, &options, &audit));
    OK(jcc_audit_begin(audit, LITERAL("a.xml"), NULL, 0));
    OK(jcc_audit_feed(audit, LITERAL("<testsuite>")));
    for (int i = 0; i < 5000; i++) {
        char xml[80];
        OK(jcc_audit_feed(audit, xml,
                          (size_t)snprintf(xml, sizeof xml, "<testcase classname='c%06d' name='t%06d'/>", i, i)));
    }
    OK(jcc_audit_feed(audit, LITERAL("</testsuite>")));
    OK(jcc_audit_end(audit));
    OK(jcc_audit_finish(audit));
    jcc_summary summary;
    OK(jcc_audit_summary(audit, &summary));
    assert(summary.verdict == JCC_VERDICT_CLEAN && summary.unique_identities == 5000);
    free(block);
}

static void bad_arguments_give_a_status(void *block) {
    jcc_audit_options options = defaults();
    jcc_audit *audit = NULL;
    assert(jcc_audit_init(NULL, BLOCK_SIZE, &options, &audit) == JCC_ERROR_NULL);
    assert(jcc_audit_init(block, BLOCK_SIZE, NULL, &audit) == JCC_ERROR_NULL);
    assert(jcc_audit_init(block, BLOCK_SIZE, &options, NULL) == JCC_ERROR_NULL);
    assert(jcc_audit_init((char *)block + 1, BLOCK_SIZE - 1, &options, &audit) == JCC_ERROR_MISALIGNED);
    assert(jcc_audit_init(block, SIZE_MAX, &options, &audit) == JCC_ERROR_BAD_VALUE);
    for (size_t size = 0; size < 2048; size++) {
        assert(jcc_audit_init(block, size, &options, &audit) == JCC_ERROR_BLOCK_TOO_SMALL);
    }
    jcc_audit_options bad[] = {options, options, options, options, options};
    bad[0].identity = bad[1].scope = bad[2].fail_on = bad[3].strict = 99;
    bad[4].identity = JCC_IDENTITY_FIELDS;
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        assert(jcc_audit_init(block, BLOCK_SIZE, &bad[i], &audit) == JCC_ERROR_BAD_VALUE);
    }
    options.size--;
    assert(jcc_audit_init(block, BLOCK_SIZE, &options, &audit) == JCC_ERROR_OPTIONS_SIZE && audit == NULL);
    assert(jcc_audit_options_init(0, 1, &options) == JCC_ERROR_OPTIONS_SIZE);
    assert(jcc_audit_feed(NULL, LITERAL("x")) == JCC_ERROR_NULL);
    assert(jcc_audit_finish((jcc_audit *)block) == JCC_ERROR_BAD_HANDLE);
    assert(strcmp(jcc_status_message(-5), "unknown status") == 0 && jcc_version() == JCC_VERSION);
}

static int refuse(void *calls, const char *data, size_t len) {
    assert(data != NULL && len > 0);
    return ++*(int *)calls;
}

static int reenter(void *audit, const char *data, size_t len) {
    assert(jcc_audit_feed(audit, data, len) == JCC_ERROR_OUT_OF_ORDER);
    jcc_summary summary;
    return jcc_audit_summary(audit, &summary) != JCC_ERROR_OUT_OF_ORDER;
}

static void calls_out_of_order_give_a_status(void *block) {
    jcc_audit_options options = defaults();
    jcc_audit *audit = NULL;
    jcc_summary summary;
    OK(jcc_audit_init(block, BLOCK_SIZE, &options, &audit));
    assert(jcc_audit_feed(audit, LITERAL("x")) == JCC_ERROR_OUT_OF_ORDER &&
           jcc_audit_end(audit) == JCC_ERROR_OUT_OF_ORDER);
    assert(jcc_audit_summary(audit, &summary) == JCC_ERROR_OUT_OF_ORDER);
    assert(jcc_xml_finish((jcc_xml *)audit) == JCC_ERROR_BAD_HANDLE);
    OK(jcc_audit_begin(audit, NULL, 0, NULL, 0));
    assert(jcc_audit_begin(audit, LITERAL("b"), NULL, 0) == JCC_ERROR_OUT_OF_ORDER);
    assert(jcc_audit_feed(audit, NULL, 1) == JCC_ERROR_NULL && jcc_audit_finish(audit) == JCC_ERROR_OUT_OF_ORDER);
    OK(jcc_audit_fail(audit, LITERAL("gone")));
    OK(jcc_audit_finish(audit));
    assert(jcc_audit_finish(audit) == JCC_ERROR_OUT_OF_ORDER && jcc_audit_summary(audit, NULL) == JCC_ERROR_NULL);
    int calls = 0;
    assert(jcc_audit_write_json(audit, refuse, &calls) == JCC_ERROR_CALLBACK && calls == 1);
    assert(jcc_audit_write_json(audit, NULL, NULL) == JCC_ERROR_NULL);
    assert(jcc_audit_write_text(audit, 2, refuse, &calls) == JCC_ERROR_BAD_VALUE);
    OK(jcc_audit_write_text(audit, 0, reenter, audit));
}

static int record_event(void *log, const jcc_xml_event *event) {
    size_t used = strlen(log);
    (void)snprintf((char *)log + used, 128 - used, "%u%.*s ", (unsigned)event->kind, (int)event->data.len,
                   event->data.data);
    return is(event->data, "stop");
}

static void the_tokenizer_gives_events(void *block) {
    char log[128] = "";
    jcc_xml_options options = {sizeof options, record_event, log, 0, 0};
    jcc_xml *xml = NULL;
    jcc_xml_event error;
    OK(jcc_xml_init(block, 2048, &options, &xml));
    OK(jcc_xml_feed(xml, LITERAL("<p:a xmlns:p='u'>&lt;<b/></p:a>")));
    OK(jcc_xml_finish(xml));
    assert(strcmp(log, "0p:a 1xmlns:p 2u 3u 5< 0b 3 4b 4p:a ") == 0 && jcc_xml_error(xml, &error) == JCC_END);
    OK(jcc_xml_init(block, BLOCK_SIZE, &options, &xml));
    assert(jcc_xml_feed(xml, LITERAL("<stop/>")) == JCC_ERROR_CALLBACK &&
           jcc_xml_finish(xml) == JCC_ERROR_OUT_OF_ORDER);
    options.on_event = NULL;
    OK(jcc_xml_init(block, BLOCK_SIZE, &options, &xml));
    assert(jcc_xml_feed(xml, LITERAL("\n<!DOCTYPE")) == JCC_ERROR_XML);
    OK(jcc_xml_error(xml, &error));
    assert(error.fault == JCC_FAULT_DOCTYPE && error.line == 2);
}

static void diagnosis_locates(void *block) {
    jcc_diagnosis_options options = {sizeof options, {LITERAL("/ci")}, 0};
    jcc_diagnosis *diagnosis = NULL;
    jcc_diagnosis_summary summary;
    jcc_failure failure;
    assert(jcc_diagnosis_init(block, 4096, &options, &diagnosis) == JCC_ERROR_BLOCK_TOO_SMALL);
    OK(jcc_diagnosis_init(block, jcc_diagnosis_size(10), &options, &diagnosis));
    OK(jcc_diagnosis_feed(diagnosis, LITERAL("noise <b> ")));
    OK(jcc_diagnosis_feed(diagnosis, LITERAL(report)));
    assert(jcc_diagnosis_failure(diagnosis, 0, &failure) == JCC_ERROR_OUT_OF_ORDER);
    OK(jcc_diagnosis_finish(diagnosis, &summary));
    assert(summary.has_report && !summary.has_unclosed_report && summary.tests_run == 2);
    OK(jcc_diagnosis_failure(diagnosis, 0, &failure));
    assert(is(failure.name, "t") && is(failure.message, "no") && is(failure.file, "a/b.c") && failure.line == 7);
    assert(jcc_diagnosis_failure(diagnosis, 1, &failure) == JCC_END);
    jcc_failure_facts facts = {.size = sizeof facts};
    jcc_candidate place = {.size = sizeof place};
    OK(jcc_diagnosis_failure_facts(diagnosis, 0, &facts));
    OK(jcc_diagnosis_candidate(diagnosis, 0, 0, &place));
    assert(facts.attempts == 1 && facts.passed_last && is(place.path, "a/b.c") && place.is_exact && place.col == 2);
    assert(jcc_diagnosis_candidate(diagnosis, 0, 1, &place) == JCC_END);
}

// Rust's own archive would shadow these.
static void libm_still_links(void *block) {
    volatile double eight = block != NULL ? 8 : 0;
    assert(fmod(cbrt(eight), 1.5) == 0.5);
}

static void (*const tests[])(void *) = {
    results_are_structs,
    every_identity_scope_and_limit,
    the_size_formula_is_enough,
    bad_arguments_give_a_status,
    calls_out_of_order_give_a_status,
    the_tokenizer_gives_events,
    diagnosis_locates,
    libm_still_links,
};

static void *run_all(void *unused) {
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        void *block = calloc(1, BLOCK_SIZE);
        tests[i](block);
        free(block);
    }
    return unused;
}

int main(void) {
    pthread_t beside;
    assert(pthread_create(&beside, NULL, run_all, NULL) == 0);
    run_all(NULL);
    assert(pthread_join(beside, NULL) == 0);
    return printf("C: %zu passed, 0 failed\n", sizeof tests / sizeof *tests) < 0;
}
