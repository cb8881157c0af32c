package apitest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"io"
	"testing"

	"github.com/stretchr/testify/require"
)

// ArchivedFile is one file of an archive.
type ArchivedFile struct{ Name, Content string }

// TarGz packs files in the given order.
func TarGz(t *testing.T, files ...ArchivedFile) []byte {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	for _, file := range files {
		require.NoError(t, archive.WriteHeader(&tar.Header{Name: file.Name, Size: int64(len(file.Content))}))
		_, err := io.WriteString(archive, file.Content)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	require.NoError(t, zipped.Close())
	return packed.Bytes()
}

// PackageWith returns a Compute package that has the manifest.
func PackageWith(t *testing.T, manifest string) []byte {
	return TarGz(t, ArchivedFile{Name: "app/fastly.toml", Content: manifest}, ArchivedFile{Name: "app/bin/main.wasm", Content: "\x00asm"})
}
