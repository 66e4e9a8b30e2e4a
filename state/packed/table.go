package packed

import (
	"math/bits"

	"github.com/mc/mc/state/scratch"
)

// A Table is a set of records, each a key followed by a payload. Records are
// numbered in the order that they were added, and keys are compared whole.
type Table struct {
	// Records holds the records end to end.
	Records []uint64
	// Space, if set, is where the table gets its memory.
	Space *scratch.Space

	slots         []uint32 // record number + 1, or 0
	shift         uint
	words, stride int
	count         int
	hashes        [32]uint64
	ahead         uint32 // keeps the reads of readAhead from being optimised away
}

// Mix hashes two words into one.
func Mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xd6e8feb86659fd93)
	return hi ^ lo
}

func hash(key []uint64) uint64 {
	var h uint64
	for _, word := range key {
		h = (h ^ word) * 0x9e3779b97f4a7c15
		h ^= h >> 32
	}
	return h * 0xd6e8feb86659fd93
}

// Reset empties the table and sets the shape of its records. It makes room in
// the index for `expect` of them.
func (t *Table) Reset(keyWords, payloadWords, expect int) {
	t.words, t.stride, t.count, t.Records = keyWords, keyWords+payloadWords, 0, t.Records[:0]
	t.index(1 << bits.Len(uint(2*expect+8)))
}

// Len returns the number of records.
func (t *Table) Len() int { return t.count }

// Bytes returns the memory that the table holds.
func (t *Table) Bytes() int64 { return int64(8*cap(t.Records) + 4*cap(t.slots)) }

// Record returns record number i.
func (t *Table) Record(i int) []uint64 { return t.Records[i*t.stride : (i+1)*t.stride] }

// index builds an index of this many slots, a power of two.
func (t *Table) index(size int) {
	if size > cap(t.slots) {
		t.slots = scratch.Grow(t.Space, t.slots[:0], size)
	}
	t.slots, t.shift = t.slots[:size], uint(65-bits.Len(uint(size)))
	clear(t.slots)
	for i := range t.count {
		slot := hash(t.Record(i)[:t.words]) >> t.shift
		for t.slots[slot] != 0 {
			slot = (slot + 1) & uint64(size-1)
		}
		t.slots[slot] = uint32(i + 1)
	}
}

// probe returns the number of the record with this key, or -1 and the slot that
// it would take.
func (t *Table) probe(key []uint64, hash uint64) (number int, slot uint64) {
	key = key[:t.words]
next:
	for slot = hash >> (t.shift & 63); ; slot = (slot + 1) & uint64(len(t.slots)-1) {
		number = int(t.slots[slot]) - 1
		if number < 0 {
			return number, slot
		}
		other := t.Records[number*t.stride:][:len(key)]
		for i, word := range key {
			if other[i] != word {
				continue next
			}
		}
		return number, slot
	}
}

// Find returns the number of the record with this key, or -1.
func (t *Table) Find(key []uint64) int {
	number, _ := t.probe(key, hash(key[:t.words]))
	return number
}

// Add adds a record unless its key is there already. It returns the number of
// the record with that key.
func (t *Table) Add(record []uint64) (number int, added bool) {
	number, slot := t.probe(record, hash(record[:t.words]))
	if number >= 0 {
		return number, false
	}
	t.insert(record, slot)
	return t.count - 1, true
}

// readAhead returns the hashes of the first records. It reads their slots,
// which lets the cache misses of a batch overlap.
func (t *Table) readAhead(records []uint64) []uint64 {
	hashes := t.hashes[:min(len(t.hashes), len(records)/t.stride)]
	var ahead uint32
	for i := range hashes {
		hashes[i] = hash(records[i*t.stride:][:t.words])
		ahead |= t.slots[hashes[i]>>(t.shift&63)]
	}
	t.ahead = ahead
	return hashes
}

// AddAll is Add for many records, and appends their numbers to those given.
func (t *Table) AddAll(records []uint64, numbers []uint32) []uint32 {
	for len(records) >= t.stride {
		for _, hash := range t.readAhead(records) {
			number, slot := t.probe(records, hash)
			if number < 0 {
				number = t.count
				t.insert(records, slot)
			}
			records, numbers = records[t.stride:], append(numbers, uint32(number))
		}
	}
	return numbers
}

// Merge adds many records. Where the key is there already, it calls join with
// the payload in the table and the one that has come.
func (t *Table) Merge(records []uint64, join func(kept, come []uint64)) {
	for words, stride := t.words, t.stride; len(records) >= stride; {
		for _, hash := range t.readAhead(records) {
			if number, slot := t.probe(records, hash); number < 0 {
				t.insert(records, slot)
			} else {
				join(t.Records[number*stride+words:], records[words:])
			}
			records = records[stride:]
		}
	}
}

func (t *Table) insert(record []uint64, slot uint64) {
	end := len(t.Records)
	if end+t.stride > cap(t.Records) {
		t.Records = scratch.Grow(t.Space, t.Records, end+end/2+16*t.stride)
	}
	t.Records = t.Records[:end+t.stride]
	for i, word := range record[:t.stride] {
		t.Records[end+i] = word
	}
	t.count++
	t.slots[slot] = uint32(t.count)
	if 2*t.count > len(t.slots) {
		t.index(2 * len(t.slots))
	}
}
