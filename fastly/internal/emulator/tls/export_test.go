package tls

const ReadsToIssue = readsToIssue
