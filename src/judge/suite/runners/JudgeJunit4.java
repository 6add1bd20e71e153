import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs the test methods of JUnit 3 and 4, and reports each, with all its cases as one. */
final class JudgeJunit4 extends RunListener {
    private final JudgeRecords records;
    private final Map<Integer, Integer> casesLeft = new HashMap<>();
    private final Map<Integer, Throwable> errors = new HashMap<>();
    private Throwable classError;

    private JudgeJunit4(JudgeRecords records) {
        this.records = records;
    }

    private Integer number(Description test) {
        String method = test.getMethodName();
        return method == null ? null : records.number(test.getClassName(), method.replaceAll("(?s)\\[.*", ""));
    }

    private void countCases(Description test) {
        if (number(test) != null) {
            casesLeft.merge(number(test), 1, Integer::sum);
        }
        test.getChildren().forEach(this::countCases);
    }

    @Override
    public void testStarted(Description test) {
        if (number(test) != null) {
            records.begin(number(test));
        }
    }

    @Override
    public void testFailure(Failure failure) {
        Integer test = number(failure.getDescription());
        if (test == null) {
            classError = failure.getException();
        } else {
            errors.putIfAbsent(test, failure.getException());
        }
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        testFailure(failure);
    }

    @Override
    public void testFinished(Description description) {
        Integer test = number(description);
        if (test != null && casesLeft.merge(test, -1, Integer::sum) == 0) {
            records.end(test, errors.get(test));
        }
    }

    private void run(String className) throws ClassNotFoundException {
        Filter wanted = new Filter() {
            @Override
            public boolean shouldRun(Description test) {
                return test.getMethodName() == null || number(test) != null;
            }

            @Override
            public String describe() {
                return "the tests that were asked for";
            }
        };
        Request request = Request.aClass(Class.forName(className, false, JudgeJunit4.class.getClassLoader()));
        Runner runner = request.filterWith(wanted).getRunner();
        countCases(runner.getDescription());
        JUnitCore core = new JUnitCore();
        core.addListener(this);
        core.run(runner);
    }

    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        JudgeRecords records = new JudgeRecords();
        Map<String, Throwable> classErrors = new HashMap<>();
        for (String className : records.tests.keySet()) {
            JudgeJunit4 listener = new JudgeJunit4(records);
            records.load(className);
            listener.run(className);
            classErrors.put(className, listener.classError);
        }
        classErrors.forEach(records::endRest);
        records.finish();
    }
}
