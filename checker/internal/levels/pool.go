package levels

import (
	"math/bits"
	"sync"
)

// chunkWords is the size of a full chunk. A lane's first ones are a power of two less.
const (
	chunkBits  = 10
	chunkWords = 1 << chunkBits
)

// A pool holds full-sized chunks that are not in use. All workers share one, so
// there are never more chunks than were once in use together.
type pool struct {
	mu     sync.Mutex
	chunks spares
}

// A pocket is one worker's way to the pool. It keeps a few small chunks, by size,
// since small levels use those up too fast for a lock or the allocator.
type pocket struct {
	pool  *pool
	small [chunkBits]spares
}

const pocketed = 512

type spares [][]uint64

func (s *spares) take(size int) (records []uint64) {
	last := len(*s) - 1
	if last < 0 {
		return make([]uint64, 0, size)
	}
	records, *s = (*s)[last], (*s)[:last]
	return records
}

// get returns an empty chunk of at least this many words.
func (p *pocket) get(words int) []uint64 {
	size := bits.Len(uint(words - 1))
	switch {
	case size < chunkBits:
		return p.small[size].take(1 << size)
	case size > chunkBits:
		return make([]uint64, 0, words)
	}
	p.pool.mu.Lock()
	records := p.pool.chunks.take(chunkWords)
	p.pool.mu.Unlock()
	clear(records[:chunkWords]) // brings it into this core's cache at once, and not a miss at a time
	return records
}

func (p *pocket) put(records []uint64) {
	switch size := bits.Len(uint(cap(records) - 1)); {
	case size == chunkBits:
		p.pool.mu.Lock()
		defer p.pool.mu.Unlock()
		p.pool.chunks = append(p.pool.chunks, records[:0])
	case size < chunkBits && len(p.small[size]) < pocketed:
		p.small[size] = append(p.small[size], records[:0])
	}
}
