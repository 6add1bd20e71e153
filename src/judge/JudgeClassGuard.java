import java.io.File;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.List;

/**
 * Starts a program, and ends it when it first uses a barred class. The arguments are those classes,
 * joined by commas, then the program's class, then its own arguments.
 */
final class JudgeClassGuard extends URLClassLoader {
    private final List<String> barred;

    private JudgeClassGuard(URL classes, List<String> barred) {
        super(new URL[] {classes}, ClassLoader.getSystemClassLoader().getParent());
        this.barred = barred;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (barred.contains(name)) {
            System.err.println("this problem does not allow " + name);
            // An exception could be caught.
            Runtime.getRuntime().halt(1);
        }
        return super.loadClass(name, resolve);
    }

    public static void main(String[] args) throws Throwable {
        URL classes = new File(System.getProperty("java.class.path")).toURI().toURL();
        JudgeClassGuard guard = new JudgeClassGuard(classes, Arrays.asList(args[0].split(",")));
        Thread.currentThread().setContextClassLoader(guard);
        Method main = guard.loadClass(args[1]).getMethod("main", String[].class);
        try {
            main.invoke(null, (Object) Arrays.copyOfRange(args, 2, args.length));
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }
}
