package shim

import (
	"encoding/json"

	"terraform-provider-fastly/fastly/internal/service"
)

// privateKey is our member of the private state's JSON object. The other members are the SDK's.
const privateKey = "fastly"

// decodePrivate treats unreadable private state as empty, which only costs a full refresh.
func decodePrivate(private []byte) (decoded service.PrivateState) {
	var members map[string]json.RawMessage
	if json.Unmarshal(private, &members) != nil || json.Unmarshal(members[privateKey], &decoded) != nil {
		return service.PrivateState{}
	}
	return decoded
}

// encodePrivate adds the call's private state to the SDK's.
func (c *Call) encodePrivate(private []byte) []byte {
	var members map[string]any
	if json.Unmarshal(private, &members) != nil || members == nil {
		members = map[string]any{}
	}
	members[privateKey] = c.Private
	if c.err == nil {
		private, c.err = json.Marshal(members)
	}
	return private
}
