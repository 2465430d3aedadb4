package grade

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
)

// WriteFeedback writes a file for each student in dir's FeedbackDir, in place
// of any from an earlier run.
func WriteFeedback(dir string, students []Student) error {
	root, err := os.OpenRoot(dir) // no link may lead the writing out of dir
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	if err := root.MkdirAll(FeedbackDir, 0o777); err != nil {
		return err
	}
	for _, s := range students {
		if err := root.WriteFile(filepath.Join(FeedbackDir, fileName(s.Name)), s.feedback(), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// fileName adds ".txt" if a file's name has room for it.
func fileName(student string) string {
	if name := student + ".txt"; len(name) <= 255 {
		return name
	}
	return student
}

func (s Student) feedback() []byte {
	var b bytes.Buffer
	fmt.Fprintf(&b, "%s: %s%%\n", oneLine(s.Name), figure(s.Percent))
	for _, note := range s.Notes {
		fmt.Fprintf(&b, "About your submission: %s\n", oneLine(note))
	}
	for _, m := range s.Marks {
		fmt.Fprintf(&b, "\n== %s: %s%%\n", m.Exercise, figure(m.Percent))
		if m.remark != "" {
			fmt.Fprintf(&b, "  %s\n", oneLine(m.remark))
		}
		if m.result.Tests != nil && m.result.Rejected == "" {
			fmt.Fprintf(&b, "  %d of %d tests pass. The starter passes %d, and credit starts from there.\n", m.Passed, m.Tests, m.Free)
		}
		b.WriteString(m.result.Report(m.Tests))
	}
	return b.Bytes()
}
