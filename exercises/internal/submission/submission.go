// Package submission packs a student's answers, and finds them again in
// whatever the student hands in. It unpacks nothing to disk, follows no link,
// and reads no file but answers and zips.
package submission

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"example.com/timerlab/exercises/internal/gosrc"
)

// A Submission is what one student handed in.
type Submission struct {
	Student string
	Notes   []string // what was wrong with it as a whole

	found map[string][]candidate // by exercise ID
}

// A candidate is a file that may be the answer to an exercise.
type candidate struct {
	path    string
	depth   int // how many zips it is inside
	source  []byte
	problem string // why there is no source
}

// List returns the entries of dir that are submissions: all but skip, and what
// file managers leave behind.
func List(dir, skip string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(dir)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == skip || litter(e.Name()) }), err
}

func litter(name string) bool {
	return strings.HasPrefix(name, ".") || slices.Contains([]string{"__MACOSX", "Thumbs.db", "desktop.ini"}, name)
}

// Read reads one of the entries that List returned. What is wrong with a
// submission is the student's news, and never an error.
func Read(dir string, entry fs.DirEntry, class []fs.DirEntry) *Submission {
	s := &Submission{Student: student(entry, class), found: map[string][]candidate{}}
	if !entry.IsDir() && !isZip(entry.Name()) && entry.Type().IsRegular() {
		s.note("%s is neither a folder nor a .zip", entry.Name())
		return s
	}
	if err := (&reader{Submission: s, files: maxFiles, bytes: maxRead}).folder(dir, entry); err != nil {
		clear(s.found)
		s.note("%v", err)
	}
	if len(s.found) == 0 && len(s.Notes) == 0 {
		s.note("it has no answer.go inside an exercise's folder")
	}
	return s
}

// student is the entry's name less ".zip", unless another entry has that name.
func student(entry fs.DirEntry, class []fs.DirEntry) string {
	stem := func(e fs.DirEntry) string {
		if isZip(e.Name()) {
			return e.Name()[:len(e.Name())-len(".zip")]
		}
		return e.Name()
	}
	for _, other := range class {
		if other.Name() != entry.Name() && (strings.EqualFold(stem(other), stem(entry)) || strings.EqualFold(other.Name(), stem(entry))) {
			return entry.Name()
		}
	}
	return stem(entry)
}

func isZip(name string) bool { return strings.EqualFold(path.Ext(name), ".zip") }

const maxNotes = 5

func (s *Submission) note(format string, args ...any) {
	if len(s.Notes) < maxNotes {
		s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
	}
}

// Why Answer has none to return, when nothing is wrong with the submission.
var (
	ErrMissing   = errors.New("no answer.go was handed in")
	ErrUntouched = errors.New("answer.go is still the starter")
)

// Answer returns the student's answer to an exercise, or why there is none.
// Copies of the starter do not count, and a loose file outranks one in a zip
// beside it, which was packed from it earlier; the remark then says so. Between
// different answers of equal rank it does not guess.
func (s *Submission) Answer(id string, starter []byte) (source []byte, remark string, err error) {
	err = ErrMissing
	var edited []candidate
	for _, c := range s.found[id] {
		switch {
		case c.problem != "":
			err = fmt.Errorf("%s %s", c.path, c.problem)
		case !gosrc.Same(c.source, starter):
			edited = append(edited, c)
		case err == ErrMissing:
			err = ErrUntouched
		}
	}
	if len(edited) == 0 {
		return nil, "", err
	}
	slices.SortStableFunc(edited, func(a, b candidate) int { return a.depth - b.depth })
	best := edited[0]
	for _, c := range edited[1:] {
		switch {
		case gosrc.Same(c.source, best.source):
		case c.depth == best.depth:
			return nil, "", fmt.Errorf("two different answers were handed in: %s and %s", best.path, c.path)
		default:
			remark = fmt.Sprintf("graded %s, not the different %s", best.path, c.path)
		}
	}
	return best.source, remark, nil
}
