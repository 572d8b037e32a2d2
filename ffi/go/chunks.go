package junitcollision

import (
	"bytes"
	"context"
	"io"
)

const chunkSize = 64 << 10

// readChunks gives each chunk of r to feed, until r or ctx ends or feed returns false. No chunk is empty.
func readChunks(ctx context.Context, r io.Reader, buffer []byte, feed func([]byte) bool) error {
	for {
		chunk, err := readChunk(ctx, r, buffer)
		if len(chunk) > 0 && !feed(chunk) || err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// regularFile is a reader that does not wait for another program, so a read of it is never given up.
type regularFile struct{ io.Reader }

func readChunk(ctx context.Context, r io.Reader, buffer []byte) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if memory, ok := r.(*bytes.Buffer); ok {
		if memory.Len() == 0 {
			return nil, io.EOF
		}
		return memory.Next(chunkSize), nil
	}
	if _, ok := r.(regularFile); ok || ctx.Done() == nil {
		n, err := r.Read(buffer)
		return buffer[:n], err
	}
	return readUntilDone(ctx, r, buffer)
}

// readUntilDone reads once. If ctx ends first, the read is left to finish on its own goroutine.
func readUntilDone(ctx context.Context, r io.Reader, buffer []byte) ([]byte, error) {
	var n int
	done := make(chan error, 1)
	go func() {
		var err error
		n, err = r.Read(buffer)
		done <- err
	}()
	select {
	case err := <-done:
		return buffer[:n], err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
