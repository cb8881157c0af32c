// Package rest has what the emulator's areas share: the router, the request that is being served, the account that
// holds the data, fields, errors, paging, and two declared forms of collection. A [Collection] is a plain REST one, and an
// [EntityKind] is a JSON:API one. The package imports no area.
//
// # Where the API's behaviour is unknown
//
//   - In a path, an unescaped + is read as a space, and an unescaped . or .. segment matches no route.
//   - A list that is not paged comes in a different order each time.
//   - When an operation in a batch fails, the operations before it stay applied.
package rest
