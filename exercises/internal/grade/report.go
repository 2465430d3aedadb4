package grade

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/runner"
)

// Formats are the ways to write a grade book, of at least one student.
var Formats = map[string]func(io.Writer, []Student) error{
	"table": writeTable,
	"csv":   writeCSV,
	"json":  writeJSON,
}

func writeJSON(w io.Writer, students []Student) error {
	enc := json.NewEncoder(w)
	enc.SetIndent("", "  ")
	return enc.Encode(struct {
		Version  int       `json:"version"`
		Students []Student `json:"students"`
	}{1, students})
}

func writeCSV(w io.Writer, students []Student) error {
	who, header := columns(students)
	for _, m := range students[0].Marks {
		header = append(header, m.Exercise)
	}
	rows := [][]string{append(header, "total", "notes")}
	for _, s := range students {
		rows = append(rows, slices.Concat(who(s, inert), s.figures(), []string{inert(strings.Join(s.remarks(), " | "))}))
	}
	// Without a byte-order mark, Excel mangles the accents in names.
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return err
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// In much of the world a spreadsheet also starts a cell after a semicolon.
var formula = regexp.MustCompile(`(^|;)([\s"]*[=+\-@])`)

// inert keeps a spreadsheet from running text as a formula.
func inert(text string) string { return formula.ReplaceAllString(oneLine(text), "$1'$2") }

func oneLine(text string) string { return runner.Printable(strings.ReplaceAll(text, "\t", " ")) }

func writeTable(w io.Writer, students []Student) error {
	var table, notes bytes.Buffer
	who, header := columns(students)
	table.WriteString(strings.Join(header, "\t"))
	for _, m := range students[0].Marks {
		table.WriteString("\t" + catalog.ID(m.Exercise))
	}
	table.WriteString("\ttotal\n")
	for _, s := range students {
		fmt.Fprintf(&table, "%s\t%s\n", strings.Join(who(s, oneLine), "\t"), strings.Join(s.figures(), "\t"))
		if remarks := s.remarks(); remarks != nil {
			fmt.Fprintf(&notes, "\n%s\n%s", s.Label(), runner.Indent(strings.Join(remarks, "\n")))
		}
	}
	notes.WriteString(MostFailed(students))
	tw := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if _, err := tw.Write(append(table.Bytes(), notes.Bytes()...)); err != nil {
		return err
	}
	return tw.Flush()
}

// MostFailed lists the tests that most students failed, out of those whose answer ran.
func MostFailed(students []Student) string {
	const longest = 10
	ran, failed := map[string]int{}, map[string]int{}
	for _, s := range students {
		for _, m := range s.Marks {
			for _, t := range m.result.Tests {
				if t.Verdict == runner.NotRun {
					continue
				}
				name := catalog.ID(m.Exercise) + " " + t.Name
				ran[name]++
				if t.Verdict != runner.Passed {
					failed[name]++
				}
			}
		}
	}
	if len(failed) == 0 {
		return ""
	}
	names := slices.SortedFunc(maps.Keys(failed), func(a, b string) int { return cmp.Or(failed[b]-failed[a], strings.Compare(a, b)) })
	list := "\nThe tests that most students failed, of those whose answer ran:\n"
	for _, name := range names[:min(len(names), longest)] {
		list += fmt.Sprintf("  %3d of %-3d %s\n", failed[name], ran[name], name)
	}
	return list
}

// columns returns the cells that start a student's row, and their headings. Only
// a learning system gives an ID, or says when the work came.
func columns(students []Student) (cells func(Student, func(string) string) []string, header []string) {
	header = []string{"student"}
	if slices.ContainsFunc(students, func(s Student) bool { return s.ID != "" }) {
		header = append(header, "id", "handed in")
	}
	n := len(header)
	return func(s Student, safe func(string) string) []string {
		return []string{safe(s.Name), safe(s.ID), s.when()}[:n]
	}, header
}

func (s Student) when() string {
	if s.Late {
		return strings.TrimSpace(s.Submitted + " late")
	}
	return s.Submitted
}

func (s Student) figures() []string {
	var cells []string
	for _, m := range s.Marks {
		cells = append(cells, figure(m.Percent))
	}
	return append(cells, figure(s.Percent))
}

func figure(percent float64) string { return strconv.FormatFloat(percent, 'f', -1, 64) }

// remarks lists a student's notes, with the exercises that share one together.
func (s Student) remarks() []string {
	var order, lines []string
	ids := map[string][]string{}
	for _, m := range s.Marks {
		if m.Note != "" && ids[m.Note] == nil {
			order = append(order, m.Note)
		}
		ids[m.Note] = append(ids[m.Note], catalog.ID(m.Exercise))
	}
	for _, note := range s.Notes {
		lines = append(lines, oneLine(note))
	}
	for _, note := range order {
		lines = append(lines, strings.Join(ids[note], ", ")+": "+oneLine(note))
	}
	return lines
}
