package junitcollision

import (
	"context"
	"io"
)

// Add reads a report, which source names in the results. An invalid report is no error here: it gets a diagnostic.
// An error from r is returned, and also becomes an INPUT_ERROR diagnostic.
func (a *Audit) Add(source string, r io.Reader) error {
	return a.AddContext(context.Background(), source, r)
}

// AddContext is Add that ends when ctx does, even while r blocks. That is an INPUT_ERROR too.
func (a *Audit) AddContext(ctx context.Context, source string, r io.Reader) error {
	return a.use(func() error { return a.read(ctx, input{path: source}, r) })
}

// AddFile adds the report at path, or those below it if it is a directory.
func (a *Audit) AddFile(path string) error { return a.AddFiles(context.Background(), path) }

// AddFiles adds the reports at paths, in that order. Paths that lead to one file count once.
//
// A directory is searched as on the command line: at any depth, for .xml and .junit files, with or without .gz. Other
// XML in it is left out with a note, and it is one population under ScopeDir.
//
// What cannot be read becomes an INPUT_ERROR diagnostic, and the first such error is returned.
func (a *Audit) AddFiles(ctx context.Context, paths ...string) error {
	return a.use(func() error { return readFiles(ctx, a, paths, false) })
}

// Expect reads a report of tests that the run must have a record of: that of a dry run, say, or of the last green run.
// Expected reports are pooled, never collide, and add only Missing to the result.
func (a *Audit) Expect(ctx context.Context, source string, r io.Reader) error {
	return a.use(func() error { return a.read(ctx, input{path: source, expected: true}, r) })
}

// ExpectFiles reads expected reports, as AddFiles reads the run's.
func (a *Audit) ExpectFiles(ctx context.Context, paths ...string) error {
	return a.use(func() error { return readFiles(ctx, a, paths, true) })
}

// AuditFiles audits the reports at paths, as AddFiles reads them.
func AuditFiles(options Options, paths ...string) (*Result, error) {
	return AuditFilesContext(context.Background(), options, paths...)
}

// AuditFilesContext is AuditFiles that ends when ctx does.
func AuditFilesContext(ctx context.Context, options Options, paths ...string) (*Result, error) {
	audit, err := NewAudit(options)
	if err != nil {
		return nil, err
	}
	defer audit.Close()
	if err := audit.AddFiles(ctx, paths...); err != nil {
		return nil, err
	}
	if _, err := audit.Finish(); err != nil {
		return nil, err
	}
	return audit.Result()
}
