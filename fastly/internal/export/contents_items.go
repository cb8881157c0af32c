package export

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"golang.org/x/text/unicode/norm"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// addItems writes the resource for a dictionary's items, or a note that says why there is none.
func (r resourceWriter) addItems(dictionary catalog.Object) {
	listed, values := r.Contents.Items[dictionary.Name()], map[string]string{}
	for _, item := range listed {
		values[norm.NFC.String(item.Key)] = item.Value
	}
	leaveOut := func(reason string) {
		r.note("the items of dictionary %q were not exported, because %s.", dictionary.Name(), reason)
	}
	switch {
	case isWriteOnly(dictionary):
		leaveOut("it is write-only. They stay as they are, and fastly_service_private_dictionary_item can write them")
	case len(listed) > api.MaxDictionaryItems:
		leaveOut(fmt.Sprintf("one resource holds at most %d", api.MaxDictionaryItems))
	case len(values) < len(listed):
		leaveOut("two of its keys differ only in how Unicode encodes an accent, which Terraform cannot tell apart. Delete one and export again")
	default:
		name, body := r.appendContentsResource(dictionaryItems, dictionary, "")
		var items []hclwrite.ObjectAttrTokens
		for _, key := range slices.Sorted(maps.Keys(values)) {
			if api.IsReservedKey(key) {
				r.note("the key %q of dictionary %q was not exported, because Terraform's plugin SDK cannot hold it. It stays as it is.", key, dictionary.Name())
			} else {
				items = append(items, r.item(name, key, values[key]))
			}
		}
		body.AppendNewline()
		body.SetAttributeRaw("items", hclwrite.TokensForObject(items))
	}
}

func (r resourceWriter) item(resource, key, value string) hclwrite.ObjectAttrTokens {
	shown := catalog.HideURLPasswords(key)
	variable, subject := resource+"_"+slug(shown), fmt.Sprintf(" of the item %q in %s.%s.", shown, dictionaryItems.name, resource)
	name := r.textOrVariable(key, variable+"_key", "The key"+subject)
	if shown != key {
		name = source("(" + string(name.Bytes()) + ")") // HCL needs parentheses around a key that is a reference.
	}
	return hclwrite.ObjectAttrTokens{Name: name, Value: r.textOrVariable(value, variable, "The value"+subject)}
}
