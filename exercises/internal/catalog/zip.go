package catalog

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
)

// WriteZip writes the tree as a zip. The comment starts with a stamp, by which
// MayReplaceZip knows the zip again.
func (t Tree) WriteZip(file, comment string) error {
	data, err := t.Zip(comment, time.Now())
	if err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o666)
}

// Zip returns the tree as a zip whose files all have one date.
func (t Tree) Zip(comment string, date time.Time) ([]byte, error) {
	var buf bytes.Buffer
	w := zip.NewWriter(&buf)
	for _, name := range slices.Sorted(maps.Keys(t)) {
		h := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: date}
		h.SetMode(mode(t[name]) &^ 0o022)
		f, err := w.CreateHeader(h)
		if err != nil {
			return nil, err
		}
		if _, err := f.Write(t[name]); err != nil {
			return nil, err
		}
	}
	err := errors.Join(w.SetComment(comment), w.Close())
	return buf.Bytes(), err
}

// MayReplaceZip refuses a file that exists, unless it is a zip with this stamp.
func MayReplaceZip(file, stamp string) error {
	old, err := zip.OpenReader(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil {
		defer func() { _ = old.Close() }() // it is only read
	}
	if err != nil || !strings.HasPrefix(old.Comment, stamp) {
		return fmt.Errorf("%s exists and was not made by this command: move it, or choose another name", file)
	}
	return nil
}
