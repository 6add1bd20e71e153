fun depth(n: Int): Int = if (n == 0) 0 else depth(n - 1) + 1

fun main() {
    val words = java.util.StringTokenizer(readLine())
    val act = words.nextToken()
    var n = words.nextToken().toInt()
    val ring = arrayOfNulls<LongArray>(10000)
    when (act) {
        "spin" -> while (true) {}
        "crash" -> error("as asked")
        "hog" -> for (i in 0 until n) ring[i] = LongArray(1 shl 17)
        "array" -> java.util.Arrays.fill(LongArray(n shl 17), 1)
        "deep" -> n = depth(n)
        "garbage" -> for (i in 0 until n * 1000) ring[i % 10000] = LongArray(125)
    }
    println(n)
}
