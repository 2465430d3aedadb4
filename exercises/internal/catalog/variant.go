package catalog

import (
	"errors"
	"fmt"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"example.com/timerlab/exercises/internal/gosrc"
)

// A Role is what a variant is there to show, and its word in variants.diff.
type Role string

// The roles.
const (
	Solution Role = "solution"
	Starter  Role = "starter"
	Empty    Role = "empty" // the solution with its bodies taken out
	Right    Role = "right" // another design, which must pass too
	Wrong    Role = "wrong"
	Fault    Role = "fault" // wrong, with the fault that the exercise is about
)

// A Variant is one version of answer.go.
type Variant struct {
	Role   Role
	Name   string
	About  string // its mistake, or its design
	Source []byte
}

// A VariantSet is every version of one exercise's answer.
type VariantSet struct {
	Solution, Starter, Empty Variant
	Right                    []Variant
	Wrong                    []Variant // of the roles Wrong and Fault
}

// All returns the variants that the author wrote: the solution, the starter and
// then the others.
func (s VariantSet) All() []Variant {
	return slices.Concat([]Variant{s.Solution, s.Starter}, s.Right, s.Wrong)
}

type section struct {
	Variant
	hunks []hunk
}

// derive applies each section of diff to the solution.
func derive(solution []byte, diff string) (VariantSet, error) {
	sections, err := parse(diff)
	if err != nil {
		return VariantSet{}, err
	}
	set := VariantSet{Solution: Variant{Role: Solution, Name: string(Solution), Source: solution}}
	for _, s := range sections {
		src := solution
		for _, h := range s.hunks {
			src, err = h.apply(src)
			if err != nil {
				return VariantSet{}, fmt.Errorf("line %d: %w", h.line, err)
			}
		}
		s.Source, err = gosrc.Tidy(s.Name, src)
		if err != nil {
			return VariantSet{}, fmt.Errorf("the edits do not leave valid Go: %w", err)
		}
		switch s.Role {
		case Starter:
			set.Starter = s.Variant
		case Right:
			set.Right = append(set.Right, s.Variant)
		default:
			set.Wrong = append(set.Wrong, s.Variant)
		}
	}
	if set.Starter.Source == nil {
		return VariantSet{}, errors.New(`no "=== starter" section`)
	}
	set.Empty = Variant{Role: Empty, Name: "(empty bodies)"}
	set.Empty.Source, err = Emptied(solution)
	return set, err
}

// Emptied makes every function return zero values and do nothing else. It spares
// constructors, since starters usually give those away.
func Emptied(src []byte) ([]byte, error) {
	f, err := gosrc.Parse("solution.go", src)
	if err != nil {
		return nil, err
	}
	for _, fn := range f.Funcs() {
		if strings.HasPrefix(gosrc.FuncName(fn), "New") && fn.Recv == nil {
			continue
		}
		var zeros []string
		if fn.Type.Results != nil {
			for _, result := range fn.Type.Results.List {
				zeros = append(zeros, slices.Repeat([]string{"*new(" + types.ExprString(result.Type) + ")"}, max(len(result.Names), 1))...)
			}
		}
		f.SetBody(fn, "return "+strings.Join(zeros, ", "))
	}
	return gosrc.Tidy("solution.go", f.Bytes())
}

var heading = regexp.MustCompile(`^=== (?:(starter)|(right|wrong|fault) ([a-z0-9-]+): (.+))$`)

func parse(diff string) ([]section, error) {
	var sections []section
	var open *hunk
	for i, line := range strings.Split(diff, "\n") {
		switch m := heading.FindStringSubmatch(line); {
		case m != nil:
			name := m[1] + m[3]
			if name == string(Solution) || m[3] == string(Starter) || slices.ContainsFunc(sections, func(s section) bool { return s.Name == name }) {
				return nil, fmt.Errorf("line %d: the name %q is taken", i+1, name)
			}
			sections = append(sections, section{Role: Role(m[1] + m[2]), Name: name, About: m[4]})
			open = nil
		case strings.TrimSpace(line) == "":
		case strings.HasPrefix(line, "@@") && len(sections) > 0:
			s := &sections[len(sections)-1]
			verb, target, _ := strings.Cut(strings.TrimSpace(line[2:]), " ")
			s.hunks = append(s.hunks, hunk{line: i + 1, verb: verb, target: target})
			open = &s.hunks[len(s.hunks)-1]
		case open != nil && strings.Contains(" +-", line[:1]):
			open.lines = append(open.lines, line)
		default:
			return nil, fmt.Errorf(`line %d: want "=== starter", "=== wrong NAME: MISTAKE" (or fault, or right), "@@", or a hunk's line starting with a space, + or -`, i+1)
		}
	}
	return sections, nil
}
