// Package vcl finds the mistakes in a Fastly service's VCL that Fastly's compiler would refuse. It knows nothing of
// Terraform, and imports nothing of ours.
//
// Refusing valid VCL is a far worse fault than missing a mistake. So a finding is an error only where the evidence is
// certain, and a warning where it is probable. Where nothing is known, the VCL is accepted.
//
// Read service.go first, for what goes in, and finding.go, for what comes out. Then lexer.go and parser*.go turn text
// into syntax trees, assemble.go puts them together as Fastly does, and check*.go looks at what they mean.
package vcl
