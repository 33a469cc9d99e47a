//go:build !linux

package main

func (b *bench) pin() (unpin func()) {
	b.noteMissing("a way to pin jobs to one core")
	return func() {}
}
