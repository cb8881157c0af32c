package fastly

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// releasedDir has the interface of each release, as describeInterface gave it then.
const releasedDir = "testdata/released"

// replacedByCustomizeDiff are the arguments whose change replaced the resource in b361dfc, although its schema did not say so.
var replacedByCustomizeDiff = regexp.MustCompile(`^resources fastly_(alert\.source|dns_zone\.name|user\.login|` +
	`object_storage_access_keys\.(permission|buckets|description)|tls_activation\.(configuration_id|domain)|` +
	`tls_platform_certificate\.configuration_id|tls_subscription\.certificate_authority)$`)

func TestNothingReleasedHasGoneOrNarrowed(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(releasedDir, "*.json"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	current := describeInterface(t)
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		var released providerInterface
		require.NoError(t, json.Unmarshal(content, &released))

		assert.Empty(t, breaks("provider", released.Provider, current.Provider), file)
		for section, types := range released.sections() {
			require.NotEmpty(t, types, section)
			for name, was := range types {
				assert.Empty(t, breaks(section+" "+name, was, current.sections()[section][name]), file)
			}
		}
	}
}

// breaks lists the ways in which a configuration or a state that suited was may not suit now.
func breaks(path string, was, now *schemaNode) (found []string) {
	if now == nil {
		return []string{path + " has gone"}
	}
	for problem, holds := range map[string]bool{
		"has another type":           was.Type != now.Type,
		"has another schema version": was.SchemaVersion != now.SchemaVersion,
		"cannot be imported":         was.Importable && !now.Importable,
		"is now required":            !was.Required && now.Required,
		"cannot be set":              (was.Required || was.Optional) && !now.Required && !now.Optional,
		"is not computed":            was.Computed && !now.Computed,
		"is now sensitive":           !was.Sensitive && now.Sensitive,
		"is write-only on one side":  was.WriteOnly != now.WriteOnly,
		"now replaces the resource":  !was.ForceNew && now.ForceNew && !replacedByCustomizeDiff.MatchString(path),
		"has another default":        was.Default != now.Default || was.Env != now.Env,
		"has a higher minimum":       now.Min != nil && (was.Min == nil || *now.Min > *was.Min),
		"has a lower maximum":        now.Max != nil && (was.Max == nil || *now.Max < *was.Max),
		"is now an enumeration":      was.Allowed == nil && now.Allowed != nil,
	} {
		if holds {
			found = append(found, path+" "+problem)
		}
	}
	for _, value := range was.Allowed {
		if now.Allowed != nil && !slices.Contains(now.Allowed, value) {
			found = append(found, fmt.Sprintf("%s does not take %q", path, value))
		}
	}
	for name, member := range was.Members {
		found = append(found, breaks(path+"."+name, member, now.Members[name])...)
	}
	for name, member := range now.Members {
		if was.Members[name] == nil && member.Required {
			found = append(found, path+"."+name+" is new and required")
		}
	}
	return found
}
