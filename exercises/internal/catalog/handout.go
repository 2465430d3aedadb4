package catalog

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"example.com/timerlab/exercises/internal/gosrc"
)

const guide = "exercises/TEACHING.md"

// Export returns all that it takes to grade the assignment, keys included. It
// names what goes in, not what stays out, so that a teacher's own answers,
// submissions and grades are not taken for lying nearby.
func (c *Course) Export(a Assignment) (Tree, error) {
	tool, err := fs.Glob(os.DirFS(c.Root), "exercises/*.go")
	if err != nil {
		return nil, err
	}
	parts := slices.Concat(c.Steps(), tool, []string{
		"go.mod", "go.sum", "README.md", "LICENSE", ".gitattributes", ".gitignore", ".devcontainer", ".kit", "final",
		"exercises/README.md", guide, "exercises/.gitignore", "exercises/internal",
		Practice + "/go.mod", Practice + "/go.sum", Practice + "/go.work", Practice + "/internal",
	})
	names, _ := SplitLabs(a.Names()) // every step goes in
	for _, name := range names {
		parts = append(parts, Practice+"/"+name, Practice+"/"+name+"/"+KeyDir)
	}
	t, err := Gather(c.Root, parts...)
	maps.DeleteFunc(t, func(p string, _ []byte) bool { return toolsOwnTest.MatchString(p) })
	return t, err
}

var (
	toolsOwnTest = regexp.MustCompile(`^exercises/((practice/)?internal/.*_test\.go$|[^/]*_test\.go$|internal/(.*/)?(toy|testdata)/)`)
	toolsCode    = regexp.MustCompile(`^exercises/(internal/.*|[^/]*)\.go$`)
	ofExercise   = regexp.MustCompile(`^` + Practice + `/\d[^/]*/`)
	keyOrAnswer  = regexp.MustCompile(ofExercise.String() + `(_key/|answer\.go$)`)

	// secret is generous, because a near miss would be a leak. It spares "resolution".
	secret = regexp.MustCompile(`(?i)hidden|(^|[^e]|[^r]e)solution`)
)

// HeldBack reports whether a file's path in the course marks it as the teacher's.
func HeldBack(p string) bool {
	return !toolsCode.MatchString(p) && secret.MatchString(ofExercise.ReplaceAllString(p, ""))
}

// Handout returns the course for a class, and the files that it leaves out
// besides keys and answers. It has no answer.go, so that unpacking it over a
// student's folder can lose none. The tool writes them from the starters.
func (c *Course) Handout(a Assignment) (t Tree, leftOut []string, err error) {
	exercises, err := c.Exercises(a)
	if err != nil {
		return nil, nil, err
	}
	all, err := c.Export(a)
	if err != nil {
		return nil, nil, err
	}
	if all[guide] != nil {
		all[guide] = forStudents(all[guide])
	}
	secrets, needed := c.survey()
	for _, e := range exercises {
		// Once it is recorded as a starter, a student who wrote it would earn nothing.
		if starter, err := e.Starter(); err == nil && secrets[gosrc.Fingerprint(starter)] {
			return nil, nil, fmt.Errorf("the starter of %s is a right answer: correct it in %s", e.Name, e.Rel(KeyDir+"/variants.diff"))
		}
	}
	maps.DeleteFunc(all, func(p string, _ []byte) bool { return keyOrAnswer.MatchString(p) })
	t = Tree{}
	for _, e := range exercises {
		leftOut, err = e.handOut(all, t, leftOut)
		if err != nil {
			return nil, nil, err
		}
	}
	for p, data := range all {
		// A package that only hidden tests import may be a model answer.
		unused := strings.HasPrefix(p, Practice+"/internal/") && path.Ext(p) == ".go" && needed["/"+path.Dir(p)] == nil
		if essential(p) && !HeldBack(p) && !unused {
			t[p] = data
		}
	}
	t.addNamed(all)
	for _, p := range slices.Sorted(maps.Keys(all)) {
		if _, ok := t[p]; !ok {
			leftOut = append(leftOut, p)
		} else if secrets[gosrc.Fingerprint(t[p])] {
			return nil, nil, fmt.Errorf(`%s is a copy of a right answer, and would be handed out: move it, or put "hidden" in its name`, p)
		}
	}
	slices.Sort(leftOut)

	for p, mod := range all {
		if work := path.Join(path.Dir(p), "go.work"); path.Base(p) == "go.mod" && t[p] != nil && t[work] == nil {
			t[work] = GoWork(mod)
		}
	}
	t[assignmentFile] = a.encode()
	t.addLists()
	if a.Name != "" {
		maps.Copy(t, a.Record()) // no list has it, so it outlasts the next handout
	}
	return t, leftOut, nil
}

