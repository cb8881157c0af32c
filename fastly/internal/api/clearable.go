package api

import "encoding/json"

// Clearable is a string that is sent as null when it is empty, because null is what clears a member in the newer APIs.
// A wire struct holds a pointer to one, which is nil if the request leaves the member out.
type Clearable string

// MarshalJSON writes an empty string as null.
func (c Clearable) MarshalJSON() ([]byte, error) {
	if c == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(c))
}

// Text returns an empty string for a member that a reply left out.
func (c *Clearable) Text() string {
	if c == nil {
		return ""
	}
	return string(*c)
}
