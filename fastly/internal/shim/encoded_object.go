package shim

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// encodedObject is a resource's value, with each attribute still in the MessagePack that Terraform sends. A service has
// some fifty kinds of block, most of them empty, and this form lets a call pass them on without converting them.
type encodedObject map[string]msgpack.RawMessage

// noBlocks is an empty list or set.
var noBlocks = msgpack.RawMessage{msgpcode.FixedArrayLow}

// splitObject returns nil for a value that is null or unknown. The attributes share the bytes of encoded.
func splitObject(encoded []byte) (encodedObject, error) {
	reader := bytes.NewReader(encoded)
	decoder := msgpack.NewDecoder(reader)
	// Terraform encodes an unknown value as an extension.
	if code, err := decoder.PeekCode(); err != nil || code == msgpcode.Nil || msgpcode.IsExt(code) {
		return nil, err
	}
	// Decode would do this in one call, but it drops the bytes of a null attribute.
	count, err := decoder.DecodeMapLen()
	object := make(encodedObject, count)
	for ; err == nil && count > 0; count-- {
		var name string
		if name, err = decoder.DecodeString(); err == nil {
			start := len(encoded) - reader.Len()
			err = decoder.Skip()
			object[name] = slices.Clip(encoded[start : len(encoded)-reader.Len()])
		}
	}
	return object, err
}

// join does what msgpack.Marshal would, without its reflection.
func (object encodedObject) join() ([]byte, error) {
	var joined bytes.Buffer
	encoder := msgpack.NewEncoder(&joined)
	err := encoder.EncodeMapLen(len(object))
	for name, raw := range object {
		err = cmp.Or(err, encoder.EncodeString(name))
		joined.Write(raw)
	}
	return joined.Bytes(), err
}
