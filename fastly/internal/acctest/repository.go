package acctest

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// FilesIn returns the content of every file under a folder, by its path from there.
func FilesIn(t testing.TB, dir string) map[string]string {
	files := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(content)
		return err
	}))
	return files
}

// CopyExample returns a workspace that has a folder of examples. A whole example uses the built binary,
// and one from a reference page uses the test binary, which is quicker.
func CopyExample(t *testing.T, folder string) *Workspace {
	w := New(t)
	w.Emulator()
	// A whole example declares the provider itself; one for a reference page takes only its source from us.
	require.NoError(t, os.Remove(filepath.Join(w.Dir, "provider.tf")))
	if strings.Contains(folder, "/") {
		provider, err := os.ReadFile(InRepository("examples/provider/provider.tf"))
		require.NoError(t, err)
		w.Write("provider.tf", string(provider))
		// The test binary takes no account from the environment.
		w.Write("provider_override.tf", fmt.Sprintf("provider \"fastly\" {\n  base_url = %q\n  api_key  = %q\n}\n", w.URL, w.token))
	} else {
		w.UseBinary()
	}
	require.NoError(t, os.CopyFS(w.Dir, os.DirFS(InRepository("examples", folder))))
	w.Package("pkg/app.tar.gz", "code")
	if folder == "modules" {
		w.Must("get")
	}
	return w
}

// root is the nearest folder with a go.mod, from the one in which go test starts a package's tests.
var root = sync.OnceValue(func() string {
	dir, _ := os.Getwd()
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
})

// InRepository returns the absolute form of a path that starts at the repository's root.
func InRepository(path ...string) string { return filepath.Join(root(), filepath.Join(path...)) }
