package files

import (
	"bytes"
	"io"
	"sync"

	"airsl/internal/git"
)

// blobs reads objects from git, each when it is needed.
type blobs struct {
	checkout *git.Checkout
	store    *store

	mu sync.Mutex
	// large are in the store, since scripts read them a piece at a time. Others are read anew.
	large map[string]*io.SectionReader
}

func (b *blobs) read(object string) (content *io.SectionReader, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if content := b.large[object]; content != nil {
		return content, nil
	}
	err = b.checkout.ReadBlob(object, func(size int64, writeTo func(io.Writer) error) error {
		if size <= maxHeld {
			held := bytes.NewBuffer(make([]byte, 0, size))
			err := writeTo(held)
			content = sectionOf(held.Bytes())
			return err
		}
		if content, err = b.store.keep(size, writeTo); err == nil {
			b.large[object] = content
		}
		return err
	})
	return content, err
}
