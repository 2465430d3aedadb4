package grade

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func student(from system, name, id string, percent float64) Student {
	return Student{Submission: &Submission{Name: name, ID: id, system: from}, Marks: []Mark{{exact: percent, Points: 10}}}
}

// fill returns the graded copy of an export for the assignment hw1.
func fill(t *testing.T, export, column string, students ...Student) (graded, report string, err error) {
	t.Helper()
	dir := class(t, catalog.Tree{"book.csv": []byte(export), "book-graded.csv": nil})
	b, err := OpenBook(filepath.Join(dir, "book.csv"), column, "hw1")
	if err != nil {
		return "", "", err
	}
	c := &Class{}
	for _, s := range students {
		c.Submissions = append(c.Submissions, s.Submission)
	}
	if err := b.Match(c); err != nil {
		return "", "", err
	}
	report, err = b.Fill(students)
	check.OK(t, err)
	data, err := os.ReadFile(filepath.Join(dir, "book-graded-2.csv"))
	check.OK(t, err)
	return string(data), report, nil
}

// In these exports, <> stands where the mark goes.
const (
	canvasBook = "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),HW 1 (8),Current Score\n" +
		",,,,,,Manual Posting,\n" +
		"    Points Possible,,,,,10.00,25.00,(read only)\n" +
		"\"Lee, Zoë\",101,007,zlee,\"Two\nlines\",9.00,<>,90.00\n" +
		"\"Ng, Bo\",102,008,bng,=1+1,8.00,,80.00\n"
	moodleBook = "Identifier,\"Full name\",\"Email address\",Status,Grade,\"Maximum Grade\",\"Grade can be changed\",\"Last modified (grade)\"\n" +
		"\"Participant 101\",\"Zoë Lee\",zlee,\"Submitted for grading - 2 hours 3 mins late\",<>,25.00,Yes,-\n" +
		"\"Participant 102\",\"Bo Ng\",bng,\"No submission\",,25.00,Yes,-\n"
	blackboardBook = "\"Last Name\",\"First Name\",\"Username\",\"Total [Total Pts: up to 25 Score] |6\",\"HW 1: Timers [Total Pts: 25 Score] |8\"\n" +
		"\"Lee\",\"Zoë\",\"101\",\"\",<>\n" +
		"\"Ng\",\"Bo\",\"102\",\"\",\"\"\n"
)

func TestOneColumnIsFilledAndEveryOtherByteStays(t *testing.T) {
	replace := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	for name, saved := range map[string]func(string) string{
		"as exported":         replace(),
		"with a BOM and CRLF": func(s string) string { return "\uFEFF" + replace("\n", "\r\n")(s) },
		"with semicolons":     replace(",", ";"),
		"in Windows-1252":     replace("ë", "\xeb"),
		"with no last LF":     func(s string) string { return strings.TrimSuffix(s, "\n") },
		"under a title":       func(s string) string { return "Spring term,,\n\n" + s + ",,,\n" },
		"in UTF-16 with tabs": func(s string) string {
			wide, err := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+replace(",", "\t")(s))))
			check.OK(t, err)
			return string(wide)
		},
	} {
		for from, book := range map[system]string{canvas: canvasBook, moodle: moodleBook, blackboard: blackboardBook} {
			t.Run(string(from)+" "+name, func(t *testing.T) {
				zoe := student(from, "zoe", "101", 50)
				graded, report, err := fill(t, saved(replace("<>", `""`)(book)), "", zoe, student(from, "Cy", "103", 100))
				check.OK(t, err)
				check.Equal(t, "graded book", saved(replace("<>", "12.5")(book)), graded)
				toy.Contains(t, report, "1 marks", "out of 25", "with no submission (left as they were):\n  ", " (102)\nHanded in, but not in the grade book:\n  Cy (103): 25\n")
				check.Equal(t, "late", from == moodle, zoe.Late)
			})
		}
	}
}

