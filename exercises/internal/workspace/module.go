package workspace

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/gosrc"
)

// followModule keeps a workspace building when the course moves to a newer Go or
// newer modules. give would pass over those of go.mod, go.work and go.sum that the
// learner, or "go mod tidy", has changed, and replace the others. The three would
// then disagree, so this adds what the course needs to the changed ones.
func (w *Workspace) followModule() error {
	for _, name := range []string{"go.mod", "go.work"} {
		if w.isEdited(name) {
			if err := w.amend(name, catalog.RaiseGo); err != nil {
				return err
			}
		}
	}
	if w.isEdited("go.mod") || w.isEdited("go.sum") { // An edited go.mod keeps its versions, so they need their sums.
		return w.amend("go.sum", addSums)
	}
	return nil
}

// amend merges the course's version of a file into the workspace's, if it has one.
func (w *Workspace) amend(name string, merge func(own, course []byte) []byte) error {
	own, err := os.ReadFile(w.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return w.write(name, merge(own, w.files[name]))
}

func addSums(own, course []byte) []byte {
	text := string(gosrc.Clean(own)) + "\n" + string(course)
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
	slices.Sort(lines)
	return []byte(strings.Join(slices.Compact(lines), "\n") + "\n")
}
