package grade

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// rows describes each student as the label, when the work came, and its answer.
func rows(t *testing.T, c *Class) (all []string) {
	t.Helper()
	for _, s := range c.Submissions {
		source, _ := answerOf(s)
		row := s.Label() + " " + map[string]string{string(answer): "new", string(older): "old", "": "none"}[source]
		if s.Late {
			row += " late"
		}
		all = append(all, row)
	}
	return all
}

func readClass(t *testing.T, at string) *Class {
	t.Helper()
	c, err := ReadClass(at, sought)
	check.OK(t, err)
	return c
}

func TestADownloadGivesOneRowAStudentHoweverItIsKept(t *testing.T) {
	packed, old := toy.Zip(t, catalog.Tree{at: answer}), toy.Zip(t, catalog.Tree{at: older})
	for system, tc := range map[system]struct {
		files catalog.Tree
		want  []string
	}{
		canvas: {catalog.Tree{
			"LATE_anon_k3Fx9_70_answers.zip":    packed,
			"group_1_201_20_answers.zip":        packed,
			"group_2_LATE_202_21_answers.zip":   packed,
			"kim_203_22_20271234_answers.zip":   packed,
			"team_301_204_23_answers.zip":       packed,
			"team_302_205_24_answers.zip":       old,
			"leeana_101_99_answers.zip":         old,
			"leeana_LATE_101_100_answers-1.zip": packed,
			"leeana_102_11_01a.go":              answer,
			"leeana_102_12_notes.pdf":           nil,
			"ngbo_103_text.html":                nil,
			"onegroup_105_15_answers.zip":       packed,
			"samegroup_106_15_answers.zip":      packed,
			"wu_107_16_mine.go":                 older,
			"wu_107_17_mine-1.go":               answer,
			"xu_108_18_answer.go":               answer,
			"xu_108_19_helper.go":               older,
			"o_neilzoë_104_13_answer-2.go":      answer,
			"o_neilzoë_104_14_answer.go":        []byte("package other"),
		}, []string{"anonymous (anon_k3Fx9) new late", "group_1 (201) new", "group_2 (202) new late", "kim (203) new", "leeana (101) new late", "leeana (102) new", "ngbo (103) none", "o_neilzoë (104) new",
			"onegroup (105) new", "samegroup (106) new", "team_301 (204) new", "team_302 (205) old", "wu (107) new", "xu (108) new"}},
		moodle: {catalog.Tree{
			"Ana Lee_11_assignsubmission_file/answers.zip":           packed,
			"Ana Lee_11_assignsubmission_onlinetext/onlinetext.html": nil,
			"Ana Lee_12_assignsubmission_file_/01a.go":               older,
			"Bo Ng_13_assignsubmission_file_01a.go":                  answer,
			"Default group_assignsubmission_file/answers.zip":        packed,
			"Cy_14_assignsubmission_onlinetext_/onlinetext.html":     nil,
		}, []string{"Ana Lee (11) new", "Ana Lee (12) old", "Bo Ng (13) new", "Cy (14) none", "Default group new"}},
		blackboard: {catalog.Tree{
			"HW_1_a_lee_attempt_2027-03-01-10-00-00.txt":         []byte("Name: Ana Lee (a_lee)\r\n"),
			"HW_1_a_lee_attempt_2027-03-01-10-00-00_answers.zip": old,
			"HW_1_a_lee_attempt_2027-03-02-00-00-00.txt":         []byte("Name: Ana Lee (a_lee)\r\n"),
			"HW_1_a_lee_attempt_2027-03-02-00-00-00_01a.go":      answer,
			"HW_1_b_lee_attempt_2027-03-01-23-59-59.txt":         []byte("Name: Bo (Bob) Lee (b_lee)\n"),
			"HW_1_b_lee_attempt_2027-03-01-23-59-59_answers.zip": packed,
			"HW_1_b_lee_attempt_2027-03-01-23-59-59_receipt.txt": []byte("Name: Not Bo (lee)\n"),
			"HW_1_cy_poging_2027-02-01-10-00-00_answers.zip":     old,
			"HW_1_cy_poging_2027-03-05-10-00-00_sorry.pdf":       nil,
			"HW_1_d_ng_attempt_2027-03-01-10-00-00_answers.zip":  old,
			"HW_1_e_ng_attempt_2027-03-01-11-00-00_answers.zip":  packed,
		}, []string{"Ana Lee (a_lee) new late", "Bo (Bob) Lee (b_lee) new", "cy old", "d_ng old", "e_ng new"}},
	} {
		zipped := toy.Zip(t, tc.files)
		wrapped := catalog.Tree{}
		beside := catalog.Tree{"d/d.zip": zipped, "d/export.csv": nil, "d/d_feedback/x.txt": nil}
		for name, data := range tc.files {
			wrapped["d/"+name], wrapped["__MACOSX/d/._"+name], beside["d/"+name] = data, nil, data
		}
		for shape, kept := range map[string]struct {
			at    string
			files catalog.Tree
		}{
			"as downloaded":           {"d.zip", catalog.Tree{"d.zip": zipped}},
			"unpacked":                {"d", wrapped},
			"unpacked beside the zip": {"d", beside},
			"alone in a folder":       {"", catalog.Tree{"d.zip": zipped, "export.csv": nil}},
			"zipped again":            {"d.zip", catalog.Tree{"d.zip": toy.Zip(t, wrapped)}},
		} {
			t.Run(string(system)+" "+shape, func(t *testing.T) {
				c := readClass(t, filepath.Join(class(t, kept.files), kept.at))
				err := c.SetDue(time.Date(2027, 3, 1, 23, 59, 0, 0, time.UTC))
				check.Equal(t, "-due is of use", system == blackboard, err == nil)
				check.Equal(t, "rows", tc.want, rows(t, c))
			})
		}
	}
}

