import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import javax.tools.ToolProvider;

/**
 * Runs a compiler in the working folder for each line of arguments, and replies with its status and words.
 * That is javac, unless the one argument names the jar of Kotlin's.
 */
public final class CompilerServer {
    /** Far below a compiler's own, so that a source too deep for a fresh compiler fails here too. */
    private static final long STACK_BYTES = 256 << 10;
    private static final int IDLE_SECONDS = 20;
    private static final int CRASHED = 4;

    private CompilerServer() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        SynchronousQueue<String> requests = new SynchronousQueue<>();
        Thread reader = new Thread(() -> read(requests));
        reader.setDaemon(true);
        reader.start();
        // The class path would follow a link, and the compiler finds its libraries beside that link.
        ClassLoader kotlin = args.length == 0 ? null : new URLClassLoader(
                new URL[] {new File(args[0]).toURI().toURL()}, ClassLoader.getSystemClassLoader());
        DataOutputStream replies = new DataOutputStream(System.out);
        for (String line; (line = requests.poll(IDLE_SECONDS, TimeUnit.SECONDS)) != null; ) {
            String[] arguments = line.split("\0");
            ByteArrayOutputStream said = new ByteArrayOutputStream();
            int[] status = {CRASHED};
            Runnable build = () -> status[0] = kotlin == null
                    ? ToolProvider.getSystemJavaCompiler().run(null, said, said, arguments)
                    : kotlinc(kotlin, new PrintStream(said, true, StandardCharsets.UTF_8), arguments);
            Thread builder = new Thread(null, build, "compiler", STACK_BYTES);
            builder.start();
            builder.join();
            replies.writeInt(status[0]);
            replies.writeInt(said.size());
            said.writeTo(replies);
            replies.flush();
        }
    }

    private static int kotlinc(ClassLoader kotlin, PrintStream said, String[] arguments) {
        Thread.currentThread().setContextClassLoader(kotlin);
        try {
            Class<?> compiler = kotlin.loadClass("org.jetbrains.kotlin.cli.jvm.K2JVMCompiler");
            Object ending = compiler.getMethod("exec", PrintStream.class, String[].class)
                    .invoke(compiler.getConstructor().newInstance(), said, arguments);
            return (Integer) ending.getClass().getMethod("getCode").invoke(ending);
        } catch (ReflectiveOperationException error) {
            return CRASHED;
        }
    }

    private static void read(SynchronousQueue<String> requests) {
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        try {
            for (String line; (line = lines.readLine()) != null; ) {
                requests.put(line);
            }
        } catch (IOException | InterruptedException error) {
            System.exit(1);
        }
    }
}
