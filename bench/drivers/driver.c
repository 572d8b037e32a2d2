// Audits through the C interface. See driver.rs.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <junit_collision.h>

static void require(bool holds) {
    if (!holds) {
        exit(JCC_VERDICT_INVALID);
    }
}

static void read_report(jcc_audit *audit, const char *path, uint32_t flags) {
    static char chunk[64 << 10];
    const int file = open(path, O_RDONLY);
    require(file >= 0 && jcc_audit_begin_as(audit, path, strlen(path), NULL, 0, flags) == JCC_OK);
    ssize_t len = 0;
    while ((len = read(file, chunk, sizeof chunk)) > 0) {
        require(jcc_audit_feed(audit, chunk, (size_t)len) == JCC_OK);
    }
    require(len == 0 && jcc_audit_end(audit) == JCC_OK && close(file) == 0);
}

static void add_cases(jcc_audit *audit, long count) {
    char classname[48];
    char name[48];
    const jcc_str suite = {"all", 3};
    jcc_case test = {sizeof test, &suite, 1, {classname, 0}, {name, 0}, {NULL, 0}, 0, JCC_OUTCOME_PASSED};
    require(jcc_audit_begin_cases(audit, "harness", strlen("harness"), NULL, 0, 0) == JCC_OK);
    for (long n = 0; n < count; n++) {
        if (n % 40 == 0) {
            test.classname.len = (size_t)snprintf(classname, sizeof classname, "tests.test_unit%ld", n / 40);
        }
        test.name.len = (size_t)snprintf(name, sizeof name, "test_case_%ld", n);
        require(jcc_audit_add_case(audit, &test) == JCC_OK);
    }
    require(jcc_audit_end_cases(audit) == JCC_OK);
}

static const char *value_of(const char *argument, const char *flag) {
    return strncmp(argument, flag, strlen(flag)) == 0 ? argument + strlen(flag) : NULL;
}

static int write_to(void *file, const char *data, size_t len) { return fwrite(data, 1, len, file) != len; }

int main(int argc, char **argv) {
    jcc_audit_options options;
    jcc_block block;
    jcc_audit *audit = NULL;
    require(jcc_audit_options_init(0, sizeof options, &options) == JCC_OK);
    require(jcc_block_alloc(options.max_memory, &block) == JCC_OK);
    require(jcc_audit_init(block.data, block.size, &options, &audit) == JCC_OK);
    for (int i = 1; i < argc; i++) {
        const char *count = value_of(argv[i], "--cases=");
        const char *expected = value_of(argv[i], "--expect=");
        if (count != NULL) {
            add_cases(audit, strtol(count, NULL, 10));
        } else if (expected != NULL) {
            read_report(audit, expected, JCC_REPORT_EXPECTED);
        } else {
            read_report(audit, argv[i], 0);
        }
    }
    require(jcc_audit_finish(audit) == JCC_OK && jcc_audit_write_json(audit, write_to, stdout) == JCC_OK);
    jcc_block_free(block);
    return 0;
}
