package grade

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A system is a learning system, whose downloads and grade books have their own shapes.
type system string

const (
	byHand     system = "" // a folder or a zip named after each student
	canvas     system = "Canvas"
	moodle     system = "Moodle"
	blackboard system = "Blackboard"
)

// anonymous starts the ID that Canvas gives a student whose name is hidden.
const anonymous = "anon_"

// An upload is an entry of a download, and what the system put in its name.
type upload struct {
	file       // under the name that the student gave it
	system     system
	name, id   string
	late       bool      // Canvas says so
	attachment int64     // Canvas numbers files as they arrive
	attempt    time.Time // Blackboard's, by the course's clock
	receipt    bool      // Blackboard wrote it, not the student
}

var (
	canvasName     = regexp.MustCompile(`^(?:(LATE_)?(anon_[0-9A-Za-z]{5})|([^A-Z ]*?)_(LATE_|late_)?(\d+))_(?:(\d+)_(.+)|((?:text|link)\.html))$`)
	moodleName     = regexp.MustCompile(`^(.*?)(?:_(\d+))?_assignsubmission_[a-z]+(?:_(.*))?$`) // the default group has no number
	blackboardName = regexp.MustCompile(`^(.+?_.+?)_\pL+_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))$`)

	// A receipt, the .txt of a Blackboard attempt, starts "Name: Ana Lee (alee)".
	receiptStart = regexp.MustCompile(`^[^:\n]*: *(.*) \(([^()\n]+)\)\s*\n`)
)

func parseUpload(f file) upload {
	u := upload{file: f, name: f.path}
	if m := moodleName.FindStringSubmatch(f.path); m != nil {
		u.system = moodle
		u.name = m[1]
		u.id = m[2]
		u.path = cmp.Or(m[3], "submission")
	} else if m := blackboardName.FindStringSubmatch(f.path); m != nil {
		// Until identify parts them, the title and the username are the ID.
		u.system = blackboard
		u.id = m[1]
		u.path = cmp.Or(m[3], "receipt.txt")
		u.receipt = m[3] == ""
		u.attempt, _ = time.Parse("2006-01-02-15-04-05", m[2]) // what is no date is the earliest
	} else if m := canvasName.FindStringSubmatch(f.path); m != nil {
		u.system = canvas
		u.name = cmp.Or(m[3], "anonymous")
		u.id = m[2] + m[5]
		u.path = m[7] + m[8]
		u.late = m[1]+m[4] != ""
		u.attachment, _ = strconv.ParseInt(m[6], 10, 64) // a page of text has none
	}
	return u
}

// parseUploads reads the names of a download's entries.
func parseUploads(files []file) []upload {
	files = slices.DeleteFunc(slices.Clone(files), func(f file) bool { return litter(f.path) })
	var uploads, plain []upload
	for _, f := range files {
		uploads = append(uploads, parseUpload(f))
		plain = append(plain, upload{file: f, name: f.path})
	}
	renumberGroups(uploads)
	if !couldBeCanvas(uploads) {
		return plain
	}
	return uploads
}

// thirdNumber matches what is left of a Canvas name that has one number too many.
var thirdNumber = regexp.MustCompile(`^([1-9]\d*)_(.+)$`)

// renumberGroups reads again the likes of group_1_101_55_answers.zip, where the
// first number belongs to the name. In lee_101_55_2027_hw.zip it is the last that
// belongs to the file. A group's number is small, or its name is shared.
func renumberGroups(uploads []upload) {
	doubtful := func(u upload) bool {
		return u.system == canvas && !u.late && !strings.HasPrefix(u.id, anonymous) && thirdNumber.MatchString(u.path)
	}
	before := slices.Clone(uploads)
	for i, u := range before {
		if !doubtful(u) {
			continue
		}
		alike := func(other upload) bool { return doubtful(other) && other.name == u.name && other.id != u.id }
		if len(u.id) <= 2 || slices.ContainsFunc(before, alike) {
			m := thirdNumber.FindStringSubmatch(u.path)
			u.name += "_" + u.id
			u.id = strconv.FormatInt(u.attachment, 10)
			u.path = m[2]
			u.attachment, _ = strconv.ParseInt(m[1], 10, 64) // digits
			uploads[i] = u
		}
	}
}

// couldBeCanvas tells its names from those like ana_2027_03_hw.zip, which a
// teacher may ask for. In Canvas an ID has one name, and a number one file,
// which the members of a group may share.
func couldBeCanvas(uploads []upload) bool {
	names, files := map[string]string{}, map[int64]string{}
	for _, u := range uploads {
		if u.system != canvas || u.attachment == 0 {
			continue
		}
		file := trimZip(u.path)
		if cmp.Or(names[u.id], u.name) != u.name || cmp.Or(files[u.attachment], file) != file {
			return false
		}
		names[u.id] = u.name
		files[u.attachment] = file
	}
	return true
}

// identify gives Blackboard's uploads their students. A title and a username may
// both have underscores, so only a receipt says for certain where they meet.
// Without one, the title is what all the names start with.
func identify(uploads []upload) {
	type student struct{ name, username string }
	students := map[string]student{}
	var ids []string
	for _, u := range uploads {
		if u.system == blackboard {
			ids = append(ids, u.id)
		}
		if u.receipt {
			text, _ := u.read(maxAnswer) // the file's name will have to do
			if m := receiptStart.FindStringSubmatch(string(text)); m != nil && strings.HasSuffix(u.id, "_"+m[2]) {
				students[u.id] = student{m[1], m[2]}
			}
		}
	}
	for i, u := range uploads {
		if u.system == blackboard {
			rest := u.id[len(commonTitle(ids)):]
			s := cmp.Or(students[u.id], student{rest, rest})
			uploads[i].name, uploads[i].id = s.name, s.username
		}
	}
}

// commonTitle returns the longest start of all the ids that ends in an underscore.
func commonTitle(ids []string) string {
	title := slices.Min(ids)
	last := slices.Max(ids)
	for !strings.HasPrefix(last, title) || title != "" && !strings.HasSuffix(title, "_") {
		title = title[:len(title)-1]
	}
	return title
}
