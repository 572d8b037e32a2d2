package junitcollision

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"os"
	"path/filepath"
)

// fileReader reads the paths of one call into an audit, each file once.
type fileReader struct {
	ctx   context.Context
	audit *Audit
	paths []string
	seen  map[fileID]bool
	// named holds the files that paths name. Only a search needs it, so it is nil until then.
	named map[fileID]bool
	err   error
}

func readFiles(ctx context.Context, audit *Audit, paths []string, expected bool) error {
	r := fileReader{ctx: ctx, audit: audit, paths: paths, seen: make(map[fileID]bool, len(paths))}
	r.readAll(input{expected: expected}, paths)
	return r.err
}

// keep remembers the first error, unless the end of the context overrules it.
func (r *fileReader) keep(err error) {
	if err != nil && (r.err == nil || r.ctx.Err() != nil) {
		r.err = err
	}
}

// readAll reads paths, each as report says.
func (r *fileReader) readAll(report input, paths []string) {
	var content bytes.Buffer
	for len(paths) > 0 {
		if err := r.ctx.Err(); err != nil {
			r.keep(r.audit.refuse(report.at(paths[0]), err))
			return
		}
		small, next, err := r.audit.opener.openSome(paths)
		for i, file := range small {
			content = *bytes.NewBuffer(file.content)
			r.keep(r.readOnce(report.at(paths[i]), file.id, &content))
		}
		paths = paths[len(small):]
		if err != nil {
			r.keep(r.audit.refuse(report.at(paths[0]), err))
			paths = paths[1:]
		} else if next != nil {
			r.keep(r.readOpen(report.at(paths[0]), next))
			paths = paths[1:]
		}
	}
}

func (r *fileReader) readOpen(report input, file *os.File) error {
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return r.audit.refuse(report, err)
	case info.IsDir():
		r.search(report)
		return nil
	case info.Mode().IsRegular():
		return r.readOnce(report, idOf(info), regularFile{file})
	}
	return r.readOnce(report, idOf(info), file)
}

func (r *fileReader) readOnce(report input, id fileID, content io.Reader) error {
	if r.seen[id] {
		return nil
	}
	r.seen[id] = true
	report.walked = report.walked && !r.named[id]
	if !hasEnding(report.path, ".gz") {
		return r.audit.read(r.ctx, report, content)
	}
	unpacked, err := gzip.NewReader(content)
	if err != nil {
		return r.audit.refuse(report, err)
	}
	if _, mayBlock := content.(*os.File); mayBlock {
		return r.audit.read(r.ctx, report, unpacked)
	}
	return r.audit.read(r.ctx, report, regularFile{unpacked})
}

func (r *fileReader) search(root input) {
	if r.named == nil {
		r.named = map[fileID]bool{}
		for _, path := range r.paths {
			// A path that fails here is reported in its turn.
			if info, err := os.Stat(path); err == nil {
				r.named[idOf(info)] = true
			}
		}
	}
	report := input{directory: filepath.Clean(root.path), walked: true, expected: root.expected}
	var pending []string
	for _, met := range walk(r.ctx, root.path) {
		if met.problem == nil {
			pending = append(pending, met.path)
			continue
		}
		r.readAll(report, pending)
		pending = nil
		r.keep(r.audit.refuse(report.at(met.path), met.problem))
	}
	r.readAll(report, pending)
}
