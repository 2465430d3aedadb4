package grade

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/runner"
)

// takesBack says where each system that can takes a zip of feedback.
var takesBack = map[system]string{
	canvas: `"Re-Upload Submissions"`,
	moodle: `"Upload multiple feedback files in a zip"`,
}

const replyFile = "feedback.txt"

// replyDate is fixed, so that the same feedback makes the same zip.
var replyDate = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

// replyPath returns the path, in the zip that goes back, by which the system will
// know a student's feedback. It is empty if these uploads, latest first, allow none.
func replyPath(uploads []upload) string {
	for _, u := range uploads {
		switch {
		case u.system == moodle && u.id != "":
			// The folder is named as in the download. Without folders, its name starts each file's.
			if u.info.IsDir() {
				return u.info.Name() + "/" + replyFile
			}
			return fmt.Sprintf("%s_%s_assignsubmission_file_%s", u.name, u.id, replyFile)
		case u.system == canvas && u.attachment != 0:
			// Canvas gives the feedback the name of the upload that it replies to, so it must
			// open as that kind of file. It takes the first two numbers for the IDs.
			ext := strings.ToLower(path.Ext(u.path))
			if u.info.IsDir() { // the teacher has unpacked it
				ext = ".zip"
			}
			student := "for-" + fold(u.name) + "_" + u.id
			if strings.HasPrefix(u.id, anonymous) {
				student = u.id
			}
			if slices.Contains([]string{".zip", ".go", ".txt"}, ext) {
				return fmt.Sprintf("%s_%d_feedback%s", student, u.attachment, ext)
			}
		}
	}
	return ""
}

// addReplies adds a zip to the students' files, for each system that takes one, and
// tells the teacher what to do with it once it is in dir.
func addReplies(files catalog.Tree, students []Student, dir string) (report string, err error) {
	for _, to := range []system{canvas, moodle} {
		var leftOut []string
		entries := catalog.Tree{}
		for _, s := range students {
			text := files[fileName(s.Label())]
			switch {
			case s.system != to:
			case s.replyPath == "":
				leftOut = append(leftOut, s.Label())
			case isZip(s.replyPath):
				entries[s.replyPath], err = (catalog.Tree{replyFile: text}).Zip("", replyDate)
				if err != nil {
					return "", err
				}
			default:
				entries[s.replyPath] = text
			}
		}
		if len(entries) == 0 {
			continue
		}
		name := "for-" + string(to) + ".zip"
		files[name], err = entries.Zip("", replyDate)
		if err != nil {
			return "", err
		}
		report += fmt.Sprintf("To return it, give %s to %s's %s.\n", filepath.Join(dir, name), to, takesBack[to])
		if leftOut != nil {
			report += fmt.Sprintf("%s cannot take these from a zip, so attach theirs yourself:\n%s", to, runner.Indent(strings.Join(leftOut, "\n")))
		}
	}
	return report, nil
}
