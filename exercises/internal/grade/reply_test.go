package grade

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestFeedbackGoesBackUnderNamesThatTheSystemKnows(t *testing.T) {
	packed := toy.Zip(t, catalog.Tree{at: answer})
	for system, tc := range map[system]struct {
		download catalog.Tree
		want     map[string]string // each file's student
		leftOut  string
	}{
		canvas: {catalog.Tree{
			"leeana_LATE_101_50_answers.zip": packed,
			"leeana_LATE_101_51_notes.pdf":   nil,
			"linker_102_52_01a.go":           answer,
			"group_1_103_53_answers.zip":     packed,
			"LATE_anon_k3Fx9_54_answers.zip": packed,
			"ngbo_104_text.html":             nil,
		}, map[string]string{
			"for-leeana_101_50_feedback.zip": "leeana (101)",
			"for-linker_102_52_feedback.go":  "linker (102)",
			"for-group1_103_53_feedback.zip": "group_1 (103)",
			"anon_k3Fx9_54_feedback.zip":     "anonymous (anon_k3Fx9)",
		}, "ngbo (104)"},
		moodle: {catalog.Tree{
			"Zoë Lee_11_assignsubmission_file/answers.zip":    packed,
			"Zoë Lee_12_assignsubmission_file_/answers.zip":   packed,
			"Bo Ng_13_assignsubmission_file_01a.go":           answer,
			"Default group_assignsubmission_file/answers.zip": packed,
		}, map[string]string{
			"Zoë Lee_11_assignsubmission_file/feedback.txt":  "Zoë Lee (11)",
			"Zoë Lee_12_assignsubmission_file_/feedback.txt": "Zoë Lee (12)",
			"Bo Ng_13_assignsubmission_file_feedback.txt":    "Bo Ng (13)",
		}, "Default group"},
	} {
		c := readClass(t, filepath.Join(class(t, catalog.Tree{"d.zip": toy.Zip(t, tc.download)}), "d.zip"))
		var students []Student
		for _, s := range c.Submissions {
			students = append(students, Student{Submission: s, Marks: []Mark{{Exercise: "01a-x", Points: 1}}})
		}
		for range 2 {
			report, err := WriteFeedback(c.FeedbackDir, students, func(string) bool { return false })
			check.OK(t, err)
			toy.Contains(t, report, "for-"+string(system)+".zip", "yourself:\n  "+tc.leftOut+"\n")
			check.Equal(t, "anything is replaced", false, strings.Contains(report, "replaces"))
		}
		reply, err := os.ReadFile(filepath.Join(c.FeedbackDir, "for-"+string(system)+".zip"))
		check.OK(t, err)
		got := map[string]string{}
		for name, text := range toy.Unzip(t, reply) {
			if isZip(name) {
				text = toy.Unzip(t, text)["feedback.txt"]
			}
			got[name], _, _ = strings.Cut(string(text), ":")
		}
		check.Equal(t, string(system), tc.want, got)
	}
}
