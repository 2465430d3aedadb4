package workspace

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

const (
	slab = "final/lessons/10-slab/slab/slab.go"
	heap = "final/internal/core/heap.go"
)

var (
	givenInFormat2 = map[string]string{
		"go.mod":                        "module m\n\ngo 1.26\n",
		".kit/coreview/read.go":         "old kit",
		"final/internal/core/lane.go":   "old library",
		"final/lessons/10-slab/main.go": "old demo",
	}
	typedInFormat2 = map[string]string{
		tree:                                "my tree",
		heap:                                "\uFEFFhalf typed {\r\n",
		"final/internal/core/notwritten.go": "old helper",
	}
)

// format2 returns a workspace in which steps 05 and 10 were started.
func format2(t *testing.T) *rig {
	r := newRig(t)
	f := folder{Format: 2, Started: []string{"step05", "step10"}, Files: map[string]string{}}
	for name, text := range givenInFormat2 {
		r.write(name, text)
		f.Files[name] = sum([]byte(text))
	}
	for name, text := range typedInFormat2 {
		r.write(name, text)
		f.Files[name] = yours
	}
	r.write("final/internal/core/my_test.go", "my test")
	record, err := json.Marshal(f)
	check.OK(t, err)
	r.write(RecordFile, string(record))
	return r
}

// expectRetired starts step 10, and checks all that an upgrade promises.
func (r *rig) expectRetired() {
	r.t.Helper()
	toy.Contains(r.t, r.start("step10"), " 1 in "+slab)
	for _, files := range []map[string]string{givenInFormat2, typedInFormat2} {
		for name, text := range files {
			r.expect("_saved/1/"+name, text)
		}
	}
	r.expect("_saved/1/final/internal/core/my_test.go", "my test")
	r.expect("_saved/1/go.work", "go 1.26\n\nuse .\n")
	r.expect("_saved/2/go.mod", absent)
	r.expect(tree, "my tree")
	r.expect(heap, course[heap])
	for _, name := range []string{"lane.go", "my_test.go", NotWrittenFile} {
		r.expect("final/internal/core/"+name, absent)
	}
}

func TestATypedLibraryIsSavedWholeWhicheverStepIsStarted(t *testing.T) {
	r := format2(t)
	toy.Contains(t, r.start("step05"), "start step10 to write them", filepath.Join("_saved", "1"))
	check.Equal(t, "the news is told again", false, strings.Contains(r.start("step05"), "_saved"))
	r.expect(slab, course[slab])
	r.expectRetired()
}

func TestAnUpgradeThatStopsHalfWayLosesNothing(t *testing.T) {
	// A file in a folder's place stops start before the copy is made, or after the
	// old files have gone.
	for _, obstacle := range []string{savedDir, ".devcontainer"} {
		r := format2(t)
		r.write(obstacle, "")
		_, err := Start(r.course, r.dir, "step05", nil)
		check.Equal(t, "it stopped at "+obstacle, true, err != nil)
		check.OK(t, os.Remove(filepath.Join(r.dir, obstacle)))
		toy.Contains(t, r.start("step05"), filepath.Join("_saved", "1"))
		r.expectRetired()
	}
}

func TestAFinishedFileThatWasNeverRecordedIsStillBlanked(t *testing.T) {
	r := newRig(t)
	r.start("step04")
	r.write(tree, course[tree])
	r.start("step05")
	r.expectBlank(tree)
}
