package catalog

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// A Tree maps slash-separated paths to contents.
type Tree map[string][]byte

// Add copies the regular files under root/name into the tree, as name/...,
// less hidden files, folders that the go command ignores, and what it builds.
func (t Tree) Add(root, name string) error {
	fsys := os.DirFS(root)
	return fs.WalkDir(fsys, name, func(p string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		ignored := p != name && strings.ContainsAny(d.Name()[:1], "._")
		if ignored && d.IsDir() {
			return fs.SkipDir
		}
		switch path.Ext(p) {
		case ".test", ".prof", ".exe", ".zip":
		default:
			if !ignored && d.Type().IsRegular() {
				t[p], err = fs.ReadFile(fsys, p)
			}
		}
		return err
	})
}

// Gather returns what Add finds under those of the names that exist.
func Gather(root string, names ...string) (Tree, error) {
	t := Tree{}
	for _, name := range names {
		if err := t.Add(root, name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return t, nil
}

// Write writes the tree to dir, which must be empty or not exist.
func (t Tree) Write(dir string) error {
	// Look at the folder that Join will write to: "" and "new/.." do not exist,
	// but both mean the current one.
	dir = filepath.Clean(dir)
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(entries) > 0 {
		return fmt.Errorf("the folder %q is not empty (it holds %s), and nothing in it was touched: name a new one", dir, entries[0].Name())
	}
	return t.Overwrite(dir)
}

// Overwrite writes the tree to dir, over any files that are there.
func (t Tree) Overwrite(dir string) error {
	for name, data := range t {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(file, data, mode(data)); err != nil {
			return err
		}
	}
	return nil
}

// mode makes a script executable.
func mode(data []byte) fs.FileMode {
	if bytes.HasPrefix(data, []byte("#!")) {
		return 0o777
	}
	return 0o666
}

// SavedDir is the name of a folder where the tool keeps what it has replaced.
const SavedDir = "_saved"

// In returns the files that are in a folder itself.
func (t Tree) In(dir string) Tree {
	files := Tree{}
	for name, data := range t {
		if path.Dir(name) == dir {
			files[name] = data
		}
	}
	return files
}
