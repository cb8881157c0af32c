// Package service is the engine. It refreshes, plans, applies and destroys a Fastly service as plain Go values, and knows
// nothing of Terraform.
//
// Each operation starts in the file of its name: refresh.go, plan.go and then plan_review.go, apply.go, and destroy.go.
// A version is activated in apply_release.go. Every other file has one subject, through all of those operations:
//
//   - contents*: what a dictionary, an ACL or a dynamic snippet would lose.
//   - domains: which service serves a name.
//   - outside_*: changes that were made outside the resource.
//   - products_*: the products of a service.
//   - unfinished_*: continuing in the draft of an apply that stopped.
//   - ignored_objects, shields, write_limit: the warnings of a plan about those.
package service
