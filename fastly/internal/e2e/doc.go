// Package e2e has a folder for each area of the tests that drive the whole provider: the real Terraform CLI, or the built binary,
// against the emulator. The comment in a folder's main_test.go says what belongs there.
//
// Read service/lifecycle_test.go first. It is a typical test. The harness is package acctest, and the configurations that
// several areas use are in acctest/site and acctest/fixture.
package e2e
