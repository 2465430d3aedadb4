package managertest_test

import (
	"testing"

	"example.com/timerlab/exercises/internal/catch"
	managertest "example.com/timerlab/exercises/practice/09b-test-the-manager"
)

//timerlab:core
func TestAcceptsTheRightManagers(t *testing.T) {
	catch.Accepts(t, with(fake{}.empty))
	catch.Accepts(t, with(newStep09))
}

func TestAcceptsOtherDesigns(t *testing.T) {
	for _, d := range []design{startsAwake, newestFirst, quietAtTheFront, sleepsForEver} {
		catch.AcceptsDesign(t, string(d), with(fake{design: d}.empty))
	}
}

func TestCatchesAMissingTickle(t *testing.T) {
	rejects(t, emptyKeepsTheFlag, waitKeepsTheFlag, ticklesOnlyAlone)
}
func TestCatchesASpareTickle(t *testing.T) {
	rejects(t, alwaysTickles, ticklesFromBehind, anyResetTickles)
}
func TestCatchesASilentReset(t *testing.T)  { rejects(t, silentReset) }
func TestCatchesAStalledTimer(t *testing.T) { rejects(t, ignoresSmallJumps, ignoresBigJumps) }
func TestCatchesAnEarlyTimer(t *testing.T)  { rejects(t, firesOnBigJumps, doublesSmallJumps) }

func rejects(t *testing.T, bugs ...bug) {
	t.Helper()
	for _, b := range bugs {
		catch.Rejects(t, string(b), with(fake{}.empty), with(fake{bug: b}.empty))
	}
}

func with(newManager managertest.NewManager) func(testing.TB) {
	return func(t testing.TB) { managertest.Check(t, newManager) }
}
