package fairmark.junit;

import fairmark.host.Framework;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.ValueWrapper;

/** JUnit Jupiter. It takes no engine, listener or setting from the class path, which a student's files are on. */
public final class Junit5 implements Framework {
    private final Launcher launcher = LauncherFactory.create(LauncherConfig.builder()
            .enableTestEngineAutoRegistration(false)
            .enableTestExecutionListenerAutoRegistration(false)
            .addTestEngines(new JupiterTestEngine())
            .build());

    @Override
    public Map<String, String> list(Class<?> type) {
        Map<String, String> titles = new TreeMap<>();
        TestPlan plan = launcher.discover(request(type).build());
        for (TestIdentifier root : plan.getRoots()) {
            for (TestIdentifier test : plan.getDescendants(root)) {
                String method = methodOf(test.getSource().orElse(null), type);
                if (method != null) {
                    titles.put(method, test.getDisplayName().startsWith(method + "(") ? method : test.getDisplayName());
                }
            }
        }
        return titles;
    }

    @Override
    public void run(Class<?> type, String method, Tally tally) {
        PostDiscoveryFilter only = test -> FilterResult.includedIf(method.equals(methodOf(test.getSource().orElse(null), type)));
        launcher.execute(request(type).filters(only).build(), new TestExecutionListener() {
            @Override
            public void executionSkipped(TestIdentifier test, String reason) {
                tally.skipped++;
            }

            @Override
            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                boolean aborted = result.getStatus() == TestExecutionResult.Status.ABORTED;
                tally.finished += test.isTest() && !aborted ? 1 : 0;
                tally.skipped += aborted ? 1 : 0;
                if (result.getStatus() == TestExecutionResult.Status.FAILED) {
                    tally.fail(result.getThrowable().orElseGet(AssertionError::new));
                }
            }
        });
    }

    @Override
    public String[] compared(Throwable failure) {
        return failure instanceof AssertionFailedError values && isText(values.getExpected()) && isText(values.getActual())
                ? new String[] {values.getExpected().getStringRepresentation(), values.getActual().getStringRepresentation()}
                : null;
    }

    private static boolean isText(ValueWrapper value) {
        return value != null && value.getType() == String.class;
    }

    @Override
    public Class<?> probe() {
        return Probe.class;
    }

    private static LauncherDiscoveryRequestBuilder request(Class<?> type) {
        LauncherDiscoveryRequestBuilder builder = LauncherDiscoveryRequestBuilder.request();
        try {
            builder.getClass().getMethod("enableImplicitConfigurationParameters", boolean.class).invoke(builder, false);
        } catch (ReflectiveOperationException beforeVersion57) {
            // The loader hides a student's junit-platform.properties anyway.
        }
        return builder.selectors(DiscoverySelectors.selectClass(type));
    }

    /** A nested class's tests are listed under that class, and not twice. */
    private static String methodOf(TestSource source, Class<?> type) {
        return source instanceof MethodSource method && method.getClassName().equals(type.getName())
                ? method.getMethodName()
                : null;
    }

    static final class Probe {
        @Test
        void passes() {
            Assertions.assertEquals("", "");
        }
    }

    /** Does what tests usually do. It is run only to fill the start-up archive. */
    static final class Rehearsal {
        @BeforeEach
        void prepare() {}

        @Test
        @DisplayName("fails")
        void fails() {
            Assertions.assertThrows(NumberFormatException.class, () -> Integer.parseInt(""));
            Assertions.assertTimeoutPreemptively(Duration.ofMinutes(1), () -> Assertions.assertTrue(true));
            Assertions.assertArrayEquals(new int[0], new int[0]);
            Assertions.assertEquals("expected", "actual");
        }
    }
}
