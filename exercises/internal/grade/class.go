package grade

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// A Class is what a download, or a folder of submissions, holds.
type Class struct {
	Submissions []*Submission
	PassedOver  []string // entries that are no student's
	FeedbackDir string
}

const wantClass = "name a learning system's download, or a folder that holds a folder or a zip for each student"

// ReadClass reads the folder or zip at a path. What is wrong with a submission
// is the student's news, and never an error.
func ReadClass(at string, sought Sought) (*Class, error) {
	top, done, err := openPath(at)
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, wantClass)
	}
	defer done()
	c := &Class{FeedbackDir: trimZip(at) + feedbackSuffix}
	if top.info.IsDir() {
		c.FeedbackDir = filepath.Join(at, feedbackSuffix)
	}
	return c, within(top, func(files []file, err error) error {
		if err == nil {
			err = c.read(files, sought)
		}
		if err != nil {
			return fmt.Errorf("%s: %w: %s", at, err, wantClass)
		}
		return nil
	})
}

// ReadOne reads a folder or zip that is all one student's.
func ReadOne(at string, sought Sought) (*Class, error) {
	top, done, err := openPath(at)
	if err != nil {
		return nil, err
	}
	defer done()
	top.path = "submission"
	return &Class{Submissions: []*Submission{readStudent([]upload{{file: top, name: "Total"}}, sought)}}, nil
}

// openPath follows a link that the teacher names, and no other.
func openPath(at string) (f file, done func(), err error) {
	info, err := os.Stat(at)
	if err != nil {
		return f, nil, err
	}
	if !info.IsDir() {
		return file{path: filepath.Base(at), info: info, open: func() (io.ReadCloser, error) { return os.Open(at) }}, func() {}, nil
	}
	root, err := os.OpenRoot(at)
	if err != nil {
		return f, nil, err
	}
	f, err = onDisk(root, ".")
	return f, func() { _ = root.Close() }, err
}

// within calls use on the entries of a folder, or of a zip that is on disk.
func within(f file, use func([]file, error) error) error {
	if f.info.IsDir() {
		return use(f.list())
	}
	errNoZip := errors.New("it is neither a folder nor a whole zip")
	if !f.info.Mode().IsRegular() {
		return use(nil, errNoZip)
	}
	in, err := f.open()
	if err != nil {
		return use(nil, err)
	}
	defer func() { _ = in.Close() }() // it is only read
	if at, ok := in.(io.ReaderAt); ok {
		if z, err := zip.NewReader(at, f.info.Size()); err == nil || errors.Is(err, zip.ErrInsecurePath) {
			return use(topLevel(inZip(z)), nil)
		}
	}
	return use(nil, errNoZip)
}

// isDownload reports whether an entry holds what a system made for several students.
func isDownload(f file) bool {
	ids := map[string]bool{}
	_ = within(f, func(files []file, _ error) error { // what cannot be read is no download
		for _, u := range parseUploads(files) {
			if u.system != byHand {
				ids[u.id] = true
			}
		}
		return nil
	})
	return len(ids) > 1
}

func (c *Class) read(files []file, sought Sought) error {
	uploads := parseUploads(files)
	identify(uploads)
	fromSystem := slices.ContainsFunc(uploads, func(u upload) bool { return u.system != byHand })
	var downloads []file
	var students [][]upload
	for _, u := range uploads {
		i := slices.IndexFunc(students, func(s []upload) bool { return s[0].system == u.system && s[0].id == u.id })
		holdsFiles := u.info.IsDir() || isZip(u.path)
		switch {
		case u.system != byHand && i >= 0:
			students[i] = append(students[i], u)
		case u.system != byHand:
			students = append(students, []upload{u})
		case u.path == "exercises" && u.info.IsDir():
			return errors.New("it is one copy of the course, or one student's work")
		case holdsFiles && isDownload(u.file):
			downloads = append(downloads, u.file)
			fallthrough
		case !holdsFiles && (fromSystem || slices.Contains([]string{".csv", ".tsv", ".xls", ".xlsx"}, path.Ext(u.path))):
			c.PassedOver = append(c.PassedOver, legible(u.path))
		default:
			students = append(students, []upload{u})
		}
	}
	switch {
	case students != nil:
	case len(downloads) == 1: // it has been put in a folder, or zipped again
		c.PassedOver = nil
		return within(downloads[0], func(files []file, err error) error {
			if err != nil {
				return err
			}
			return c.read(files, sought)
		})
	case downloads != nil:
		return fmt.Errorf("it holds several downloads (%s)", strings.Join(c.PassedOver, ", "))
	default:
		return errors.New("it holds no submission")
	}
	for _, uploads := range students {
		// A student is named less ".zip", unless another row would then look the same.
		if u := &uploads[0]; u.system == byHand && !slices.ContainsFunc(students, func(other []upload) bool {
			return other[0].path != u.path && (strings.EqualFold(trimZip(other[0].path), trimZip(u.path)) || strings.EqualFold(other[0].path, trimZip(u.path)))
		}) {
			u.name = trimZip(u.name)
		}
		c.Submissions = append(c.Submissions, readStudent(uploads, sought))
	}
	return nil
}

// readStudent reads all of one student's attempts. The work came at the time of
// the latest that holds an answer.
func readStudent(uploads []upload, sought Sought) *Submission {
	slices.SortStableFunc(uploads, func(a, b upload) int {
		return cmp.Or(b.attempt.Compare(a.attempt), cmp.Compare(b.attachment, a.attachment))
	})
	var attempts [][]upload
	for i, u := range uploads {
		if i == 0 || !u.attempt.Equal(uploads[i-1].attempt) {
			attempts = append(attempts, nil)
		}
		attempts[len(attempts)-1] = append(attempts[len(attempts)-1], u)
	}
	latest := readAttempt(attempts[0], sought)
	for _, attempt := range attempts[1:] {
		switch earlier := readAttempt(attempt, sought); {
		case earlier.Empty():
		case latest.Empty():
			earlier.note("an earlier attempt is graded, not that of %s: %s", latest.attempt.Format(time.DateTime), strings.Join(latest.Notes, "; "))
			latest = earlier
		default:
			latest.addEarlier(earlier)
		}
	}
	return latest
}

// legible spells out, as in a URL, the bytes of a name that cannot be shown or
// be part of a file's name. Names that differ then still do.
func legible(name string) string {
	var b strings.Builder
	for len(name) > 0 {
		r, size := utf8.DecodeRuneInString(name)
		if r == utf8.RuneError && size == 1 || !unicode.IsGraphic(r) || strings.ContainsRune(`%/\`, r) {
			fmt.Fprintf(&b, "%%%X", name[:size])
		} else {
			b.WriteString(name[:size])
		}
		name = name[size:]
	}
	return b.String()
}

// SetDue marks as late the attempts that were made after due. Only Blackboard
// gives their times.
func (c *Class) SetDue(due time.Time) error {
	if !slices.ContainsFunc(c.Submissions, func(s *Submission) bool { return s.system == blackboard }) {
		return errors.New("-due is for a download from Blackboard, the only one that has the times of attempts")
	}
	for _, s := range c.Submissions {
		s.Late = s.Late || s.attempt.Truncate(time.Minute).After(due)
	}
	return nil
}
