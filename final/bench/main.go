//go:build linux

// Bench times the library beside package time, libev and the course's own
// queues, on Linux. From the repository's root:
//
//	go -C final/bench run .
//
// Each figure comes from a fresh process, so no entrant inherits another's heap.
// Repeats are interleaved: every cell is measured once before any is measured again.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/pprof"
)

var (
	filter  = flag.String("run", "", "measure only the cells whose TABLE/ROW/ENTRANT matches this `regexp`")
	repeats = flag.Int("repeats", 5, "how many times to measure each cell")
	seed    = flag.Uint64("seed", 1, "the seed of the first repeat's deadlines; each repeat takes the next")
	docs    = flag.String("docs", "", "rewrite the tables of performance.md, and the charts, in this `directory`")
	smoke   = flag.Bool("smoke", false, "do a hundredth of the work, to see that it runs; the figures mean nothing")
	sample  = flag.String("sample", "", "measure this one TABLE/ROW/ENTRANT `cell` in this process, and print JSON")
	profile = flag.String("cpuprofile", "", "with -sample, write a CPU profile to this `file`")
	clients = flag.Int("clients", 0, "be the clients of the echo table's server, which has this loopback `port`")
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	flag.Parse()
	switch {
	case flag.NArg() > 0 || *repeats < 1:
		flag.Usage()
		os.Exit(2)
	case *docs != "" && *filter != "":
		log.Fatal("-docs needs a whole run, so that its figures belong together; leave out -run")
	case *docs != "" && *smoke:
		log.Fatal("-smoke's figures mean nothing, so they cannot go in -docs")
	case *clients != 0:
		echoClients(*clients)
	case *sample != "":
		must(measureHere(*sample))
	default:
		must(run())
	}
}

func measureHere(want string) error {
	if *profile != "" {
		must(pprof.StartCPUProfile(get(os.Create(*profile))))
		defer pprof.StopCPUProfile()
	}
	for _, t := range allTables() {
		for _, c := range t.cells {
			if key(t.name, c.row, c.entrant) == want {
				return json.NewEncoder(os.Stdout).Encode(c.measure())
			}
		}
	}
	return fmt.Errorf("there is no cell %q", want)
}

func run() (err error) {
	wanted := get(regexp.Compile(*filter))
	scratch := get(os.MkdirTemp("", "bench"))
	defer func() { must(os.RemoveAll(scratch)) }()
	noLibev := buildLibev(filepath.Join(scratch, "libev"))
	if noLibev != nil {
		log.Printf("carrying on without libev, which needs a C compiler and libev-dev: %v", noLibev)
	}

	tables := allTables()
	var jobs []job
	for _, t := range tables {
		for _, c := range t.cells {
			j := job{key(t.name, c.row, c.entrant), get(os.Executable())}
			if !wanted.MatchString(j.key) || c.entrant == nameLibev && noLibev != nil {
				continue
			}
			if c.without != nil {
				j.program, err = c.without.build(scratch)
				if err != nil {
					return err
				}
			}
			jobs = append(jobs, j)
		}
	}
	if jobs == nil {
		return errors.New("-run matches no cell")
	}
	r, err := measureAll(jobs)
	if err != nil {
		return err
	}

	fmt.Println(machine())
	for _, t := range tables {
		if text := t.render(r); text != "" {
			fmt.Printf("## %s\n\n%s\n", t.name, text)
		}
	}
	if *docs == "" {
		return nil
	}
	return writeDocs(*docs, tables, r)
}

// job is a cell, and the build of this program that measures it.
type job struct{ key, program string }

func measureAll(jobs []job) (results, error) {
	r := results{}
	progress := newProgress(*repeats * len(jobs))
	defer progress.end()
	for repeat := range *repeats {
		for _, j := range jobs {
			k := j.key
			progress.next(k)
			child := exec.Command(j.program, "-sample", k, fmt.Sprint("-seed=", *seed+uint64(repeat)), fmt.Sprint("-smoke=", *smoke))
			child.Stderr = os.Stderr
			out, err := child.Output()
			var figures []float64
			if err == nil {
				err = json.Unmarshal(out, &figures)
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %w", k, err)
			}
			r[k] = append(r[k], figures)
		}
	}
	return r, nil
}
