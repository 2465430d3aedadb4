package grade

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const maxBook = 32 << 20

// A Book is a grade book that a learning system exported, and the column to fill.
type Book struct {
	sheet
	layout
	file   string
	header int // the row of headings
	column column
	max    float64
}

// A column holds one assignment's marks.
type column struct {
	index      int
	title, max string
}

// A layout is the headings by which a system's export is known: that of the column
// that has a student's ID, and another. A folder named by hand is matched to login.
type layout struct {
	system           system
	id, other, login string
}

var layouts = []layout{
	{canvas, "ID", "Section", "SIS Login ID"},
	{moodle, "Identifier", "Grade", "Email address"},
	{blackboard, "Username", "Username", "Username"},
}

// OpenBook reads an export. It chooses the column that title names or, without
// one, the one named like the assignment.
func OpenBook(file, title, assignment string) (*Book, error) {
	b, err := readBook(file)
	if err == nil {
		err = b.choose(title, assignment)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return b, nil
}

func readBook(file string) (*Book, error) {
	if info, err := os.Stat(file); err != nil {
		return nil, errors.Unwrap(err)
	} else if info.Size() > maxBook {
		return nil, fmt.Errorf("it is over the limit of %s", size(maxBook))
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	whole := decodeSheet(data)
	switch {
	case strings.HasPrefix(whole.text, "PK\x03\x04"), strings.HasPrefix(whole.text, "\xD0\xCF\x11\xE0"):
		return nil, errors.New("it is a workbook or a zip: save the grade book as CSV")
	case strings.Contains(whole.text, "\x00"):
		return nil, errors.New("it is not text, or is UTF-16 without a byte-order mark: save it as CSV in UTF-8")
	case strings.Contains(whole.text, "\r") && !strings.Contains(whole.text, "\n"):
		return nil, errors.New(`its lines end with CR alone: save it as "CSV UTF-8", not "Macintosh CSV"`)
	}
	var damage error
	for _, comma := range ",;\t" {
		s, err := whole.split(comma)
		for i := range s.rows {
			for _, l := range layouts {
				if b := (&Book{sheet: s, file: file, layout: l, header: i}); b.find(l.id) >= 0 && b.find(l.other) >= 0 {
					return b, err
				}
			}
		}
		if damage == nil && err != nil {
			damage = fmt.Errorf("read with %q between its cells: %w", comma, err)
		}
	}
	return nil, errors.Join(errors.New("no row has the headings, in English and parted by commas, semicolons or tabs, of Canvas's "+
		"gradebook (ID, Section), Moodle's grading worksheet (Identifier, Grade) or Blackboard's Grade Center (Username)"), damage)
}

// find returns the index of the column with a heading, or -1.
func (b *Book) find(heading string) int {
	return slices.IndexFunc(b.rows[b.header].cells, func(cell string) bool { return fold(cell) == fold(heading) })
}

// fold keeps the letters and digits of a title, in lower case.
func fold(title string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, title)
}

var (
	canvasColumn     = regexp.MustCompile(`(?s)^(.*) \(\d+\)$`)
	blackboardColumn = regexp.MustCompile(`(?is)^(.*?) ?\[Total Pts: ([\d.,]+)(?: Score)?\] ?\|\d+$`)
)

// isPointsRow tells Canvas's row of maximums from a student's, whatever that says.
func (b *Book) isPointsRow(r row) bool {
	return r.cell(b.find(b.id)) == "" && slices.ContainsFunc(r.cells, func(cell string) bool { return strings.Contains(fold(cell), "pointspossible") })
}

// subtitle matches the end of "HW 1: Timers" and "HW 1 - Timers".
var subtitle = regexp.MustCompile(`(:| [-–] ).*`)

// isFor reports whether a column is plainly the assignment's. Being the only one
// is not enough, except in Moodle's worksheet, which is for one assignment.
func (b *Book) isFor(c column, assignment string) bool {
	return b.system == moodle || assignment != "" && slices.Contains([]string{fold(c.title), fold(subtitle.ReplaceAllString(c.title, ""))}, fold(assignment))
}

// columns returns those that hold marks.
func (b *Book) columns() (all []column) {
	// firstWith returns a column's cell in the first row that is wanted.
	firstWith := func(i int, wanted func(row) bool) string {
		below := b.rows[b.header+1:]
		if at := slices.IndexFunc(below, wanted); at >= 0 {
			return below[at].cell(i)
		}
		return ""
	}
	for i := range b.rows[b.header].cells {
		heading := b.rows[b.header].cell(i)
		if m := canvasColumn.FindStringSubmatch(heading); m != nil && b.system == canvas {
			if points := firstWith(i, b.isPointsRow); !strings.Contains(points, "read only") {
				all = append(all, column{i, m[1], points})
			}
		} else if m := blackboardColumn.FindStringSubmatch(heading); m != nil && b.system == blackboard {
			all = append(all, column{i, m[1], m[2]})
		} else if at := b.find("Maximum Grade"); i == b.find("Grade") && b.system == moodle {
			all = append(all, column{i, heading, firstWith(at, func(r row) bool { return r.cell(at) != "" })})
		}
	}
	return all
}

func (b *Book) choose(title, assignment string) (err error) {
	all := b.columns()
	if all == nil {
		return fmt.Errorf("it has no column of marks out of a number of points: make the assignment in %s, and export again", b.system)
	}
	var headings []string
	var chosen []column
	for _, c := range all {
		heading := b.rows[b.header].cell(c.index)
		headings = append(headings, oneLine(heading))
		if title == "" && b.isFor(c, assignment) || title != "" && (fold(c.title) == fold(title) || heading == title) {
			chosen = append(chosen, c)
		}
	}
	if len(chosen) != 1 {
		return fmt.Errorf("choose with -column, by a title or a whole heading, one of\n  %s", strings.Join(headings, "\n  "))
	}
	b.column = chosen[0]
	b.max, err = number(b.column.max)
	if err != nil || b.max <= 0 {
		return fmt.Errorf(`the maximum of %q ("Points Possible", "Maximum Grade" or "Total Pts") is %q: it must be a number above 0, like 1000 or 7.50`,
			b.column.title, b.column.max)
	}
	return nil
}

var (
	plainNumber   = regexp.MustCompile(`^\d+([.,]\d+)?$`)
	groupedNumber = regexp.MustCompile(`^\d{1,3}(?:(?:,\d{3})+\.|(?:\.\d{3})+,)\d+$`)
	eitherWay     = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
)

// number reads 7.5, 7,5 and 1,000.00. It refuses 1,000, which may be one or a thousand.
func number(text string) (float64, error) {
	if groupedNumber.MatchString(text) {
		point := strings.LastIndexAny(text, ".,")
		text = strings.NewReplacer(",", "", ".", "").Replace(text[:point]) + text[point:]
	}
	if !plainNumber.MatchString(text) || eitherWay.MatchString(text) {
		return 0, strconv.ErrSyntax
	}
	return strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
}
