package runner

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
)

const nobodyID = 65534

// nobody builds as the sandbox does, and runs a test with the sandbox's limits
// as a user who owns nothing.
type nobody struct{ bubblewrap }

// AsNobody returns the jail for a container that will be thrown away, in which
// bubblewrap cannot start.
func AsNobody() (Jail, error) {
	if os.Geteuid() != 0 {
		return nil, errors.New("only root can run tests as nobody")
	}
	prlimit, err := exec.LookPath("prlimit")
	return nobody{bubblewrap{prlimit: prlimit}}, err
}

func (n nobody) Test(ctx context.Context, binary string, args ...string) (*exec.Cmd, error) {
	cmd := exec.CommandContext(ctx, n.prlimit, slices.Concat([]string{"--nproc=512"}, testLimits, []string{binary}, args)...)
	cmd.Dir = filepath.Dir(binary)
	cmd.Env = []string{}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Credential: &syscall.Credential{Uid: nobodyID, Gid: nobodyID}}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd, errors.Join(os.Chmod(cmd.Dir, 0o711), os.Chmod(binary, 0o755))
}
