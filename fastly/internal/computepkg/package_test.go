package computepkg

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// pack returns an archive with a folder and the named files, each of which holds its own name.
func pack(t *testing.T, names ...string) []byte {
	var packed bytes.Buffer
	compressed := gzip.NewWriter(&packed)
	files := tar.NewWriter(compressed)
	require.NoError(t, files.WriteHeader(&tar.Header{Name: "folder.wasm", Typeflag: tar.TypeDir}))
	for _, name := range names {
		require.NoError(t, files.WriteHeader(&tar.Header{Name: name, Size: int64(len(name))}))
		_, err := files.Write([]byte(name))
		require.NoError(t, err)
	}
	require.NoError(t, files.Close())
	require.NoError(t, compressed.Close())
	return packed.Bytes()
}

func inline(packed []byte) Package {
	return Package{Content: base64.StdEncoding.EncodeToString(packed)}
}

func TestTheHashJoinsTheFilesInOrderOfName(t *testing.T) {
	file := filepath.Join(t.TempDir(), "package.tar.gz")
	require.NoError(t, os.WriteFile(file, pack(t, "c", "b.wasm", "a"), 0o600))
	for _, p := range []Package{{Filename: file}, inline(pack(t, "a", "b.wasm", "c")), inline(pack(t, "b.wasm", "a", "c", "a"))} {
		hash, err := p.Hash()
		require.NoError(t, err)
		assert.Equal(t, fmt.Sprintf("%x", sha512.Sum512([]byte("ab.wasmc"))), hash)
	}
}

func TestWhatIsNoPackage(t *testing.T) {
	var huge bytes.Buffer
	compressed := gzip.NewWriter(&huge)
	require.NoError(t, tar.NewWriter(compressed).WriteHeader(&tar.Header{Name: "a.wasm", Size: maxPackageBytes + 1}))
	require.NoError(t, compressed.Close())
	for problem, p := range map[string]Package{
		"there is no package":      {},
		"build the package first":  {Filename: filepath.Join(t.TempDir(), "missing")},
		"cannot be read":           {Content: "not base64"},
		"is not a Compute package": inline([]byte("text")),
		"holds no .wasm file":      inline(pack(t, "a")),
		"limit of 100 MB":          inline(huge.Bytes()),
	} {
		_, err := p.Hash()
		assert.ErrorContains(t, err, problem)
	}
}
