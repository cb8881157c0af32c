// Package emulator is an in-memory stand-in for the Fastly API. Tests run the provider against it, and
// the emulator subcommand serves it to users. It is written from recordings of the real API, from Fastly's
// API reference and from what users and other clients report, and it keeps the API's inconsistencies on purpose.
// It shares no code with the provider, so that a mistake in shared code cannot make the two agree.
//
// The emulator delivers no traffic and compiles no VCL: it only checks that the braces in VCL balance.
// It accepts any Fastly-Key that is not empty, and all keys share one account. It does not enforce the
// quotas that Fastly's support can raise (backends, domains, dictionary items and ACL entries).
//
// # Files
//
// Read server.go first: it follows one request from ServeHTTP to its handler. Then read kind.go, which
// serves every versioned object. The first word of a file's name gives its group:
//
//   - server: routing, latency, the hourly write limit, the request log and injected faults.
//   - shared: what the handlers have in common, which is request bodies, fields, errors, paging,
//     JSON:API collections and plain REST collections.
//   - service: services, their details, products and purges.
//   - version: cloning, validation and activation, and what a version has at most one of, such as its
//     settings and its Compute package.
//   - kind: the objects that a version has many of, such as backends. Each type of them is a kind.
//   - entries: dictionary items and ACL entries, which have no version.
//   - store: config stores, KV stores, secret stores and Compute ACLs.
//   - tls: keys, certificates, activations, subscriptions and the other TLS objects.
//   - domain: versionless domains. The domains of a version are a kind.
//   - ngwaf: the Next-Gen WAF's workspaces and what they hold, and the account's lists, signals and rules.
//   - apisecurity: a service's operations, their tags, and discovered operations.
//   - account: the account's data, its users, invitations and service authorizations.
//   - network: Fastly's IP ranges and POPs.
//   - legacy: the routes that only the official provider's 5.x releases call.
//   - evidence: the tests that compare the emulator with the recordings and the API reference.
//
// Comments say "the classic API" for Fastly's older endpoints, such as /service, /user and config stores.
// Their errors have the shape {"msg": ..., "detail": ...}, and their writes count against an hourly limit.
//
// # Adding to the emulator
//
// For a new area of the API, write a function that registers its routes, in a file whose name starts with
// the area. Then add that function to routeGroups in server_router.go. For a new type of versioned object,
// declare a kind and add it to kinds in kind_all.go. For a plain REST collection, declare a restCollection,
// as ngwaf_protections.go does, and add its addRoutes to routeGroups.
//
// # Where the API's behaviour is unknown
//
// Where none of those sources says what the API does, a client has to work with any of the possible
// behaviours. The emulator therefore chooses the one that is harder on the client.
//
// Services and requests:
//
//   - In a path, an unescaped + is read as a space, and an unescaped . or .. segment matches no route.
//   - Creating a service with a name that is in use creates a second service.
//   - A request for a service ID that never existed gets status 400.
//   - A list that is not paged comes in a different order each time.
//   - When an operation in a batch fails, the operations before it stay applied.
//   - Staging a locked version is refused with status 422.
//
// Versioned objects:
//
//   - An object cannot be renamed or deleted while another refers to it. A condition can be deleted, and the
//     version is then invalid until nothing refers to it.
//   - An update can detach only a header's request condition and a logging endpoint's condition, and only with
//     an empty name. Request settings and logging endpoints refuse an empty name on create.
//   - Only a JSON null clears a rate limiter's dictionary or response object. It does not clear a Google
//     account_name.
//   - A logging endpoint's name must be unique across all types of endpoint. Only S3 and syslog endpoints
//     appear in /details.
//   - Domains are stored in lower case, and a backend's IPv6 address is stored in its canonical form.
//   - A backend is removed from its directors when it is renamed.
//   - A second main VCL is refused. Only PUT .../main makes another VCL the main one.
//   - Cloning a version gives new IDs to its regular snippets and its HTTP/3 setting.
//   - When a dynamic snippet is updated through a version, any content that is sent goes live at once,
//     even if it is empty.
//   - Changing a snippet's dynamic flag is refused.
//   - A Compute service refuses objects that only VCL can use, and a VCL service refuses a package.
//
// ACLs and stores:
//
//   - An ACL refuses an entry for an address that it already has.
//   - A 404 for a KV store, a secret store or a Compute ACL has no body.
//   - A store's name must be unique among the stores of its type.
//   - A resource link needs a store that exists, and a store cannot be deleted while an active version
//     links to it.
//   - A Compute ACL clears the host bits of a prefix. It refuses to create a prefix that it already has,
//     or to delete one that it does not have.
//   - A batch for a Compute ACL or a config store holds at most 1,000 operations.
//
// Alerts, integrations and dashboards:
//
//   - An update keeps a member that it leaves out or sends as null.
//   - An update of an alert cannot name its source or service. An ignore_below of 0 is refused.
//   - An update merges an integration's config. A key is withheld unless a recording shows it in a reply.
//   - An integration's config must have the keys of its type, and no others.
//   - A dashboard's items cannot share an ID.
//
// The Next-Gen WAF:
//
//   - The list of workspaces counts its pages from 0. The lists of rules and virtual patches count from 1,
//     and refuse page 0. A page holds at most 100 objects, whatever the limit.
//   - The lists of signals, thresholds, alerts and redactions ignore the page parameter, and lower a limit
//     above 1,000 to that.
//   - An update keeps a member that it sends as null, and merges attack_signal_thresholds. An empty
//     client_ip_headers is ignored, unless Options.EmptyValuesClear is set.
//   - A workspace cannot be deleted while a service or an account rule names it. All that it holds is
//     deleted with it.
//   - A list's entries are sorted, and repeated entries are dropped.
//   - A reference_id drops every character but ASCII letters, digits and hyphens. A second list or signal
//     with the same reference_id is refused, and so is a second redaction with the same field and type.
//   - The scope that is sent for an account signal is ignored, so the signal applies to every workspace.
//   - A list or a signal cannot be deleted while a rule names it, and the first attempt after that is
//     refused too.
//   - Every write of a rule needs a scope, whose workspaces must exist and come back in any order. A rule's
//     type cannot be changed, and an empty group_operator or request_logging keeps the present value.
//   - A custom signal must exist before a rule or a threshold names it.
//   - A workspace's list of rules includes the account rules that apply to the workspace.
//   - An update of an alert ignores its type and its description.
//
// API security:
//
//   - A deleted service gets status 404.
//   - Repeating an operation or a tag creates a second one.
//   - An operation's tags must exist, and a tag cannot be deleted while an operation has it.
//
// TLS, domains and users:
//
//   - Logins and versionless domains are stored in lower case.
//   - Only a null service_id unlinks a versionless domain from its service.
//   - A certificate's private key must be uploaded before the certificate.
//   - A private key, certificate or mutual authentication cannot be deleted while it is in use.
//   - A TLS activation loses its mutual authentication when an update leaves that out.
//   - A certificate loses its name when an update leaves the name out.
//   - A domain can belong to only one TLS subscription.
//   - Issuing a subscription activates its domains, so changing or deleting it then needs force=true.
//   - A subscription cannot be changed while it is processing, renewing or failed, except to retry one
//     that failed.
//   - Repeating an invitation or a service authorization creates a second one.
//
// # What the emulator simplifies
//
//   - A TLS subscription stays pending until a client polls it, as tls_subscription_issue.go explains. No DNS
//     record is looked up, and its domains need not be on a service.
//   - The routes of the official 5.x releases answer as they did in 2021 and 2024. Fastly may have removed them.
//   - A certificate's chain of trust is not checked.
//   - The values of secrets are not kept, and cannot be sent encrypted.
//   - No alert fires, no mailing list is confirmed, and their lists ignore the sort parameter.
//   - Any name in capitals is accepted as a built-in signal. A list's entries are not checked against its
//     type, and the Next-Gen WAF's quotas are not enforced.
//   - A new workspace can be read at once, and the ngwaf product accepts any text as its workspace_id.
//   - Operations are discovered only through Server.DiscoverOperation.
//   - A purge is answered, but has no effect.
//   - Any text is accepted as a shield, because the emulator does not have Fastly's list of POPs.
//   - Image Optimizer can be enabled once every backend of the active or the latest version has a shield.
//     Fastly may look only at the active version.
package emulator
