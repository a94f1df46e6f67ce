package fairmark.junit;

import fairmark.host.Framework;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.TreeMap;
import junit.framework.TestCase;
import org.junit.Assert;
import org.junit.Before;
import org.junit.ComparisonFailure;
import org.junit.Test;
import org.junit.internal.runners.ErrorReportingRunner;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;

/** JUnit 4, and through it JUnit 3. */
public final class Junit4 implements Framework {
    @Override
    public Map<String, String> list(Class<?> type) {
        Map<String, String> titles = new TreeMap<>();
        if (holdsTests(type)) {
            Runner runner = Request.aClass(type).getRunner();
            if (runner instanceof ErrorReportingRunner) {
                Tally tally = new Tally();
                run(runner, tally);
                throw new IllegalArgumentException(tally.failure().getMessage());
            }
            collect(runner.getDescription(), type, titles);
        }
        return titles;
    }

    /** A suite's members are listed under their own classes, and not twice. */
    private static void collect(Description description, Class<?> type, Map<String, String> titles) {
        if (description.getMethodName() != null && description.getClassName().equals(type.getName())) {
            titles.put(methodOf(description), methodOf(description));
        }
        for (Description child : description.getChildren()) {
            collect(child, type, titles);
        }
    }

    @Override
    public void run(Class<?> type, String method, Tally tally) {
        if (!holdsTests(type)) {
            return;
        }
        Runner runner = Request.aClass(type).getRunner();
        try {
            new Only(method).apply(runner);
            run(runner, tally);
        } catch (NoTestsRemainException anotherFrameworks) {
            return;
        }
    }

    private static void run(Runner runner, Tally tally) {
        RunNotifier notifier = new RunNotifier();
        notifier.addListener(new RunListener() {
            @Override
            public void testFinished(Description description) {
                tally.finished++;
            }

            @Override
            public void testFailure(Failure failure) {
                tally.fail(failure.getException());
            }

            @Override
            public void testAssumptionFailure(Failure failure) {
                // JUnit reports such a case as finished too.
                tally.finished--;
                tally.skipped++;
            }

            @Override
            public void testIgnored(Description description) {
                tally.skipped++;
            }
        });
        runner.run(notifier);
    }

    @Override
    public String[] compared(Throwable failure) {
        return failure instanceof ComparisonFailure texts ? new String[] {texts.getExpected(), texts.getActual()} : null;
    }

    @Override
    public Class<?> probe() {
        return Probe.class;
    }

    private static boolean holdsTests(Class<?> type) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                if (method.isAnnotationPresent(Test.class)) {
                    return true;
                }
            }
        }
        boolean marked = TestCase.class.isAssignableFrom(type) || type.isAnnotationPresent(RunWith.class);
        return marked && Modifier.isPublic(type.getModifiers());
    }

    /** Without the parameters that a runner adds, as in {@code adds[0]}. */
    private static String methodOf(Description description) {
        String name = description.getMethodName();
        int end = 0;
        while (end < name.length() && Character.isJavaIdentifierPart(name.charAt(end))) {
            end++;
        }
        return name.substring(0, end);
    }

    private static final class Only extends Filter {
        private final String method;

        Only(String method) {
            this.method = method;
        }

        @Override
        public boolean shouldRun(Description description) {
            for (Description child : description.getChildren()) {
                if (shouldRun(child)) {
                    return true;
                }
            }
            return description.getMethodName() != null && methodOf(description).equals(method);
        }

        @Override
        public String describe() {
            return method;
        }
    }

    public static final class Probe {
        @Test
        public void passes() {
            Assert.assertEquals("", "");
        }
    }

    /** Does what tests usually do. It is run only to fill the start-up archive. */
    public static final class Rehearsal {
        @Before
        public void prepare() {}

        @Test(timeout = 60_000, expected = NumberFormatException.class)
        public void fails() {
            Assert.assertArrayEquals(new int[0], new int[0]);
            Assert.assertEquals("expected", "actual");
        }
    }
}
