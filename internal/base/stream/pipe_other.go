//go:build !linux

package stream

import "os"

// widenPipe does nothing: only Linux can change the size of an open pipe.
func widenPipe(*os.File) {}
