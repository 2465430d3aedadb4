package grade

import (
	"archive/zip"
	"fmt"
	"path"
	"strings"

	"example.com/timerlab/exercises/internal/catalog"
)

// The comment on a zip that Pack made is the stamp and the format, and then a
// line for each assignment that it may be meant for. The zip itself is only the
// answers, at their paths in the course.
const (
	stamp         = "timerlab answers, format "
	packFormat    = "1"
	forAssignment = "\nassignment "
)

// Pack writes the answers to a zip. It replaces only an earlier pack, and only if
// that drops no exercise.
func Pack(file string, assignments []string, answers catalog.Tree) error {
	if err := catalog.MayReplaceZip(file, stamp); err != nil {
		return err
	}
	folders := map[string]bool{}
	for name := range answers {
		folders[path.Dir(name)] = true
	}
	if old, err := zip.OpenReader(file); err == nil {
		_ = old.Close() // its index has been read
		for _, f := range old.File {
			if !folders[path.Dir(f.Name)] {
				return fmt.Errorf("%s holds an answer that this copy of the course lacks, %s: choose another name, or delete the zip", file, f.Name)
			}
		}
	}
	return answers.WriteZip(file, strings.Join(append([]string{stamp + packFormat}, assignments...), forAssignment))
}

// packedFor returns the assignments that a zip's comment names.
func packedFor(comment string) []string {
	if !strings.HasPrefix(comment, stamp) {
		return nil
	}
	return strings.Split(comment, forAssignment)[1:]
}
