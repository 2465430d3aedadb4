// Lessons checks that the repository's Markdown tells the truth, and rewrites
// the parts that are generated. Run it on Linux, from the repository's root:
//
//	go run ./.ci/lessons [-update] [-v] [FILE.md ...]
//
// With no files it takes every Markdown file. It exits with 1 if a page is
// wrong, and with 2 if it was called wrongly.
//
// A marker is an HTML comment on a line of its own, which GitHub does not show.
// Write the marker, and -update fills in what follows it. Paths are relative to
// the page, and a value with spaces is quoted as in Go.
//
// # Excerpts
//
//	<!-- code: queue.go Queue Queue.Cancel -->
//
// quotes top-level declarations by name, or with no name the whole file.
//
//	nodoc        leaves out the doc comments
//	body         takes only what is between a function's braces
//	from="text"  starts at the one line that holds the text, and ends with the statement there
//	to="text"    ends instead with the statement on the next line that holds this text
//
// In a lesson, the top README and final/, every Go block is an excerpt, or
// follows <!-- sketch --> and then only has to parse.
//
// # Output
//
//	<!-- output: go run ./step06... section="cancels itself" -->
//
// quotes a go command, run once from the root however many pages quote it.
//
//	section="text"  takes the section whose "== Title ==" line holds the text
//	part="text"     takes the part whose "-- heading --" line holds it, up to a blank line
//	from=, to=      take a range of lines, by default up to a blank line
//	fails           requires the command to fail, and adds its standard error
//	broken          runs it with the edit of the last break marker, which must change the lines
//	varies          lets every number differ from run to run
//	mask="regexp"   lets the matches differ
//
// A figure printed after a tilde (~1.2ms) may always differ, and so may go
// test's timings. A page keeps the figures it has until something else changes.
// In a lesson, every text block is output, or follows <!-- diagram -->.
//
// # Something to break
//
//	<!-- break: queue.go Queue.Add old="<=" new="<" -->
//
// shows an edit to one line as a diff. The declaration's name is optional, and
// an empty new= deletes. With also, it keeps the edit before it, in the same file.
// Output that is marked broken shows the result.
//
// # Predictions
//
// After the prediction and the command to run, one <details> holds all the rest
// of a lesson. In it,
//
//	<!-- answer: "55 ms" drift -->
//
// lists phrases that give the answer away. Each must occur in the fold. None may
// occur before it, in a heading, in the last section of the lesson before, or in
// the top README and its pictures.
//
// # Scenarios
//
//	<!-- scenario: go run ./step06... -->
//
// stands before a text block, which that demo must be able to play with -play.
//
// # Pictures
//
//	<!-- svg: go run ./step06... self-cancel.svg -->
//
// runs the demo with -svg, and compares its picture of that name with the file.
// The page shows the file with an ordinary image link.
//
// # Exercises
//
//	<!-- exercises -->
//
// in a lesson lists the exercises of its step. Any other page names the step:
// <!-- exercises: 05 -->.
//
// # Links and shape
//
// Every relative link and anchor must resolve, and no command block may hold a
// comment. A lesson, the README.md of stepNN-* or final/lessons/NN-*, must link
// the file to read, give its start command, and have the ten sections of shape.go in
// order, and a diagram. Lesson 13, which is only read, need not.
package main

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

func main() {
	c := newChecker(".")
	flag.BoolVar(&c.update, "update", false, "rewrite excerpts, output, pictures and exercise lists")
	verbose := flag.Bool("v", false, "print each command")
	flag.Parse()
	if *verbose {
		c.log = os.Stderr
	}
	pages, err := choosePages(c.root, flag.Args())
	if err != nil {
		fmt.Fprintln(os.Stderr, "lessons:", err)
		os.Exit(2)
	}
	failed := false
	for _, name := range pages {
		for _, problem := range c.check(name) {
			fmt.Println(problem)
			failed = true
		}
	}
	if failed {
		os.Exit(1)
	}
	fmt.Printf("lessons: %d pages are true\n", len(pages))
}

// choosePages returns the named pages, or all of them, as slash-separated paths
// from root. A step without a lesson is among them, and so fails its check.
func choosePages(root string, args []string) ([]string, error) {
	if _, err := os.Stat(filepath.Join(root, "go.mod")); err != nil {
		return nil, fmt.Errorf("run this from the repository's root: %w", err)
	}
	var pages []string
	for _, arg := range args {
		if !filepath.IsLocal(arg) || filepath.Ext(arg) != ".md" {
			return nil, fmt.Errorf("%s: want a .md file, as a path from the repository's root (flags go first)", arg)
		}
		pages = append(pages, path.Clean(filepath.ToSlash(arg)))
	}
	if len(pages) > 0 {
		return pages, nil
	}
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir() && (d.Name() == ".git" || d.Name() == "testdata"):
			return fs.SkipDir
		case d.IsDir() && stepOf(name+"/README.md") != "":
			pages = append(pages, name+"/README.md")
		case path.Ext(name) == ".md" && stepOf(name) == "":
			pages = append(pages, name)
		}
		return nil
	})
	return pages, err
}
