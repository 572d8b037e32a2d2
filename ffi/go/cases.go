package junitcollision

// #include <junit_collision.h>
import "C"

// Case is a test as a harness knows it.
type Case struct {
	// Suites are those around it, outermost first.
	Suites          []string
	Classname, Name string
	// Status is StatusPassed if it is empty.
	Status Status
	File   string
	Line   uint64
}

// AddCases adds a harness's own cases, which count as one report named source.
func (a *Audit) AddCases(source string, cases ...Case) error {
	return a.use(func() error { return a.addSlice(input{path: source}, cases) })
}

// AddCaseSeq is AddCases for an iter.Seq, which spares a large harness the slice. A case with an unknown status ends
// the list with ErrBadValue and an INPUT_ERROR diagnostic, since those before it have been added.
func (a *Audit) AddCaseSeq(source string, cases func(yield func(Case) bool)) error {
	return a.use(func() error { return a.addSeq(input{path: source}, cases) })
}

// ExpectCases adds cases that the run must have a record of.
func (a *Audit) ExpectCases(source string, cases ...Case) error {
	return a.use(func() error { return a.addSlice(input{path: source, expected: true}, cases) })
}

// bit is 0 for what is no status.
func (s Status) bit() C.uint64_t {
	switch s {
	case StatusPassed, "":
		return C.JCC_OUTCOME_PASSED
	case StatusFailure:
		return C.JCC_OUTCOME_FAILURE
	case StatusError:
		return C.JCC_OUTCOME_ERROR
	case StatusSkipped:
		return C.JCC_OUTCOME_SKIPPED
	}
	return 0
}

// addSlice adds all of cases, or none.
func (a *Audit) addSlice(list input, cases []Case) error {
	for i := range cases {
		if cases[i].Status.bit() == 0 {
			return ErrBadValue
		}
	}
	return a.addSeq(list, func(yield func(Case) bool) {
		for i := 0; i < len(cases) && yield(cases[i]); i++ {
		}
	})
}

func (a *Audit) addSeq(list input, cases func(yield func(Case) bool)) error {
	source, sourceLen := chars(list.path)
	if err := check(C.jcc_audit_begin_cases(a.handle, source, sourceLen, nil, 0, list.flags())); err != nil {
		return err
	}
	var pending batch
	var failure error
	cases(func(test Case) bool {
		pending.add(test.Classname, test.File, test.Suites, test.Name, test.Line, test.Status.bit())
		if failure == nil && pending.isFull() {
			failure = pending.send(a.handle)
		}
		return failure == nil
	})
	if failure == nil {
		failure = pending.send(a.handle)
	}
	if err := check(C.jcc_audit_end_cases(a.handle)); err != nil || failure == nil {
		return err
	}
	// Each source needs a name of its own.
	return a.refuse(list.at(list.path+" (the rest)"), failure)
}
