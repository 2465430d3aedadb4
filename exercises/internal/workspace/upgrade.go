package workspace

import (
	"bytes"
	"errors"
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

// A workspace of format 1 is the module "workspace". It holds one step, without that
// step's folder around it, and imports the earlier steps from the course.
var module1 = regexp.MustCompile(`(?m)^\x{FEFF}?module\s+workspace\s*$`)

// taught1 lists the files that format 1 left to write.
var taught1 = map[string][]string{
	"step01": {"timestamp/timestamp.go", "clock/clock.go"},
	"step02": {"timer/timer.go", "timer/drive.go"},
	"step03": {"alarm/alarm.go", "poller/poller.go", "timerfd/alarm.go", "timerfd/timerfd.go"},
	"step04": {"listqueue/queue.go"},
	"step05": {"tree/node.go", "tree/tree.go", "timerset/set.go", "treequeue/queue.go"},
	"step06": {"cancelqueue/muduo.go", "cancelqueue/queue.go"},
	"step07": {"eventfd/eventfd.go", "eventfd/poller.go", "loop/loop.go", "forward/forward.go"},
	"step08": {"eventloop/eventloop.go", "eventloop/timers.go", "echo/conn.go", "echo/server.go"},
	"step09": {"manager/manager.go", "manager/timer.go", "manager/condition.go", "iomanager/iomanager.go"},
}

// Format 1's stubs did not state this test's rule, so a note takes its place.
const (
	newerTest = "step08-eventloop-api/echo/memory_linux_test.go"
	newerNote = `package echo

// The course now asks that an idle client keep no buffer: once all is sent, handleWrite
// sets unsent to nil. To get the test of that, delete this file and run start again.
`
)

// oldStep returns the step that a workspace of format 1 holds, or the zero step for a
// newer workspace or an empty folder. Any other folder is an error.
func (w *Workspace) oldStep() (Step, error) {
	if w.Format != 0 {
		return Step{}, nil
	}
	if mod, err := os.ReadFile(w.path("go.mod")); err == nil && module1.Match(mod) {
		for _, s := range w.steps {
			if slices.ContainsFunc(taught1[s.Name], w.has) {
				return s, nil
			}
		}
	}
	entries, err := os.ReadDir(w.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Step{}, err
	}
	for _, e := range entries {
		if !slices.Contains([]string{".git", ".DS_Store", scratchFile}, e.Name()) {
			return Step{}, fmt.Errorf("the folder %q is not a workspace and is not empty (it holds %s), and nothing in it was touched: name a new one", w.dir, e.Name())
		}
	}
	return Step{}, nil
}

// upgrade saves a copy of a workspace of format 1, and moves the learner's packages
// into s's folder with only their import paths changed. The demo and the course's
// tests are left for give to replace.
func (w *Workspace) upgrade(s Step) error {
	old := catalog.Tree{}
	if err := old.Add(w.dir, "."); err != nil {
		return err
	}
	// Notes and the like stay where they are. So does what an interrupted upgrade wrote.
	maps.DeleteFunc(old, func(name string, _ []byte) bool {
		made := slices.Contains([]string{".go", ".mod", ".sum", ".svg"}, path.Ext(name)) || name == "README.md"
		return path.Dir(name) == "." && !made || s.holds(name)
	})
	saved, err := w.save(old)
	if err != nil {
		return err
	}
	moved := catalog.Tree{}
	if s.Name == "step08" {
		moved[newerTest] = []byte(newerNote)
	}
	for name, data := range old {
		to := path.Join(s.Folder, name)
		courseTest := strings.HasSuffix(name, "_test.go") && w.files[to] != nil
		if !s.teaches(to) || strings.HasPrefix(name, "trace/") || courseTest {
			continue
		}
		if path.Ext(name) == ".go" {
			data = bytes.ReplaceAll(data, []byte(`"workspace/`), []byte(`"`+w.course.Module+"/"+s.Folder+"/"))
			data = catalog.MoveImports(data)
		}
		moved[to] = data
	}
	for name, data := range moved {
		if err := w.put(name, data); err != nil {
			return err
		}
		delete(w.Files, name)
	}
	for _, name := range taught1[s.Name] {
		w.Files[path.Join(s.Folder, name)] = yours
	}
	w.disown(old)
	w.Started = []string{s.Name}
	w.Untold = append(w.Untold, fmt.Sprintf("This workspace is upgraded. Your packages are now in %s, with today's tests and demo.\n"+
		"All the old files, with any changes that you made to the tests or the demo, are in %s.", s.Folder, saved))
	return nil
}

// keepListen serves an echo server that was typed in format 1, and perhaps upgraded
// since. It takes only step 08's loop, and had no listen.go to write. Today's listen.go
// would not compile with it, so the learner is given one that does, to keep.
func (w *Workspace) keepListen() error {
	const step08 = "step08-eventloop-api"
	const server, listen = step08 + "/echo/server.go", step08 + "/echo/listen.go"
	if w.Format == format || w.Files[server] != yours || w.Files[listen] == yours {
		return nil
	}
	f, err := gosrc.Parse(listen, bytes.Replace(w.files[listen], []byte("l Loop"), []byte("l *eventloop.EventLoop"), 1))
	if err != nil {
		return err
	}
	f.AddImport(w.course.Module + "/" + step08 + "/eventloop")
	src, err := gosrc.Tidy(listen, f.Bytes())
	if err != nil {
		return err
	}
	if err := w.put(listen, src); err != nil {
		return err
	}
	w.Files[listen] = yours
	return nil
}
