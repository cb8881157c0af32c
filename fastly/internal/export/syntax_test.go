package export

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"
)

func TestAnyTextReadsBackAsItself(t *testing.T) {
	piece := rapid.OneOf(rapid.SampledFrom([]string{"$", "%", "{", "}", "${", "%{", "~", `"`, `\`, "\r", "\n", " "}), rapid.StringN(1, 1, -1))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		expression, problems := hclsyntax.ParseExpression(hclwrite.Format(quoted(text).Bytes()), "", hcl.InitialPos)
		require.Empty(t, problems)
		value, problems := expression.Value(nil)
		require.Empty(t, problems)
		require.Equal(t, norm.NFC.String(text), value.AsString())
	})
}
