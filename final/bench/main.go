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
	"runtime"
	"runtime/pprof"
	"time"
)

var (
	filter  = flag.String("run", "", "measure only the cells whose TABLE/ROW/ENTRANT matches this `regexp`")
	repeats = flag.Int("repeats", 5, "how many times to measure each cell")
	seed    = flag.Uint64("seed", 1, "the seed of the first repeat's deadlines; each repeat takes the next")
	docs    = flag.String("docs", "", "rewrite the tables of performance.md, and the charts, in this `directory`")
	smoke   = flag.Bool("smoke", false, "do a hundredth of the work, to see that it runs; the figures mean nothing")
	sample  = flag.String("sample", "", "measure this one TABLE/ROW/ENTRANT `cell` in this process, and print JSON")
	profile = flag.String("cpuprofile", "", "with -sample, write a CPU profile to this `file`")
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

func run() error {
	wanted := get(regexp.Compile(*filter))
	scratch := get(os.MkdirTemp("", "bench"))
	defer func() { must(os.RemoveAll(scratch)) }()
	noLibev := buildLibev(filepath.Join(scratch, "libev"))
	if noLibev != nil {
		log.Printf("carrying on without libev, which needs a C compiler and libev-dev: %v", noLibev)
	}

	tables := allTables()
	var keys []string
	for _, t := range tables {
		for _, c := range t.cells {
			if k := key(t.name, c.row, c.entrant); wanted.MatchString(k) && (c.entrant != nameLibev || noLibev == nil) {
				keys = append(keys, k)
			}
		}
	}
	if keys == nil {
		return errors.New("-run matches no cell")
	}
	r, err := measureAll(keys)
	if err != nil {
		return err
	}

	sections := map[string]string{"machine": machine(), "targets": targetTable(r)}
	fmt.Println(sections["machine"])
	for _, t := range tables {
		if sections[t.name] = t.render(r); sections[t.name] != "" {
			fmt.Printf("## %s\n\n%s\n", t.name, sections[t.name])
		}
	}
	fmt.Printf("## targets\n\n%s", sections["targets"])
	if *docs == "" {
		return nil
	}
	return errors.Join(rewrite(filepath.Join(*docs, "performance.md"), sections), drawCharts(*docs, tables, r))
}

func measureAll(keys []string) (results, error) {
	r, self, progress := results{}, get(os.Executable()), newProgress(*repeats*len(keys))
	defer progress.end()
	for repeat := range *repeats {
		for _, k := range keys {
			progress.next(k)
			child := exec.Command(self, "-sample", k, fmt.Sprint("-seed=", *seed+uint64(repeat)), fmt.Sprint("-smoke=", *smoke))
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

func machine() string {
	cpu := runtime.GOARCH
	if m := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(get(os.ReadFile("/proc/cpuinfo"))); m != nil {
		cpu = string(m[1])
	}
	kernel := regexp.MustCompile(`^[\d.]+`).Find(get(os.ReadFile("/proc/sys/kernel/osrelease")))
	return fmt.Sprintf("%s, %d cores, Linux %s, %s, %s. Medians of %d interleaved repeats, ± half the interquartile range.\n",
		cpu, runtime.NumCPU(), kernel, runtime.Version(), time.Now().Format(time.DateOnly), *repeats)
}
