package service

import (
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/service/servicetest"
)

const compute = www + `type = "compute", `

func TestNewCodeIsDeployedWhicheverHashTheBlockGives(t *testing.T) {
	s, path := newStory(t, "fastly_service"), filepath.Join(t.TempDir(), "app.tar.gz")
	deployed := func() string { return s.live("package", "metadata", "files_hash") }
	var before string
	for i, arguments := range []string{
		"filename = path",
		"filename = path",
		"filename = path, source_code_hash = sha512",
		"content = base64, source_code_hash = base64sha256",
	} {
		encoded := servicetest.Package(t, fmt.Sprint("build ", i))
		archive, err := base64.StdEncoding.DecodeString(encoded)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(path, archive, 0o600))
		short := sha256.Sum256(archive)
		s.Vars = map[string]string{"path": path, "base64": encoded, "sha512": fmt.Sprintf("%x", sha512.Sum512(archive)), "base64sha256": base64.StdEncoding.EncodeToString(short[:])}

		s.apply(compute + "package = [{ " + arguments + " }]")
		assert.NotEqual(t, before, deployed(), arguments)
		assert.Equal(t, deployed(), s.state.Get("package.0.source_code_hash"), arguments)
		assert.Equal(t, i+1, s.versionCount(), arguments)
		before = deployed()
	}

	s.apply(www + onPort(80))
	assert.Equal(t, before, deployed(), "with no block, the code is left alone")
	assert.Equal(t, "true", s.live("backend/origin", "prefer_ipv6"), "the default follows the type")
}

func TestOnlyADraftMayLackAPackage(t *testing.T) {
	s := newStory(t, "fastly_service")
	s.apply(compute + asDraft)
	s.applyFails(compute, "Version has no package")
}
