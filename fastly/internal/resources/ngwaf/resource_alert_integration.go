package ngwaf

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

// flagEvent, which stands for an IP address being flagged, is the only event that alerts are known to have.
const flagEvent = "flag"

// alert is an integration of any kind. Fastly returns the secret in its config in full.
type alert struct {
	ID          string     `json:"id,omitempty"`
	Type        string     `json:"type,omitempty"`
	Description string     `json:"description,omitempty"`
	Config      api.Record `json:"config"` // A list may hold kinds that are new to us, with settings that are not strings.
	Events      []string   `json:"events"`
}

func (a alert) ObjectID() string { return a.ID }

func (a alert) setting(name string) string {
	text, _ := a.Config[name].(string)
	return text
}

// alertCollection holds the integrations of every kind.
func alertCollection() api.Collection[alert] {
	return collectionIn(workspaceScope, "alerts", func(sent, listed alert) bool {
		for name := range sent.Config {
			if !strings.EqualFold(listed.setting(name), sent.setting(name)) {
				return false
			}
		}
		return listed.Type == sent.Type && strings.TrimSpace(listed.Description) == sent.Description
	})
}

func (k alertKind) resource() crud.Resource {
	return crud.Lifecycle[alert]{
		Noun:          "the alert integration",
		Description:   k.description(),
		Schema:        k.schema(),
		CustomizeDiff: k.warnOfNewSigningKey,
		Collection:    alertCollection(),
		Expand:        k.expand,
		Flatten:       k.flatten,
		Secrets:       k.secrets,
		AfterGet:      k.refuseOtherKind,
		Update:        k.update,
		Import:        k.splitImportID,
		Listed:        func(listed alert) bool { return listed.Type == k.wireType },
	}.Resource()
}

func (k alertKind) warnOfNewSigningKey(ctx context.Context, d *schema.ResourceDiff, _ any) error {
	if k.hasSigningKey && crud.PlansChange(d, "description", "workspace_id") {
		shim.Warn(ctx, "The webhook will have a new signing key", "A change to description or workspace_id replaces the integration "+d.Id()+
			", and Fastly gives the new one a signing key of its own. If the receiver checks signatures, give it the new key after the apply.")
	}
	return nil
}

// expand builds the body of a create. It takes the secret from whichever argument has it.
func (k alertKind) expand(d *schema.ResourceData) alert {
	config := api.Record{}
	for _, setting := range k.settings {
		config[setting.name] = setting.normalize(crud.GetString(d, setting.name))
	}
	if k.secret != nil {
		// A write-only argument is in the configuration alone.
		writeOnly := crud.KnownString(crud.RawAttribute(d.GetRawConfig(), k.secret.writeOnlyName()))
		config[k.secret.name] = k.secret.normalize(cmp.Or(writeOnly, crud.GetString(d, k.secret.name)))
	}
	return alert{Type: k.wireType, Description: strings.TrimSpace(crud.GetString(d, "description")), Config: config, Events: []string{flagEvent}}
}

func (k alertKind) flatten(d *schema.ResourceData, stored alert) crud.Values {
	values := crud.Values{"description": crud.UnlessEquivalent(d, "description", stored.Description, strings.TrimSpace)}
	for _, setting := range k.settings {
		values[setting.name] = crud.UnlessEquivalent(d, setting.name, stored.setting(setting.name), setting.normalize)
	}
	if k.secret != nil {
		secret := stored.setting(k.secret.name)
		if k.usesWriteOnlySecret(d) {
			secret = ""
		}
		values[k.secret.name] = crud.UnlessEquivalent(d, k.secret.name, secret, k.secret.normalize)
	}
	return values
}

// usesWriteOnlySecret goes by the version, because a refresh is not given the configuration.
func (k alertKind) usesWriteOnlySecret(d *schema.ResourceData) bool {
	return k.secret != nil && d.Get(k.secret.versionName()).(int) != 0
}

func (k alertKind) secrets(a alert) []string {
	if k.secret == nil {
		return nil
	}
	return []string{a.setting(k.secret.name)}
}

func (k alertKind) refuseOtherKind(_ context.Context, _ *api.Client, stored alert) (alert, error) {
	if stored.Type == k.wireType {
		return stored, nil
	}
	wayOut := "This provider has no resource for that type."
	for _, other := range alertKinds() {
		if other.wireType == stored.Type {
			wayOut = "Import it as a " + other.typeName() + "."
		}
	}
	return alert{}, fmt.Errorf("the integration %s has the type %q, so it cannot be a %s. %s If it is already in state, first take it out with terraform state rm",
		stored.ID, stored.Type, k.typeName(), wayOut)
}

// update sends the whole config and the events, as Fastly requires. What it must not change is taken from the stored alert.
func (k alertKind) update(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	alerts := crud.Bind(alertCollection(), d)
	stored, err := alerts.Get(ctx, client, d.Id())
	if err == nil {
		_, err = k.refuseOtherKind(ctx, client, stored)
	}
	if err != nil {
		return err
	}
	sent := alert{Config: api.Record{}, Events: stored.Events}
	maps.Copy(sent.Config, stored.Config)
	maps.Copy(sent.Config, k.expand(d).Config)
	if len(sent.Events) == 0 {
		sent.Events = []string{flagEvent}
	}
	if k.usesWriteOnlySecret(d) && !d.HasChange(k.secret.versionName()) && stored.setting(k.secret.name) != "" {
		sent.Config[k.secret.name] = stored.setting(k.secret.name)
	}
	return alerts.Update(api.WithSecrets(ctx, k.secrets(stored)...), client, d.Id(), sent)
}

// splitImportID takes WORKSPACE_ID/ALERT_ID, which may be followed by the version of a write-only secret.
// An import is not given the configuration, so only its ID can say that the secret has to stay out of state.
func (k alertKind) splitImportID(_ context.Context, _ *api.Client, d *schema.ResourceData) error {
	form := "{workspace_id}/{id}"
	if k.secret != nil {
		form += ", or {workspace_id}/{id}/{" + k.secret.versionName() + "} with a version from 1"
	}
	malformed := fmt.Errorf("the import ID %q is not of the form %s", d.Id(), form)

	workspaceID, rest, _ := strings.Cut(d.Id(), "/")
	id, versionText, hasVersion := strings.Cut(rest, "/")
	if workspaceID == "" || id == "" {
		return malformed
	}
	values := crud.Values{"workspace_id": workspaceID}
	if hasVersion {
		version, err := strconv.Atoi(versionText)
		if err != nil || version < 1 || k.secret == nil {
			return malformed
		}
		values[k.secret.versionName()] = version
	}
	d.SetId(id)
	return crud.SetAll(d, values)
}
