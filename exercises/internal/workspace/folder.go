package workspace

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strconv"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/gosrc"
)

// RecordFile is at the root of every workspace.
const RecordFile = ".workspace.json"

const (
	scratchFile = ".workspace.new" // a file that is being written
	savedDir    = "_saved"         // the go command passes over it
	format      = 3                // upgrade.go opens format 1, and library.go format 2

	// yours stands in the record for a file that the learner is to write.
	yours = "yours"
)

// A folder is a workspace on disk. Its exported fields are what RecordFile holds.
type folder struct {
	dir string

	Format  int               `json:"format"`  // 0 if there is no record yet
	Started []string          `json:"started"` // the steps that the learner has asked for
	Files   map[string]string `json:"files"`   // by path: yours, or the sum of what was given

	// Untold is news of what was moved, kept until a start gets far enough to tell it.
	Untold []string `json:"untold,omitempty"`
}

// open reads dir's record, if it has one.
func open(dir string) (*folder, error) {
	f := &folder{dir: filepath.Clean(dir)}
	data, err := os.ReadFile(f.path(RecordFile))
	if err == nil {
		if err := json.Unmarshal(gosrc.Clean(data), f); err != nil {
			return nil, fmt.Errorf("%s is damaged (%w): start a new workspace, and copy your packages into it", f.path(RecordFile), err)
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if f.Format > format {
		return nil, fmt.Errorf("%s was made by a newer course: update this one", f.dir)
	}
	if f.Files == nil {
		f.Files = map[string]string{}
	}
	return f, nil
}

func (f *folder) record() error {
	f.Format = format
	data, err := json.MarshalIndent(f, "", "\t")
	if err != nil {
		return err
	}
	return f.write(RecordFile, append(data, '\n'))
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f *folder) has(name string) bool {
	_, err := os.Lstat(f.path(name))
	return err == nil
}

// write goes by a rename, since a half-written file would pass for the learner's.
func (f *folder) write(name string, data []byte) error {
	if err := os.MkdirAll(f.path(path.Dir(name)), 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(f.path(scratchFile), data, 0o666); err != nil {
		return err
	}
	return os.Rename(f.path(scratchFile), f.path(name))
}

// sum identifies a file's text, whatever its line endings.
func sum(data []byte) string { return fmt.Sprintf("%.12x", sha256.Sum256(gosrc.Clean(data))) }

// Given reports whether, by the text of a workspace's RecordFile, one of its files
// arrived finished and has not been edited.
func Given(record []byte, name string, src []byte) bool {
	var f folder
	return json.Unmarshal(gosrc.Clean(record), &f) == nil && f.Files[name] == sum(src)
}

// holds reports whether a file is there, and has this sum.
func (f *folder) holds(name, want string) bool {
	data, err := os.ReadFile(f.path(name))
	return err == nil && sum(data) == want
}

// isEdited reports whether a file is there, and is not as it was given.
func (f *folder) isEdited(name string) bool { return f.has(name) && !f.holds(name, f.Files[name]) }

// put gives a file, unless that would overwrite something that the learner wrote.
func (f *folder) put(name string, data []byte) error {
	if !f.holds(name, sum(data)) {
		if f.isEdited(name) {
			return nil
		}
		if err := f.write(name, data); err != nil {
			return err
		}
	}
	f.Files[name] = sum(data)
	return nil
}

// give makes the given files agree with files. One of the learner's stays as it is,
// even deleted, as long as its package is there.
func (f *folder) give(files catalog.Tree) error {
	maps.DeleteFunc(f.Files, func(name, _ string) bool { return !f.has(path.Dir(name)) })
	for name, given := range f.Files {
		if _, wanted := files[name]; !wanted && filepath.IsLocal(name) && f.holds(name, given) {
			if err := os.Remove(f.path(name)); err != nil {
				return err
			}
			delete(f.Files, name)
			// Remove refuses a folder that is not empty.
			for dir := path.Dir(name); dir != "." && os.Remove(f.path(dir)) == nil; {
				dir = path.Dir(dir)
			}
		}
	}
	for name, data := range files {
		if f.Files[name] != yours {
			if err := f.put(name, data); err != nil {
				return err
			}
		}
	}
	return nil
}

// disown lets give replace or remove these files. Save them first.
func (f *folder) disown(files catalog.Tree) {
	for name, data := range files {
		f.Files[name] = sum(data)
	}
}

// save copies files to a new folder in savedDir, and returns that folder's path.
func (f *folder) save(files catalog.Tree) (string, error) {
	for n := 1; ; n++ {
		if name := path.Join(savedDir, strconv.Itoa(n)); !f.has(name) {
			return f.path(name), files.Write(f.path(name))
		}
	}
}
