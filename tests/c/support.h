// What the C tests share. Include it first.
#ifndef SUPPORT_H
#define SUPPORT_H

#undef NDEBUG
#include <assert.h>
#include <string.h>

#include <junit_collision.h>

#define OK(call) assert((call) == JCC_OK)
#define LITERAL(text) text, sizeof(text) - 1

static bool is(jcc_str text, const char *expected) {
    return text.data != NULL && text.len == strlen(expected) && memcmp(text.data, expected, text.len) == 0;
}

static jcc_audit_options defaults(void) {
    jcc_audit_options options;
    OK(jcc_audit_options_init(0, sizeof options, &options));
    return options;
}

#endif
