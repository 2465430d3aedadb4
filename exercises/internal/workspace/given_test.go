package workspace

import (
	"testing"

	"example.com/timerlab/exercises/internal/toy"
)

func TestTheLibraryArrivesFinishedWithWhatALessonImports(t *testing.T) {
	r := newRig(t)
	r.start("step06")
	r.expect(heap, absent)
	toy.Contains(t, r.start("step10"), " 1 in "+slab, "start step11")
	r.expectBlank(slab)
	r.expect(heap, course[heap])
	r.expect("final/timer/timer_test.go", absent)
	r.expect("final/extra/extra.go", absent)
	toy.Contains(t, r.start("step11"), " 1 in "+slab)
	r.expect("final/extra/extra.go", course["final/extra/extra.go"])
}

func TestWhatIsLeftIsListedInTheOrderOfTheSteps(t *testing.T) {
	r := newRig(t)
	r.start("step04")
	toy.Contains(t, r.start("step10"), " 1 in "+list+"\n     1 in "+slab, "-skip listqueue step04")
}

func TestALinkToWhatIsNotThereSaysWhereToLook(t *testing.T) {
	const (
		lesson = "step04-list/README.md"
		kept   = "[a file](listqueue/queue.go#L3) [a folder](../.kit/) [up](#top) [out](https://go.dev/x) `f[T](x)`\n```go\nf[T](x)\n```\n"
		next   = "[The `tree`](../step05-set/README.md#idea)"
	)
	r := newRig(t)
	toy.Write(t, r.course.Path(lesson), []byte(kept+next))
	toy.Write(t, r.course.Path("step05-set/README.md"), []byte("## Idea\n"))
	r.start("step04")
	r.expect(lesson, kept+"The `tree` (`step05-set/README.md` in the course)")
	r.start("step05")
	r.expect(lesson, kept+next)
}
