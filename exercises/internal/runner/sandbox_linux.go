package runner

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"example.com/timerlab/exercises/internal/catalog"
)

type bubblewrap struct {
	bwrap, prlimit string
	filter         []byte
}

// NewSandbox returns the sandbox, having seen it work.
func NewSandbox(ctx context.Context) (Jail, error) {
	var b bubblewrap
	var err error
	b.bwrap, err = exec.LookPath("bwrap")
	if err != nil {
		return nil, fmt.Errorf(`%w, which is not installed ("sudo apt install bubblewrap")`, errNoSandbox)
	}
	b.prlimit, err = exec.LookPath("prlimit")
	if err != nil {
		return nil, fmt.Errorf(`%w, under prlimit, which is not installed ("sudo apt install util-linux")`, errNoSandbox)
	}
	b.filter, err = noProcesses()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errNoSandbox, err)
	}
	// Find out now if namespaces are off limits, not by failing a whole class.
	cmd, err := b.command(ctx, []string{"--ro-bind", "/", "/"}, b.bwrap, "--version")
	if err != nil {
		return nil, err
	}
	defer func() { _ = cmd.ExtraFiles[0].Close() }()
	if out, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w, which does not start here: %s (%w)\n%s", errNoSandbox, bytes.TrimSpace(out), err,
			diagnose(string(out), os.DirFS("/"), os.Geteuid() == 0))
	}
	return b, nil
}

// The Go runtime reserves over a gigabyte of addresses before it uses any. A test
// gets 672 MB of data: room for its 512 MB of heap, and with the grader beside it,
// under the 768 MB at which Gradescope kills a whole run.
var (
	buildLimits = strings.Fields("--as=4294967296 --data=2147483648 --cpu=30 --fsize=268435456 --core=0 --")
	testLimits  = strings.Fields("--as=3221225472 --data=704643072 --nofile=1024 --fsize=16777216 --core=0 --")
	isolation   = strings.Fields(`
		--unshare-all --unshare-user --disable-userns --uid 65534 --gid 65534 --cap-drop ALL
		--die-with-parent --new-session --as-pid-1 --hostname sandbox --seccomp 3
		--proc /proc --dev /dev --size 16777216 --tmpfs /tmp --chdir /tmp --symlink /testdata /tmp/testdata
		--remount-ro /proc --remount-ro /dev --remount-ro / --`)
)

func (b bubblewrap) Build(ctx context.Context, argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, b.prlimit, slices.Concat(buildLimits, argv)...)
	// Stop the compiler too, not only the go command that started it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}

func (b bubblewrap) Test(ctx context.Context, binary string, args ...string) (*exec.Cmd, error) {
	mounts := []string{"--ro-bind", binary, "/test", "--ro-bind-try", filepath.Join(filepath.Dir(binary), catalog.DataDir), "/testdata"}
	return b.command(ctx, mounts, append([]string{"/test"}, args...)...)
}

func (b bubblewrap) command(ctx context.Context, mounts []string, argv ...string) (*exec.Cmd, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = w.Close() }()
	if _, err := w.Write(b.filter); err != nil { // far less than a pipe holds
		_ = r.Close()
		return nil, err
	}
	cmd := exec.CommandContext(ctx, b.prlimit, slices.Concat(testLimits, []string{b.bwrap}, mounts, isolation, argv)...)
	cmd.Dir = "/"
	cmd.Env = []string{}
	cmd.ExtraFiles = []*os.File{r}
	return cmd, nil
}
