//go:build e2e && linux

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestEndToEndATermOnEachSystem(t *testing.T) {
	t.Parallel()
	c, e := toy.Course(t, nil)
	addExercise(t, c, "02a-second", "second")
	toy.AddSteps(t, c)
	addExercise(t, c, "03a-unassigned", "unassigned")
	const second = catalog.Practice + "/02a-second/answer.go"
	inSecond := func(answer []byte) []byte {
		return bytes.Replace(answer, []byte("package abs"), []byte("package second"), 1)
	}

	hw, ana, bo := filepath.Join(t.TempDir(), "hw1"), t.TempDir(), t.TempDir()
	pack := func(student string) []byte {
		tool(t, student, exitOK, "pack", filepath.Join(student, "answers.zip"))
		return []byte(read(t, student, "answers.zip"))
	}
	doLab := func(student string, files map[string]string) {
		workspace := filepath.Join(student, "my-timers")
		tool(t, student, exitOK, "start", "step04", workspace)
		typeToy(t, c, workspace, files)
	}
	toy.Contains(t, tool(t, c.Root, exitOK, "handout", hw+"-draft", "step01"), "name lab01")
	tool(t, c.Root, exitOK, "handout", hw, "01a=30", "02a", "lab04=40")
	unzip(t, hw+".zip", ana)
	unzip(t, hw+".zip", bo)
	doLab(ana, map[string]string{toy.Low: toy.RightLow, toy.High: toy.RightHigh})
	doLab(bo, map[string]string{toy.Low: toy.RightLow})
	toy.Write(t, filepath.Join(ana, answerPath), toy.Solution)
	toy.Write(t, filepath.Join(bo, second), inSecond(toy.Half))
	first, bos := pack(ana), pack(bo)

	// In mid-term the teacher adds a hint, and sets the next assignment. Bo takes no update.
	toy.Write(t, filepath.Join(e.Dir, "hints.md"), []byte("## Hint 1\n\nNew.\n"))
	tool(t, c.Root, exitOK, "handout", hw)
	tool(t, c.Root, exitOK, "handout", hw+"-next", "03a")
	unzip(t, hw+".zip", ana)
	toy.Contains(t, tool(t, ana, exitOK, "hint", "01a"), "New.")
	toy.Write(t, filepath.Join(ana, second), inSecond(toy.Solution))
	latest := pack(ana)

	// Ana has all 80 points and Bo 15, and the grade books are out of 20. Cy hands in nothing.
	for name, system := range map[string]struct {
		download      catalog.Tree
		book, ana, bo string
		flags         []string
		toBo          string // the path of his feedback in the zip that goes back
	}{
		"Canvas": {
			catalog.Tree{"leeana_LATE_11_502_answers-1.zip": latest, "leeana_LATE_11_503_notes.pdf": nil, "ngbo_12_501_answers.zip": bos},
			"Student,ID,SIS User ID,SIS Login ID,Section,HW 1 (71),HW 2 (72)\n    Points Possible,,,,,20.00,20.00\n" +
				"\"Lee, Ana\",11,1,alee,A,%s,\n\"Ng, Bo\",12,2,bng,A,%s,\n\"Oz, Cy\",13,3,coz,A,,\n",
			"leeana,11,late", "ngbo,12,", nil, "for-ngbo_12_501_feedback.zip",
		},
		"Moodle": {
			catalog.Tree{"Ana Lee_11_assignsubmission_file/answers.zip": latest, "Bo Ng_12_assignsubmission_file/answers.zip": bos},
			"\uFEFFIdentifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Last modified (grade)\",\"Feedback comments\"\n" +
				"\"Participant 11\",\"Ana Lee\",\"Submitted for grading - 1 day late\",%s,20.00,-,\n" +
				"\"Participant 12\",\"Bo Ng\",\"Submitted for grading\",%s,20.00,-,\n\"Participant 13\",\"Cy Oz\",\"No submission\",,20.00,-,\n",
			"Ana Lee,11,late", "Bo Ng,12,", nil, "Bo Ng_12_assignsubmission_file/feedback.txt",
		},
		"Blackboard": {
			catalog.Tree{
				"HW 1_alee_attempt_2027-02-27-09-00-00_answers.zip": first,
				"HW 1_alee_attempt_2027-03-02-09-00-00_answer.go":   inSecond(toy.Solution),
				"HW 1_alee_attempt_2027-03-02-09-00-00.txt":         []byte("Name: Ana Lee (alee)\n"),
				"HW 1_bng_attempt_2027-03-01-09-00-00_answers.zip":  bos,
				"HW 1_bng_attempt_2027-03-01-09-00-00.txt":          []byte("Name: Bo Ng (bng)\n"),
			},
			"Last Name,First Name,Username,HW 1 [Total Pts: 20 Score] |71\r\nLee,Ana,alee,%s\r\nNg,Bo,bng,%s\r\nOz,Cy,coz,\r\n",
			"Ana Lee,alee,2027-03-02 09:00:00 late", "Bo Ng,bng,2027-03-01 09:00:00", []string{"-due", "2027-03-01 23:59"}, "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			download, book := filepath.Join(dir, "download.zip"), filepath.Join(dir, "export.csv")
			toy.Write(t, download, toy.Zip(t, system.download))
			toy.Write(t, book, fmt.Appendf(nil, system.book, "", ""))
			said := tool(t, c.Root, exitOK, append([]string{"grade", download, "-format", "csv", "-into", book}, system.flags...)...)
			toy.Contains(t, said, "\n"+system.ana+",100,100,100,100,\n"+system.bo+",0,50,25,18.8,", "with no submission", "Cy", "1 of 2   02a TestNegative")
			check.Equal(t, "the book to import", fmt.Sprintf(system.book, "20", "3.75"), read(t, dir, "export-graded.csv"))
			if system.toBo != "" {
				reply := toy.Unzip(t, []byte(read(t, dir, "download_feedback", "for-"+name+".zip")))
				check.Equal(t, "files that go back", 2, len(reply))
				text := reply[system.toBo]
				if name == "Canvas" {
					text = toy.Unzip(t, text)["feedback.txt"]
				}
				toy.Contains(t, string(text), "(12): 18.8%", "== lab04: 25% of 40 points", "high: not handed in")
			} else {
				toy.Contains(t, read(t, dir, "download_feedback", "Bo Ng (bng).txt"), "== lab04: 25% of 40 points")
			}
			if name == "Canvas" {
				toy.Contains(t, tool(t, c.Root, exitError, "grade", download, "-into", book, "02a"), "takes the total of all of hw1")
				tool(t, c.Root, exitOK, "grade", download, "02a")
				toy.Contains(t, read(t, dir, "download_feedback", "ngbo (12).txt"), ": 18.8%\n", "== 01a-absolute: 0% of 30 points", "Abs(-1) is -1")
			}
		})
	}
}

