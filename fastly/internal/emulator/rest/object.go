package rest

import (
	"crypto/rand"
	"maps"
	"time"
)

// Object is one versioned object, such as a backend. The type also holds other data that consists of plain
// fields, such as dictionary items and users. A stored object is replaced and never changed, so that a
// version and its clones can share it.
type Object struct {
	ID     string
	Values Values
	Timestamps
}

// Name returns the value of the object's name field.
func (o *Object) Name() string { return o.Values["name"] }

// WithNewID returns a copy of the object that has another ID.
func (o *Object) WithNewID() *Object {
	return &Object{ID: NewID(), Values: o.Values, Timestamps: o.Timestamps}
}

// WithValue returns a copy of an object in which one value differs.
func (o *Object) WithValue(name, value string, now time.Time) *Object {
	changed := &Object{ID: o.ID, Values: maps.Clone(o.Values), Timestamps: Timestamps{o.Created, now}}
	changed.Values[name] = value
	return changed
}

// NewID makes a random ID of 22 letters and digits, as most of the API's IDs are.
func NewID() string {
	const length = 22
	return rand.Text()[:length]
}

// Timestamps are the times of creation and last update, which nearly every object reports.
type Timestamps struct{ Created, Updated time.Time }

// TimestampsAt returns the timestamps of an object that is created now.
func TimestampsAt(now time.Time) Timestamps { return Timestamps{now, now} }

// AddTimestamps adds created_at and updated_at to a reply, and returns the reply.
func (s Timestamps) AddTimestamps(out JSON) JSON {
	out["created_at"] = s.Created.Format(time.RFC3339)
	out["updated_at"] = s.Updated.Format(time.RFC3339)
	return out
}

// AddTimestampsAndDeletedAt is AddTimestamps for the objects that also report deleted_at, which it sets to
// null.
func (s Timestamps) AddTimestampsAndDeletedAt(out JSON) JSON {
	out["deleted_at"] = nil
	return s.AddTimestamps(out)
}

// ObjectSortKey sorts objects by one of their values. It fits ListOptions.SortKey.
func ObjectSortKey(o *Object, column string) string { return o.Values[column] }
