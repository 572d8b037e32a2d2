// Package junitcollision finds JUnit XML records that share an identity, and the failed tests in a job's output.
//
// It links the installed C library statically. Run ffi/install.sh PREFIX, and set PKG_CONFIG_PATH to
// PREFIX/lib/pkgconfig.
package junitcollision

/*
#cgo pkg-config: junit-collision-static
#include <junit_collision.h>
*/
import "C"

import (
	"errors"
	"unsafe"
)

// Error is a status of the C library. It shows misuse, never a fault in a report.
type Error int

// The statuses that a Go program can cause.
const (
	ErrBlockTooSmall Error = C.JCC_ERROR_BLOCK_TOO_SMALL
	ErrBadValue      Error = C.JCC_ERROR_BAD_VALUE
	ErrOutOfOrder    Error = C.JCC_ERROR_OUT_OF_ORDER
	// ErrClosed is returned after Close.
	ErrClosed Error = C.JCC_ERROR_NULL
)

// ErrNoMemory means that the system would not give even a small block.
var ErrNoMemory = errors.New("junitcollision: out of memory")

func (e Error) Error() string {
	if e == ErrClosed {
		return "junitcollision: the audit is closed"
	}
	return "junitcollision: " + C.GoString(C.jcc_status_message(C.jcc_status(e)))
}

func check(status C.jcc_status) error {
	if status == C.JCC_OK {
		return nil
	}
	return Error(status)
}

// allocate gets C memory, because the library keeps pointers into its block, which cgo forbids for Go memory.
func allocate(size C.uint64_t) (C.jcc_block, error) {
	var block C.jcc_block
	if C.jcc_block_alloc(size, &block) != C.JCC_OK {
		return block, ErrNoMemory
	}
	return block, nil
}

func text(s C.jcc_str) string {
	return string(unsafe.Slice((*byte)(unsafe.Pointer(s.data)), s.len))
}

// chars lends the bytes of s for one call. An empty string is NULL.
func chars(s string) (*C.char, C.size_t) {
	if s == "" {
		return nil, 0
	}
	// This is unsafe.StringData, which needs Go 1.20.
	return *(**C.char)(unsafe.Pointer(&s)), C.size_t(len(s))
}

// start lends bytes, of which there is at least one, for one call.
func start(bytes []byte) *C.char { return (*C.char)(unsafe.Pointer(&bytes[0])) }

// collect converts each item of one of the library's lists.
func collect[Native, Item any](get func(C.size_t, *Native) C.jcc_status, convert func(C.size_t, *Native) Item) []Item {
	var items []Item
	var native Native
	for i := C.size_t(0); get(i, &native) == C.JCC_OK; i++ {
		items = append(items, convert(i, &native))
	}
	return items
}

func texts(get func(C.size_t, *C.jcc_str) C.jcc_status) []string {
	return collect(get, func(_ C.size_t, s *C.jcc_str) string { return text(*s) })
}
