package ngwaf

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/customdiff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

type signal struct {
	ID          string    `json:"id,omitempty"`
	Name        string    `json:"name,omitempty"` // Only a create sends it.
	Description string    `json:"description"`
	Scope       wireScope `json:"scope,omitzero"` // Only an account signal sends it.
	ReferenceID string    `json:"reference_id,omitempty"`
}

func (s signal) ObjectID() string { return s.ID }

func signalsIn(s scope) api.Collection[signal] {
	collection := collectionIn(s, "signals", func(sent, listed signal) bool {
		return normalizeName(listed.Name) == normalizeName(sent.Name)
	})
	collection.Verify = func(found signal) error { return api.Expect(found.ReferenceID != "", "a reference_id") }
	return collection
}

func signalSchema(s scope) crud.Attributes {
	name, description := crud.RequiredForceNew("Name of the signal, of 3 to 128 letters, digits, spaces and hyphens."),
		crud.OptionalString("Description of the signal, of up to 140 characters.")
	attributes := s.withWorkspaceID(crud.Attributes{
		"name":         crud.Validated(name, hasLength(3, 128)),
		"description":  crud.Validated(description, hasLength(0, 140)),
		"reference_id": s.referenceIDAttribute("signal"),
	})
	if s == accountScope {
		attributes["applies_to"] = &schema.Schema{
			Type: schema.TypeList, Required: true, MinItems: 1, Elem: &schema.Schema{Type: schema.TypeString, ValidateFunc: validation.StringIsNotWhiteSpace},
			Description: "IDs of the workspaces that can use the signal, or `[\"*\"]` for all of them. " +
				"Fastly may ignore this list and make the signal available in every workspace. The apply then fails.",
		}
	}
	return attributes
}

// hasLength counts characters. The SDK's check counts bytes, and so refuses a shorter text if it has accents.
func hasLength(least, most int) func(string) error {
	return func(text string) error {
		if length := utf8.RuneCountInString(text); length < least || length > most {
			return fmt.Errorf("has %d characters, and Fastly takes %d to %d", length, least, most)
		}
		return nil
	}
}

// checkNewSignalName runs in the plan, because a rename deletes the old signal before Fastly sees the new name.
// A signal that exists is not checked, because Fastly has accepted its name. Terraform plans a replacement once more as a create.
func checkNewSignalName(ctx context.Context, d *schema.ResourceDiff, _ any) error {
	if !d.GetRawState().IsNull() {
		return nil
	}
	for _, character := range crud.KnownString(crud.RawAttribute(d.GetRawConfig(), "name")) {
		switch {
		case !unicode.IsLetter(character) && !unicode.IsDigit(character) && character != ' ' && character != '-':
			return errors.New("name has a character that Fastly refuses. It takes only letters, digits, spaces and hyphens in the name of a signal")
		case character > unicode.MaxASCII:
			shim.Warn(ctx, "Fastly may refuse the signal's name", "It is not known whether Fastly takes letters and digits outside ASCII. "+
				"If this renames a signal, set create_before_destroy, so that a refusal leaves the old one in place.")
		}
	}
	return nil
}

func (s scope) expandSignal(d *schema.ResourceData) signal {
	expanded := signal{Description: crud.GetString(d, "description")}
	if d.Id() == "" {
		expanded.Name = crud.GetString(d, "name")
	}
	if s == accountScope {
		expanded.Scope = wireScope{Type: s.name, AppliesTo: cleanElements(crud.AsStrings(d.Get("applies_to")), strings.TrimSpace)}
	}
	return expanded
}

func (s scope) flattenSignal(d *schema.ResourceData, found signal) crud.Values {
	values := crud.Values{"name": found.Name, "description": found.Description, "reference_id": found.ReferenceID}
	if s == accountScope {
		values["applies_to"] = keepWrittenOrder(crud.AsStrings(d.Get("applies_to")), found.Scope.AppliesTo, strings.TrimSpace)
	}
	return values
}

func resourceSignal(s scope) crud.Resource {
	signals := signalsIn(s)
	return crud.Lifecycle[signal]{
		Noun:          "the signal",
		Description:   "A Next-Gen WAF " + s.name + " signal, which is a label of your own that rules add to requests, and that rate limits and thresholds count.",
		Schema:        signalSchema(s),
		CustomizeDiff: customdiff.Sequence(checkNewSignalName, s.planReferenceID),
		Collection:    signals,
		Expand:        s.expandSignal,
		Flatten:       s.flattenSignal,
		Create:        s.createSignal,
		Delete:        deleteIfUnused(s, signals, rule.signals),
		Listed:        func(listed signal) bool { return s.ownsReference(listed.ReferenceID) },
	}.Resource()
}

// createSignal follows the create with an update if Fastly ignored the scope. It is not known which of the two can narrow a signal.
func (s scope) createSignal(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	signals, sent := crud.Bind(signalsIn(s), d), s.expandSignal(d)
	created, err := signals.Create(ctx, client, sent)
	if err != nil {
		return err
	}
	d.SetId(created.ID)
	if s == accountScope && !sameWorkspaces(sent.Scope.AppliesTo, created.Scope.AppliesTo) {
		return signals.Update(ctx, client, d.Id(), s.expandSignal(d))
	}
	return nil
}
