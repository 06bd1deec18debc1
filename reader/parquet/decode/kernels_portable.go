//go:build !amd64 || purego

package decode

func fillVector([]uint32, uint32) (done int) { return 0 }

func greatestVector([]uint32) (greatest uint32, done int) { return 0, 0 }

func widenVector([]int64, []int32) (done int) { return 0 }

func spreadVector(_, _ []uint32, _ []byte, _ uint32) (done, used int) { return 0, 0 }
