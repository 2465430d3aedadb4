package grade

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/gosrc"
)

// feedbackSuffix ends the name of the folder that holds each student's feedback.
const feedbackSuffix = "_feedback"

// WriteFeedback writes a file for each student in dir. Of the exercises that were
// not graded this time, it keeps what an earlier run said on those that keep
// accepts. A teacher may have added comments, so any file that differs moves to
// a folder there. It returns what the teacher should know.
func WriteFeedback(dir string, students []Student, keep func(exercise string) bool) (report string, err error) {
	class, err := os.OpenRoot(filepath.Dir(dir)) // no link may lead the writing elsewhere
	if err != nil {
		return "", err
	}
	defer func() { _ = class.Close() }()
	if err := class.MkdirAll(filepath.Base(dir), 0o777); err != nil {
		return "", err
	}
	root, err := class.OpenRoot(filepath.Base(dir))
	if err != nil {
		return "", err
	}
	defer func() { _ = root.Close() }()

	files := catalog.Tree{}
	for _, s := range students {
		name := fileName(s.Label())
		old, _ := root.ReadFile(name) // if it is there and cannot be read, setAside keeps it
		files[name] = s.feedback(slices.DeleteFunc(sections(old), func(old section) bool { return !keep(old.Exercise) }))
	}
	replies, err := addReplies(files, students, dir)
	if err != nil {
		return "", err
	}
	earlier, err := setAside(root, files)
	if err != nil {
		return "", err
	}
	for name, text := range files {
		if err := root.WriteFile(name, text, 0o666); err != nil {
			return "", err
		}
	}
	report = "Each student's feedback is in " + dir + "\n"
	if earlier != "" {
		report += "What it replaces is kept in " + filepath.Join(dir, earlier) + "\n"
	}
	return report + replies, nil
}

// setAside moves the files in root that are not as in fresh to a new folder.
func setAside(root *os.Root, fresh catalog.Tree) (earlier string, err error) {
	entries, err := fs.ReadDir(root.FS(), ".")
	if err != nil {
		return "", err
	}
	for _, e := range entries {
		if e.IsDir() || strings.HasPrefix(e.Name(), ".") {
			continue
		}
		if old, _ := root.ReadFile(e.Name()); fresh[e.Name()] != nil && bytes.Equal(old, fresh[e.Name()]) {
			continue
		}
		for n := 1; earlier == ""; n++ {
			name := fmt.Sprint("earlier-", n)
			if err := root.Mkdir(name, 0o777); err == nil {
				earlier = name
			} else if !errors.Is(err, fs.ErrExist) {
				return "", err
			}
		}
		if err := root.Rename(e.Name(), filepath.Join(earlier, e.Name())); err != nil {
			return earlier, err
		}
	}
	return earlier, nil
}

// fileName shortens a name that would be too long for a file.
func fileName(student string) string {
	if len(student) > 250 {
		student = fmt.Sprintf("%s-%x", strings.ToValidUTF8(student[:180], ""), sha256.Sum256([]byte(student)))
	}
	return student + ".txt"
}

// A section is the feedback on one exercise.
type section struct {
	Mark
	text string
}

// What an answer prints is indented, so it cannot pass for a heading. The first
// release's headings have no points.
var heading = regexp.MustCompile(`(?m)^== (\S+): ([\d.]+)%(?: of ([\d.]+) points)?.*$`)

func sections(feedback []byte) (all []section) {
	text := string(gosrc.Clean(feedback))
	bodies := heading.Split(text, -1)[1:]
	for i, m := range heading.FindAllStringSubmatch(text, -1) {
		percent, _ := strconv.ParseFloat(m[2], 64) // what is no number is 0
		points, _ := strconv.ParseFloat(cmp.Or(m[3], figure(catalog.DefaultPoints)), 64)
		all = append(all, section{Mark{Exercise: m[1], exact: percent, Points: points}, m[0] + strings.TrimRight(bodies[i], "\n") + "\n"})
	}
	return all
}

func (s Student) feedback(kept []section) []byte {
	byName := map[string]section{}
	for _, old := range kept {
		byName[old.Exercise] = old
	}
	for _, m := range s.Marks {
		byName[m.Exercise] = section{m, fmt.Sprintf("== %s: %s%% of %s points\n%s", m.Exercise, figure(m.Percent), figure(m.Points), m.feedback())}
	}
	var marks []Mark
	var body strings.Builder
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		marks = append(marks, byName[name].Mark)
		body.WriteString("\n" + byName[name].text)
	}
	text := fmt.Appendf(nil, "%s: %s%%\n", s.Label(), figure(round(100*share(marks))))
	if when := s.when(); when != "" {
		text = fmt.Appendf(text, "Handed in: %s\n", when)
	}
	for _, note := range s.Notes {
		text = fmt.Appendf(text, "About your submission: %s\n", oneLine(note))
	}
	return append(text, body.String()...)
}

func (m Mark) feedback() string {
	var b strings.Builder
	if m.remark != "" {
		fmt.Fprintf(&b, "  %s\n", oneLine(m.remark))
	}
	if m.result.Tests != nil && m.result.Rejected == "" {
		fmt.Fprintf(&b, "  %d of %d tests pass. Credit starts from the %d that pass with no work done.\n", m.Passed, m.Tests, m.Free)
	}
	return b.String() + m.result.Report(m.Tests)
}
