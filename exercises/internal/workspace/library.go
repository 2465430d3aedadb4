package workspace

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/timerlab/exercises/internal/catalog"
)

// In format 2, steps 10 to 12 left functions of the library itself to write.
const (
	libraryDir       = "final/"
	firstLibraryStep = "step10"
)

// retireLibrary makes room for today's library and its lessons in a workspace of
// format 2. What was typed into the old library compiles only with the rest of it,
// whose tests and demos need the old steps and .kit. So the whole workspace is saved,
// as a module of its own, and give is left to replace what is in libraryDir.
func (w *Workspace) retireLibrary() error {
	inLibrary := func(step string) bool { return step >= firstLibraryStep }
	if w.Format != 2 || !slices.ContainsFunc(w.Started, inLibrary) {
		return nil
	}
	old, err := catalog.Gather(w.dir, ".", ".kit")
	if err != nil {
		return err
	}
	old["go.work"] = catalog.GoWork(old["go.mod"])
	saved, err := w.save(old)
	if err != nil {
		return err
	}
	maps.DeleteFunc(old, func(name string, _ []byte) bool { return !strings.HasPrefix(name, libraryDir) })
	maps.DeleteFunc(w.Files, func(name, _ string) bool { return strings.HasPrefix(name, libraryDir) })
	w.disown(old)
	w.Started = slices.DeleteFunc(w.Started, inLibrary)
	w.Untold = append(w.Untold, fmt.Sprintf("Steps 10 to 12 now have packages of their own: start %s to write them. The library here is today's.\n"+
		"All that you had in %s is in a copy of the old workspace, where it builds and runs as before:\n\n"+
		"    go -C %s test ./%[2]s...", firstLibraryStep, libraryDir, quote(saved)))
	return nil
}
