package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	jc "junitcollision"
	"junitcollision/junittest"
)

const report = `<testsuite name="s"><testcase classname="C" name="t"><failure message="no">at /ci/a_test.go:7</failure></testcase>
<testcase classname="C" name="t"/>&</testsuite>`

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
}

func finished(t *testing.T, options jc.Options) (*jc.Audit, *jc.Result) {
	t.Helper()
	audit := started(t, options)
	equal(t, audit.Add("a.xml", iotest.DataErrReader(iotest.OneByteReader(strings.NewReader(report)))), nil)
	return audit, resultOf(t, audit)
}

func TestResultsAreStructs(t *testing.T) {
	for i := 0; i < 4; i++ {
		t.Run("in parallel", func(t *testing.T) {
			t.Parallel()
			audit, result := finished(t, jc.Options{Identity: jc.SuiteClassName})
			equal(t, audit.Close(), nil)
			suites := []string{"s"}
			equal(t, result.Groups, []jc.Group{{
				Code: "CONFLICTING_OUTCOMES", Classname: "C", Name: "t", Suites: suites,
				Outcomes: []jc.Status{jc.StatusFailure, jc.StatusPassed}, PotentialHiddenFailure: true, FailsAudit: true,
				Occurrences: []jc.Occurrence{
					{Source: "a.xml", Classname: "C", Name: "t", Suites: suites, Line: 1, Testcase: 1, Status: jc.StatusFailure},
					{Source: "a.xml", Classname: "C", Name: "t", Suites: suites, Line: 2, Testcase: 2, Status: jc.StatusPassed},
				},
			}})
			equal(t, result.Files, []jc.File{{Source: "a.xml", Parsed: true, Bytes: uint64(len(report)), Cases: 2}})
			equal(t, []any{result.Verdict, result.Summary.Testcases, result.Notes[0].Code}, []any{jc.Issues, 2, "INVALID_XML"})
		})
	}
}

func TestOptionsApply(t *testing.T) {
	_, result := finished(t, jc.Options{Identity: jc.TestRail, Scope: jc.ScopeFile})
	group := result.Groups[0]
	equal(t, []string{group.Source, group.ConsumerKey, group.ConsumerKeySHA256}, []string{"a.xml", "C.t", fmt.Sprintf("%x", sha256.Sum256([]byte("C.t")))})
	_, result = finished(t, jc.Options{Fields: jc.FieldSuite | jc.FieldFile})
	equal(t, []string{result.Groups[0].Suite, result.Groups[0].Name}, []string{"s", ""})
	_, result = finished(t, jc.Options{MaxCases: 1})
	equal(t, result.Diagnostics[0].Code, "CASE_LIMIT")
	_, result = finished(t, jc.Options{Strict: true})
	equal(t, result.Verdict, jc.Invalid)
}

type writerFunc func() error

func (f writerFunc) Write(p []byte) (int, error) { return len(p), f() }

func TestErrors(t *testing.T) {
	_, err := jc.NewAudit(jc.Options{Scope: 9})
	equal(t, err, jc.ErrBadValue)
	_, err = jc.NewAudit(jc.Options{MaxMemory: 100})
	equal(t, err, jc.ErrBlockTooSmall)
	_, err = jc.AuditFiles(jc.Options{}, "no such file")
	equal(t, errors.Is(err, os.ErrNotExist), true)

	audit, _ := finished(t, jc.Options{})
	equal(t, audit.Add("late.xml", strings.NewReader(report)), jc.ErrOutOfOrder)
	equal(t, audit.WriteJSON(writerFunc(func() error { return io.ErrClosedPipe })), io.ErrClosedPipe)
	equal(t, audit.WriteText(writerFunc(audit.Close)), jc.ErrOutOfOrder)
	func() {
		defer func() { equal(t, recover(), "in the writer") }()
		_ = audit.WriteText(writerFunc(func() error { panic("in the writer") }))
	}()
	equal(t, []error{audit.WriteText(io.Discard), audit.Close(), audit.Close(), audit.WriteText(io.Discard)}, []error{nil, nil, nil, jc.ErrClosed})
}

func TestDiagnose(t *testing.T) {
	diagnosis, err := jc.Diagnose(strings.NewReader("noise "+report), "/ci")
	equal(t, err, nil)
	failure := jc.Failure{Name: "t", Classname: "C", Message: "no", Detail: "at /ci/a_test.go:7", File: "a_test.go", Line: 7}
	equal(t, diagnosis, &jc.Diagnosis{Failures: []jc.Failure{failure}, TestsRun: 2, HasReport: true})

	flaky := strings.NewReader(strings.ReplaceAll(report, "failure", "flakyFailure"))
	diagnosis, err = jc.DiagnoseContext(context.Background(), flaky, jc.DiagnoseOptions{Root: "/ci", ListFlaky: true})
	equal(t, err, nil)
	facts := diagnosis.Facts[0]
	place := jc.Candidate{Path: "a_test.go", Line: 7, Exact: true, Test: true}
	equal(t, []any{facts.Flaky, facts.Suites, facts.Candidates}, []any{true, []string{"s"}, []jc.Candidate{place}})
}

type recorder struct {
	testing.TB
	said string
}

func (r *recorder) Error(args ...any) { r.said += fmt.Sprint(args...) }

func TestHelper(t *testing.T) {
	examples := os.Getenv("EXAMPLES")
	if examples == "" {
		examples = "../../examples"
	}
	junittest.Check(t, jc.Options{}, examples+"/unique-*.xml")
	for pattern, want := range map[string]string{examples + "/shards/*.xml": "rounds_total", "none/*.xml": "INPUT_ERROR"} {
		failing := &recorder{TB: t}
		junittest.Check(failing, jc.Options{}, pattern)
		equal(t, strings.Contains(failing.said, want), true)
	}
}
