package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	jc "junitcollision"
)

func written(t *testing.T, directory, name, content string) string {
	t.Helper()
	path := filepath.Join(directory, name)
	equal(t, os.WriteFile(path, []byte(content), 0o600), nil)
	return path
}

func openDescriptors(t *testing.T) int {
	entries, err := os.ReadDir("/proc/self/fd")
	equal(t, err, nil)
	return len(entries)
}

func TestFilesOfAnySizeAreReadWholeOnceAndInOrder(t *testing.T) {
	directory := t.TempDir()
	var paths []string
	var want []jc.File
	sizes := []int{1<<16 - 1, 1 << 16, 1<<16 + 1, 100, 1 << 16, 1 << 16, 1 << 17, 30000, 30000, 30000, 1 << 20}
	for i := 0; i < 50; i++ {
		size := 100
		if i < len(sizes) {
			size = sizes[i]
		}
		xml := fmt.Sprintf("<testsuite><testcase name='%d'/></testsuite>", i)
		path := written(t, directory, fmt.Sprintf("%02d.xml", i), strings.Repeat(" ", size-len(xml))+xml)
		paths = append(paths, path)
		want = append(want, jc.File{Source: path, Parsed: true, Bytes: uint64(size), Cases: 1})
	}
	before := openDescriptors(t)
	for _, named := range [][]string{paths, {directory}, append(paths, directory, paths[0], paths[2])} {
		result, err := jc.AuditFiles(jc.Options{}, named...)
		equal(t, err, nil)
		equal(t, []any{result.Verdict, result.Files}, []any{jc.Clean, want})
	}
	equal(t, openDescriptors(t), before)
}

func TestWhatCannotBeOpenedKeepsItsPlace(t *testing.T) {
	directory := t.TempDir()
	first, last := written(t, directory, "a.xml", report), written(t, directory, "b.xml", report)
	audit := started(t, jc.Options{})
	err := audit.AddFiles(context.Background(), first, "gone.xml", last+"\x00", "", last)
	equal(t, errors.Is(err, os.ErrNotExist), true)
	var parsed []bool
	for _, file := range resultOf(t, audit).Files {
		parsed = append(parsed, file.Parsed)
	}
	equal(t, parsed, []bool{true, false, false, false, true})
}

func TestANamedFileMustBeAReportEvenIfASearchFindsItFirst(t *testing.T) {
	directory := t.TempDir()
	written(t, directory, "a.xml", report)
	other := written(t, directory, "coverage.xml", "<coverage/>")
	for want, paths := range map[jc.Verdict][]string{jc.Issues: {directory}, jc.Invalid: {directory, other}} {
		result, err := jc.AuditFiles(jc.Options{}, paths...)
		equal(t, []any{result.Verdict, err}, []any{want, nil})
	}
}

func TestAPipeIsReadUntilItOrTheContextEnds(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe.xml")
	equal(t, syscall.Mkfifo(pipe, 0o600), nil)
	go func() { _ = os.WriteFile(pipe, []byte(report), 0) }()
	result, err := jc.AuditFiles(jc.Options{}, pipe)
	equal(t, []any{result.Testcases, err}, []any{2, nil})

	ctx, cancel := context.WithCancel(context.Background())
	writers := make(chan *os.File)
	go func() {
		writer, _ := os.OpenFile(pipe, os.O_WRONLY, 0)
		// This is more than a pipe holds, so the audit is reading when it returns.
		_, _ = writer.WriteString(strings.Repeat(" ", 2<<20))
		cancel()
		writers <- writer
	}()
	_, err = jc.AuditFilesContext(ctx, jc.Options{}, pipe)
	equal(t, []any{errors.Is(err, context.Canceled), (<-writers).Close()}, []any{true, nil})
}
