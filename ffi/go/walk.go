package junitcollision

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"sort"
	"strings"
	"syscall"
)

// note is a problem with something that may well be none of the caller's reports.
type note string

func (n note) Error() string { return string(n) }

var (
	errNoReport = errors.New("there is no .xml file in it")
	errNotAFile = errors.New("it is not a regular file")
)

func hasEnding(name, ending string) bool {
	return len(name) >= len(ending) && strings.EqualFold(name[len(name)-len(ending):], ending)
}

func isReport(name string) bool {
	if hasEnding(name, ".gz") {
		name = name[:len(name)-len(".gz")]
	}
	return hasEnding(name, ".xml") || hasEnding(name, ".junit")
}

// entry is a path to be read, or the reason why it will not be.
type entry struct {
	path    string
	problem error
}

// walk lists the reports below root, sorted. It enters each directory once, and by a link only if it has no other name.
func walk(ctx context.Context, root string) (met []entry) {
	hasReport := false
	meet := func(path string, problem error) {
		_, isNote := problem.(note)
		hasReport = hasReport || !isNote
		met = append(met, entry{strings.TrimPrefix(path, "./"), problem})
	}
	entered := map[fileID]bool{}
	for pending := []string{root}; len(pending) > 0; {
		directory := pending[0]
		entries, err := listOnce(ctx, directory, entered)
		if err != nil {
			meet(directory, err)
		}
		var below, links []string
		for _, child := range entries {
			path := strings.TrimSuffix(directory, "/") + "/" + child.Name()
			switch kind, err := kindOf(path, child); {
			case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
				meet(path, note("it is a link to nothing"))
			case err != nil:
				meet(path, err)
			case kind.IsDir() && !child.IsDir():
				links = append(links, path)
			case kind.IsDir():
				below = append(below, path)
			case hasEnding(path, ".zip"):
				meet(path, note("an archive is opened only by the command line"))
			case isReport(path) && kind.IsRegular():
				meet(path, nil)
			case isReport(path):
				meet(path, errNotAFile)
			}
		}
		pending = append(append(below, pending[1:]...), links...)
	}
	if !hasReport {
		meet(root, errNoReport)
	}
	sort.Slice(met, func(i, j int) bool { return met[i].path < met[j].path })
	return met
}

// kindOf gives the type of an entry, or of what it links to.
func kindOf(path string, child fs.DirEntry) (fs.FileMode, error) {
	if child.Type() != fs.ModeSymlink {
		return child.Type(), nil
	}
	target, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	return target.Mode(), nil
}

func listOnce(ctx context.Context, directory string, entered map[fileID]bool) ([]fs.DirEntry, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	info, err := os.Stat(directory)
	if err != nil || entered[idOf(info)] {
		return nil, err
	}
	entered[idOf(info)] = true
	return os.ReadDir(directory)
}
