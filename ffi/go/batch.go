package junitcollision

/*
#include <stdlib.h>
#include <junit_collision.h>

static jcc_str take(const char **text, size_t len) {
    *text += len;
    return (jcc_str){*text - len, len};
}

// Go may not pass a struct that holds a Go pointer, and each call into C is slow. So cases come as one text and a list
// of numbers. For each case these are: how many strings its context has, or 0 for that of the case before; their
// lengths; and the length of its name, its line and its status. A context is the classname, the file and the suites.
static jcc_status add_cases(jcc_audit *audit, const char *text, const uint64_t *next, size_t len, jcc_str *context) {
    jcc_status status = JCC_OK;
    jcc_case test = {.size = sizeof test, .suites = context + 2};
    for (const uint64_t *end = next + len; next < end && status == JCC_OK;) {
        size_t count = (size_t)*next++;
        if (count > 0) {
            for (size_t i = 0; i < count; i++) {
                context[i] = take(&text, (size_t)*next++);
            }
            test.classname = context[0];
            test.file = context[1];
            test.suite_count = count - 2;
        }
        test.name = take(&text, (size_t)*next++);
        test.line = *next++;
        test.status = (uint32_t)*next++;
        status = jcc_audit_add_case(audit, &test);
    }
    return status;
}
*/
import "C"

import "unsafe"

// batch holds cases in the form that add_cases reads.
type batch struct {
	text    []byte
	numbers []C.uint64_t
	// context is that of the last case, and longest the most strings that any has.
	context []string
	longest int
}

func (b *batch) isFull() bool { return len(b.numbers) >= 1024 }

func (b *batch) add(classname, file string, suites []string, name string, line uint64, status C.uint64_t) {
	if b.hasContext(classname, file, suites) {
		b.numbers = append(b.numbers, 0)
	} else {
		b.addContext(classname, file, suites)
	}
	b.text = append(b.text, name...)
	b.numbers = append(b.numbers, C.uint64_t(len(name)), C.uint64_t(line), status)
}

func (b *batch) hasContext(classname, file string, suites []string) bool {
	if len(b.context) != 2+len(suites) || b.context[0] != classname || b.context[1] != file {
		return false
	}
	for i, suite := range suites {
		if b.context[2+i] != suite {
			return false
		}
	}
	return true
}

func (b *batch) addContext(classname, file string, suites []string) {
	b.context = append(append(b.context[:0], classname, file), suites...)
	if len(b.context) > b.longest {
		b.longest = len(b.context)
	}
	b.numbers = append(b.numbers, C.uint64_t(len(b.context)))
	for _, part := range b.context {
		b.text = append(b.text, part...)
		b.numbers = append(b.numbers, C.uint64_t(len(part)))
	}
}

// send empties the batch into the open list of an audit.
func (b *batch) send(audit *C.jcc_audit) error {
	if len(b.numbers) == 0 {
		return nil
	}
	context := (*C.jcc_str)(C.malloc(C.size_t(b.longest) * C.sizeof_jcc_str))
	defer C.free(unsafe.Pointer(context))
	// The text must have a first byte.
	text := append(b.text, 0)
	status := C.add_cases(audit, start(text), &b.numbers[0], C.size_t(len(b.numbers)), context)
	*b = batch{text: text[:0], numbers: b.numbers[:0], context: b.context[:0]}
	return check(status)
}
