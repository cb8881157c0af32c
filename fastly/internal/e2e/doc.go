// Package e2e holds the tests that drive the whole provider: the real Terraform CLI, or the built binary, against the emulator.
//
// Read service_lifecycle_test.go first. It is a typical test, and helpers_test.go has what it builds configurations from.
// A file's prefix names the resource or subcommand that it tests. The harness is package acctest.
package e2e
