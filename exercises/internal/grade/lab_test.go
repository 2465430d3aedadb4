package grade

import (
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/lab"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestALabIsFoundHoweverItIsHandedIn(t *testing.T) {
	const dir = "step04-x/list/"
	// code declares a name, and ends in the word by which the test knows it.
	code := func(name, word string) []byte {
		if strings.HasSuffix(word, "stub") {
			return []byte("package list\nfunc " + name + "() { panic(notWritten(``)) }\nvar _ = " + word)
		}
		return []byte("package list\nfunc " + name + "() {}\nvar _ = " + word)
	}
	both := func(folder, word string) catalog.Tree {
		return catalog.Tree{folder + "a.go": code("a", word), folder + "b.go": code("b", word)}
	}
	with := func(trees ...catalog.Tree) catalog.Tree {
		all := catalog.Tree{}
		for _, tree := range trees {
			maps.Copy(all, tree)
		}
		return all
	}
	l := &lab.Lab{Packages: []*lab.Package{{Dir: path.Clean(dir), Name: "list", Stubs: both(dir, "stub"), Solution: both(dir, "course")}}}
	otherList := catalog.Tree{"s/b/list/a.go": code("z", "other")}
	l.Packages[0].Namesakes = []*lab.Package{{Stubs: otherList}}
	packed, old := toy.Zip(t, both(dir, "new")), toy.Zip(t, both(dir, "old"))
	const first, second = "HW_al_attempt_2027-03-01-10-00-00_", "HW_al_attempt_2027-03-02-10-00-00_"

	for name, tc := range map[string]struct {
		files        catalog.Tree
		want, remark string
	}{
		"packed":                          {catalog.Tree{"s.zip": packed}, "new new", ""},
		"only the package's folder":       {both("s/lab 4/list/", "new"), "new new", ""},
		"its folder, renamed":             {both("s/work/lab04/", "new"), "new new", ""},
		"beside what start has saved":     {with(both("s/"+dir, "new"), both("s/_saved/1/"+dir, "old")), "new new", ""},
		"beside a solution's package":     {with(both("s/a/list/", "new"), both("s/x/_key/", "old")), "new new", ""},
		"beside another lab's folder":     {with(both("s/a/list/", "new"), otherList), "new new", ""},
		"before another lab's file":       {catalog.Tree{first + "answers.zip": packed, second + "a.go": code("z", "other")}, "new new", ""},
		"named as an answer":              {catalog.Tree{"s/a.go": code("a", "new"), "s/lab4-answer.go": code("b", "new")}, "new new", ""},
		"before the stubs of another day": {catalog.Tree{first + "answers.zip": packed, second + "ws.zip": toy.Zip(t, both(dir, "oldstub"))}, "new new", ""},
		"its folder, uploaded later": {
			catalog.Tree{"al_101_1_answers.zip": old, "al_101_2_list.zip": toy.Zip(t, both("list/", "new"))},
			"new new", "list: graded list.zip/list, but answers.zip/step04-x/list is different",
		},
		"only its files":                   {both("s/", "new"), "new new", ""},
		"beside an unused workspace":       {with(both("s/one/"+dir, "new"), both("s/two/"+dir, "stub")), "new new", ""},
		"beside the course":                {with(both("s/mine/"+dir, "new"), both("s/"+dir, "course"), catalog.Tree{"s/" + courseMark: nil}), "new new", ""},
		"beside packages of the same name": {with(both("s/"+dir, "new"), both("s/step07-y/list/", "old"), both("s/final/list/", "old")), "new new", ""},
		"beside an older pack":             {with(both("s/"+dir, "new"), catalog.Tree{"s/answers.zip": old}), "new new", "list: graded s/step04-x/list, but s/answers.zip/step04-x/list is different"},
		"twice":                            {with(both("s/one/"+dir, "new"), both("s/two/"+dir, "old")), "", "list: two different versions were handed in: s/one/step04-x/list and s/two/step04-x/list"},
		"only the course":                  {with(both("s/"+dir, "course"), catalog.Tree{"s/" + courseMark: nil}), "", "list: only a copy of the course has it, and no workspace"},
		"with a file too large":            {with(both("s/"+dir, "new"), catalog.Tree{"s/" + dir + "b.go": make([]byte, maxAnswer+1)}), "new", "list: s/step04-x/list/b.go is over the limit of 256 KB"},
		"a second attempt":                 {catalog.Tree{first + "answers.zip": old, second + "answers.zip": packed}, "new new", ""},
		"one changed file":                 {catalog.Tree{first + "answers.zip": old, second + "b.go": code("b", "new")}, "old new", ""},
		"files one by one, and one again": {catalog.Tree{
			"al_101_1_helper.go": code("h", "old"), "al_101_2_a.go": code("a", "old"), "al_101_3_b.go": code("b", "old"), "al_101_4_a-1.go": code("a", "new"),
		}, "new old old", "list: graded a-1.go, but a.go is different"},
	} {
		t.Run(name, func(t *testing.T) {
			answer, remark := readClass(t, class(t, tc.files)).Submissions[0].LabAnswer(l)
			var words []string
			for _, name := range slices.Sorted(maps.Keys(answer)) {
				_, word, _ := strings.Cut(string(answer[name]), "= ")
				words = append(words, word)
			}
			check.Equal(t, "files and remark", []string{tc.want, tc.remark}, []string{strings.Join(words, " "), remark})
		})
	}
}

func TestAnExercisesAnswerIsNoLabsThoughItsPackageHasTheSameName(t *testing.T) {
	c, err := catalog.Find(".")
	check.OK(t, err)
	sought, err := SoughtIn(c)
	check.OK(t, err)
	labs, err := lab.Open(c, "lab11")
	check.OK(t, err)
	const wheel = "final/lessons/11-wheel/wheel/wheel.go"
	for _, name := range []string{"10c.go", "answer.go"} {
		download, err := ReadClass(class(t, catalog.Tree{
			"al_101_1_answers.zip": toy.Zip(t, catalog.Tree{wheel: []byte("package wheel\nfunc New() {}")}),
			"al_101_2_" + name:     []byte("package wheel\nfunc New() int { return 0 }"),
		}), sought)
		check.OK(t, err)
		answer, _ := download.Submissions[0].LabAnswer(labs[0])
		check.Equal(t, "lab11, before "+name, catalog.Tree{wheel: []byte("package wheel\nfunc New() {}")}, answer)
	}
}