// The scripts run on a folder of the shape that Gradescope documents. This
// machine has Go and gcc, so setup.sh installs nothing.
func TestEndToEndATermOnGradescope(t *testing.T) {
	t.Parallel()
	c, _ := toy.Course(t, nil)
	addExercise(t, c, "02a-second", "second")
	toy.Write(t, c.Path(catalog.Practice, "02a-second/hidden_test.go"), []byte("package second_test\nimport \"testing\"\nfunc TestHidden(*testing.T) {}"))
	toy.Write(t, c.Path(toyDir, "testdata/in.txt"), nil)
	toy.Write(t, c.Path(toyDir, "data_test.go"), []byte(`package abs_test; import ("os"; "testing")
		func TestData(t *testing.T) { if _, err := os.ReadFile("testdata/in.txt"); err != nil { t.Fatal(err) } }`))
	course, err := realCourse(t).Export(catalog.Assignment{})
	check.OK(t, err)
	maps.DeleteFunc(course, func(name string, _ []byte) bool {
		return strings.HasPrefix(name, "step") || strings.HasPrefix(name, "final/")
	})
	toy.AddSteps(t, c)
	toy.Write(t, c.Path("step04-toy/high/hidden_test.go"), []byte(`package high_test; import ("testing"; "`+c.Module+`/step04-toy/high")
		func TestHidden(t *testing.T) { if high.Quadruple(7) != 28 { t.Fail() } }`))
	check.OK(t, course.Overwrite(c.Root)) // the autograder builds the tool

	hw, student, home := filepath.Join(t.TempDir(), "hw1"), t.TempDir(), t.TempDir()
	tool(t, c.Root, exitOK, "handout", hw, "01a=30", "02a", "lab04=8")
	unzip(t, hw+".zip", student)
	toy.Contains(t, tool(t, c.Root, exitOK, "gradescope", hw+"-autograder.zip"), "48 points")
	unzip(t, hw+"-autograder.zip", filepath.Join(home, "source"))
	script := func(name string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), filepath.Join(home, "source", name))
		cmd.Dir, cmd.Env = home, append(os.Environ(), "AUTOGRADER="+home)
		out, err := cmd.CombinedOutput()
		check.Equal(t, name+" succeeded, and said:\n"+string(out), true, err == nil)
	}
	check.OK(t, os.Chmod(filepath.Dir(home), 0o755)) // as / is, above /autograder
	check.OK(t, os.Chmod(home, 0o755))
	script("setup.sh")

	// The second answer is right only if it can read the solution.
	key := filepath.Join(home, "source/course", toyDir, "_key/solution.go")
	peek := toy.Answer(fmt.Sprintf("if _, err := os.ReadFile(%q); err != nil { panic(err) }\nreturn n * n", key), "os")
	toy.Write(t, filepath.Join(student, answerPath), toy.Half)
	toy.Write(t, filepath.Join(student, catalog.Practice, "02a-second/answer.go"), bytes.Replace(peek, []byte("package abs"), []byte("package second"), 1))
	tool(t, student, exitOK, "start", "step04", hw+"-workspace")
	typeToy(t, c, hw+"-workspace", map[string]string{toy.High: toy.RightHigh})
	tool(t, student, exitOK, "pack", hw+"-answers.zip")
	unzip(t, hw+"-answers.zip", filepath.Join(home, "submission"))
	check.OK(t, os.Mkdir(filepath.Join(home, "results"), 0o777))
	script("run_autograder")

	var results struct {
		Score float64
		Tests []struct {
			Name, Output, Visibility string
			Score                    float64
			Max                      float64 `json:"max_score"`
		}
	}
	check.OK(t, json.Unmarshal([]byte(read(t, home, "results/results.json")), &results))
	got := []string{fmt.Sprint(results.Score)}
	for _, test := range results.Tests {
		got = append(got, fmt.Sprint(test.Name, " ", test.Score, "/", test.Max, " ", test.Visibility))
	}
	check.Equal(t, "results", "21.4, 01a-absolute 15/30 visible, 02a-second 0/10 after_published, lab04 6.4/8 after_published", strings.Join(got, ", "))
	toy.Contains(t, results.Tests[0].Output, "Abs(-1) is -1, want 1")
	toy.Contains(t, results.Tests[1].Output, "panic: open ")
}