func TestWhatGoesInTheCell(t *testing.T) {
	edit := func(book string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(book) }
	zoe := func(from system) Student { return student(from, "zoe", "101", 50) }
	for name, tc := range map[string]struct {
		book, before, after, column, says string
		student                           Student
	}{
		"a decimal comma":         {edit(moodleBook, "25.00", `"25,00"`), "", `"12,5"`, "", "", zoe(moodle)},
		"an empty first column":   {strings.NewReplacer("Student,", ",Student,", "\n,,", "\n,,,", "\n ", "\n, ", "\n\"", "\n,\"").Replace(canvasBook), "", "12.5", "", "", zoe(canvas)},
		"a row of totals":         {edit(moodleBook, `"Participant 102"`, "Total\n\"Participant 102\""), "", "12.5", "", "were):\n  Bo Ng (102)\n", zoe(moodle)},
		"a thousand":              {edit(canvasBook, "25.00", `"1,000.00"`), "", "500", "", "", zoe(canvas)},
		"an earlier mark":         {canvasBook, "3.00", "12.5", "", "3.00 is now 12.5", zoe(canvas)},
		"excused":                 {canvasBook, "EX", "EX", "", "would be 12.5", zoe(canvas)},
		"locked":                  {edit(moodleBook, "Yes", "No"), "", "", "", "would be 12.5", zoe(moodle)},
		"not assigned":            {canvasBook, "N/A", "N/A", "", "not assigned (left as they were):\n  Lee, Zoë (101): would be 12.5", zoe(canvas)},
		"a word in the cell":      {canvasBook, "incomplete", "12.5", "", "incomplete is now 12.5", zoe(canvas)},
		"a draft":                 {edit(moodleBook, "Submitted for grading", "Draft (not submitted)"), "", "12.5", "", "for grading:\n  Zoë Lee (101): Draft", zoe(moodle)},
		"a regrade":               {moodleBook, "3.00", "12.5", "", "a regrade needs a fresh export", zoe(moodle)},
		"a comment about points":  {edit(moodleBook, "Yes,-", "Yes,Points possible"), "", "12.5", "", "", zoe(moodle)},
		"a section named so":      {edit(canvasBook, "Two\nlines", "Points possible"), "", "12.5", "", "", zoe(canvas)},
		"the default group":       {edit(moodleBook, "Email address", "Group", "zlee", "Default group"), "", "12.5", "", "", student(moodle, "Default group", "", 50)},
		"a row cut short":         {edit(blackboardBook, `,"",<>`, "<>"), "", ",,12.5", "", "", zoe(blackboard)},
		"a column by its title":   {edit(canvasBook, "HW 1", "Timers"), "", "12.5", "timers", "", zoe(canvas)},
		"a column by its heading": {edit(canvasBook, "Quiz", "HW 1"), "", "12.5", "HW 1 (8)", "", zoe(canvas)},
		"a folder named by login": {canvasBook, "", "12.5", "", "", student(byHand, "ZLee", "", 50)},
		"zeros dropped":           {blackboardBook, "", "12.5", "", "write 00101", student(blackboard, "zoe", "00101", 50)},
		"a group, not its number": {edit(moodleBook, "Email address", "Group"), "", "12.5", "", "", student(moodle, "zlee", "102", 50)},
	} {
		t.Run(name, func(t *testing.T) {
			graded, report, err := fill(t, edit(tc.book, "<>", tc.before), tc.column, tc.student)
			check.OK(t, err)
			check.Equal(t, "graded book", edit(tc.book, "<>", tc.after), graded)
			toy.Contains(t, report, tc.says)
		})
	}
}

func TestABookThatCannotBeFilledSafelyIsRefused(t *testing.T) {
	for want, book := range map[string]string{
		"choose with -column":    strings.Replace(canvasBook, "HW 1", "HW 2", 1),
		"of\n  Midterm exam (8)": strings.NewReplacer("Quiz (7)", "Notes", "HW 1", "Midterm exam").Replace(canvasBook),
		`is "1,000"`:             strings.Replace(canvasBook, "25.00", `"1,000"`, 1),
		`"Total Pts") is ""`:     strings.Replace(canvasBook, "Points Possible", "", 1),
		"no column of marks":     strings.Replace(blackboardBook, "25 Score] |8", "25 Letter] |8", 1),
		"for none of these":      moodleBook,
		"line 6":                 strings.Replace(canvasBook, `"Ng, Bo"`, `"Ng, Bo`, 1),
		"CR alone":               strings.ReplaceAll(canvasBook, "\n", "\r"),
		"is a workbook":          "PK\x03\x04",
		"no row has the heading": "Name,Mark\n",
	} {
		_, _, err := fill(t, book, "", student(canvas, "zoe", "101", 50))
		check.Error(t, want, err)
	}
	_, _, err := fill(t, canvasBook, "", student(canvas, "zoe", "101", 50), student(byHand, "zlee", "", 0))
	check.Error(t, "zoe (101) and zlee are both for Lee, Zoë (101)", err)
}
