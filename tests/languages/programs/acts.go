package main

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
)

var ring [10000][]byte

func depth(n int) int {
	if n == 0 {
		return 0
	}
	return depth(n-1) + 1
}

func main() {
	var act string
	var n int
	fmt.Fscan(bufio.NewReader(os.Stdin), &act, &n)
	switch act {
	case "spin":
		for {
		}
	case "crash":
		panic("as asked")
	case "hog":
		for i := 0; i < n; i++ {
			ring[i] = bytes.Repeat([]byte{1}, 1<<20)
		}
	case "array":
		ring[0] = bytes.Repeat([]byte{1}, n<<20)
	case "deep":
		n = depth(n)
	case "garbage":
		for i := 0; i < n*1000; i++ {
			ring[i%10000] = bytes.Repeat([]byte{1}, 1000)
		}
	}
	fmt.Println(n)
}
