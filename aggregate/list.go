package aggregate

import (
	"encoding/binary"

	"rfq/vec"
)

// list keeps every row, for the functions that have no smaller state. A group's
// state is a BLOB of its rows, each operand after operand: a number as it is in
// memory, text after its length. So states merge by joining.
type list struct {
	n      int
	blocks []listBlock
	bytes  int64
	state  vec.Vector
	order  []uint32
}

// listBlock holds what one batch added.
type listBlock struct {
	data   []byte
	pieces []listPiece
}

// listPiece is consecutive bytes that belong to one group.
type listPiece struct{ group, length uint32 }

const longestPiece = 1 << 30

func (l *list) resize(n int) {
	if l.n = n; n == 0 {
		*l = list{}
	}
}

// extraBytes includes the room that states will need.
func (l *list) extraBytes() int64 { return 2 * l.bytes }

func (l *list) add(to *targets, operands []*vec.Vector) error {
	if x := operands[0]; len(operands) == 1 && x.Type.Physical() == vec.I64 && to.n < x.N {
		l.addByGroup(to, x.I64)
		return nil
	}
	block, scratch := newListBlock(operands), vec.Vector{}
	for i, col := range operands {
		if col.Form == vec.Narrow { // at most one operand is a number
			operands[i] = col.Flat(&scratch)
		}
	}
	for row, group := range to.groups {
		start := len(block.data)
		for _, col := range operands {
			switch col.Type.Physical() {
			case vec.I64:
				block.data = binary.NativeEndian.AppendUint64(block.data, uint64(col.I64[row]))
			case vec.I128:
				block.data = append(block.data, vec.RawBytes(col.I128[row:row+1])...)
			default:
				block.data = append(binary.NativeEndian.AppendUint32(block.data, uint32(len(col.Str[row]))), col.Str[row]...)
			}
		}
		block.assign(group, len(block.data)-start)
	}
	l.keep(block)
	return nil
}

// addByGroup makes one piece of each group's values.
func (l *list) addByGroup(to *targets, values []int64) {
	l.order = vec.Resize(l.order, len(to.groups))
	starts, ordered := vec.Distribute(l.order, to.groups, to.n), make([]int64, len(l.order))
	vec.Take(ordered, values, l.order)
	block := listBlock{data: vec.RawBytes(ordered)}
	for group := range to.n {
		if rows := starts[group+1] - starts[group]; rows > 0 {
			block.assign(uint32(group), int(rows)*vec.I64.Width())
		}
	}
	l.keep(block)
}

func (l *list) merge(to *targets, states []*vec.Vector) error {
	block := newListBlock(states)
	for row, group := range to.groups {
		block.data = append(block.data, states[0].Str[row]...)
		block.assign(group, len(states[0].Str[row]))
	}
	l.keep(block)
	return nil
}

// newListBlock returns a block with room for the columns.
func newListBlock(cols []*vec.Vector) listBlock {
	size := 0
	for _, col := range cols {
		if col.Type.Physical() != vec.Str {
			size += col.N * col.Type.Physical().Width()
			continue
		}
		for _, text := range col.Str[:col.N] {
			size += textLengthBytes + len(text)
		}
	}
	return listBlock{data: make([]byte, 0, size)}
}

// assign gives the latest bytes to a group.
func (b *listBlock) assign(group uint32, length int) {
	if last := len(b.pieces) - 1; last >= 0 && b.pieces[last].group == group {
		b.pieces, length = b.pieces[:last], length+int(b.pieces[last].length)
	}
	for ; length > longestPiece; length -= longestPiece {
		b.pieces = append(b.pieces, listPiece{group, longestPiece})
	}
	b.pieces = append(b.pieces, listPiece{group, uint32(length)})
}

func (l *list) keep(block listBlock) {
	l.blocks = append(l.blocks, block)
	l.bytes += int64(cap(block.data) + 8*cap(block.pieces))
}

func (l *list) states(cols []*vec.Vector) ([]*vec.Vector, error) {
	next := make([]int, l.n+1)
	for _, block := range l.blocks {
		for _, piece := range block.pieces {
			next[piece.group+1] += int(piece.length)
		}
	}
	for group := range l.n {
		next[group+1] += next[group]
	}
	joined := make([]byte, next[l.n])
	l.state.Reset(vec.Blob.Type(), l.n)
	for group := range l.n {
		l.state.Str[group] = vec.AsString(joined[next[group]:next[group+1]])
	}
	for _, block := range l.blocks {
		data := block.data
		for _, piece := range block.pieces {
			next[piece.group] += copy(joined[next[piece.group]:], data[:piece.length])
			data = data[piece.length:]
		}
	}
	return append(cols, &l.state), nil
}

const textLengthBytes = 4

// cutOperand splits the next operand off a list.
func cutOperand(rows string, stored vec.Physical) (operand, rest string) {
	length := stored.Width()
	if stored == vec.Str {
		length, rows = int(binary.NativeEndian.Uint32(vec.AsBytes(rows))), rows[textLengthBytes:]
	}
	return rows[:length], rows[length:]
}
