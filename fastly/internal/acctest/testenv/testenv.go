// Package testenv reads the environment variables that decide which tests can run. It imports nothing of ours,
// so the tests of any package may use it.
package testenv

import (
	"os"
	"testing"
)

const (
	referenceVariable = "FASTLY_REFERENCE_DIR"
	noSkipsVariable   = "FASTLY_TEST_NO_SKIPS"
	// noReference is the value with which a checkout says that it is not meant to have the reference folder.
	noReference = "none"
)

// Skip skips a test that lacks something. With FASTLY_TEST_NO_SKIPS it fails the test, so that CI cannot pass by skipping.
func Skip(t testing.TB, format string, arguments ...any) {
	t.Helper()
	if os.Getenv(noSkipsVariable) != "" {
		t.Fatalf(format, arguments...)
	}
	t.Skipf(format, arguments...)
}

// ReferenceDir returns the folder of recorded API traffic and official schemas, which is not part of the repository.
func ReferenceDir(t testing.TB) string {
	t.Helper()
	dir := os.Getenv(referenceVariable)
	switch dir {
	case noReference:
		t.Skipf("%s is %s", referenceVariable, noReference)
	case "":
		Skip(t, "this test needs the reference folder: set %s to its path, or to %s if there is none", referenceVariable, noReference)
	}
	if _, err := os.Stat(dir); err != nil {
		t.Fatalf("%s: %v", referenceVariable, err)
	}
	return dir
}
