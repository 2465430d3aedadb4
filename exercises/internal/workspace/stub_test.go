package workspace

import (
	"testing"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestAStubKeepsItsRecipeAndWhatArrivesFinished(t *testing.T) {
	stubs := catalog.Tree{}
	check.OK(t, addStub(stubs, "p/p.go", []byte(`package p

import (
	"math"
	"strconv"
)

// Root promises.
func Root(x float64) float64 {
	// Recipe: ask
	// package math.
	x = math.Sqrt(x) // the answer
	return x
}

func Zero() int { return 0 }

// The rest of this file arrives finished.

func String() string { return strconv.Itoa(Zero()) }
`)))
	check.Equal(t, "the stub", `package p

import (
	"strconv"
)

// Root promises.
func Root(x float64) float64 {
	// Recipe: ask
	// package math.
	panic(notWritten("Root"))
}

func Zero() int {
	panic(notWritten("Zero"))
}

// The rest of this file arrives finished.

func String() string { return strconv.Itoa(Zero()) }
`, string(stubs["p/p.go"]))
	check.Equal(t, "blank bodies", 2, Unwritten(stubs["p/p.go"]))
}

func TestAFileThatIsAllFinishedStaysTheCourses(t *testing.T) {
	r := newRig(t)
	const finished = "package tree\n\n" + finishedMark + "\n\nfunc Len() int { return 5 }\n"
	toy.Write(t, r.course.Path(tree), []byte(finished))
	r.start("step05")
	r.expect(tree, finished)
	r.expect("step05-set/tree/"+NotWrittenFile, absent)
	toy.Write(t, r.course.Path(tree), []byte(finished+"// newer\n"))
	r.start("step05")
	r.expect(tree, finished+"// newer\n")
}

func TestAPackageThatNowArrivesFinishedCanStillBeSkipped(t *testing.T) {
	r := newRig(t)
	r.start("step05")
	toy.Write(t, r.course.Path(tree), []byte("package tree\n"))
	toy.Contains(t, r.start("step05"), "-skip tree step05")
	r.start("step05", "tree")
	r.expect(tree, "package tree\n")
}
