package emulator

import (
	"crypto/rand"
	"time"
)

// object is one versioned object. Once stored it never changes.
type object struct {
	id     string
	values record
	stamps
}

func (o *object) name() string { return o.values["name"] }

func (o *object) withNewID() *object { return &object{id: newID(), values: o.values, stamps: o.stamps} }

func newID() string {
	const length = 22
	return rand.Text()[:length]
}

// stamps are the times that nearly every object carries.
type stamps struct{ created, updated time.Time }

func stampsAt(now time.Time) stamps { return stamps{now, now} }

func (s stamps) addTo(out wire) wire {
	out["created_at"] = s.created.Format(time.RFC3339)
	out["updated_at"] = s.updated.Format(time.RFC3339)
	return out
}

// addWithDeletion is addTo for the objects that also report deleted_at.
func (s stamps) addWithDeletion(out wire) wire {
	out["deleted_at"] = nil
	return s.addTo(out)
}

func columnOf(o *object, column string) string { return o.values[column] }
