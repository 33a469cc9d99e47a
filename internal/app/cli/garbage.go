package cli

import (
	"runtime/debug"
	"time"
)

// collectOften is for commands whose large data have no pointers. By default
// garbage may grow as large as the data. With such data, collecting more often
// costs little, except in a very short run.
func collectOften() {
	const garbagePercent, shortRun = 10, 50 * time.Millisecond
	time.AfterFunc(shortRun, func() { debug.SetGCPercent(garbagePercent) })
}
