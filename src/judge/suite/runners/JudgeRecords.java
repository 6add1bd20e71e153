import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a runner tells the judge, and the limits that it holds each test to. */
final class JudgeRecords {
    /** By class and then by method, each test's number. */
    final Map<String, Map<String, Integer>> tests = new LinkedHashMap<>();

    private final Set<Integer> ended = new HashSet<>();
    private final PrintStream output = System.out;
    private final PrintStream errors = System.err;
    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    private final Thread tester = Thread.currentThread();
    private final double cpuLimit;
    private final double wallLimit;
    private double cpuStart;
    private double wallStart;

    JudgeRecords() throws IOException {
        BufferedReader plan = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        String[] limits = plan.readLine().split("\t");
        cpuLimit = Double.parseDouble(limits[0]);
        wallLimit = Double.parseDouble(limits[1]);
        int count = 0;
        for (String line = plan.readLine(); line != null; line = plan.readLine()) {
            String[] names = line.split("\t");
            tests.computeIfAbsent(names[0], name -> new LinkedHashMap<>()).put(names[1], count++);
        }
        PrintStream nowhere = new PrintStream(new OutputStream() {
            @Override
            public void write(int letter) {}
        });
        System.setOut(nowhere);
        System.setErr(nowhere);
        startClocks();
        Thread watchdog = new Thread(this::watch);
        watchdog.setDaemon(true);
        watchdog.start();
    }

    @SuppressWarnings("deprecation")
    private double cpu() {
        return threads.getThreadCpuTime(tester.getId()) / 1e6;
    }

    private synchronized void startClocks() {
        cpuStart = cpu();
        wallStart = System.nanoTime() / 1e6;
    }

    private synchronized void watch() {
        while (cpu() - cpuStart <= cpuLimit && System.nanoTime() / 1e6 - wallStart <= wallLimit) {
            try {
                wait(20);
            } catch (InterruptedException ignored) {
                continue;
            }
        }
        errors.println(cpu() - cpuStart > cpuLimit ? "judge: out of CPU time" : "Timeout (wall time)");
        errors.print(ownFrames(tester.getStackTrace()));
        Runtime.getRuntime().halt(1);
    }

    private static String ownFrames(StackTraceElement[] frames) {
        StringBuilder text = new StringBuilder();
        for (StackTraceElement frame : frames) {
            if (text.length() < 2000 && !frame.getClassName().matches("(org\\.junit|junit|java|jdk|sun|Judge).*")) {
                text.append("    at ").append(frame).append('\n');
            }
        }
        return text.toString();
    }

    private static String quoted(String text) {
        StringBuilder json = new StringBuilder("\"");
        text.codePoints().limit(20_000).forEach(point -> {
            for (char unit : Character.toChars(point >= 0xd800 && point < 0xe000 ? '?' : point)) {
                boolean isPlain = unit >= ' ' && unit < 127 && unit != '"' && unit != '\\';
                json.append(isPlain ? String.valueOf(unit) : "\\u" + Integer.toHexString(0x10000 | unit).substring(1));
            }
        });
        return json.append('"').toString();
    }

    /** Null for one that is not to run. */
    Integer number(String className, String method) {
        return tests.containsKey(className) ? tests.get(className).get(method) : null;
    }

    /** Those of a class and of the classes inside it that have not ended. */
    List<Integer> waitingIn(String className) {
        List<Integer> waiting = new ArrayList<>();
        tests.forEach((name, methods) -> {
            if (name.equals(className) || name.startsWith(className + "$")) {
                waiting.addAll(methods.values());
            }
        });
        waiting.removeAll(ended);
        return waiting;
    }

    void load(String className) {
        output.println("{\"load\":" + waitingIn(className) + "}");
        startClocks();
    }

    void begin(int test) {
        output.println("{\"begin\":" + test + "}");
        startClocks();
    }

    void unlisted(String className, String method) {
        output.println("{\"unlisted\":" + quoted(className + "/" + method) + "}");
    }

    synchronized void end(int test, String verdict, String message, String detail) {
        ended.add(test);
        double cpu = Math.round((cpu() - cpuStart) * 1000) / 1000.0;
        double wall = Math.round((System.nanoTime() / 1e6 - wallStart) * 1000) / 1000.0;
        output.println("{\"end\":{\"test\":" + test + ",\"verdict\":\"" + verdict + "\",\"message\":" + quoted(message)
                + ",\"detail\":" + quoted(detail) + ",\"cpu_ms\":" + cpu + ",\"wall_ms\":" + wall + "}}");
        startClocks();
    }

    /** With no error, it passed. */
    void end(int test, Throwable error) {
        if (error == null) {
            end(test, "AC", "", "");
            return;
        }
        String kind = error.getClass().getName();
        boolean isAssertion = error instanceof AssertionError || kind.matches(".*(Assumption|Aborted).*");
        boolean isLate = kind.matches("org\\.junit.*TimedOut.*|java\\.util\\.concurrent\\.TimeoutException");
        String verdict = isAssertion ? "WA" : isLate ? "TLE" : error instanceof OutOfMemoryError ? "MLE" : "RTE";
        String message = isAssertion && error.getMessage() != null ? error.getMessage() : error.toString();
        String cause = error.getCause() == null ? "" : "Caused by: " + error.getCause() + "\n";
        end(test, verdict, message.trim(), error + "\n" + ownFrames(error.getStackTrace()) + cause);
    }

    /** For the tests of a class that the framework passed over. */
    void endRest(String className, Throwable error) {
        for (int test : waitingIn(className)) {
            if (error == null) {
                end(test, "JE", "JUnit does not run this method; see that it is a valid test", "");
            } else if (error.getClass().getName().matches(".*(InvalidTestClassError|JUnitException)")) {
                end(test, "JE", "JUnit refuses this class; correct it", error.toString());
            } else {
                end(test, error);
            }
        }
    }

    /** A thread that a program left running must not keep the process alive. */
    void finish() {
        output.flush();
        Runtime.getRuntime().halt(0);
    }
}
