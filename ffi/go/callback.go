package junitcollision

/*
#include <junit_collision.h>

extern int junitcollisionWrite(void *context, char *data, size_t len);
extern bool junitcollisionGroup(void *context, size_t index, jcc_group *group);
extern bool junitcollisionFinding(void *context, jcc_finding *finding);
*/
import "C"

import (
	"io"
	"runtime/cgo"
	"unsafe"
)

// WriteJSON streams the command line's JSON result of a finished audit.
func (a *Audit) WriteJSON(w io.Writer) error {
	return a.stream(w, func(context unsafe.Pointer) C.jcc_status {
		return C.jcc_audit_write_json(a.handle, C.jcc_write_fn(C.junitcollisionWrite), context)
	})
}

// WriteText streams the command line's text result of a finished audit.
func (a *Audit) WriteText(w io.Writer) error {
	return a.stream(w, func(context unsafe.Pointer) C.jcc_status {
		return C.jcc_audit_write_text(a.handle, 0, C.jcc_write_fn(C.junitcollisionWrite), context)
	})
}

// Excuse keeps the groups that isKnown picks from failing a finished audit, and gives the new verdict. They stay
// listed. A group that could hide a failure is never offered.
func (a *Audit) Excuse(isKnown func(Group) bool) (Summary, error) {
	decide := func(index C.size_t, group unsafe.Pointer) bool {
		return isKnown(readGroup(a.handle, index, (*C.jcc_group)(group)))
	}
	return a.excuse(decide, func(context unsafe.Pointer) C.jcc_status {
		return C.jcc_audit_excuse(a.handle, C.jcc_excuse_fn(C.junitcollisionGroup), context)
	})
}

// ExcuseDiagnostics does the same for the diagnostics that a baseline can excuse: a record that is both skipped and
// failed, and a failure that only a report's counters claim.
func (a *Audit) ExcuseDiagnostics(isKnown func(Finding) bool) (Summary, error) {
	decide := func(_ C.size_t, finding unsafe.Pointer) bool {
		return isKnown(readFinding(0, (*C.jcc_finding)(finding)))
	}
	return a.excuse(decide, func(context unsafe.Pointer) C.jcc_status {
		return C.jcc_audit_excuse_diagnostics(a.handle, C.jcc_excuse_diagnostic_fn(C.junitcollisionFinding), context)
	})
}

func (a *Audit) excuse(decide callback, call func(context unsafe.Pointer) C.jcc_status) (summary Summary, err error) {
	err = a.use(func() error {
		if err := withCallback(decide, call); err != nil {
			return err
		}
		summary, err = readSummary(a.handle)
		return err
	})
	return summary, err
}

func (a *Audit) stream(w io.Writer, call func(context unsafe.Pointer) C.jcc_status) error {
	var failure error
	write := func(size C.size_t, data unsafe.Pointer) bool {
		a.pacer.step()
		_, failure = w.Write(unsafe.Slice((*byte)(data), size))
		return failure == nil
	}
	err := a.use(func() error { return withCallback(write, call) })
	if failure != nil {
		return failure
	}
	return err
}

// callback takes an index or a length, and what the library points to.
type callback func(C.size_t, unsafe.Pointer) bool

// withCallback runs call with a context that leads to back. A panic in back waits until the library has returned.
func withCallback(back callback, call func(context unsafe.Pointer) C.jcc_status) error {
	var panicked any
	handle := cgo.NewHandle(callback(func(number C.size_t, data unsafe.Pointer) bool {
		if panicked != nil {
			return false
		}
		defer func() { panicked = recover() }()
		return back(number, data)
	}))
	defer handle.Delete()
	status := call(unsafe.Pointer(&handle))
	if panicked != nil {
		panic(panicked)
	}
	return check(status)
}

func callbackOf(context unsafe.Pointer) callback { return (*cgo.Handle)(context).Value().(callback) }

//export junitcollisionWrite
func junitcollisionWrite(context unsafe.Pointer, data *C.char, size C.size_t) C.int {
	if callbackOf(context)(size, unsafe.Pointer(data)) {
		return 0
	}
	return 1
}

//export junitcollisionGroup
func junitcollisionGroup(context unsafe.Pointer, index C.size_t, group *C.jcc_group) C.bool {
	return C.bool(callbackOf(context)(index, unsafe.Pointer(group)))
}

//export junitcollisionFinding
func junitcollisionFinding(context unsafe.Pointer, finding *C.jcc_finding) C.bool {
	return C.bool(callbackOf(context)(0, unsafe.Pointer(finding)))
}
