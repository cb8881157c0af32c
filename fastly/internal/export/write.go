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

// Write puts the whole module in dir, or none of it. It overwrites nothing, and follows no link out of dir.
func (m *Module) Write(dir string) error {
	if err := m.write(dir); err != nil {
		return fmt.Errorf("nothing was written: %w", err)
	}
	return nil
}

func (m *Module) write(dir string) (err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	var made []string
	defer func() {
		if err != nil {
			for _, name := range slices.Backward(made) {
				_ = root.Remove(name)
			}
		}
		_ = root.Close()
	}()
	for _, name := range slices.Sorted(maps.Keys(m.files)) {
		// If the folder is neither there nor can be made, opening the file says why.
		if root.Mkdir(path.Dir(name), 0o755) == nil {
			made = append(made, path.Dir(name))
		}
		file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if errors.Is(err, fs.ErrExist) {
			return fmt.Errorf("%q already exists", filepath.Join(dir, name))
		} else if err != nil {
			return err
		}
		made = append(made, name)
		_, err = file.Write(m.files[name])
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
	}
	return nil
}
