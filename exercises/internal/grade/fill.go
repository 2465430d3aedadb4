package grade

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/timerlab/exercises/internal/runner"
)

// An entry is a student's row of a Book.
type entry struct {
	row
	index           int
	name, id, login string
}

func (e entry) String() string { return oneLine(e.name + " (" + e.id + ")") }

var participant = regexp.MustCompile(`^\D*`)

func (b *Book) entries() (all []entry) {
	id, login := b.find(b.id), b.find(b.login)
	for i, r := range b.rows {
		if i <= b.header {
			continue
		}
		e := entry{row: r, index: i, id: r.cell(id), login: r.cell(login)}
		for _, heading := range []string{"Student", "Full name", "First Name", "Last Name"} {
			e.name = strings.TrimSpace(e.name + " " + r.cell(b.find(heading)))
		}
		if b.system == moodle {
			e.id = participant.ReplaceAllString(e.id, "")
		}
		if e.id != "" {
			all = append(all, e)
		}
	}
	return all
}

// A spreadsheet takes an ID for a number, and may write 00123 as 123 or 123.0.
var numericID = regexp.MustCompile(`^0*(\d+?)(\.0+)?$`)

func loosely(id string) string { return numericID.ReplaceAllString(strings.ToLower(id), "$1") }

// rowsOf returns the rows that a submission is for.
func (b *Book) rowsOf(s *Submission, entries []entry) []entry {
	group := b.find("Group")
	for _, matches := range []func(entry) bool{
		func(e entry) bool { return s.system == byHand && strings.EqualFold(legible(e.login), s.Name) },
		// Moodle names a group's folder by the group, whose number may be a student's too.
		func(e entry) bool {
			return s.system == moodle && e.cell(group) != "" && fold(legible(e.cell(group))) == fold(s.Name)
		},
		func(e entry) bool { return s.system == b.system && legible(e.id) == s.ID },
		func(e entry) bool { return s.system == b.system && loosely(legible(e.id)) == loosely(s.ID) },
	} {
		if rows := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return !matches(e) }); len(rows) > 0 {
			return rows
		}
	}
	return nil
}

var moodleLate = regexp.MustCompile(`\d \w+ late\b`)

// Match checks that the book is this class's, and that no row is claimed twice.
// From Moodle's, it takes who was late.
func (b *Book) Match(c *Class) error {
	entries := b.entries()
	claims := map[int]*Submission{}
	for _, s := range c.Submissions {
		for _, e := range b.rowsOf(s, entries) {
			if other := claims[e.index]; other != nil {
				return fmt.Errorf("%s and %s are both for %s in %s: remove one", other.Label(), s.Label(), e, b.file)
			}
			claims[e.index] = s
			s.Late = s.Late || b.system == moodle && moodleLate.MatchString(e.cell(b.find("Status")))
		}
	}
	if len(claims) == 0 {
		return fmt.Errorf("%s, from %s, has a row for none of these students, such as %s: is it this class's, and are they anonymous?",
			b.file, b.system, c.Submissions[0].Label())
	}
	return nil
}

// What a cell may hold in place of a mark, as fold leaves it. Canvas writes N/A
// for a student who was not set the assignment.
var (
	takesNoMark  = []string{"ex", "exempt", "na"}
	notMarkedYet = []string{"", "needsgrading"}
)

// Fill writes a copy of the book with the students' totals, and returns what the
// teacher should know of it.
func (b *Book) Fill(students []Student) (report string, err error) {
	entries := b.entries()
	values, handedIn := map[int]string{}, map[int]bool{}
	var missing, strangers, replaced, kept, drafts, respelled []string
	for _, s := range students {
		rows := b.rowsOf(s.Submission, entries)
		if rows == nil {
			strangers = append(strangers, fmt.Sprintf("%s: %s", s.Label(), b.mark(s)))
		}
		for _, e := range rows {
			handedIn[e.index] = true
			old := e.cell(b.column.index)
			mark := b.mark(s)
			if slices.Contains(takesNoMark, fold(old)) || strings.EqualFold(e.cell(b.find("Grade can be changed")), "No") {
				kept = append(kept, fmt.Sprintf("%s: would be %s", e, mark))
				continue
			}
			values[e.index] = mark
			now, _ := number(mark)
			if before, err := number(old); !slices.Contains(notMarkedYet, fold(old)) && (err != nil || before != now) {
				replaced = append(replaced, fmt.Sprintf("%s: %s is now %s", e, oneLine(old), mark))
			}
			if status := e.cell(b.find("Status")); b.system == moodle && status != "" && !strings.HasPrefix(fold(status), "submitted") {
				drafts = append(drafts, fmt.Sprintf("%s: %s", e, oneLine(status)))
			}
			if s.system == blackboard && !strings.EqualFold(legible(e.id), s.ID) {
				respelled = append(respelled, fmt.Sprintf("%s: write %s", e, s.ID))
			}
		}
	}
	for _, e := range entries {
		if !handedIn[e.index] {
			missing = append(missing, e.String())
		}
	}
	file, err := writeBeside(b.file, b.with(b.column.index, values))
	report = fmt.Sprintf("%s is ready to import into %s: %d marks in %q, out of %s.\n", file, b.system, len(values), b.column.title, figure(b.max))
	for _, list := range []struct {
		heading string
		lines   []string
	}{
		{"In the grade book, with no submission (left as they were)", missing},
		{"Handed in, but not in the grade book", strangers},
		{"Marks that were replaced", replaced},
		{"Excused, locked or not assigned (left as they were)", kept},
		{"Marked, though the student has not submitted it for grading", drafts},
		{"Usernames that a spreadsheet has changed (correct them before you import)", respelled},
	} {
		if list.lines != nil {
			report += list.heading + ":\n" + runner.Indent(strings.Join(list.lines, "\n"))
		}
	}
	if b.system == moodle {
		report += "Moodle skips a student who was graded after the worksheet was exported, so a regrade needs a fresh export.\n"
	}
	return report, err
}

// mark scales a student's total, and writes it as the book writes its maximum.
func (b *Book) mark(s Student) string {
	text := figure(hundredths(share(s.Marks) * b.max))
	if at := strings.LastIndexAny(b.column.max, ".,"); at >= 0 {
		text = strings.Replace(text, ".", b.column.max[at:at+1], 1)
	}
	return text
}

func hundredths(points float64) float64 { return math.Round(points*100) / 100 }

// writeBeside writes to a new file that is named after the export.
func writeBeside(export string, data []byte) (string, error) {
	ext := filepath.Ext(export)
	for n := 1; ; n++ {
		suffix := ""
		if n > 1 {
			suffix = fmt.Sprint("-", n)
		}
		name := strings.TrimSuffix(export, ext) + "-graded" + suffix + ext
		f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", err
		}
		_, err = f.Write(data)
		return name, errors.Join(err, f.Close())
	}
}
