package workspace

import (
	"fmt"
	"go/build"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"example.com/timerlab/exercises/internal/catalog"
)

// Directions tells the learner what is left to write, and what to type next. start is
// the command that made the workspace, up to its arguments.
func (w *Workspace) Directions(start string) string {
	dir := quote(w.dir)
	var b strings.Builder
	list, file := w.leftToWrite()
	first := path.Dir(file)
	fmt.Fprintf(&b, "The lesson is %s.\n\n", w.path(path.Join(w.step.Folder, "README.md")))
	if file == "" {
		b.WriteString("Nothing is left to write. Run every test, and then the demo on your own code:\n\n")
	} else {
		fmt.Fprintf(&b, "Write the bodies in the lesson's order, adding imports as you need them:\n\n%s\n", list)
		fmt.Fprintf(&b, "The tests name the function to write next:\n\n    go -C %s test ./%s\n\n", dir, first)
		fmt.Fprintf(&b, "To skip that package, and take the course's:\n\n    %s -skip %s %s %s\n\n", start, path.Base(first), w.stepOf(file), dir)
		b.WriteString("At the end, run every test, and then the demo on your own code:\n\n")
	}
	fmt.Fprintf(&b, "    go -C %[1]s test ./...\n    go -C %[1]s run ./%s\n", dir, w.step.Folder)
	if w.step.Name == "step08" || w.step.Name == "step12" {
		fmt.Fprintf(&b, "\nThen start your server, and talk to it:\n\n    go -C %s run ./%s -listen :7777\n", dir, w.step.Folder)
	}
	if i := slices.IndexFunc(w.steps, func(s Step) bool { return s.Name > w.step.Name }); i >= 0 {
		fmt.Fprintf(&b, "\nTo go on, building on what you wrote:\n\n    %s %s %s\n", start, w.steps[i].Name, dir)
	}
	return b.String()
}

// leftToWrite lists the files that this system compiles and that still have blank
// bodies, and returns the first.
func (w *Workspace) leftToWrite() (list, first string) {
	left := catalog.Tree{}
	for name, state := range w.Files {
		compiled, _ := build.Default.MatchFile(w.path(path.Dir(name)), path.Base(name)) // false if it was deleted
		if state == yours && compiled {
			left[name], _ = os.ReadFile(w.path(name)) // MatchFile has just read it
		}
	}
	ordered := packages(w.files, left)
	slices.SortStableFunc(ordered, func(a, b string) int { return strings.Compare(w.stepOf(a), w.stepOf(b)) })
	for _, pkg := range ordered {
		for _, name := range slices.Sorted(maps.Keys(left)) {
			if n := Unwritten(left[name]); n > 0 && path.Dir(name) == pkg {
				list += fmt.Sprintf("    %2d in %s\n", n, name)
				if first == "" {
					first = name
				}
			}
		}
	}
	return list, first
}

// stepOf returns the name of the step that a file or a package belongs to.
func (w *Workspace) stepOf(file string) string {
	for _, s := range w.steps {
		if s.holds(file) {
			return s.Name
		}
	}
	return w.step.Name
}

var plain = regexp.MustCompile(`^[\pL\pN_./:-]+$`)

// quote makes a path one word for the shell.
func quote(dir string) string {
	switch {
	case plain.MatchString(filepath.ToSlash(dir)):
		return dir
	case runtime.GOOS == "windows":
		return `"` + dir + `"`
	}
	return "'" + strings.ReplaceAll(dir, "'", `'\''`) + "'"
}
