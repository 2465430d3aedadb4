// Exercises is the learner's and the teacher's tool. Run it with no arguments
// to see your progress, or with -h for its commands.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/runner"
)

const self = "go run ./exercises"

// Exit codes.
const (
	exitOK          = 0
	exitFailed      = 1 // an answer, or a verification, does not pass
	exitError       = 2 // the command could not be carried out
	exitInterrupted = 130
)

// errFailed ends a command that has already said what does not pass.
var errFailed = errors.New("failed")

// An app is one run of the tool.
type app struct {
	out, log screen
	course   *catalog.Course
	runner   *runner.Runner

	fresh, verbose, only bool
	gradeOptions
	skip []string
}

type command struct {
	name, args, help string
	min, max         int // how many arguments it takes
	run              action
	flags            func(*app, *flag.FlagSet)
}

type action func(a *app, ctx context.Context, args []string) error

// upgraded is for a command that compiles or exports the exercises.
func upgraded(do action) action {
	return func(a *app, ctx context.Context, args []string) error {
		if err := a.upgrade(); err != nil {
			return err
		}
		return do(a, ctx, args)
	}
}

const many = 1 << 30

var commands = []command{
	{"list", "", "show your progress and what is next (the default)", 0, 0, (*app).list, nil},
	{"check", "[NAME...]", "test an answer; by default, the next exercise", 0, many, upgraded((*app).check), nil},
	{"watch", "[NAME]", "test each answer as you save it", 0, 1, (*app).watch, nil},
	{"hint", "[NAME [N]]", "show one more hint, or the first N", 0, 2, (*app).hint, nil},
	{"solution", "NAME", "show the solution, and why it is right", 1, 1, (*app).solution, nil},
	{"reset", "NAME", "put the starter back, keeping a copy of your answer", 1, 1, (*app).reset, nil},
	{"start", "stepNN DIR", "add a step to your own workspace, to type in yourself", 2, 2, (*app).startAndRemember, (*app).startFlags},
	{"pack", "[FILE.zip]", "zip your answers to hand in; by default, answers.zip", 0, 1, upgraded((*app).pack), nil},
	{"handout", "DIR [NAME[=POINTS]...]", "make an assignment, and export it without solutions", 1, many, upgraded((*app).handout), (*app).handoutFlags},
	{"grade", "DOWNLOAD [NAME...]", "grade a class's submissions, in a zip or a folder", 1, many, upgraded((*app).grade), (*app).gradeFlags},
	{"gradescope", "FILE.zip [NAME...]", "make a Gradescope autograder for an assignment", 1, many, upgraded((*app).gradescope), (*app).assignmentFlag},
	{"verify", "[NAME...]", "prove that solutions pass, and the other variants fail", 0, many, upgraded((*app).verify), (*app).verifyFlags},
	{"expand", "DIR [NAME...]", "write every variant as a package, for linters", 1, many, upgraded((*app).expand), nil},
}

// hangUp is SIGHUP, sent when the terminal closes. Not every system names it.
const hangUp = syscall.Signal(1)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, hangUp)
	code := run(ctx, ".", os.Args[1:], newScreen(os.Stdout), newScreen(os.Stderr))
	stop()
	os.Exit(code)
}

// run runs the tool on the course that dir is in, and returns its exit code.
func run(ctx context.Context, dir string, args []string, out, log screen) int {
	a := &app{out: out, log: log}
	switch err := a.dispatch(ctx, dir, args); {
	case err == nil:
		return exitOK
	case ctx.Err() != nil:
		log.Printf("\ninterrupted\n")
		return exitInterrupted
	case errors.Is(err, errFailed):
		return exitFailed
	default:
		log.Printf("%v\n", err)
		return exitError
	}
}

func (a *app) dispatch(ctx context.Context, dir string, args []string) error {
	if len(args) == 0 {
		args = []string{"list"}
	}
	if slices.Contains([]string{"-h", "-help", "--help", "help"}, args[0]) {
		a.usage()
		return nil
	}
	i := slices.IndexFunc(commands, func(c command) bool { return c.name == args[0] })
	if i < 0 {
		return unknown(args[0])
	}
	c := commands[i]
	flags := c.flagSet(a)
	args, err := parse(flags, args[1:])
	switch {
	case errors.Is(err, flag.ErrHelp):
		a.out.Printf("%s\n\n%s.\n", c.usage(), strings.ToUpper(c.help[:1])+c.help[1:])
		flags.SetOutput(a.out)
		flags.PrintDefaults()
		return nil
	case err != nil:
		return fmt.Errorf("%w\n%s", err, c.usage())
	case len(args) < c.min || len(args) > c.max:
		return errors.New(c.usage())
	}
	a.course, err = catalog.Find(dir)
	if err != nil {
		return err
	}
	if err := a.update(); err != nil {
		return err
	}
	a.runner = &runner.Runner{Course: a.course}
	return c.run(a, ctx, args)
}

func unknown(typed string) error {
	for _, c := range commands {
		if catalog.Resembles(typed, c.name) {
			return fmt.Errorf("there is no command %q; did you mean %s?", typed, c.name)
		}
	}
	return fmt.Errorf("there is no command %q; %s -h lists them", typed, self)
}

func (c command) flagSet(a *app) *flag.FlagSet {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	if c.flags != nil {
		c.flags(a, flags)
	}
	return flags
}

// parse allows flags after the arguments as well as before.
func parse(flags *flag.FlagSet, args []string) (rest []string, err error) {
	for {
		if err := flags.Parse(args); err != nil || flags.NArg() == 0 {
			return rest, err
		}
		rest = append(rest, flags.Arg(0))
		args = flags.Args()[1:]
	}
}

func (c command) synopsis() string {
	if c.flags != nil {
		return c.name + " [flags] " + c.args
	}
	return strings.TrimSpace(c.name + " " + c.args)
}

func (c command) usage() string { return "usage: " + self + " " + c.synopsis() }

func (a *app) usage() {
	a.out.Printf("usage: %s [COMMAND]\n\nFor learners:\n", self)
	for _, c := range commands {
		if c.name == "handout" {
			a.out.Printf("\nFor teachers:\n")
		}
		a.out.Printf("  %-37s %s\n", c.synopsis(), c.help)
	}
	a.out.Printf(`
A NAME is the start of an exercise's name, with or without its number: 01a, backoff.
The path of its answer will do too. lab04 is step 04, as you type it in your workspace.
"COMMAND -h" explains a command's flags.
The exit code is 0 for success, 1 if something does not pass, and 2 for an error.
`)
}
