package catalog

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"example.com/timerlab/exercises/internal/gosrc"
)

// DefaultPoints is what an exercise is worth unless a teacher says otherwise.
const DefaultPoints = 10

const (
	assignmentsDir = "exercises/_assignments" // a file for each that was made, or unpacked, in this copy
	assignmentFile = handoutDir + "/assignment.json"
)

// An Assignment is the exercises and labs that a class is set, and what each is worth.
type Assignment struct {
	Name   string             `json:"name"`   // "" if no teacher made it
	Points map[string]float64 `json:"points"` // by the exercise's whole name

	// Number counts the teacher's assignments as they are first handed out. It
	// is 0 in one that was recorded without.
	Number int `json:"number,omitempty"`
}

// Assign makes an assignment from arguments like "05" and "06a=20", or of every
// exercise if there are none. An exercise given no points has those in base.
func (c *Course) Assign(base Assignment, args ...string) (Assignment, error) {
	a := Assignment{Name: base.Name, Number: base.Number, Points: map[string]float64{}}
	if len(args) == 0 {
		args = c.assigned()
	}
	for _, arg := range args {
		pattern, number, given := strings.Cut(arg, "=")
		points, err := strconv.ParseFloat(number, 64)
		if given && err != nil {
			return a, fmt.Errorf("%q does not end in a number of points, as in %s=20 or %[2]s=7.5", arg, pattern)
		}
		var names []string
		if IsLab(pattern) {
			names = []string{LabName(pattern)}
		} else {
			names, err = match(c.Names, pattern)
			if err != nil {
				return a, err
			}
		}
		for _, name := range names {
			if given {
				a.Points[name] = points
			} else if _, named := a.Points[name]; !named {
				a.Points[name] = base.Worth(name)
			}
		}
	}
	return a, a.check()
}

func (a Assignment) check() error {
	for name, points := range a.Points {
		if !(0 <= points && points <= 1e6) { // NaN too
			return fmt.Errorf("%s cannot be worth %v points: give from 0 to 1000000", name, points)
		}
	}
	if a.Total() == 0 {
		return errors.New("an assignment must be worth more than 0 points")
	}
	return nil
}

// Names returns the names of the exercises and then the labs, in course order.
func (a Assignment) Names() []string { return slices.Sorted(maps.Keys(a.Points)) }

// Has reports whether the exercise with this whole name is assigned.
func (a Assignment) Has(name string) bool {
	_, assigned := a.Points[name]
	return assigned
}

// Worth returns an exercise's points, or the default if it is not assigned.
func (a Assignment) Worth(name string) float64 {
	if points, ok := a.Points[name]; ok {
		return points
	}
	return DefaultPoints
}

// Total returns what the whole assignment is worth.
func (a Assignment) Total() (points float64) {
	for _, name := range a.Names() {
		points += a.Points[name]
	}
	return points
}

// String lists the exercises as they would be typed.
func (a Assignment) String() string {
	var args []string
	for _, name := range a.Names() {
		args = append(args, fmt.Sprintf("%s=%v", ID(name), a.Points[name]))
	}
	return strings.TrimPrefix(fmt.Sprintf("%s: %s, %.6g points in all", a.Name, strings.Join(args, " "), a.Total()), ": ")
}

// storedAssignment is an Assignment in a file.
type storedAssignment struct {
	Version int `json:"version"`
	Assignment
}

func (a Assignment) encode() []byte {
	data, _ := json.MarshalIndent(storedAssignment{1, a}, "", "  ") // check has refused what JSON cannot hold
	return append(data, '\n')
}

func (c *Course) readAssignment(file string) (Assignment, error) {
	data, err := os.ReadFile(c.Path(file))
	if err != nil {
		return Assignment{}, err
	}
	var stored storedAssignment
	err = json.Unmarshal(gosrc.Clean(data), &stored)
	if err == nil {
		err = stored.check()
	}
	for name := range stored.Points {
		if !folder.MatchString(name) && !IsLab(name) {
			err = fmt.Errorf("%q is not the whole name of an exercise", name)
		}
	}
	if err == nil && stored.Version != 1 {
		err = fmt.Errorf("this copy of the course cannot read version %d", stored.Version)
	}
	if err != nil {
		return Assignment{}, fmt.Errorf("%s: %w", file, err)
	}
	return stored.Assignment, nil
}

// Record returns the file in which a copy of the course keeps the assignment.
func (a Assignment) Record() Tree { return Tree{assignmentsDir + "/" + a.Name + ".json": a.encode()} }

// Assignments returns those that have been recorded in this copy, by name.
func (c *Course) Assignments() (map[string]Assignment, error) {
	entries, err := os.ReadDir(c.Path(assignmentsDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	all := map[string]Assignment{}
	for _, e := range entries {
		if name, ok := strings.CutSuffix(e.Name(), ".json"); ok && !strings.HasPrefix(name, "._") {
			a, err := c.readAssignment(assignmentsDir + "/" + e.Name())
			if err != nil {
				return nil, err
			}
			a.Name = name
			all[name] = a
		}
	}
	return all, nil
}
