package workspace

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/gosrc"
)

// shared are the course's files that every workspace has.
var shared = []string{"go.mod", "go.sum", ".kit", ".devcontainer"}

// library arrives, finished, with the first of the lessons in its folder.
var library = []string{"final/timer", "final/eventloop"}

const readme = `# Your own timers

This is a workspace of the timerlab course. Each step's lesson is the README.md in its
folder, and the lesson's commands run your code when you type them here.

Only "go run ./exercises" belongs in the course's own folder. To add a step, or to see
what is left to write, go there and run "go run ./exercises start stepNN DIR", where DIR
is this folder.
`

// given returns a workspace that has these steps, all finished.
func given(c *catalog.Course, steps []Step) (catalog.Tree, error) {
	names := slices.Clone(shared)
	for _, s := range steps {
		names = append(names, s.Folder)
	}
	files, err := gather(c, names...)
	if err != nil {
		return nil, err
	}
	needed := imports(c, files)
	if slices.ContainsFunc(steps, Step.inLibrary) {
		needed = append(needed, library...)
	}
	if err := addPackages(c, files, needed); err != nil {
		return nil, err
	}
	files["README.md"] = []byte(readme)
	files["go.work"] = catalog.GoWork(files["go.mod"])
	unlink(files)
	return files, nil
}

func (s Step) inLibrary() bool { return strings.HasPrefix(s.Folder, libraryDir) }

// gather reads the course's files under these names.
func gather(c *catalog.Course, names ...string) (catalog.Tree, error) {
	files := catalog.Tree{}
	for _, name := range names {
		if err := files.Add(c.Root, name); err != nil {
			return nil, err
		}
	}
	for name, src := range files {
		if path.Ext(name) == ".go" {
			files[name] = gosrc.Clean(src)
		}
	}
	return files, nil
}

// imports returns the folders of the course's packages that files import.
func imports(c *catalog.Course, files catalog.Tree) (dirs []string) {
	for name, src := range files {
		if path.Ext(name) != ".go" {
			continue
		}
		for _, imported := range gosrc.Imports(src) {
			if dir, ok := strings.CutPrefix(imported, c.Module+"/"); ok {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

// addPackages adds those of the packages that files lacks, and all that they import.
// They come without their tests, which try nothing that the learner writes.
func addPackages(c *catalog.Course, files catalog.Tree, dirs []string) error {
	for _, dir := range dirs {
		names, _ := fs.Glob(os.DirFS(c.Root), dir+"/*.go") // the pattern is well formed
		pkg, err := gather(c, slices.DeleteFunc(names, func(name string) bool {
			return files[name] != nil || strings.HasSuffix(name, "_test.go")
		})...)
		if err != nil {
			return err
		}
		maps.Copy(files, pkg)
		if err := addPackages(c, files, imports(c, pkg)); err != nil {
			return err
		}
	}
	return nil
}

// codeOrLink matches code too, so that nothing inside it is taken for a link.
var codeOrLink = regexp.MustCompile("(?s:```.*?```)|`[^`]*`|" + `\[([^][]*)\]\(([^):#\s]+)(?:#[^)]*)?\)`)

// unlink replaces each link to what is not among files, such as an exercise or the
// next lesson, with the place to find it. A link into the course's folder would die
// when either folder moved, or in a container that mounts only the workspace.
func unlink(files catalog.Tree) {
	present := map[string]bool{".": true}
	for name := range files {
		for p := name; p != "."; p = path.Dir(p) {
			present[p] = true
		}
	}
	for name, page := range files {
		if path.Ext(name) != ".md" {
			continue
		}
		files[name] = codeOrLink.ReplaceAllFunc(page, func(match []byte) []byte {
			m := codeOrLink.FindSubmatch(match)
			text := m[1]
			target := path.Join(path.Dir(name), string(m[2]))
			if present[target] { // as the page's own folder is, for code
				return match
			}
			return fmt.Appendf(nil, "%s (`%s` in the course)", text, target)
		})
	}
}
