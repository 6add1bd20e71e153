import java.util.Scanner;

class Acts {
    static int depth(int n) {
        return n == 0 ? 0 : depth(n - 1) + 1;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        String act = in.next();
        int n = in.nextInt();
        long[][] ring = new long[10000][];
        while (act.equals("spin")) {}
        if (act.equals("crash")) throw new IllegalStateException("as asked");
        if (act.equals("hog")) for (int i = 0; i < n; i++) ring[i] = new long[1 << 17];
        if (act.equals("array")) java.util.Arrays.fill(new long[n << 17], 1);
        if (act.equals("deep")) n = depth(n);
        if (act.equals("garbage")) for (int i = 0; i < n * 1000; i++) ring[i % 10000] = new long[125];
        System.out.println(n);
    }
}
