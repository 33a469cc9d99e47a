package stream

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"
)

// A Guard sees every file that one command opens with Open or Create. It refuses
// a result that would replace an input or another result, in whichever order
// they are opened, and under whatever names. A nil Guard refuses nothing.
type Guard struct {
	mu          sync.Mutex
	inputs      []guardedFile
	outputs     []*Output
	replaceable []fs.FileInfo
}

type guardedFile struct {
	name string
	info fs.FileInfo
}

type guardKey struct{}

// WithGuard returns a context under which files are guarded.
func WithGuard(ctx context.Context) (context.Context, *Guard) {
	guard := new(Guard)
	return context.WithValue(ctx, guardKey{}, guard), guard
}

func guardOf(ctx context.Context) *Guard {
	guard, _ := ctx.Value(guardKey{}).(*Guard)
	return guard
}

// AllowReplacing lets a result replace the named inputs, because it is a new version of them.
func AllowReplacing(ctx context.Context, names ...string) {
	g := guardOf(ctx)
	if g == nil {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, name := range names {
		if info, err := statInput(name); err == nil {
			g.replaceable = append(g.replaceable, info)
		}
	}
}

// IsAmong reports whether the file that a result would replace is one of the named inputs.
func IsAmong(result string, inputs []string) bool {
	replaced, err := os.Stat(result)
	return err == nil && result != Standard && replaced.Mode().IsRegular() && slices.ContainsFunc(inputs, func(name string) bool {
		info, err := statInput(name)
		return err == nil && os.SameFile(info, replaced)
	})
}

func statInput(name string) (os.FileInfo, error) {
	if name == Standard {
		return os.Stdin.Stat()
	}
	return os.Stat(name)
}

// Results returns how many outputs were created.
func (g *Guard) Results() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.outputs)
}

func (g *Guard) addInput(name string, file *os.File) error {
	info, err := file.Stat()
	if g == nil || err != nil || !info.Mode().IsRegular() {
		return err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	in := guardedFile{name, info}
	g.inputs = append(g.inputs, in)
	for _, out := range g.outputs {
		if err := g.checkInput(in, out); err != nil {
			return err
		}
	}
	return nil
}

func (g *Guard) addOutput(out *Output) error {
	if g == nil {
		return nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, in := range g.inputs {
		if err := g.checkInput(in, out); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(g.outputs, out.collides) {
		return fmt.Errorf("two results would go to %s; give each a place of its own", out.name)
	}
	g.outputs = append(g.outputs, out)
	return nil
}

func (g *Guard) checkInput(in guardedFile, out *Output) error {
	isInput := func(info fs.FileInfo) bool { return os.SameFile(in.info, info) }
	switch {
	case !isInput(out.existing):
		return nil
	case out.target == "":
		return fmt.Errorf("%s is both read and written to", in.name)
	case slices.ContainsFunc(g.replaceable, isInput):
		return nil
	}
	return fmt.Errorf("the result would replace %s, which is an input; write it to another file", out.name)
}

// collides reports whether one output would replace the other, or be mixed up with it.
func (out *Output) collides(other *Output) bool {
	if out.target != "" && out.target == other.target || out.name == standardOutput && other.name == standardOutput {
		return true
	}
	return os.SameFile(out.existing, other.existing) && out.existing.Mode().IsRegular()
}
