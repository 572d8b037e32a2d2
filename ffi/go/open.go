package junitcollision

/*
#cgo CFLAGS: -D_FILE_OFFSET_BITS=64
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SMALL_FILE = 64 << 10 };

// A file that was read whole and closed, if `size` is not negative. Otherwise `descriptor` is unread, or -1.
typedef struct {
    uint64_t device, inode;
    int size, descriptor;
} opened_file;

// Reads files into `buffer`, one behind the other, up to the first that is no small, regular file. Each of `paths` ends
// with a NUL. Returns how many of `files` it has set.
static size_t open_files(const char *paths, size_t count, char *buffer, size_t room, opened_file *files) {
    size_t done = 0;
    for (; done < count && room > SMALL_FILE; paths += strlen(paths) + 1) {
        opened_file *file = &files[done++];
        struct stat status;
        file->size = -1;
        file->descriptor = open(paths, O_RDONLY | O_CLOEXEC);
        if (file->descriptor < 0 || fstat(file->descriptor, &status) != 0 || !S_ISREG(status.st_mode) ||
            status.st_size > SMALL_FILE || pread(file->descriptor, buffer, room, 0) != status.st_size) {
            break;
        }
        close(file->descriptor);
        *file = (opened_file){status.st_dev, status.st_ino, (int)status.st_size, -1};
        buffer += file->size;
        room -= (size_t)file->size;
    }
    return done;
}
*/
import "C"

import (
	"io/fs"
	"os"
	"strings"
	"syscall"
)

// fileID is equal for all paths that lead to one file.
type fileID struct{ device, inode uint64 }

func idOf(info fs.FileInfo) fileID {
	stat := info.Sys().(*syscall.Stat_t)
	return fileID{uint64(stat.Dev), uint64(stat.Ino)}
}

// smallFile is the whole of a file, which is valid until its opener is used again.
type smallFile struct {
	id      fileID
	content []byte
}

// opener reads small files several at a time, in C. Through package os, opening one costs more than auditing it.
type opener struct {
	paths  []byte
	buffer []byte
	files  [16]C.opened_file
	small  []smallFile
}

// openSome opens one or more of paths, from the first. It gives those that are small, and then may give the next one
// unread, or the reason why it cannot be opened.
func (o *opener) openSome(paths []string) ([]smallFile, *os.File, error) {
	if o.buffer == nil {
		o.buffer = make([]byte, 2*C.SMALL_FILE)
	}
	o.paths, o.small = o.paths[:0], o.small[:0]
	count := 0
	for ; count < len(paths) && count < len(o.files); count++ {
		// A path with a NUL in it is sent empty, so that os.Open gets to refuse it.
		if strings.IndexByte(paths[count], 0) < 0 {
			o.paths = append(o.paths, paths[count]...)
		}
		o.paths = append(o.paths, 0)
	}
	done := C.open_files(start(o.paths), C.size_t(count), start(o.buffer), C.size_t(len(o.buffer)), &o.files[0])
	rest := o.buffer
	for i, file := range o.files[:done] {
		if file.descriptor >= 0 {
			return o.small, os.NewFile(uintptr(file.descriptor), paths[i]), nil
		}
		if file.size < 0 {
			retried, err := os.Open(paths[i])
			return o.small, retried, err
		}
		o.small = append(o.small, smallFile{fileID{uint64(file.device), uint64(file.inode)}, rest[:file.size]})
		rest = rest[file.size:]
	}
	return o.small, nil, nil
}
