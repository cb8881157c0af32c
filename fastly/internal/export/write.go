package export

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// ErrNotWritten is wrapped by every error in saving the files, so that a caller can tell a problem with the folder from one with Fastly.
var ErrNotWritten = errors.New("nothing was written")

// Write saves the module in dir. If one file fails, it removes the files that it has created. It never overwrites a file, and
// never follows a symbolic link out of dir.
func (m *Module) Write(dir string) (err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	var created []string
	defer func() {
		if err != nil {
			for _, name := range slices.Backward(created) {
				_ = root.Remove(name)
			}
		}
		_ = root.Close()
	}()
	for _, name := range slices.Sorted(maps.Keys(m.files)) {
		// An error is ignored here: either the folder already exists, or opening the file below reports the problem.
		if root.Mkdir(path.Dir(name), 0o755) == nil {
			created = append(created, path.Dir(name))
		}
		file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if errors.Is(err, fs.ErrExist) {
			return fmt.Errorf("%q already exists", filepath.Join(dir, name))
		} else if err != nil {
			return err
		}
		created = append(created, name)
		_, err = file.Write(m.files[name])
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
	}
	return nil
}