// survey returns the fingerprints of the right answers to every exercise, assigned
// or not, and the course's packages that those and the public files need.
func (c *Course) survey() (secrets map[string]bool, needed sums) {
	secrets, needed = map[string]bool{}, sums{}
	for _, name := range c.Names {
		// A draft gives what it can. Only an assigned exercise must be whole.
		e := &Exercise{Name: name, Dir: c.Path(Practice, name), course: c}
		set, _ := e.Variants()
		solution, _ := e.readKey("solution.go")
		for _, v := range append(set.Right, Variant{Source: solution}) {
			secrets[gosrc.Fingerprint(v.Source)] = v.Source != nil
			e.addImports(needed, v.Source)
		}
		starter, _ := e.Starter()
		e.addImports(needed, starter)
		files, _ := e.Files()
		for file, src := range files.Code {
			if !HeldBack(e.Rel(file)) {
				e.addImports(needed, src)
			}
		}
	}
	return secrets, needed
}

// handOut puts the exercise's own files in t, and takes out of all those that no
// mention may bring in.
func (e *Exercise) handOut(all, t Tree, leftOut []string) ([]string, error) {
	support, strays, err := e.Support()
	if err != nil {
		return nil, err
	}
	for _, name := range strays {
		delete(all, e.Rel(name))
		leftOut = append(leftOut, e.Rel(name))
	}
	for _, name := range append(support, Statement, HintsFile) {
		if HeldBack(e.Rel(name)) {
			continue
		}
		t[e.Rel(name)], err = e.Read(name)
		if err != nil {
			return nil, err
		}
	}
	extra, err := e.inPlaceOfKey()
	for name, data := range extra {
		t[e.Rel(name)] = data
	}
	return leftOut, err
}

// essential reports whether a file is handed out even if nothing names it.
func essential(p string) bool {
	switch {
	case strings.Contains(p, "/testdata/"):
		return true
	case ofExercise.MatchString(p):
		return false
	}
	return path.Ext(p) == ".go" || strings.HasPrefix(path.Base(p), "go.") || strings.HasPrefix(p, ".devcontainer/") ||
		slices.Contains([]string{".", "exercises"}, path.Dir(p))
}

// addNamed adds from all whatever the files in t name, and whatever those name.
func (t Tree) addNamed(all Tree) {
	rest := slices.DeleteFunc(slices.Collect(maps.Keys(all)), func(p string) bool {
		_, ok := t[p]
		return ok || HeldBack(p)
	})
	for queue := slices.Collect(maps.Keys(t)); len(queue) > 0; queue = queue[1:] {
		named := namedBy(queue[0], t[queue[0]])
		rest = slices.DeleteFunc(rest, func(p string) bool {
			if !named(p) {
				return false
			}
			t[p] = all[p]
			queue = append(queue, p)
			return true
		})
	}
}

var (
	word      = regexp.MustCompile(`[\pL\pM\pN_./%+-]+`)
	embedLine = regexp.MustCompile(`(?m)^\s*//go:embed (.*)`)
)

// namedBy returns a test of whether the text of a file names another: in a link,
// a command, an import or a go:embed line. A folder's name stands for its
// README.md and its Go files.
func namedBy(file string, text []byte) func(p string) bool {
	dir := path.Dir(file)
	named := map[string]bool{path.Join(dir, Statement): true}
	for _, w := range word.FindAll(text, -1) {
		name := strings.ReplaceAll(strings.TrimRight(string(w), "."), "%20", " ")
		named[path.Join(dir, name)] = true
		named[path.Clean(name)] = true
	}
	embeds := embedLine.FindAllSubmatch(text, -1)
	return func(p string) bool {
		for _, line := range embeds {
			for pattern := range strings.FieldsSeq(string(line[1])) {
				pattern = path.Join(dir, strings.TrimPrefix(strings.Trim(pattern, "\"`"), "all:"))
				for within := p; within != "."; within = path.Dir(within) {
					if ok, _ := path.Match(pattern, within); ok {
						return true
					}
				}
			}
		}
		imported := path.Ext(p) == ".go" && bytes.Contains(text, []byte("/"+path.Dir(p)+`"`))
		return named[p] || imported || path.Base(p) == Statement && named[path.Dir(p)]
	}
}

var setUp = regexp.MustCompile(`(?ms)^(## Set-up\n.*?)^## `)

// forStudents cuts the teacher's guide down to its set-up. The rest names the
// bugs that students are to find.
func forStudents(text []byte) []byte {
	page := []byte("# Teaching with timerlab\n\nThis copy of the course is a class's handout. The teacher's guide is in the full course.\n\n")
	if m := setUp.FindSubmatch(gosrc.Clean(text)); m != nil {
		page = append(page, m[1]...)
	}
	return page
}
