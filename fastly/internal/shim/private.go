package shim

import (
	"context"
	"encoding/json"
)

// These are our members of the private state's JSON object. The other members are the SDK's.
const (
	privateKey = "fastly"
	// priorIDKey is only ever in a plan. Terraform plans a replacement in a second call, which has no prior state but has
	// the private state of the first.
	priorIDKey = "fastly_prior_id"
	hiddenKey  = "fastly_hidden"
)

// PrivateState returns the resource's own private state, which is the zero value if there is none. If it cannot be read, the
// call fails, because it may say which keys are someone else's.
func PrivateState[T any](ctx context.Context) (private T) {
	if c := CallFrom(ctx); c.private != nil && c.err == nil {
		c.err = json.Unmarshal(c.private, &private)
	}
	return private
}

// SetPrivateState replaces the resource's own private state. Terraform stores what an import, a refresh
// or an apply sets. What a plan sets reaches only the next call: the apply, or the second plan of a replacement.
func SetPrivateState[T any](ctx context.Context, private T) {
	if c := CallFrom(ctx); c.err == nil {
		c.private, c.err = json.Marshal(private)
	}
}

// privateMembers treats unreadable private state as empty.
func privateMembers(private []byte) (members map[string]json.RawMessage) {
	if json.Unmarshal(private, &members) != nil || members == nil {
		return map[string]json.RawMessage{}
	}
	return members
}

// stripPrivate takes our members out of the private state, and returns the rest for the SDK, which would copy ours several times.
func (c *Call) stripPrivate(private []byte) []byte {
	members := privateMembers(private)
	c.private = members[privateKey]
	if id := members[priorIDKey]; id != nil && c.err == nil {
		c.err = json.Unmarshal(id, &c.priorID)
	}
	if texts := members[hiddenKey]; texts != nil && c.err == nil {
		c.err = json.Unmarshal(texts, &c.hidden)
	}
	delete(members, hiddenKey)
	delete(members, privateKey)
	delete(members, priorIDKey)
	return c.marshal(members)
}

// encodePrivate adds the call's private state to the SDK's. Only a plan gives a priorID.
func (c *Call) encodePrivate(private []byte, priorID string) []byte {
	members := privateMembers(private)
	if c.private != nil {
		members[privateKey] = c.private
	}
	if c.hidden != nil {
		members[hiddenKey] = c.marshal(c.hidden)
	}
	if priorID != "" {
		members[priorIDKey] = c.marshal(priorID)
	}
	return c.marshal(members)
}

func (c *Call) marshal(value any) (encoded []byte) {
	if c.err == nil {
		encoded, c.err = json.Marshal(value)
	}
	return encoded
}
