// Package user emulates the account's users, invitations and service authorizations.
//
// # Where the API's behaviour is unknown
//
//   - A login is stored in lower case.
//   - Repeating an invitation or a service authorization creates a second one.
package user
