package tls

import (
	"context"
	"slices"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/customdiff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/api/jsonapi"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

type mutualAuthentication struct {
	ID          string               `json:"id,omitempty"`
	Name        string               `json:"name,omitempty"`
	CertBundle  string               `json:"cert_bundle"` // No reply has it.
	Enforced    bool                 `json:"enforced"`
	CreatedAt   string               `json:"created_at,omitempty"`
	UpdatedAt   string               `json:"updated_at,omitempty"`
	Activations jsonapi.Relationship `json:"tls_activations,omitzero"`
}

func (m mutualAuthentication) ObjectID() string { return m.ID }

var mutualAuthentications = api.Collection[mutualAuthentication]{
	Path:     "/tls/mutual_authentications",
	Paging:   api.JSONAPIPaging,
	Encoding: api.JSONAPIEncoding("mutual_authentication"),
	// Fastly makes up a name if none is sent, and then any new object that nothing uses may be the one that was sent.
	Matches: func(sent, listed mutualAuthentication) bool {
		return (sent.Name == "" || listed.Name == sent.Name) && listed.Enforced == sent.Enforced && len(listed.Activations.IDs) == 0
	},
}

func mutualAuthenticationSchema() crud.Attributes {
	return crud.Attributes{
		"cert_bundle": certificatePEM("The certificates of the authorities that a client's certificate must chain to, in PEM format.", checkCertificates),
		"name":        crud.OptionalComputed(schema.TypeString, "Name of the mutual authentication. Defaults to a name that Fastly generates."),
		"enforced": crud.OptionalComputed(schema.TypeBool, "Whether Fastly refuses a connection that has no valid client certificate. "+
			"If it is left out, a new resource has `false` and an existing one keeps its value."),
		"include": crud.OptionalString("Has no effect, because `tls_activations` is always read."),
		"activation_ids": crud.OptionalStrings(schema.TypeSet,
			"IDs of the TLS activations to attach it to, which must not have another. An activation that is attached through its own `mutual_authentication_id` is left alone."),
		"tls_activations": crud.Computed(schema.TypeList, "IDs of all the activations that it is attached to, however they were attached."),
		"created_at":      crud.ComputedString(describeCreatedAt),
		"updated_at":      crud.ComputedString(describeUpdatedAt),
	}
}

func expandMutualAuthentication(d *schema.ResourceData) mutualAuthentication {
	return mutualAuthentication{Name: crud.GetString(d, "name"), CertBundle: plannedPEM(d, "cert_bundle"), Enforced: d.Get("enforced").(bool)}
}

func flattenMutualAuthentication(d *schema.ResourceData, m mutualAuthentication) crud.Values {
	// activation_ids keeps only the activations that this resource attached, so it is empty after an import.
	// Otherwise the next apply would detach those that were attached through their own mutual_authentication_id.
	managed := slices.DeleteFunc(crud.AsStrings(d.Get("activation_ids")), func(id string) bool { return !slices.Contains(m.Activations.IDs, id) })
	return crud.Values{
		"name": m.Name, "enforced": m.Enforced, "activation_ids": managed, "tls_activations": slices.Sorted(slices.Values(m.Activations.IDs)),
		"created_at": m.CreatedAt, "updated_at": m.UpdatedAt,
	}
}

// mutualAuthenticationArguments are the arguments that an update sends to Fastly.
var mutualAuthenticationArguments = []string{"cert_bundle", "name", "enforced"}

func resourceMutualAuthentication() crud.Resource {
	return crud.Lifecycle[mutualAuthentication]{
		Noun:        "the mutual authentication",
		Description: "Asks clients for a certificate (mutual TLS) on the TLS activations that it is attached to.",
		Schema:      mutualAuthenticationSchema(),
		CustomizeDiff: customdiff.Sequence(
			checkActivationsAreFree,
			crud.UnknownAfterChange([]string{"activation_ids"}, "tls_activations", "updated_at"),
			crud.UnknownAfterChange(mutualAuthenticationArguments, "updated_at"),
		),
		Collection: mutualAuthentications,
		Expand:     expandMutualAuthentication,
		Flatten:    flattenMutualAuthentication,
		Create:     createMutualAuthentication,
		Update:     updateMutualAuthentication,
		Delete:     deleteMutualAuthentication,
	}.Resource()
}

// checkActivationsAreFree refuses to take an activation from another mutual authentication. If that one's resource gives it up
// in the same apply, it may do so first, and any client could then connect for a while.
func checkActivationsAreFree(ctx context.Context, d *schema.ResourceDiff, meta any) error {
	call := shim.CallFrom(ctx)
	for _, id := range activationIDsIn(d.GetRawConfig()) {
		if slices.Contains(activationIDsIn(d.GetRawState()), id) {
			continue
		}
		attached, err := attachedMutualAuthentication(ctx, crud.Client(meta), id)
		if crud.IgnoreNotFound(err) != nil {
			return err
		}
		if attached != "" && attached != d.Id() && attached != call.Replaces() {
			call.Refuse("An activation has another mutual authentication", "One of activation_ids is attached to "+attached+". If that is this resource's, add a moved block, "+
				"or run terraform untaint if it is tainted. To switch with no gap, set the activation's mutual_authentication_id instead.")
			break
		}
	}
	return nil
}

func createMutualAuthentication(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if err := crud.Create(ctx, client, d, mutualAuthentications, expandMutualAuthentication(d)); err != nil {
		return err
	}
	return syncActivations(ctx, client, d, activationIDsIn(d.GetRawPlan()))
}

func updateMutualAuthentication(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if d.HasChanges(mutualAuthenticationArguments...) {
		if err := mutualAuthentications.Update(ctx, client, d.Id(), expandMutualAuthentication(d)); err != nil {
			return err
		}
	}
	return syncActivations(ctx, client, d, activationIDsIn(d.GetRawPlan()))
}

func deleteMutualAuthentication(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if err := syncActivations(ctx, client, d, nil); err != nil {
		return err
	}
	return mutualAuthentications.Delete(ctx, client, d.Id())
}

func activationIDsIn(planOrState cty.Value) []string {
	return crud.KnownStrings(crud.RawAttribute(planOrState, "activation_ids"))
}

// syncActivations attaches the wanted activations, and detaches those in state that are no longer wanted.
// An activation that has since moved to another mutual authentication is left alone.
func syncActivations(ctx context.Context, client *api.Client, d *schema.ResourceData, wanted []string) error {
	unlock, err := lockAttachments(ctx, client)
	if err != nil {
		return err
	}
	defer unlock()
	current, err := mutualAuthentications.Get(ctx, client, d.Id())
	if err != nil {
		return err
	}
	attached := current.Activations.IDs
	for _, id := range wanted {
		if !slices.Contains(attached, id) {
			if err := setMutualAuthentication(ctx, client, id, d.Id()); err != nil {
				return err
			}
		}
	}
	for _, id := range activationIDsIn(d.GetRawState()) {
		if slices.Contains(attached, id) && !slices.Contains(wanted, id) {
			if err := crud.IgnoreNotFound(setMutualAuthentication(ctx, client, id, "")); err != nil {
				return err
			}
		}
	}
	return nil
}
