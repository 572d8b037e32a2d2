package junitcollision

// #include <junit_collision.h>
import "C"

import "hash/maphash"

// Identity says what makes two records the same test.
type Identity uint32

// The named identities.
const (
	ClassName      Identity = C.JCC_IDENTITY_CLASS_NAME
	SuiteClassName Identity = C.JCC_IDENTITY_SUITE_CLASS_NAME
	GitLab         Identity = C.JCC_IDENTITY_GITLAB
	TestRail       Identity = C.JCC_IDENTITY_TESTRAIL
)

// Fields is a set of a record's values, joined with |.
type Fields uint32

// The values that an identity can be made of.
const (
	FieldSuites    Fields = C.JCC_FIELD_SUITES
	FieldSuite     Fields = C.JCC_FIELD_SUITE
	FieldHostname  Fields = C.JCC_FIELD_HOSTNAME
	FieldFile      Fields = C.JCC_FIELD_FILE
	FieldClassname Fields = C.JCC_FIELD_CLASSNAME
	FieldName      Fields = C.JCC_FIELD_NAME
)

// Scope says which records are compared.
type Scope uint32

// All records, those of one report, or those whose source names share a directory.
const (
	ScopeAll  Scope = C.JCC_SCOPE_ALL
	ScopeFile Scope = C.JCC_SCOPE_FILE
	ScopeDir  Scope = C.JCC_SCOPE_DIR
)

// FailOn says which groups fail the audit.
type FailOn uint32

// Every group, those with different outcomes, or only those that could hide a failure.
const (
	FailOnAny      FailOn = C.JCC_FAIL_ON_ANY
	FailOnConflict FailOn = C.JCC_FAIL_ON_CONFLICT
	FailOnHidden   FailOn = C.JCC_FAIL_ON_HIDDEN
)

// Options are the settings of an audit. The zero value has the command line's defaults.
type Options struct {
	Identity Identity
	// Fields, if set, is the identity instead.
	Fields Fields
	Scope  Scope
	FailOn FailOn
	// Strict refuses what would get a note, and starts from the tight limits.
	Strict bool

	// The limits are those of the command line's --max-* flags. Zero keeps the default.
	MaxFileBytes, MaxTotalBytes, MaxCases, MaxFiles, MaxMemory uint64
	MaxDepth, MaxIdentityChars                                 uint32

	// The fewest reports with a record, and identities, that pass; under ScopeDir, for each directory.
	MinReports, MinTests uint64
	// AllowRetries excuses a group whose records differ by nothing, and whose last record does not fail.
	AllowRetries bool
}

func override[T comparable](limit *T, value T) {
	var unset T
	if value != unset {
		*limit = value
	}
}

func flag(isSet bool) C.uint32_t {
	if isSet {
		return 1
	}
	return 0
}

func (o Options) native() (C.jcc_audit_options, error) {
	var native C.jcc_audit_options
	if err := check(C.jcc_audit_options_init(flag(o.Strict), C.sizeof_jcc_audit_options, &native)); err != nil {
		return native, err
	}
	native.identity, native.fields = C.uint32_t(o.Identity), C.uint32_t(o.Fields)
	if o.Fields != 0 {
		native.identity = C.JCC_IDENTITY_FIELDS
	}
	native.scope, native.fail_on = C.uint32_t(o.Scope), C.uint32_t(o.FailOn)
	native.min_reports, native.min_tests = C.uint64_t(o.MinReports), C.uint64_t(o.MinTests)
	native.allow_retries = flag(o.AllowRetries)
	override(&native.max_file_bytes, C.uint64_t(o.MaxFileBytes))
	override(&native.max_total_bytes, C.uint64_t(o.MaxTotalBytes))
	override(&native.max_cases, C.uint64_t(o.MaxCases))
	override(&native.max_files, C.uint64_t(o.MaxFiles))
	override(&native.max_memory, C.uint64_t(o.MaxMemory))
	override(&native.max_depth, C.uint32_t(o.MaxDepth))
	override(&native.max_identity_chars, C.uint32_t(o.MaxIdentityChars))
	// A new Hash has a random seed. crypto/rand would add to every program's start-up.
	native.seed = C.uint64_t(new(maphash.Hash).Sum64())
	return native, nil
}
