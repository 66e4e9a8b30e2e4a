package levels

import (
	"encoding/binary"
	"errors"
	"os"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/mc/mc/checker/internal/step"
	"github.com/mc/mc/state/packed"
)

// A link finds a chunk in a file. There the chunk begins with the link to the one
// before it in its lane, so a lane keeps one link in memory however often it is
// spilled. The zero link ends the chain.
type link struct {
	source, size uint32
	at, sum      uint64
}

const linkSize = 24

func (l link) appendTo(b []byte) []byte {
	for _, word := range [...]uint64{uint64(l.source)<<32 | uint64(l.size), l.at, l.sum} {
		b = binary.LittleEndian.AppendUint64(b, word)
	}
	return b
}

func readLink(b []byte) link {
	word := binary.LittleEndian.Uint64
	return link{uint32(word(b) >> 32), uint32(word(b)), word(b[8:]), word(b[16:])}
}

// A source is a file, and the layout of some chunks in it.
type source struct {
	file   *os.File
	layout *packed.Layout
}

// sources numbers those of all workers, for each reads what the others spilled.
type sources struct {
	mu  sync.Mutex
	all []source
}

func (s *sources) add(another source) uint32 {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.all = append(s.all, another)
	return uint32(len(s.all) - 1)
}

func (s *sources) get(number uint32) source {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.all[number]
}

// A spillFile is needed until the level of rank `last` is done.
type spillFile struct {
	*os.File
	last    int64
	size    uint64
	sources map[*packed.Layout]uint32
}

const (
	// fullFile is the size past which spills go to a new file. Smaller files would
	// be freed sooner, but more of them would be open.
	fullFile = 16 << 20
	// Ranks share a file only if they are this far apart, so that the arrivals for
	// a late level do not keep those for an early one on the disk.
	ranksApart = 16
)

// file returns the one to which a rank's arrivals go.
func (o *outbox) file(rank int64) *spillFile {
	i := slices.IndexFunc(o.files, func(f *spillFile) bool { return f.size < fullFile && (f.last-rank)%ranksApart == 0 })
	if i < 0 {
		dir, err := o.pass.config.Blocks.Scratch()
		step.Must(err)
		file, err := os.CreateTemp(dir, "arrivals-")
		step.Must(err)
		i, o.files = len(o.files), append(o.files, &spillFile{File: file, last: rank, sources: map[*packed.Layout]uint32{}})
	}
	o.files[i].last = max(o.files[i].last, rank)
	return o.files[i]
}

// spill moves every chunk to a file.
func (o *outbox) spill() {
	step.Must(o.pass.config.Blocks.Reserve(o.bytes))
	for _, b := range o.buckets {
		if b.bytes > 0 {
			o.spillBucket(b, o.file(b.rank))
		}
	}
}

func (o *outbox) spillBucket(b *bucket, f *spillFile) {
	if b.spilled == nil {
		b.spilled = new([parts]link)
	}
	for _, part := range b.used {
		l := &b.lanes[part]
		l.seal()
		for _, c := range l.chunks {
			b.spilled[part] = o.write(f, c, b.spilled[part])
			o.chunks.put(c.records)
		}
		l.open, l.chunks = nil, nil
	}
	o.flush(f)
	o.account(b, -b.bytes)
}

// write adds a chunk to a file, after the link to the one before it.
func (o *outbox) write(f *spillFile, c chunk, before link) link {
	if _, ok := f.sources[c.layout]; !ok {
		f.sources[c.layout] = o.pass.sources.add(source{f.File, c.layout})
	}
	if len(o.unwritten) >= 1<<17 {
		o.flush(f)
	}
	at := len(o.unwritten)
	o.unwritten = packed.Encode(before.appendTo(o.unwritten), c.records, c.layout.Words+payload)
	return link{f.sources[c.layout], uint32(len(o.unwritten) - at), f.size + uint64(at), xxh3.Hash(o.unwritten[at:])}
}

func (o *outbox) flush(f *spillFile) {
	_, err := f.Write(o.unwritten)
	step.Must(err)
	f.size, o.unwritten = f.size+uint64(len(o.unwritten)), o.unwritten[:0]
}

var errSpill = errors.New("a temporary file of the search is damaged")

// unspill visits a chain of chunks. Each lasts until the next is read.
func (w *worker) unspill(l link, visit func(chunk)) {
	for ; l != (link{}); l = readLink(w.block) {
		from := w.pass.sources.get(l.source)
		w.block = slices.Grow(w.block[:0], int(l.size))[:l.size]
		_, err := from.file.ReadAt(w.block, int64(l.at))
		if err != nil || xxh3.Hash(w.block) != l.sum {
			step.Must(errors.Join(errSpill, err))
		}
		w.decoded, err = packed.Decode(w.decoded, w.block[linkSize:], from.layout.Words+payload)
		step.Must(err)
		visit(chunk{from.layout, w.decoded})
	}
}

// discard removes the files that no level after this rank needs.
func (o *outbox) discard(rank int64) {
	o.files = slices.DeleteFunc(o.files, func(f *spillFile) bool {
		if f.last <= rank {
			// The store empties its scratch folder, should either fail.
			_, _ = f.Close(), os.Remove(f.Name())
		}
		return f.last <= rank
	})
}
