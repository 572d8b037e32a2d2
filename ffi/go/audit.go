package junitcollision

// #include <junit_collision.h>
import "C"

import (
	"runtime"
	"sync"
)

// Audit reads reports and groups their records. Add each report, call Finish, and Close it.
//
// Separate audits may run on separate goroutines. A call on an audit that is in another call, from any goroutine or
// from a reader or writer, does nothing and returns ErrOutOfOrder.
type Audit struct {
	inCall sync.Mutex
	block  C.jcc_block
	handle *C.jcc_audit
	buffer []byte
	opener opener
	pacer  pacer
}

// NewAudit starts an audit with a random hash seed.
func NewAudit(options Options) (*Audit, error) {
	native, err := options.native()
	if err != nil {
		return nil, err
	}
	block, err := allocate(native.max_memory)
	if err != nil {
		return nil, err
	}
	var handle *C.jcc_audit
	if err := check(C.jcc_audit_init(block.data, block.size, &native, &handle)); err != nil {
		C.jcc_block_free(block)
		return nil, err
	}
	audit := &Audit{block: block, handle: handle, buffer: make([]byte, chunkSize)}
	runtime.SetFinalizer(audit, (*Audit).Close)
	return audit, nil
}

// use runs call with the audit to itself. The deferred unlock also keeps the finalizer away until it returns.
func (a *Audit) use(call func() error) error {
	if !a.inCall.TryLock() {
		return ErrOutOfOrder
	}
	defer a.inCall.Unlock()
	return call()
}

// Close releases the audit's memory, which otherwise waits for the garbage collector. A Result stays valid.
// It does not interrupt another call: cancel that call's context first.
func (a *Audit) Close() error {
	return a.use(func() error {
		C.jcc_block_free(a.block)
		a.block, a.handle = C.jcc_block{}, nil
		return nil
	})
}

// Finish groups the records. No report can be added afterwards.
func (a *Audit) Finish() (summary Summary, err error) {
	err = a.use(func() error {
		if err := check(C.jcc_audit_finish(a.handle)); err != nil {
			return err
		}
		summary, err = readSummary(a.handle)
		return err
	})
	return summary, err
}

// Result copies everything that a finished audit found into Go memory.
func (a *Audit) Result() (result *Result, err error) {
	err = a.use(func() error {
		result, err = readResult(a.handle)
		return err
	})
	return result, err
}
