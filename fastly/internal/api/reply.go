package api

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"terraform-provider-fastly/fastly/internal/api/wire"
)

type reply struct {
	status int
	header http.Header
	body   []byte
}

// RawReply receives a reply that is not JSON, such as the value of a KV store's item.
type RawReply struct {
	Header http.Header
	Body   []byte
}

// errRefused stands for a reply whose status is not 2xx. toError replaces it with the reason in the body.
var errRefused = errors.New("refused")

func (c *call) decode(answer reply, out any) error {
	if answer.status < 200 || answer.status > 299 {
		return errRefused
	}
	if raw, ok := out.(*RawReply); ok {
		*raw = RawReply{Header: answer.header, Body: answer.body}
		return nil
	}
	err := wire.Decode(answer.body, out)
	// Some newer endpoints answer a write with an empty body, but none that takes a write lock does so with a 200.
	if err == nil && c.lockKey() != "" && answer.status == http.StatusOK && len(bytes.Trim(answer.body, "{} \r\n")) == 0 {
		err = wire.ErrEmpty
	}
	if err == nil && c.Verify != nil {
		err = c.Verify()
	}
	if err != nil {
		c.mayHaveTakenEffect = c.isWrite()
		return fmt.Errorf("unexpected reply: %w", err)
	}
	return nil
}

// Int is a whole number, which Fastly sends with or without quotes.
type Int int

// UnmarshalJSON reads null and "" as 0.
func (n *Int) UnmarshalJSON(data []byte) error {
	text := strings.Trim(string(data), `"`)
	if text == "" || text == "null" {
		return nil
	}
	value, err := strconv.Atoi(text)
	if err != nil {
		return errors.New("it has a malformed whole number")
	}
	*n = Int(value)
	return nil
}

// Expect returns an error that names what a reply lacks, unless it is present. It is meant for Request.Verify.
func Expect(present bool, what string) error {
	if !present {
		return errors.New("it lacks " + what)
	}
	return nil
}
