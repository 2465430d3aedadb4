package catalog

import (
	"bytes"
	"errors"
	"go/format"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
)

// intoKit matches the import of a package that the first release kept in a step.
var intoKit = regexp.MustCompile("/step0\\d-[a-z-]+/(?:kit/)?(background|demo|fdtest|kernel|manualloop|setview|stage|trace)([\"`])")

// outOfKit corrects the imports of the packages that the second release kept in .kit.
var outOfKit = strings.NewReplacer(
	`/.kit/client"`, `/step08-eventloop-api/kit/client"`,
	`/.kit/managerview"`, `/step09-sylar-manager/kit/managerview"`,
)

// MoveImports brings the import paths in a file of any earlier release up to date.
// Nothing else changes but, in a file that was formatted, the order of the imports.
func MoveImports(src []byte) []byte {
	return MoveOutOfKit(keepFormat(src, intoKit.ReplaceAll(src, []byte("/.kit/$1$2"))))
}

// MoveOutOfKit is MoveImports for a file of the second release, in which a step's
// package called demo or trace can only be the learner's own.
func MoveOutOfKit(src []byte) []byte {
	return keepFormat(src, []byte(outOfKit.Replace(string(src))))
}

// keepFormat returns now, a changed copy of src, formatted if src was.
func keepFormat(src, now []byte) []byte {
	if bytes.Equal(now, src) {
		return src
	}
	if before, _ := format.Source(src); bytes.Equal(before, src) {
		now, _ = format.Source(now) // it parses if src does
	}
	return now
}

// Upgrade applies MoveImports to the exercises on disk, so that plain Go tools can
// build them too. It returns the files that it changed.
func (c *Course) Upgrade() (changed []string, err error) {
	fsys := os.DirFS(c.Root)
	upgrade := func(p string, d fs.DirEntry, err error) error {
		ext := path.Ext(strings.TrimSuffix(p, ".txt"))
		switch {
		case err != nil: // whatever needs that folder will say so
			return nil
		case d.IsDir() && (d.Name()[0] == '.' || d.Name() == SavedDir || d.Name() == DataDir):
			return fs.SkipDir
		case !d.Type().IsRegular() || ext != ".go" && ext != ".diff":
			return nil
		}
		src, _ := fs.ReadFile(fsys, p)
		if now := MoveImports(src); !bytes.Equal(now, src) {
			changed = append(changed, p)
			return replaceFile(c.Path(p), now)
		}
		return nil
	}
	// A walk follows a link only if it starts there, and an exercise's folder may be one.
	for _, name := range append([]string{"internal"}, c.Names...) {
		err = errors.Join(err, fs.WalkDir(fsys, Practice+"/"+name, upgrade))
	}
	return changed, err
}

// replaceFile leaves the old contents or the new, even on a full disk.
func replaceFile(file string, data []byte) error {
	if err := os.WriteFile(file+".new", data, 0o666); err != nil {
		return err
	}
	return os.Rename(file+".new", file)
}
