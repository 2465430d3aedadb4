package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/timerlab/exercises/internal/catalog"
)

func (a *app) reset(_ context.Context, args []string) error {
	e, err := a.course.One(args[0])
	if err != nil {
		return err
	}
	saved, err := resetAnswer(e)
	if saved != "" {
		a.out.Printf("Your answer is kept in %s\n", e.Rel(saved))
	}
	if err == nil {
		a.out.Printf("%s is the starter.\n", e.Rel(catalog.AnswerFile))
	}
	return err
}

// resetAnswer puts the starter back. If that replaces anything else, it returns where
// the old answer now is, within the exercise's folder.
func resetAnswer(e *catalog.Exercise) (saved string, err error) {
	starter, err := e.Starter()
	if err != nil {
		return "", err
	}
	switch answer, err := e.Read(catalog.AnswerFile); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return "", err
	case bytes.Equal(answer, starter):
		return "", nil
	default:
		saved, err = setAside(e)
		if err != nil {
			return "", err
		}
	}
	return saved, os.WriteFile(filepath.Join(e.Dir, catalog.AnswerFile), starter, 0o666)
}

// setAside moves the answer to a name that no earlier copy has. The suffix
// keeps gofmt away from a file that may be half written.
func setAside(e *catalog.Exercise) (string, error) {
	if err := os.MkdirAll(filepath.Join(e.Dir, catalog.SavedDir), 0o777); err != nil {
		return "", err
	}
	for n := 1; ; n++ {
		name := fmt.Sprintf("%s/answer-%d.go.txt", catalog.SavedDir, n)
		if _, err := os.Lstat(filepath.Join(e.Dir, name)); errors.Is(err, fs.ErrNotExist) {
			return name, os.Rename(filepath.Join(e.Dir, catalog.AnswerFile), filepath.Join(e.Dir, name))
		} else if err != nil {
			return "", err
		}
	}
}
