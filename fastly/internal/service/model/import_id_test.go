package model_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/service/model"
)

func FuzzParseImportID(f *testing.F) {
	for _, seed := range []string{"abc", "abc@2", " abc@2\r\n", "", "@", "abc@", "abc@0", "abc@-1", "abc@1@2", "../x", "a?b", "abc@99999999999999999999", "é"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		id, version, err := model.ParseImportID(text)
		if err != nil {
			require.ErrorContains(t, err, "ID@version")
			return
		}
		require.Equal(t, url.PathEscape(id), id)
		require.Equal(t, strings.TrimSpace(text), strings.TrimSuffix(fmt.Sprintf("%s@%d", id, version), "@0"))
	})
}

func FuzzParsePinnedID(f *testing.F) {
	for _, seed := range []string{"abc/1/origin", "abc/1/a/b c", "abc/1", "abc/1/", "abc//x", "/1/x", "abc/0/x", "abc@2/1/x", "abc/1/x\n", "abc/one/x"} {
		f.Add(seed, true)
		f.Add(seed, false)
	}
	f.Fuzz(func(t *testing.T, text string, named bool) {
		id, version, name, err := model.ParsePinnedID(text, named)
		if err != nil {
			require.ErrorContains(t, err, "service_id/version")
			return
		}
		require.Positive(t, version)
		require.Equal(t, named, name != "")
		again, sameVersion, sameName, err := model.ParsePinnedID(model.PinnedID(id, version, name), named)
		require.NoError(t, err)
		require.Equal(t, []any{id, version, name}, []any{again, sameVersion, sameName})
	})
}
