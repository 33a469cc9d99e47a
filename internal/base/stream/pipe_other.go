//go:build !linux

package stream

import "os"

// WidenPipe does nothing: only Linux can change the size of an open pipe.
func WidenPipe(*os.File) {}
