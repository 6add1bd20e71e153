import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Set;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs the test methods of JUnit 5, and reports each, with all its cases as one. */
final class JudgeJunit5 implements TestExecutionListener {
    private final JudgeRecords records;
    private TestIdentifier current;
    private Throwable error;

    private JudgeJunit5(JudgeRecords records) {
        this.records = records;
    }

    private Integer number(TestSource source) {
        MethodSource method = source instanceof MethodSource ? (MethodSource) source : null;
        return method == null ? null : records.number(method.getClassName(), method.getMethodName());
    }

    private FilterResult filter(TestSource source) {
        if (source instanceof MethodSource && number(source) == null) {
            records.unlisted(((MethodSource) source).getClassName(), ((MethodSource) source).getMethodName());
            return FilterResult.excluded("not asked for");
        }
        return FilterResult.included("asked for");
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        TestSource source = test.getSource().orElse(null);
        if (current == null && number(source) != null) {
            current = test;
            error = null;
            records.begin(number(source));
        } else if (source instanceof ClassSource) {
            records.load(((ClassSource) source).getClassName());
        }
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        Integer number = number(test.getSource().orElse(null));
        if (current == null && number != null) {
            records.end(number, "WA", "Skipped: " + reason, "");
        }
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        TestSource source = test.getSource().orElse(null);
        Throwable thrown = result.getThrowable().orElse(null);
        error = error == null ? thrown : error;
        if (test.equals(current)) {
            current = null;
            records.end(number(source), error);
        } else if (source instanceof ClassSource && thrown != null) {
            records.endRest(((ClassSource) source).getClassName(), thrown);
        }
    }

    public static void main(String[] arguments) throws IOException {
        JudgeRecords records = new JudgeRecords();
        JudgeJunit5 listener = new JudgeJunit5(records);
        PostDiscoveryFilter wanted = test -> listener.filter(test.getSource().orElse(null));
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request().filters(wanted);
        Set<String> classes = new LinkedHashSet<>(records.tests.keySet());
        classes.forEach(name -> request.selectors(DiscoverySelectors.selectClass(name)));
        Launcher launcher = LauncherFactory.create();
        launcher.execute(request.build(), listener);
        classes.forEach(name -> records.endRest(name, null));
        records.finish();
    }
}
