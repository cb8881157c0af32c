package emulator

import (
	"crypto/rand"
	"maps"
	"time"
)

// object is one versioned object, such as a backend. The type also holds other data that consists of plain
// fields, such as dictionary items and users. A stored object is replaced and never changed, so that a
// version and its clones can share it.
type object struct {
	id     string
	values fieldValues
	timestamps
}

func (o *object) name() string { return o.values["name"] }

func (o *object) withNewID() *object {
	return &object{id: newID(), values: o.values, timestamps: o.timestamps}
}

// withValue returns a copy of an object in which one value differs.
func (o *object) withValue(name, value string, now time.Time) *object {
	changed := &object{id: o.id, values: maps.Clone(o.values), timestamps: timestamps{o.created, now}}
	changed.values[name] = value
	return changed
}

func newID() string {
	const length = 22
	return rand.Text()[:length]
}

// timestamps are the times of creation and last update, which nearly every object reports.
type timestamps struct{ created, updated time.Time }

func timestampsAt(now time.Time) timestamps { return timestamps{now, now} }

func (s timestamps) addTimestamps(out jsonObject) jsonObject {
	out["created_at"] = s.created.Format(time.RFC3339)
	out["updated_at"] = s.updated.Format(time.RFC3339)
	return out
}

// addTimestampsAndDeletedAt is addTimestamps for the objects that also report deleted_at, which it sets to
// null.
func (s timestamps) addTimestampsAndDeletedAt(out jsonObject) jsonObject {
	out["deleted_at"] = nil
	return s.addTimestamps(out)
}

func objectSortKey(o *object, column string) string { return o.values[column] }
