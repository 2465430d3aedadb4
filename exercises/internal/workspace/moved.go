package workspace

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"example.com/timerlab/exercises/internal/catalog"
)

// followMoves corrects the imports in those of the steps' files that the learner has
// edited or added, since give is about to remove the packages that have left .kit.
func (w *Workspace) followMoves() error {
	stale := catalog.Tree{}
	for _, s := range w.steps {
		files, err := catalog.Gather(w.dir, s.Folder)
		if err != nil {
			return err
		}
		for name, src := range files {
			if path.Ext(name) == ".go" && w.Files[name] != sum(src) && !bytes.Equal(catalog.MoveOutOfKit(src), src) {
				stale[name] = src
			}
		}
	}
	if len(stale) == 0 {
		return nil
	}
	saved, err := w.save(stale)
	if err != nil {
		return err
	}
	for name, src := range stale {
		if err := w.write(name, catalog.MoveOutOfKit(src)); err != nil {
			return err
		}
	}
	w.Untold = append(w.Untold, fmt.Sprintf("A package has moved out of .kit, so an import is corrected in %s. The old text is in %s.",
		strings.Join(slices.Sorted(maps.Keys(stale)), " and "), saved))
	return nil
}
