package model

import "terraform-provider-fastly/fastly/internal/catalog"

// UnfinishedDraft is a draft that an apply stopped writing, and in which the next apply may continue. The next apply finds out
// what is left to do by reading the draft, so this holds only what reading cannot tell. Its JSON is a released format.
//
// After an update, state does not describe the draft, and plan_unfinished.go checks that it can still become what a new clone
// would. After a create, the draft is the version in state, so a refresh reads it and the plan shows all that it holds.
type UnfinishedDraft struct {
	Version int `json:"version"`
	// Base is the version whose clone the draft is. It is 0 for the first version of a service.
	Base int `json:"base,omitempty"`
	// Digest is what DigestBeyondCatalog returned for a clone when the apply stopped. BaseDigest is the same for a base that was not locked.
	Digest     string `json:"digest,omitempty"`
	BaseDigest string `json:"base_digest,omitempty"`
	// Sent has, by FieldKey, what was sent for the fields that Fastly may not return as they were sent: "" for an empty
	// value, the fingerprint of a key, and otherwise SentOtherValue.
	Sent map[string]string `json:"sent,omitempty"`
	// Rewrite has, by ObjectKey, the objects that have to be written although they may read as they should.
	Rewrite []string `json:"rewrite,omitempty"`
	// Activates is true if a create was to activate its version.
	Activates bool `json:"activates,omitempty"`
	// UnreadKinds has the kinds that were owned when an apply stopped in a first version. The next refresh stores them, and empties this.
	UnreadKinds []string `json:"unread_kinds,omitempty"`
}

// SentOtherValue stands for a value that is not recorded, or whose write may have failed. As a key, it equals no other.
const SentOtherValue = "other"

// IsFirstVersion is true if the apply that stopped was the create.
func (u UnfinishedDraft) IsFirstVersion() bool { return u.Version > 0 && u.Base == 0 }

// IsUnread returns true if state lacks what an apply wrote to the version that it describes.
func (u UnfinishedDraft) IsUnread() bool { return len(u.UnreadKinds) > 0 }

// MayNotReadAsSent returns true for a private key, which Fastly may withhold, and for a value that it fills in if it is empty.
func MayNotReadAsSent(field *catalog.Field) bool {
	return field.Secrecy == catalog.Fingerprinted || field.DefaultedByFastly
}

// AddSentValues corrects content, which is what was read of the draft completed from state, with what was sent to the draft.
func (u UnfinishedDraft) AddSentValues(kinds catalog.Kinds, content, read Blocks) {
	for _, kind := range kinds {
		for field := range EachField(kind.Fields) {
			if !MayNotReadAsSent(field) {
				continue
			}
			asRead := ByKey(kind, read[kind.Name])
			for _, object := range content[kind.Name] {
				sent, wasSent := u.Sent[FieldKey(kind, object, field)]
				switch value := asRead[kind.Key(object)][field.Name]; {
				case !wasSent:
				case isWithheldKey(field, value), field.DefaultedByFastly && sent == "":
					object[field.Name] = catalog.Value{Text: sent}
				default:
					object[field.Name] = value
				}
			}
		}
	}
}
