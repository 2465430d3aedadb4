package workspace

import (
	"testing"

	"example.com/timerlab/exercises/internal/toy"
)

func TestEditedModuleFilesFollowTheCourseAndKeepTheirEdits(t *testing.T) {
	const (
		oldMod, newMod   = "module m\n\ngo 1.26.0\n\nrequire sys v1\n", "module m\n\ngo 1.27.0\n\nrequire sys v2\n"
		oldSum, newSum   = "sys v1\n", "sys v2\n"
		oldWork, newWork = "go 1.26.0\n\nuse .\n", "go 1.27.0\n\nuse .\n"
	)
	for name, c := range map[string]struct{ file, edited, mod, sum, work string }{
		"nothing": {"notes.txt", "", newMod, newSum, newWork},
		"go.mod": {"go.mod", oldMod + "require mine v1\n",
			"module m\n\ngo 1.27.0\n\nrequire sys v1\nrequire mine v1\n", oldSum + newSum, newWork},
		"go.mod, to a later Go": {"go.mod", "module m\n\ngo 1.27.5\n", "module m\n\ngo 1.27.5\n", oldSum + newSum, newWork},
		"go.sum, on Windows":    {"go.sum", "mine v1\r\nsys v1\r\n", newMod, "mine v1\n" + oldSum + newSum, newWork},
		"go.work":               {"go.work", oldWork + "use ../mine\n", newMod, newSum, newWork + "use ../mine\n"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			release := func(mod, sum string) {
				toy.Write(t, r.course.Path("go.mod"), []byte(mod))
				toy.Write(t, r.course.Path("go.sum"), []byte(sum))
				r.start("step04")
			}
			release(oldMod, oldSum)
			r.write(c.file, c.edited)
			for range 2 {
				release(newMod, newSum)
				r.expect("go.mod", c.mod)
				r.expect("go.sum", c.sum)
				r.expect("go.work", c.work)
			}
		})
	}
}
