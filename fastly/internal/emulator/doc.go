// Package emulator is a stateful stand-in for the Fastly API. It is written from recorded traffic and
// Fastly's reference, shares no code with the provider, and keeps the API's rough edges on purpose.
// It serves no traffic and compiles no VCL: its one check of VCL is that braces balance.
//
// Any non-empty Fastly-Key is accepted, and all keys share one account. Quotas that support can
// raise (backends, domains, dictionary items, ACL entries) are off.
//
// # Where the API's behaviour is unknown
//
// A client must work under either reading, so the emulator takes the one that is harder on it:
//
//   - A condition, health check, dictionary or response object in use cannot be deleted or renamed.
//   - An update cannot detach a condition: an empty name is refused, and so is a null in place of a
//     name. Request settings and logging endpoints refuse an empty name on create too.
//   - An empty logging placement is refused; only a JSON null resets it. So it is with a rate
//     limiter's dictionary and response object.
//   - Logging endpoints of all types share one namespace. Only S3 and syslog appear in /details.
//   - A raw + in a path is a space, and a raw . or .. segment matches nothing.
//   - A repeated service name makes a second service. A service ID that never existed gives 400.
//   - Domains are stored in lower case, and an IPv6 backend address in its canonical form.
//   - A failing batch keeps the operations before the failure. An ACL refuses a repeated address.
//   - A director loses a backend that is deleted or renamed.
//   - A second main VCL is refused; only PUT .../main moves the flag.
//   - A clone gives new IDs to rate limiters, regular snippets and HTTP/3.
//   - Content sent in a versioned update of a dynamic snippet is live at once, even when empty.
//   - Changing a condition's type or a snippet's dynamic flag is refused.
//   - A Compute service refuses objects that only VCL can use, and a VCL service refuses a package.
//   - Unpaged lists come in a new order each time.
//   - A store's name is unique in its kind. A link needs a store that exists, and a store that an
//     active version links to cannot be deleted.
//   - A Compute ACL clears a prefix's host bits, and refuses to create a prefix that it has or to
//     delete one that it lacks. Its batches, and a config store's, hold 1,000 operations.
//   - Logins, versionless domains and TLS domains are stored in lower case. Only null unlinks a domain.
//   - A certificate needs its key first. A key, certificate or mutual authentication in use cannot be deleted.
//   - An activation takes a mutual authentication only in an update, and a certificate that is updated
//     without a name loses it.
//   - A domain has one subscription. Issuing activates its domains, so a change or a delete then needs
//     force. It cannot be changed while processing, renewing or failed.
//   - A repeated invitation or service authorization makes a second one.
//
// # What is pretended
//
// A TLS subscription is issued the third time that it is read by its ID; no DNS record is looked up, and
// its domains need not be on a service. No chain of trust is checked. Secrets are not kept, and cannot be
// sent encrypted. Purges are only answered. A version needs no domain, as on accounts that have only
// versionless ones.
//
// # Adding an area
//
// Write one file with a function that registers its routes, and name that function in areas. A new
// versioned kind is one entry in kinds.
package emulator
