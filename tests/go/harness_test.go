package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	jc "junitcollision"
)

var total = jc.Case{Suites: []string{"outer", "inner"}, Classname: "C", Name: "t", File: "c_test.go", Line: 7}

func TestACaseCollidesWithAReport(t *testing.T) {
	audit := started(t, jc.Options{})
	equal(t, audit.AddCases("bad", total, jc.Case{Status: "green"}), jc.ErrBadValue)
	equal(t, audit.AddCases("registry", jc.Case{}, total), nil)
	equal(t, audit.Add("a.xml", strings.NewReader(report)), nil)
	equal(t, resultOf(t, audit).Groups[0].Occurrences[0], jc.Occurrence{
		Source: "registry", Classname: "C", Name: "t", Suites: total.Suites, File: "c_test.go", Line: 7, Testcase: 2,
		Status: jc.StatusPassed,
	})
}

func TestEachCaseOfASequenceKeepsItsOwnValues(t *testing.T) {
	var want []jc.Occurrence
	audit := started(t, jc.Options{Fields: jc.FieldName})
	equal(t, audit.AddCaseSeq("registry", func(yield func(jc.Case) bool) {
		suites := []string{"outer", ""}
		for i := 0; i < 2000; i++ {
			suites[1] = strconv.Itoa(i / 3)
			test := jc.Case{Suites: suites[:1+i/50%2], Classname: strconv.Itoa(i / 7), File: strconv.Itoa(i / 11), Line: uint64(i)}
			equal(t, yield(test), true)
			want = append(want, jc.Occurrence{
				Source: "registry", Classname: test.Classname, Suites: append([]string{}, test.Suites...), File: test.File,
				Line: test.Line, Testcase: i + 1, Status: jc.StatusPassed,
			})
		}
	}), nil)
	equal(t, resultOf(t, audit).Groups[0].Occurrences, want)
}

func TestASequenceWithABadStatusIsInvalid(t *testing.T) {
	audit := started(t, jc.Options{})
	err := audit.AddCaseSeq("registry", func(yield func(jc.Case) bool) { _ = yield(total) && yield(jc.Case{Status: "green"}) })
	equal(t, errors.Is(err, jc.ErrBadValue), true)
	result := resultOf(t, audit)
	equal(t, []any{result.Verdict, result.Diagnostics[0].Code}, []any{jc.Invalid, "INPUT_ERROR"})
}

func TestMissingTestsAreListed(t *testing.T) {
	const plan = `<testsuite name="s"><testcase classname="C" name="lost"/></testsuite>`
	plans := t.TempDir()
	equal(t, os.WriteFile(filepath.Join(plans, "plan.xml"), []byte(plan), 0o600), nil)
	for identity, want := range map[jc.Identity]jc.Missing{
		jc.SuiteClassName: {Classname: "C", Name: "lost", Suites: []string{"s"}},
		jc.TestRail:       {ConsumerKey: "C.lost"},
	} {
		audit := started(t, jc.Options{Identity: identity})
		equal(t, audit.ExpectFiles(context.Background(), plans), nil)
		equal(t, audit.Expect(context.Background(), "again.xml", strings.NewReader(plan)), nil)
		equal(t, audit.ExpectCases("registry", total), nil)
		equal(t, audit.AddCases("run", total), nil)
		result := resultOf(t, audit)
		equal(t, []any{result.Verdict, result.MissingTests, result.Missing}, []any{jc.Issues, 1, []jc.Missing{want}})
	}
}

func TestLeastCountsAndRetriesApply(t *testing.T) {
	_, result := finished(t, jc.Options{AllowRetries: true, MinReports: 1, MinTests: 1})
	equal(t, result.Verdict, jc.Clean)
	_, result = finished(t, jc.Options{MinReports: 2})
	equal(t, result.Diagnostics[0].Code, "MISSING_REPORTS")
	_, result = finished(t, jc.Options{MinTests: 2})
	equal(t, result.Diagnostics[0].Code, "MISSING_TESTS")
}

func TestCallbacksExcuse(t *testing.T) {
	audit := started(t, jc.Options{})
	equal(t, audit.AddCases("run", total, total), nil)
	equal(t, audit.Add("a.xml", strings.NewReader(`<testsuite errors="1"><testcase name="u"/></testsuite>`)), nil)
	resultOf(t, audit)
	func() {
		defer func() { equal(t, recover(), "in the callback") }()
		_, _ = audit.Excuse(func(jc.Group) bool { panic("in the callback") })
	}()
	summary, err := audit.ExcuseDiagnostics(func(found jc.Finding) bool { return found.Source == "a.xml" })
	equal(t, []any{summary.Verdict, err}, []any{jc.Issues, nil})
	summary, err = audit.Excuse(func(group jc.Group) bool { return group.Occurrences[1].File == "c_test.go" })
	equal(t, []any{summary.Verdict, err}, []any{jc.Clean, nil})
	result, _ := audit.Result()
	equal(t, []any{result.Diagnostics[0].ShownBy, result.Diagnostics[0].Excused}, []any{"counter", true})

	hiding, _ := finished(t, jc.Options{})
	summary, err = hiding.Excuse(func(jc.Group) bool { return true })
	equal(t, []any{summary.Verdict, err}, []any{jc.Issues, nil})
}
