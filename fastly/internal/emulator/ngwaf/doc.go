// Package ngwaf emulates the Next-Gen WAF: workspaces and what they hold, and the account's lists, signals and rules.
//
// # Where the API's behaviour is unknown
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
// # What the emulator simplifies
//
//   - Any name in capitals is accepted as a built-in signal. A list's entries are not checked against its
//     type, and the Next-Gen WAF's quotas are not enforced.
//   - A new workspace can be read at once, and the ngwaf product accepts any text as its workspace_id.
package ngwaf
