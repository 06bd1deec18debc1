//go:build !purego

package decode

import "golang.org/x/sys/cpu"

const lanes = 8

var useAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT

func fillVector(dst []uint32, value uint32) (done int) {
	if !useAVX2 || len(dst) < lanes {
		return 0
	}
	fillAVX2(dst, value)
	return len(dst)
}

func greatestVector(codes []uint32) (greatest uint32, done int) {
	if !useAVX2 || len(codes) < 2*lanes {
		return 0, 0
	}
	done = len(codes) &^ (2*lanes - 1)
	return greatestAVX2(codes[:done]), done
}

func widenVector(dst []int64, src []int32) (done int) {
	if !useAVX2 || len(src) < lanes {
		return 0
	}
	done = len(src) &^ (lanes - 1)
	widenAVX2(dst[:done], src[:done])
	return done
}

func spreadVector(dst, src []uint32, present []byte, null uint32) (done, used int) {
	if !useAVX2 {
		return 0, 0
	}
	return spreadAVX2(dst, src[:cap(src)], present[:len(dst)/lanes], null)
}
