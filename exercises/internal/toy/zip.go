package toy

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"maps"
	"slices"
	"testing"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// Zip returns a zip of the files, and of empty entries with the given headers.
func Zip(t *testing.T, files catalog.Tree, raw ...zip.FileHeader) []byte {
	t.Helper()
	var buf bytes.Buffer
	w := zip.NewWriter(&buf)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		f, err := w.Create(name)
		check.OK(t, err)
		_, err = f.Write(files[name])
		check.OK(t, err)
	}
	for _, h := range raw {
		_, err := w.CreateRaw(&h)
		check.OK(t, err)
	}
	check.OK(t, w.Close())
	return buf.Bytes()
}

// Unzip returns the files of a zip.
func Unzip(t *testing.T, data []byte) catalog.Tree {
	t.Helper()
	z, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	check.OK(t, err)
	files := catalog.Tree{}
	for _, f := range z.File {
		files[f.Name], err = fs.ReadFile(z, f.Name)
		check.OK(t, err)
	}
	return files
}
