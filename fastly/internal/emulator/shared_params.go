package emulator

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/url"
	"strings"
)

// param is one member of a request body. An array or object is kept as JSON text.
type param struct {
	text string
	null bool
	// number records that the value was sent as a JSON number, because some replies then repeat it as one.
	number bool
}

// params is a parsed request body. It looks the same whether the body was a form or JSON, so that handlers
// need not tell them apart.
type params map[string]param

func (p *param) UnmarshalJSON(raw []byte) error {
	switch first := raw[0]; first {
	case '"':
		return json.Unmarshal(raw, &p.text)
	case 'n':
		p.null = true
	default:
		p.text, p.number = string(raw), startsJSONNumber(first)
	}
	return nil
}

func startsJSONNumber(first byte) bool { return first == '-' || ('0' <= first && first <= '9') }

func (p param) isEmptyString() bool { return p.text == "" && !p.null }

func (p params) has(name string) bool {
	_, sent := p[name]
	return sent
}

// dropNulls drops the members that were sent as null. What a null does is unknown, and ignoring it is harder on a client.
func (p params) dropNulls() {
	maps.DeleteFunc(p, func(_ string, value param) bool { return value.null })
}

func parseParams(mediaType string, body []byte) (params, error) {
	if !strings.HasSuffix(mediaType, "json") || len(bytes.TrimSpace(body)) == 0 {
		return parseForm(string(body))
	}
	var parsed params
	err := json.Unmarshal(body, &parsed)
	return parsed, err
}

// parseForm reads name[]=x as an array and name[member]=x as an object.
func parseForm(body string) (params, error) {
	form, err := url.ParseQuery(body)
	if err != nil {
		return nil, err
	}
	parsed := params{}
	objects := map[string]map[string]string{}
	for key, values := range form {
		last := values[len(values)-1]
		name, member, nested := strings.Cut(strings.TrimSuffix(key, "]"), "[")
		switch {
		case !nested:
			parsed[key] = param{text: last}
		case member == "":
			parsed[name] = param{text: string(mustJSON(values))}
		case objects[name] == nil:
			objects[name] = map[string]string{member: last}
		default:
			objects[name][member] = last
		}
	}
	for name, members := range objects {
		parsed[name] = param{text: string(mustJSON(members))}
	}
	return parsed, nil
}

const maxBatchOperations = 1000

// runBatch applies, in order, the operations that the body lists under the given member. When one fails, the
// operations before it stay applied.
func (p params) runBatch(member string, apply func(op string, sent params) error) (any, error) {
	var operations []params
	if json.Unmarshal([]byte(p[member].text), &operations) != nil {
		return nil, badRequest("'%s' must be an array of operations", member)
	}
	if len(operations) > maxBatchOperations {
		return nil, badRequest("A batch holds at most %d operations", maxBatchOperations)
	}
	for _, sent := range operations {
		if err := apply(sent["op"].text, sent); err != nil {
			return nil, err
		}
	}
	return statusOK(), nil
}
