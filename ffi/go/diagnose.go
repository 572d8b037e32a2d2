package junitcollision

/*
#include <junit_collision.h>

// Go may not pass a struct that holds a Go pointer, so the options are put together here.
static jcc_status start_diagnosis(void *block, size_t size, const char *root, size_t root_len, jcc_diagnosis **diagnosis) {
    jcc_diagnosis_options options = {sizeof options, {root, root_len}, 0};
    return jcc_diagnosis_init(block, size, &options, diagnosis);
}
*/
import "C"

import (
	"context"
	"fmt"
	"io"
	"unsafe"
)

const maxFailures = 10000

// Diagnosis is what a job's output held.
type Diagnosis struct {
	Failures []Failure
	// Facts has more about each of Failures, in the same order. Only DiagnoseContext sets it.
	Facts []Facts
	// Omitted counts the failures past 10,000.
	Omitted uint64
	// TestsRun counts the cases that were not skipped.
	TestsRun uint64
	// HasReport says that a JUnit report was found with its end tag, and HasUnclosedReport that one lacks it.
	HasReport, HasUnclosedReport bool
}

// Failure is a failed or errored case, or a suite's own failure. What is unknown is empty or 0.
type Failure struct {
	Name, Classname, Message, Detail, File string
	Line, Col                              int
}

// Diagnose finds the JUnit reports in a job's output and gives their failures. Paths below root, which is absolute or
// empty, become relative.
func Diagnose(output io.Reader, root string) (*Diagnosis, error) {
	return diagnose(context.Background(), output, DiagnoseOptions{Root: root}, false)
}

// DiagnoseOptions are the settings of DiagnoseContext.
type DiagnoseOptions struct {
	// Root is as for Diagnose.
	Root string
	// ListFlaky lists flakyFailure and flakyError children as failures too.
	ListFlaky bool
}

// DiagnoseContext is Diagnose with Facts. It ends when ctx does, even while output blocks.
func DiagnoseContext(ctx context.Context, output io.Reader, options DiagnoseOptions) (*Diagnosis, error) {
	return diagnose(ctx, output, options, true)
}

func diagnose(ctx context.Context, output io.Reader, options DiagnoseOptions, withFacts bool) (*Diagnosis, error) {
	memory, err := allocate(C.uint64_t(C.jcc_diagnosis_size(maxFailures)))
	if err != nil {
		return nil, err
	}
	defer C.jcc_block_free(memory)
	var handle *C.jcc_diagnosis
	rootChars, rootLen := chars(options.Root)
	if err := check(C.start_diagnosis(memory.data, memory.size, rootChars, rootLen, &handle)); err != nil {
		return nil, err
	}
	if options.ListFlaky {
		C.jcc_diagnosis_list_flaky(handle)
	}
	feed := func(chunk []byte) bool {
		return C.jcc_diagnosis_feed(handle, unsafe.Pointer(&chunk[0]), C.size_t(len(chunk))) == C.JCC_OK
	}
	if err := readChunks(ctx, output, make([]byte, chunkSize), feed); err != nil {
		return nil, fmt.Errorf("junitcollision: reading output: %w", err)
	}
	var s C.jcc_diagnosis_summary
	if err := check(C.jcc_diagnosis_finish(handle, &s)); err != nil {
		return nil, err
	}
	failures := collect(
		func(i C.size_t, failure *C.jcc_failure) C.jcc_status {
			return C.jcc_diagnosis_failure(handle, i, failure)
		},
		func(_ C.size_t, f *C.jcc_failure) Failure {
			return Failure{text(f.name), text(f.classname), text(f.message), text(f.detail), text(f.file), int(f.line), int(f.col)}
		})
	var facts []Facts
	if withFacts {
		facts = readFacts(handle)
	}
	return &Diagnosis{failures, facts, uint64(s.omitted), uint64(s.tests_run), bool(s.has_report), bool(s.has_unclosed_report)}, nil
}