func TestStudentsWhoseNamesAreAlikeStayDistinct(t *testing.T) {
	files := catalog.Tree{"Ana/x": nil, "ana.zip": nil, "ana.zip.zip": nil, "bo.zip": nil, "Zo%E9/x": nil, "Zo\xe8/x": nil, "Zo\xe9/x": nil}
	long := strings.Repeat("é", 200)
	files[long+"1.zip"], files[long+"2.zip"] = nil, nil
	c := readClass(t, filepath.Join(class(t, catalog.Tree{"d.zip": toy.Zip(t, files)}), "d.zip"))
	var names []string
	var students []Student
	for _, s := range c.Submissions {
		names, students = append(names, s.Name), append(students, Student{Submission: s, Marks: []Mark{{Points: 1}}})
	}
	check.Equal(t, "names", []string{"Ana", "Zo%25E9", "Zo%E8", "Zo%E9", "ana.zip", "ana.zip.zip", "bo", long + "1", long + "2"}, names)
	_, err := WriteFeedback(c.FeedbackDir, students, nil)
	check.OK(t, err)
	written, err := os.ReadDir(c.FeedbackDir)
	check.OK(t, err)
	check.Equal(t, "feedback files", len(names), len(written))
}

func TestNamesThatATeacherChoseAreNotTakenForCanvas(t *testing.T) {
	packed := toy.Zip(t, catalog.Tree{at: answer})
	for _, names := range [][]string{{"ana_2027_03_hw", "bo_2027_04_hw"}, {"hw_1_2_ana", "hw_1_2_bo"}} {
		c := readClass(t, class(t, catalog.Tree{names[0] + ".zip": packed, names[1] + ".zip": packed}))
		check.Equal(t, "rows", []string{names[0] + " new", names[1] + " new"}, rows(t, c))
	}
	c := readClass(t, class(t, catalog.Tree{"Ana/leeana_1_2_answers.zip": packed, "Bo/ngbo_3_4_answers.zip": packed}))
	check.Equal(t, "a download sorted by hand", []string{"Ana new", "Bo new"}, rows(t, c))
}

func TestWhatIsNoClassIsRefused(t *testing.T) {
	download := toy.Zip(t, catalog.Tree{"a_1_2_answers.zip": nil, "b_3_4_answers.zip": nil})
	dir := class(t, catalog.Tree{
		"two/hw1.zip": download, "two/hw2.zip": download, "cut.zip": download[:50],
		"answers.zip": toy.Zip(t, catalog.Tree{at: answer}), "empty/.DS_Store": nil,
	})
	for name, want := range map[string]string{
		"two": "several downloads (hw1.zip, hw2.zip)", "cut.zip": "nor a whole zip", "answers.zip": "one student's work", "empty": "no submission",
	} {
		_, err := ReadClass(filepath.Join(dir, name), sought)
		check.Error(t, want, err)
	}
}

func TestEachExerciseIsTakenFromTheLatestAttemptThatAnswersIt(t *testing.T) {
	const second = "exercises/practice/02a-y/answer.go"
	c := readClass(t, class(t, catalog.Tree{
		"HW_al_attempt_2027-03-01-10-00-00_answers.zip": toy.Zip(t, catalog.Tree{at: older, second: []byte("package q")}),
		"HW_al_attempt_2027-03-02-10-00-00_mine.go":     answer,
	}))
	source, said := answerOf(c.Submissions[0])
	check.Equal(t, "01a and remarks", []string{string(answer), ""}, []string{source, said})
	kept, _, err := c.Submissions[0].Answer("02a", "q", func([]byte) bool { return false })
	check.OK(t, err)
	check.Equal(t, "02a", "package q", string(kept))
}
