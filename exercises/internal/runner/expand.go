package runner

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"example.com/timerlab/exercises/internal/catalog"
)

// Expand returns a module in which every variant is an ordinary package, for
// linters to read: NAME is the solution with its tests, and
// variants/NAME/VARIANT is the starter or a wrong answer.
func Expand(c *catalog.Course, exercises []*catalog.Exercise) (catalog.Tree, error) {
	t, err := catalog.Gather(c.Path(catalog.Practice), "internal")
	if err != nil {
		return nil, err
	}
	// The module builds against this copy of the course, and needs no download of its own.
	for _, name := range []string{"go.mod", "go.sum"} {
		t[name], err = os.ReadFile(c.Path(catalog.Practice, name))
		if err != nil {
			return nil, err
		}
	}
	t["go.mod"] = bytes.Replace(t["go.mod"], []byte("=> ../.."), fmt.Appendf(nil, "=> %q", filepath.ToSlash(c.Root)), 1)
	for _, e := range exercises {
		set, err := e.Variants()
		if err != nil {
			return nil, err
		}
		support, _, err := e.Support()
		if err != nil {
			return nil, err
		}
		for i, v := range set.All() {
			solution := i == 0
			dir := e.Name
			if !solution {
				dir = path.Join("variants", e.Name, v.Name)
			}
			t[path.Join(dir, catalog.AnswerFile)] = v.Source
			for _, name := range support {
				if solution || !strings.HasSuffix(name, "_test.go") {
					t[path.Join(dir, name)], err = e.Read(name)
					if err != nil {
						return nil, err
					}
				}
			}
		}
	}
	return t, nil
}
