package play

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path"
	"runtime"
	"strings"

	"example.com/timerlab/.kit/scenario"
	"example.com/timerlab/.kit/trace"
)

var (
	playFile = flag.String("play", "", "run the scenario in `FILE` (- for standard input); .kit/README.md has the language")
	serving  = flag.Bool("serve", false, "serve the page on this computer, with a box in which to edit the scenario")
	pageFile = flag.String("html", "", "write a page that steps through the run to `FILE`")
	svgDir   = flag.String("svg", "", "write the lesson's diagrams into `DIR`")
)

// Main is the main function of a demo. With none of this package's flags, it
// hands the step's scenes to demo to print. Pages name the README.md beside
// the caller's source file.
func Main(s Step, demo func(io.Writer, trace.Recording) error) {
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "unexpected argument %q\n", flag.Arg(0))
		flag.Usage()
		os.Exit(2)
	}
	_, here, _, _ := runtime.Caller(0)
	_, caller, _, _ := runtime.Caller(1)
	root := path.Join(here, "..", "..", "..")
	lesson := strings.TrimPrefix(path.Join(caller, "..", "README.md"), root+"/")
	if err := s.main(lesson, demo); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func (s Step) main(lesson string, demo func(io.Writer, trace.Recording) error) error {
	switch {
	case os.Getenv(childVariable) != "":
		return s.child()
	case *serving && *pageFile+*svgDir != "":
		return errors.New("-serve writes no file, so it does not go with -html or -svg")
	case sameFile(*playFile, *pageFile):
		return fmt.Errorf("-html would overwrite the scenario %s: name another file", *playFile)
	case !*serving && *playFile+*pageFile+*svgDir == "":
		rec, err := s.Record()
		if err != nil {
			return err
		}
		return demo(os.Stdout, rec)
	}
	script, err := readScript(*playFile)
	if err != nil {
		return err
	}
	rec, err := inChild(context.Background(), script, os.Stderr)
	switch {
	case err != nil:
		return err
	case *serving:
		if script != nil {
			rec.Scenes[0].Title = "The scenario that you gave"
		}
		return serve(rec, lesson)
	case *pageFile+*svgDir == "":
		_, err = fmt.Print(rec.Scenes[0])
	}
	if *pageFile != "" {
		err = trace.Page{Recording: rec, Lesson: lesson}.Save(os.Stdout, *pageFile)
	}
	if *svgDir != "" {
		err = errors.Join(err, rec.SavePictures(os.Stdout, *svgDir))
	}
	return errors.Join(err, cutShort(rec))
}

// readScript returns nil if no file is named.
func readScript(file string) (script *scenario.Script, err error) {
	in := os.Stdin
	switch file {
	case "":
		return nil, nil
	case "-":
		file = "standard input"
	default:
		in, err = os.Open(file)
		if err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, in.Close()) }()
	}
	script, err = scenario.Read(in)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return script, nil
}

// cutShort returns an error if a run was stopped at a limit.
func cutShort(rec trace.Recording) error {
	for _, scene := range rec.Scenes {
		for _, side := range scene.Sides() {
			if n := len(side.Moments); n > 0 && side.Moments[n-1].Kind == trace.Stop {
				return fmt.Errorf("%s: at %s %s", side.Heading(), trace.Time(side.Moments[n-1].At), side.Moments[n-1].Caption)
			}
		}
	}
	return nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
