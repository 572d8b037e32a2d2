package junitcollision

/*
#include <junit_collision.h>

// Feeds a chunk, and returns whether more is wanted.
static bool feed_report(jcc_audit *audit, const char *chunk, size_t size) {
    bool wants_more = false;
    return jcc_audit_feed(audit, chunk, size) == JCC_OK && jcc_audit_wants_more(audit, &wants_more) == JCC_OK && wants_more;
}
*/
import "C"

import (
	"context"
	"fmt"
	"io"
)

// input names a report.
type input struct {
	path string
	// directory is its population under ScopeDir, or empty for that of its path.
	directory string
	// walked says that only the search of a directory found it.
	walked   bool
	expected bool
}

func (i input) at(path string) input {
	i.path = path
	return i
}

func (i input) flags() C.uint32_t {
	return flag(i.walked)*C.JCC_REPORT_OPTIONAL | flag(i.expected)*C.JCC_REPORT_EXPECTED
}

func (a *Audit) begin(report input) error {
	source, sourceLen := chars(report.path)
	directory, directoryLen := chars(report.directory)
	return check(C.jcc_audit_begin_as(a.handle, source, sourceLen, directory, directoryLen, report.flags()))
}

func (a *Audit) read(ctx context.Context, report input, r io.Reader) error {
	if err := a.begin(report); err != nil {
		return err
	}
	err := readChunks(ctx, r, a.buffer, func(chunk []byte) bool {
		a.pacer.step()
		return bool(C.feed_report(a.handle, start(chunk), C.size_t(len(chunk))))
	})
	if err == nil {
		return check(C.jcc_audit_end(a.handle))
	}
	if ctx.Err() != nil {
		// A read that was given up may still fill the old buffer.
		a.buffer = make([]byte, chunkSize)
	}
	return a.fail(report, err)
}

// refuse records a report that will not be read.
func (a *Audit) refuse(report input, cause error) error {
	if err := a.begin(report); err != nil {
		return err
	}
	return a.fail(report, cause)
}

func (a *Audit) fail(report input, cause error) error {
	reason, reasonLen := chars(cause.Error())
	if _, isNote := cause.(note); isNote {
		return check(C.jcc_audit_skip(a.handle, reason, reasonLen))
	}
	C.jcc_audit_fail(a.handle, reason, reasonLen)
	return fmt.Errorf("junitcollision: reading %s: %w", report.path, cause)
}
