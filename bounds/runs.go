package bounds

import (
	"errors"
	"fmt"
)

// A letter is a message on its way.
type letter struct {
	*message
	// length is that of its full-information content: one more than that of
	// the last message that its sender received.
	length int
	from   int // the sender's place
}

// origin returns the place where the letter's content begins, on a ring of k nodes.
func (l letter) origin(k int) int { return (l.from + (l.length-1)*(k-1)) % k }

func post(letters []letter, r *reaction, length, from int) []letter {
	for _, msg := range r.sends {
		letters = append(letters, letter{msg, length, from})
	}
	return letters
}

// ring runs the protocol on a ring, and appends every message that it sends to sent[:0].
func (m *machine) ring(labels []int, sent []letter) ([]letter, error) {
	return m.circulate(labels, sent, func(to *node, _ int, l letter) (*reaction, error) { return m.deliver(to, l.message) })
}

// informedRing is ring for the full-information algorithm: a node keeps only a
// count of its messages, and reads only their contents. It works in lines.
func (m *machine) informedRing(labels []int, sent []letter, lines *[MaxSize]line) ([]letter, error) {
	var counts [MaxSize]int
	k := len(labels)
	for origin := range k {
		lines[origin].reset(m)
	}
	return m.circulate(labels, sent, func(_ *node, place int, l letter) (*reaction, error) {
		// Shorter contents arrive first, so those that begin at one place share a line.
		origin := l.origin(k)
		content := &lines[origin]
		for content.length < l.length {
			if err := content.extend(labels[(origin+content.length)%k]); err != nil {
				return nil, err
			}
		}
		counts[place]++
		return content.recall(labels[place], counts[place])
	})
}

// circulate starts the nodes of a ring, and has receive answer each message in
// the order of their sending.
func (m *machine) circulate(labels []int, sent []letter, receive func(to *node, place int, l letter) (*reaction, error)) ([]letter, error) {
	m.trim()
	sent = sent[:0]
	var nodes [MaxSize]*node
	for i, label := range labels {
		r, err := m.start(label)
		if err != nil {
			return nil, err
		}
		nodes[i], sent = r.next, post(sent, r, 1, i)
	}
	for next := 0; next < len(sent); next++ {
		if len(sent) > maxRun {
			return nil, fmt.Errorf("it has sent %d messages and not stopped", maxRun)
		}
		to := (sent[next].from + 1) % len(labels)
		r, err := receive(nodes[to], to, sent[next])
		if err != nil {
			return nil, err
		}
		nodes[to], sent = r.next, post(sent, r, sent[next].length+1, to)
	}
	return sent, nil
}

// A line is a content, run as a row of nodes whose first receives nothing.
type line struct {
	*machine
	length int
	sent   []letter // by its last node
	spare  []letter
}

func (l *line) reset(m *machine) { l.machine, l.length, l.sent = m, 0, l.sent[:0] }

// extend adds a node at the end.
func (l *line) extend(label int) error {
	_, err := l.feed(label, len(l.sent))
	l.length, l.sent, l.spare = l.length+1, l.spare, l.sent
	return err
}

// recall returns what a node does on its message number count, whose content is
// the line. Its messages so far are the first that the line sends.
func (l *line) recall(label, count int) (*reaction, error) {
	if count > len(l.sent) || count > 0 && l.sent[count-1].length != l.length {
		return nil, errors.New("a message came out of turn: a full-information algorithm needs fifo channels and no faults")
	}
	return l.feed(label, count)
}

// feed starts a node and gives it the line's first messages. It returns the
// node's last step, and leaves all that it sent in spare.
func (l *line) feed(label, count int) (*reaction, error) {
	r, err := l.start(label)
	if err != nil {
		return nil, err
	}
	sent := post(l.spare[:0], r, 1, 0)
	for _, received := range l.sent[:count] {
		if r, err = l.deliver(r.next, received.message); err != nil {
			return nil, err
		}
		sent = post(sent, r, received.length+1, 0)
	}
	l.spare = sent
	return r, nil
}
