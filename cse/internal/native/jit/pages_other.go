//go:build !unix && !windows

package jit

import "errors"

func allocate(int) ([]byte, error) { return nil, errors.ErrUnsupported }

func makeExecutable([]byte) error { return errors.ErrUnsupported }

func release([]byte) {}
