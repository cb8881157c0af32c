// Package contents decides when data that belongs to no service version may be deleted: items, entries, secrets and the
// VCL of dynamic snippets. No rollback brings that data back, so it is deleted only after its successor is written, only
// when live traffic can do without it, and never while another resource in the run declares it.
//
// A "container" is the dictionary, ACL, snippet or store that holds the data. Read tracker.go first, then run.go.
package contents
