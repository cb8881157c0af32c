package airuntime

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

type aiProvider struct {
	ID             string  `json:"id"`
	DisplayName    string  `json:"display_name"`
	DefaultBaseURL string  `json:"default_base_url"`
	Models         []model `json:"models"`
}

type model struct {
	ID          string `json:"id"`
	DisplayName string `json:"display_name"`
	ProviderID  string `json:"provider_id"`
}

func computedList(description string, columns crud.Attributes) *schema.Schema {
	return &schema.Schema{Type: schema.TypeList, Computed: true, Description: description, Elem: &schema.Resource{Schema: columns}}
}

func dataSourceProviders() crud.Resource {
	return crud.DataSource("the AI providers", "Lists the AI providers and models that AI Runtime Control supports.", crud.Attributes{
		"total": crud.Computed(schema.TypeInt, "The number of providers."),
		"providers": computedList("The providers.", crud.Attributes{
			"id":               crud.ComputedString("ID of the provider."),
			"display_name":     crud.ComputedString("Name of the provider."),
			"default_base_url": crud.ComputedString("The usual address of the provider's API."),
			"models": computedList("The provider's models.", crud.Attributes{
				"id":           crud.ComputedString("ID of the model."),
				"display_name": crud.ComputedString("Name of the model."),
				"provider_id":  crud.ComputedString("ID of the model's provider."),
			}),
		}),
	}, func(ctx context.Context, client *api.Client, _ *schema.ResourceData) (crud.Values, error) {
		listed, err := api.List[aiProvider](ctx, client, api.Request{Path: "/ai-runtime-control/v1/providers"}, api.CursorPaging)
		return crud.Values{"total": len(listed), "providers": crud.Map(listed, func(p aiProvider) any {
			return crud.Values{"id": p.ID, "display_name": p.DisplayName, "default_base_url": p.DefaultBaseURL, "models": crud.Map(p.Models, func(m model) any {
				return crud.Values{"id": m.ID, "display_name": m.DisplayName, "provider_id": m.ProviderID}
			})}
		})}, err
	})
}

func dataSourceConnections() crud.Resource {
	return crud.DataSource("the provider connections", "Lists the account's connections to AI providers, without their API keys.", crud.Attributes{
		"total": crud.Computed(schema.TypeInt, "The number of connections."),
		"provider_connections": computedList("The connections.", crud.Attributes{
			"id":         crud.ComputedString("ID of the connection."),
			"name":       crud.ComputedString("Name of the connection."),
			"base_url":   crud.ComputedString("The address of the AI provider's API."),
			"models":     crud.Computed(schema.TypeList, "The models that may be used through the connection."),
			"secret_id":  crud.ComputedString("ID of the secret in which Fastly keeps the API key."),
			"created_at": crud.ComputedString("When the connection was created."),
			"updated_at": crud.ComputedString("When the connection was last changed."),
		}),
	}, func(ctx context.Context, client *api.Client, _ *schema.ResourceData) (crud.Values, error) {
		listed, err := connections.List(ctx, client, nil)
		return crud.Values{"total": len(listed), "provider_connections": crud.Map(listed, func(c connection) any {
			return crud.Values{
				"id": c.ID, "name": c.Name, "base_url": c.BaseURL, "models": c.Models, "secret_id": c.SecretID, "created_at": c.CreatedAt, "updated_at": c.UpdatedAt,
			}
		})}, err
	})
}

func dataSourceVirtualKeys() crud.Resource {
	return crud.DataSource("the virtual keys", "Lists the account's virtual keys, without their tokens.", crud.Attributes{
		"model":           crud.OptionalString("Lists only the keys for this model."),
		"provider_name":   crud.OptionalString("Lists only the keys for this AI provider."),
		"search":          crud.OptionalString("Lists only the keys that Fastly finds for this text."),
		"include_deleted": crud.OptionalFlag("Whether to list deleted keys too."),
		"total":           crud.Computed(schema.TypeInt, "The number of keys."),
		"virtual_keys": computedList("The keys.", crud.Attributes{
			"id":           crud.ComputedString("ID of the key."),
			"type":         crud.ComputedString("The type of the key, such as `token`."),
			"name":         crud.ComputedString("Name of the key."),
			"model":        crud.ComputedString("The model that the key is for."),
			"provider":     crud.ComputedString("The AI provider that the key is for."),
			"user_id":      crud.ComputedString("ID of the key's user."),
			"user_name":    crud.ComputedString("Name of the key's user."),
			"customer_id":  crud.ComputedString("ID of the account."),
			"created_by":   crud.ComputedString("Who created the key."),
			"created_at":   crud.ComputedString("When the key was created."),
			"updated_at":   crud.ComputedString("When the key was last changed."),
			"expires_at":   crud.ComputedString("When the key stops working."),
			"deleted_at":   crud.ComputedString("When the key was deleted."),
			"last_used_at": crud.ComputedString("When the key was last used."),
		}),
	}, func(ctx context.Context, client *api.Client, d *schema.ResourceData) (crud.Values, error) {
		listed, err := virtualKeys.List(ctx, client, crud.Query(d, map[string]string{
			"model": "model", "provider_name": "provider", "search": "search", "include_deleted": "include_deleted",
		}))
		return crud.Values{"total": len(listed), "virtual_keys": crud.Map(listed, func(k virtualKey) any {
			return crud.Values{
				"id": k.ID, "type": k.Type, "name": k.Name, "model": k.Model, "provider": k.Provider, "user_id": k.UserID, "user_name": k.UserName,
				"customer_id": k.CustomerID, "created_by": k.CreatedBy, "created_at": k.CreatedAt, "updated_at": k.UpdatedAt,
				"expires_at": k.ExpiresAt, "deleted_at": k.DeletedAt, "last_used_at": k.LastUsedAt,
			}
		})}, err
	})
}
