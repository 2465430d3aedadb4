// Package workspace keeps a learner's own copy of the course, which grows a step
// at a time. It has the course's folders and import paths, so each step builds on
// what the learner wrote for the earlier ones.
//
// A file there is either given or the learner's. A given file follows the course
// until it is edited. No other file is ever replaced without a copy in _saved, and
// the module's own files only gain what the course needs.
package workspace

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"example.com/timerlab/exercises/internal/catalog"
)

// A Workspace is a folder, and the course that it is made from.
type Workspace struct {
	*folder
	course *catalog.Course
	steps  []Step
	step   Step         // the one that was asked for
	files  catalog.Tree // the finished workspace, up to the furthest step

	// News tells the learner of anything that was moved.
	News []string
}

// Start adds a step to the workspace in dir, making or upgrading that first if need
// be. The step's functions are left to write, except in the packages named in skip.
// Earlier steps that the workspace lacks arrive finished.
func Start(c *catalog.Course, dir, stepName string, skip []string) (*Workspace, error) {
	w := &Workspace{course: c, steps: Steps(c)}
	var err error
	w.step, err = Find(c, stepName)
	if err != nil {
		return nil, err
	}
	w.folder, err = open(dir)
	if err != nil {
		return nil, err
	}
	old, err := w.oldStep()
	if err != nil {
		return nil, err
	}
	w.files, err = given(c, w.reached(old))
	if err != nil {
		return nil, err
	}
	work, err := w.step.Work(c)
	if err != nil {
		return nil, err
	}
	skipped, err := w.named(skip)
	if err != nil {
		return nil, err
	}

	// Nothing has been written so far, so a mistake on the command line costs nothing.
	// An upgrade removes nothing before the record says that it is saved.
	if old.Name != "" {
		if err := w.upgrade(old); err != nil {
			return nil, err
		}
	}
	if err := w.retireLibrary(); err != nil {
		return nil, err
	}
	if err := w.keepListen(); err != nil {
		return nil, err
	}
	if err := w.followMoves(); err != nil {
		return nil, err
	}
	if err := w.record(); err != nil {
		return nil, err
	}
	if err := w.handOver(work.Stubs); err != nil {
		return nil, err
	}
	for _, pkg := range skipped {
		if err := w.takeBack(pkg, work.Stubs); err != nil {
			return nil, err
		}
	}
	if err := w.followModule(); err != nil {
		return nil, err
	}
	if err := w.give(w.files); err != nil {
		return nil, err
	}
	w.News = w.Untold
	w.Untold = nil
	return w, w.record()
}

// reached returns the steps up to the furthest that is asked for or is there already.
func (w *Workspace) reached(old Step) []Step {
	n := 0
	for i, s := range w.steps {
		if s == w.step || s == old || slices.Contains(w.Started, s.Name) || w.has(s.Folder) {
			n = i + 1
		}
	}
	return w.steps[:n]
}

// named returns the folders of the step's packages with these names. One that arrives
// finished counts, since an earlier release may have left it to write.
func (w *Workspace) named(names []string) ([]string, error) {
	byName := map[string]string{}
	for name := range w.files {
		if dir := path.Dir(name); w.step.teaches(name) {
			byName[path.Base(dir)] = dir
		}
	}
	var found []string
	for _, name := range names {
		dir, ok := byName[path.Base(name)]
		if !ok {
			return nil, fmt.Errorf("%s has no package %q; it has %s", w.step.Name, name, strings.Join(slices.Sorted(maps.Keys(byName)), ", "))
		}
		found = append(found, dir)
	}
	return found, nil
}

// handOver makes the stubs the learner's. It does so when the step is first started,
// and again for a package whose folder has been deleted.
func (w *Workspace) handOver(stubs catalog.Tree) error {
	first := !slices.Contains(w.Started, w.step.Name)
	due := maps.Clone(stubs)
	maps.DeleteFunc(due, func(name string, _ []byte) bool { return !first && w.has(path.Dir(name)) })
	for name, stub := range due {
		if finished := sum(w.files[name]); w.holds(name, finished) {
			w.Files[name] = finished // an interrupted start gave it, and did not record that
		}
		if err := w.put(name, stub); err != nil {
			return err
		}
		w.Files[name] = yours
	}
	if first {
		w.Started = append(w.Started, w.step.Name)
	}
	return nil
}

// takeBack clears a package for the course's own files, saving whatever the learner
// has written there.
func (w *Workspace) takeBack(pkg string, stubs catalog.Tree) error {
	present, err := catalog.Gather(w.dir, pkg)
	if err != nil {
		return err
	}
	typed := maps.Clone(present)
	maps.DeleteFunc(typed, func(name string, src []byte) bool {
		return w.Files[name] == sum(src) || sum(src) == sum(stubs[name])
	})
	if len(typed) > 0 {
		saved, err := w.save(typed)
		if err != nil {
			return err
		}
		w.Untold = append(w.Untold, fmt.Sprintf("What you had written of %s is now in %s.", path.Base(pkg), saved))
	}
	maps.DeleteFunc(w.Files, func(name, _ string) bool { return path.Dir(name) == pkg })
	w.disown(present)
	return nil
}
