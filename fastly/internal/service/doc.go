// Package service is the engine behind the service resources. It plans, refreshes and applies a Fastly service as plain
// Go values, and knows nothing of Terraform. Read engine.go first, then model_state.go and apply.go.
//
// The files are grouped by their names:
//
//   - model_*: the values that every phase uses, and the diff between two sets of blocks.
//   - check_*: the checks of a configuration, and the service as input for package vcl. They send no request.
//   - planner*: the blocks that state will hold after an apply.
//   - version_*: the requests that read and write the objects of one version.
//   - plan.go, plan_*, refresh.go, apply* and destroy.go: the phases.
//   - contents*, domains.go, outside_*, products_*, unfinished_* and the rest: one subject each, across the phases.
//   - pinned*: the resources that manage one object in a version that the configuration names by number.
//
// A kind is one type of block, such as backend, as package catalog declares it. An object is one block of a kind.
package service
