package submission

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"example.com/timerlab/exercises/internal/tree"
)

// stamp is the comment on a zip that Pack made. The zip itself is only the
// answers, at their paths in the course.
const (
	stamp   = "timerlab answers, format "
	version = "1"
)

// Pack writes the answers to a zip. It replaces an earlier one of its own
// making, and no other file.
func Pack(file string, answers tree.Tree) error {
	old, err := zip.OpenReader(file)
	if !errors.Is(err, fs.ErrNotExist) {
		ours := err == nil && strings.HasPrefix(old.Comment, stamp)
		if err == nil {
			_ = old.Close() // it was only read
		}
		if !ours {
			return fmt.Errorf("%s exists and was not made by pack: choose another name", file)
		}
	}
	var buf bytes.Buffer
	w := zip.NewWriter(&buf)
	for _, name := range slices.Sorted(maps.Keys(answers)) {
		f, err := w.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
		if err != nil {
			return err
		}
		if _, err := f.Write(answers[name]); err != nil {
			return err
		}
	}
	if err := errors.Join(w.SetComment(stamp+version), w.Close()); err != nil {
		return err
	}
	return os.WriteFile(file, buf.Bytes(), 0o666)
}
