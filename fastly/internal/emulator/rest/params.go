package rest

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/url"
	"strings"
)

// Param is one member of a request body. An array or object is kept as JSON text.
type Param struct {
	Text string
	Null bool
	// Number records that the value was sent as a JSON number, because some replies then repeat it as one.
	Number bool
}

// Params is a parsed request body. It looks the same whether the body was a form or JSON, so that handlers
// need not tell them apart.
type Params map[string]Param

// UnmarshalJSON keeps a member of any JSON type as text.
func (p *Param) UnmarshalJSON(raw []byte) error {
	switch first := raw[0]; first {
	case '"':
		return json.Unmarshal(raw, &p.Text)
	case 'n':
		p.Null = true
	default:
		p.Text, p.Number = string(raw), startsJSONNumber(first)
	}
	return nil
}

func startsJSONNumber(first byte) bool { return first == '-' || ('0' <= first && first <= '9') }

// IsEmptyString tells an empty string from null. It is also true of a member that was not sent.
func (p Param) IsEmptyString() bool { return p.Text == "" && !p.Null }

// Has reports whether the body has the member, even as null.
func (p Params) Has(name string) bool {
	_, sent := p[name]
	return sent
}

// DropNulls drops the members that were sent as null. What a null does is unknown, and ignoring it is harder on a client.
func (p Params) DropNulls() {
	maps.DeleteFunc(p, func(_ string, value Param) bool { return value.Null })
}

func parseParams(mediaType string, body []byte) (Params, error) {
	if !strings.HasSuffix(mediaType, "json") || len(bytes.TrimSpace(body)) == 0 {
		return parseForm(string(body))
	}
	var parsed Params
	err := json.Unmarshal(body, &parsed)
	return parsed, err
}

// parseForm reads name[]=x as an array and name[member]=x as an object.
func parseForm(body string) (Params, error) {
	form, err := url.ParseQuery(body)
	if err != nil {
		return nil, err
	}
	parsed := Params{}
	objects := map[string]map[string]string{}
	for key, values := range form {
		last := values[len(values)-1]
		name, member, nested := strings.Cut(strings.TrimSuffix(key, "]"), "[")
		switch {
		case !nested:
			parsed[key] = Param{Text: last}
		case member == "":
			parsed[name] = Param{Text: string(MustJSON(values))}
		case objects[name] == nil:
			objects[name] = map[string]string{member: last}
		default:
			objects[name][member] = last
		}
	}
	for name, members := range objects {
		parsed[name] = Param{Text: string(MustJSON(members))}
	}
	return parsed, nil
}

const maxBatchOperations = 1000

// RunBatch applies, in order, the operations that the body lists under the given member. When one fails, the
// operations before it stay applied.
func (p Params) RunBatch(member string, apply func(op string, sent Params) error) (any, error) {
	var operations []Params
	if json.Unmarshal([]byte(p[member].Text), &operations) != nil {
		return nil, BadRequest("'%s' must be an array of operations", member)
	}
	if len(operations) > maxBatchOperations {
		return nil, BadRequest("A batch holds at most %d operations", maxBatchOperations)
	}
	for _, sent := range operations {
		if err := apply(sent["op"].Text, sent); err != nil {
			return nil, err
		}
	}
	return StatusOK(), nil
}

// DecodeMember decodes an object or an array of a request. It leaves target as it is if the member is absent or null.
func DecodeMember(sent Params, name string, target any) error {
	if raw := sent[name].Text; raw != "" && json.Unmarshal([]byte(raw), target) != nil {
		return BadRequest("Invalid value for '%s'", name)
	}
	return nil
}
