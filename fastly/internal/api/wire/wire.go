// Package wire decodes the JSON of Fastly's API. Numbers keep all of their digits, and no error quotes the JSON, which may hold a secret.
package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
)

// ErrEmpty is the error for a body that is empty or null.
var ErrEmpty = errors.New("it is empty")

// Decode decodes body into out, which may be nil.
func Decode(body []byte, out any) error {
	body = bytes.TrimSpace(body)
	switch {
	case len(body) == 0 && out == nil:
		return nil
	case len(body) == 0 || string(body) == "null":
		return ErrEmpty
	case !json.Valid(body):
		return errors.New("it is not JSON, or is cut off")
	case out == nil:
		return nil
	}
	if raw, ok := out.(*json.RawMessage); ok {
		*raw = body
		return nil
	}
	return DecodeNext(NewDecoder(body), out)
}

// NewDecoder returns a decoder for DecodeNext.
func NewDecoder(validJSON []byte) *json.Decoder {
	decoder := json.NewDecoder(bytes.NewReader(validJSON))
	decoder.UseNumber()
	return decoder
}

// DecodeNext decodes one value. The JSON has to be valid, because a syntax error would quote it.
func DecodeNext(decoder *json.Decoder, out any) error {
	err := decoder.Decode(out)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s has the wrong type", strings.TrimSpace("JSON value "+mismatch.Field))
	}
	if errors.As(err, new(*time.ParseError)) {
		return errors.New("it has a malformed timestamp")
	}
	return err
}

// Recode converts a value to another type by way of JSON.
func Recode(from, to any) error {
	encoded, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return Decode(encoded, to)
}
