package grade

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/timerlab/exercises/internal/gosrc"
)

// A Submission is what one student handed in. To find the answers in it, nothing
// is unpacked to disk, and no link is followed.
type Submission struct {
	Name  string   `json:"name"`
	ID    string   `json:"id,omitempty"` // in the learning system
	Late  bool     `json:"late,omitempty"`
	Notes []string `json:"notes,omitempty"` // on the submission as a whole

	PackedFor []string `json:"-"` // the assignments that its zips name

	system    system
	attempt   time.Time              // zero if the system does not say
	found     map[string][]candidate // by exercise ID, by a lab's package, or under unfiled
	replyPath string                 // of its feedback, in the zip that goes back
	markers   []candidate            // the files that show a folder to be a workspace, or the course
	starters  [][]byte               // those of a handout that came with it
}

// unfiled stands for the ID of an answer that is in no exercise's folder.
const unfiled = ""

// A candidate is a file that may be the answer to an exercise.
type candidate struct {
	path       string
	namedFor   string    // the exercise that its name starts with, if it is unfiled
	noLab      bool      // its name and its package are an exercise's, as 10c's are though lab11 has a wheel too
	attempt    time.Time // the latest is graded,
	doubt      int       // then the lowest of these,
	attachment int64     // then the highest of these,
	rank       int       // and then the lowest of these
	source     []byte
	problem    string // why there is no source
}

// outOfPlace ranks a file that is not in its own folder below one that is, in however many zips.
const outOfPlace = maxDepth + 1

// preference puts first the candidate that is to be graded.
func preference(a, b candidate) int {
	return cmp.Or(b.attempt.Compare(a.attempt), a.doubt-b.doubt, cmp.Compare(b.attachment, a.attachment), a.rank-b.rank)
}

// readAttempt reads what one student handed in at one time, the latest file first.
func readAttempt(uploads []upload, sought Sought) *Submission {
	first := uploads[0]
	s := &Submission{
		Name: legible(first.name), ID: legible(first.id), Late: first.late,
		system: first.system, attempt: first.attempt, replyPath: replyPath(uploads), found: map[string][]candidate{},
	}
	r := &reader{Submission: s, Sought: sought, files: maxFiles, bytes: maxRead}
	for _, u := range uploads {
		r.attachment = u.attachment
		if err := r.walk(u.file); err != nil {
			clear(s.found)
			s.Notes = []string{err.Error()}
			break
		}
	}
	switch {
	case !s.Empty() || s.Notes != nil:
	case first.system != byHand || first.info.IsDir() || isZip(first.path):
		s.note("it has no answer.go, and no file of a lab")
	default:
		s.note("%s is neither a folder nor a .zip", first.path)
	}
	return s
}

// addEarlier adds what an earlier attempt holds, for the exercises that s does not answer.
func (s *Submission) addEarlier(earlier *Submission) {
	for id, candidates := range earlier.found {
		s.found[id] = append(s.found[id], candidates...)
	}
	s.starters = append(s.starters, earlier.starters...)
	s.markers = append(s.markers, earlier.markers...)
	if s.PackedFor == nil {
		s.PackedFor = earlier.PackedFor
	}
}

// Label tells the student from every other.
func (s *Submission) Label() string {
	if s.ID == "" || s.ID == s.Name {
		return s.Name
	}
	return s.Name + " (" + s.ID + ")"
}

// Empty reports whether nothing like an answer was found. The notes say why.
func (s *Submission) Empty() bool { return len(s.found) == 0 }

const maxNotes = 5

func (s *Submission) note(format string, args ...any) {
	if len(s.Notes) < maxNotes {
		s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
	}
}

// Answer returns the student's answer to the exercise in package pkg, or why there is none.
// Copies of the starter do not count. A later attempt or upload outranks an earlier. A file
// outranks one in a zip beside it, which was packed from it earlier, and one in
// the exercise's folder outranks one known only by its package. Last comes one that
// has only the package, or only the name. The remark names what was passed over.
// Between different answers of equal rank it does not guess.
func (s *Submission) Answer(id, pkg string, untouched func([]byte) bool) (source []byte, remark string, err error) {
	candidates := slices.Clone(s.found[id])
	for _, c := range s.found[unfiled] {
		c.rank += outOfPlace
		if gosrc.Package(c.source) == pkg {
			candidates = append(candidates, c)
		} else if c.namedFor == id { // its test will say which line to restore
			c.doubt = 2
			candidates = append(candidates, c)
		}
	}
	var edited []candidate
	var remarks []string
	for _, c := range candidates {
		if c.problem != "" && len(remarks) < maxNotes {
			remarks = append(remarks, c.path+" "+c.problem)
		} else if c.problem == "" && !untouched(c.source) && !slices.ContainsFunc(s.starters, func(b []byte) bool { return gosrc.Same(b, c.source) }) {
			edited = append(edited, c)
		}
	}
	switch {
	case edited != nil:
	case remarks != nil:
		return nil, "", errors.New(strings.Join(remarks, "; "))
	case candidates != nil:
		return nil, "", errors.New("answer.go is still the starter")
	case s.found[unfiled] != nil:
		return nil, "", fmt.Errorf("no answer.go is in its folder, and none elsewhere is in package %s", pkg)
	default:
		return nil, "", errors.New("no answer.go was handed in")
	}

	slices.SortStableFunc(edited, preference)
	best := edited[0]
	others := slices.DeleteFunc(edited[1:], func(c candidate) bool {
		return c.attempt.Before(best.attempt) || gosrc.Same(c.source, best.source)
	})
	if len(others) > 0 {
		if preference(others[0], best) == 0 {
			return nil, "", fmt.Errorf("two different answers were handed in: %s and %s", best.path, others[0].path)
		}
		remarks = append(remarks, others[0].path+" is different")
	}
	if remarks != nil {
		remark = "graded " + best.path + ", but " + strings.Join(remarks, "; ")
	}
	return best.source, remark, nil
}
