package levels

import (
	"github.com/mc/mc/checker/internal/step"
	"github.com/mc/mc/state/packed"
)

// An outbox holds the arrivals that one worker has made for later levels. When
// they outgrow the memory it moves them to a file.
type outbox struct {
	pass    *Search
	layout  *packed.Layout
	buckets map[int64]*bucket
	recent  [16]*bucket // by the low bits of the rank
	bytes   int64       // in the buckets
	files   []*spillFile
	// unwritten is the end of the file in hand.
	unwritten []byte

	spareBuckets []*bucket
	chunks       pocket
}

// A bucket holds the arrivals for one rank, in a lane for each part.
type bucket struct {
	rank  int64
	bytes int64
	used  []uint8
	lanes [parts]lane
	// spilled, if set, has for each lane the last of its chunks that are in files.
	spilled *[parts]link
}

type lane struct {
	// open is the last chunk's records. The chunk's own are stale until it is sealed.
	open   []uint64
	layout *packed.Layout
	count  int
	chunks []chunk
}

// A chunk is a run of records with one layout.
type chunk struct {
	layout  *packed.Layout
	records []uint64
}

// add puts a key in its lane, and returns the payload for the caller to fill.
func (o *outbox) add(rank int64, part uint8, key []uint64) *[payload]uint64 {
	b := o.recent[rank&15]
	if b == nil || b.rank != rank {
		b = o.bucket(rank)
	}
	l, words := &b.lanes[part%parts], o.layout.Words
	if len(l.open)+words+payload > cap(l.open) || l.layout != o.layout {
		o.extend(b, part)
	}
	at := len(l.open)
	l.open = l.open[:at+words+payload]
	record := l.open[at:]
	for i, word := range key[:words] { //nolint:staticcheck // for a word or two, copy is slower
		record[i] = word
	}
	l.count++
	return (*[payload]uint64)(record[words:])
}

func (o *outbox) bucket(rank int64) *bucket {
	b := o.buckets[rank]
	if b == nil {
		if last := len(o.spareBuckets) - 1; last >= 0 {
			b, o.spareBuckets = o.spareBuckets[last], o.spareBuckets[:last]
		} else {
			b = new(bucket)
		}
		b.rank, o.buckets[rank] = rank, b
	}
	o.recent[rank&15] = b
	return b
}

// extend gives a lane a new chunk. Its first ones are small.
func (o *outbox) extend(b *bucket, part uint8) {
	step.Must(o.pass.stopped()) // one state may have millions of successors
	// Spilling a little at a time would free nothing.
	if budget := o.pass.config.Memory / 2; o.pass.waiting.Load() > budget && o.bytes > budget/int64(4*len(o.pass.workers)) {
		o.spill()
	}
	l, stride := &b.lanes[part], o.layout.Words+payload
	if l.count == 0 {
		b.used = append(b.used, part)
	}
	l.seal()
	l.open = o.chunks.get(max(min(4*cap(l.open), chunkWords), 4*stride))
	l.layout, l.chunks = o.layout, append(l.chunks, chunk{layout: o.layout})
	o.account(b, 8*int64(cap(l.open)))
}

func (o *outbox) account(b *bucket, bytes int64) {
	b.bytes, o.bytes = b.bytes+bytes, o.bytes+bytes
	o.pass.waiting.Add(bytes)
}

func (l *lane) seal() {
	if l.open != nil {
		l.chunks[len(l.chunks)-1].records = l.open
	}
}

// drain returns the lane's chunks, and leaves it empty. They last until it is next added to.
func (l *lane) drain() []chunk {
	l.seal()
	chunks := l.chunks
	*l = lane{chunks: chunks[:0]}
	return chunks
}

// release takes back the memory of a chunk that has been read.
func (o *outbox) release(c chunk) {
	o.pass.waiting.Add(-8 * int64(cap(c.records)))
	o.chunks.put(c.records)
}

// take removes the bucket for a rank, if there is one.
func (o *outbox) take(rank int64) *bucket {
	b := o.buckets[rank]
	if b != nil {
		delete(o.buckets, rank)
		o.recent[rank&15], o.bytes = nil, o.bytes-b.bytes
	}
	return b
}

// recycle keeps a bucket whose lanes have all been drained.
func (o *outbox) recycle(b *bucket) {
	if len(o.spareBuckets) < 4 {
		b.bytes, b.used, b.spilled = 0, b.used[:0], nil
		o.spareBuckets = append(o.spareBuckets, b)
	}
}
