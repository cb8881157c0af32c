package apisecurity

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

type operation struct {
	ID          string   `json:"id,omitempty"`
	Method      string   `json:"method,omitempty"`
	Domain      string   `json:"domain,omitempty"`
	Path        string   `json:"path,omitempty"`
	Description string   `json:"description,omitempty"`
	TagIDs      []string `json:"tag_ids,omitempty"`
	Status      string   `json:"status,omitempty"`
	RPS         float64  `json:"rps,omitempty"`
	CreatedAt   string   `json:"created_at,omitempty"`
	UpdatedAt   string   `json:"updated_at,omitempty"`
	LastSeenAt  string   `json:"last_seen_at,omitempty"`
}

func (o operation) ObjectID() string { return o.ID }

func (o operation) DisplayName() string { return o.Method + " " + o.Domain + o.Path }

const servicePath = "/api-security/v1/services/{service_id}"

// largestPage asks for the most objects that Fastly's reference allows in a page of these lists. The default is 100.
var largestPage = url.Values{"limit": {"1000"}}

var operations = api.Collection[operation]{
	Path:          servicePath + "/operations",
	Paging:        api.PagesFromZero,
	ListQuery:     largestPage,
	LockKey:       "{service_id}",
	PatchReplaces: true,
	Filter: func(sent operation) url.Values {
		return url.Values{"method": {sent.Method}, "domain": {sent.Domain}, "path": {sent.Path}}
	},
	Matches: func(sent, listed operation) bool {
		return listed.Method == sent.Method && crud.NormalizeDomain(listed.Domain) == sent.Domain && listed.Path == sent.Path
	},
	Verify: func(found operation) error { return api.Expect(found.Method != "", "a method") },
}

// activityAttributes are the read-only attributes of an operation, saved or discovered, that change without an apply.
func activityAttributes() crud.Attributes {
	return crud.Attributes{
		"status":       crud.ComputedString("Status of the operation, such as `SAVED` or `IGNORED`."),
		"rps":          crud.Computed(schema.TypeFloat, "The requests per second that Fastly has seen for the operation."),
		"last_seen_at": crud.ComputedString("When Fastly last saw a request for the operation. It is empty if Fastly has seen none."),
		"updated_at":   crud.ComputedString("When the operation was last changed."),
	}
}

func (o operation) activity() crud.Values {
	return crud.Values{"status": o.Status, "rps": o.RPS, "last_seen_at": o.LastSeenAt, "updated_at": o.UpdatedAt}
}

func operationSchema() crud.Attributes {
	return crud.Merged(activityAttributes(), crud.Attributes{
		"service_id":  crud.RequiredForceNew("ID of the service."),
		"method":      methodSchema(),
		"domain":      crud.SuppressEquivalent(crud.RequiredForceNew("The domain that serves the operation."), crud.NormalizeDomain),
		"path":        crud.RequiredForceNew("The path of the operation, such as `/v1/orders`."),
		"description": crud.Validated(crud.OptionalString("A description of the operation, of up to 140 characters."), atMostCharacters(140)),
		"tag_ids": {
			Type: schema.TypeSet, Optional: true, Description: "The operation's tags. Each is the `tag_id` of a `fastly_api_security_operation_tag`.",
			Elem: crud.Validated(&schema.Schema{Type: schema.TypeString}, checkTagID),
		},
		"operation_id": crud.ComputedString("ID of the operation. Unlike `id`, it does not start with the ID of the service."),
		"created_at":   crud.ComputedString("When the operation was created."),
	})
}

func normalizeMethod(method string) string { return strings.ToUpper(strings.TrimSpace(method)) }

// methodSchema only warns of a method that it does not know, because Fastly may come to accept more.
func methodSchema() *schema.Schema {
	method := crud.WarnUnlessOneOf(crud.RequiredForceNew("The HTTP method, in upper or lower case."),
		"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "CONNECT", "TRACE")
	warnOfUnknown := method.ValidateFunc
	method.ValidateFunc = func(value any, name string) ([]string, []error) {
		text, _ := value.(string)
		return warnOfUnknown(normalizeMethod(text), name)
	}
	return crud.SuppressEquivalent(method, normalizeMethod)
}

func checkTagID(id string) error {
	if strings.Contains(id, "/") {
		return errors.New("is not the ID of a tag. Use the tag_id attribute of fastly_api_security_operation_tag, and not its id")
	}
	return nil
}

// expandOperation leaves out an empty tag ID, which a configuration may use for a tag that is optional.
// Fastly clears a description or tags that an update leaves out.
func expandOperation(d *schema.ResourceData) operation {
	tagIDs := slices.DeleteFunc(crud.AsStrings(d.Get("tag_ids")), func(id string) bool { return id == "" })
	expanded := operation{Description: crud.GetString(d, "description"), TagIDs: slices.Sorted(slices.Values(tagIDs))}
	if d.Id() == "" {
		expanded.Method, expanded.Domain, expanded.Path = normalizeMethod(crud.GetString(d, "method")), crud.NormalizeDomain(crud.GetString(d, "domain")), crud.GetString(d, "path")
	}
	return expanded
}

// flattenOperation keeps the configured spelling of the method and the domain, and an empty tag ID.
func flattenOperation(d *schema.ResourceData, o operation) crud.Values {
	if slices.Contains(crud.AsStrings(d.Get("tag_ids")), "") {
		o.TagIDs = append(o.TagIDs, "")
	}
	return crud.KeepDomainSpelling(d, crud.Merged(o.activity(), crud.Values{
		"method": crud.UnlessEquivalent(d, "method", o.Method, normalizeMethod), "domain": o.Domain, "path": o.Path,
		"description": o.Description, "tag_ids": o.TagIDs, "created_at": o.CreatedAt,
	}), "domain")
}

func resourceOperation() crud.Resource {
	return crud.Lifecycle[operation]{
		Noun:            "the API operation",
		Description:     "One method, domain and path in a service's inventory of API operations. A change takes effect at once, without a new version.",
		ServiceArgument: "service_id",
		IDAttribute:     "operation_id",
		Schema:          operationSchema(),
		CustomizeDiff:   crud.UnknownAfterChange([]string{"description", "tag_ids"}, "status", "rps", "last_seen_at", "updated_at"),
		Collection:      operations,
		Expand:          expandOperation,
		Flatten:         flattenOperation,
	}.Resource()
}

// atMostCharacters returns a check for crud.Validated. Unlike the SDK's, it counts characters and not bytes.
func atMostCharacters(longest int) func(string) error {
	return func(text string) error {
		if length := utf8.RuneCountInString(text); length > longest {
			return fmt.Errorf("has %d characters, but can have at most %d", length, longest)
		}
		return nil
	}
}
