package catalog

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/timerlab/exercises/internal/gosrc"
)

// A handout is updated by unpacking another over it, which deletes nothing. So
// each lists its files twice: as currentList, which the next one replaces, and
// under a name of its own, which stays. What only the older lists have is stale.
const (
	handoutDir  = "exercises/_handout"
	currentList = handoutDir + "/files.txt"
	staleDir    = "exercises/" + SavedDir
)

// released lists the Go files of the first release's handouts, which had no list
// of their own. Add any file of the tool that a later release shipped and that is
// then deleted or renamed, so that it gets a tombstone.
//
//go:embed released.txt
var released []byte

// tombstone replaces a stale file of the tool, which must build before it can
// clear any away.
const tombstone = "//go:build ignore\n\n// This file replaces one of an earlier handout. The tool deletes it.\npackage ignore\n"

func lines(list []byte) []string {
	return strings.Split(strings.TrimSpace(string(gosrc.Clean(list))), "\n")
}

func digest(list []byte) string {
	return fmt.Sprintf("%x", sha256.Sum256(gosrc.Clean(list)))[:8]
}

func (t Tree) addLists() {
	list := []byte(strings.Join(slices.Sorted(maps.Keys(t)), "\n") + "\n")
	packages := map[string]bool{}
	for p := range t {
		packages[path.Dir(p)] = packages[path.Dir(p)] || toolsCode.MatchString(p)
	}
	for _, p := range lines(released) {
		if t[p] == nil && packages[path.Dir(p)] && !toolsOwnTest.MatchString(p) {
			t[p] = []byte(tombstone)
		}
	}
	t[currentList] = list
	t[handoutDir+"/files-"+digest(list)+".txt"] = list
}

// IsHandout reports whether dir is the root of a handout, of any release.
func IsHandout(dir string) bool {
	starters, _ := fs.Glob(os.DirFS(dir), Practice+"/*/"+StarterFile) // the patterns are well formed
	keys, _ := fs.Glob(os.DirFS(dir), Practice+"/*/"+KeyDir)
	_, noAssignment := os.Stat(filepath.Join(dir, assignmentFile)) // one of labs has no starters
	return (starters != nil || noAssignment == nil) && keys == nil
}

// Sweep moves what earlier handouts left in this one out of the go command's
// sight, and returns where to, if it moved any. An exercise of an earlier
// assignment stays whole.
func (c *Course) Sweep() (to string, err error) {
	list, err := os.ReadFile(c.Path(currentList))
	if err != nil {
		return "", err
	}
	current := lines(list)
	earlier := lines(released)
	lists, _ := fs.Glob(os.DirFS(c.Root), handoutDir+"/files-*.txt") // the pattern is well formed
	for _, name := range lists {
		data, err := os.ReadFile(c.Path(name))
		if err != nil {
			return "", err
		}
		earlier = append(earlier, lines(data)...)
	}
	for _, p := range earlier {
		exercise := ofExercise.FindString(p)
		if slices.Contains(current, p) || exercise != "" && !slices.Contains(current, exercise+Statement) || !filepath.IsLocal(p) {
			continue
		}
		data, err := os.ReadFile(c.Path(p))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil && !bytes.Equal(gosrc.Clean(data), []byte(tombstone)) {
			to = staleDir + "/before-" + digest(list)
			err = Tree{p + ".txt": data}.Overwrite(c.Path(to))
		}
		if err == nil {
			err = os.Remove(c.Path(p))
		}
		if err != nil {
			return to, err
		}
		// Remove fails at the first folder that still holds something.
		for dir := path.Dir(p); os.Remove(c.Path(dir)) == nil; {
			dir = path.Dir(dir)
		}
	}
	return to, nil
}
