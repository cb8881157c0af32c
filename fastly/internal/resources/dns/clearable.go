package dns

import (
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// clearable is a string that is sent as null when it is empty, because null is what clears a member in the DNS API.
type clearable string

func (c clearable) MarshalJSON() ([]byte, error) {
	if c == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(c))
}

// ifChanged returns the value to send for an argument, or nil if the request should leave the member out.
func ifChanged(d *schema.ResourceData, name string) *clearable {
	if !d.HasChange(name) {
		return nil
	}
	return new(clearable(d.Get(name).(string)))
}

// text returns an empty string for a member that a reply left out.
func (c *clearable) text() string {
	if c == nil {
		return ""
	}
	return string(*c)
}
