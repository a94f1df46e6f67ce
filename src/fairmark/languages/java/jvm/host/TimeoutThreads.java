package fairmark.host;

import java.util.List;

/**
 * The threads on which JUnit runs or watches a test that has a time limit. JUnit reports the test before they have
 * ended, and one that is still ending would be taken for a thread that the student left, which costs a new JVM.
 */
final class TimeoutThreads {
    private static final List<String> NAMES = List.of("junit-timeout-thread-", "junit-jupiter-timeout-watcher", "Time-limited test");
    private static final long PATIENCE_NANOSECONDS = 250_000_000;

    private TimeoutThreads() {}

    /** A name only earns a short wait: whatever is alive after it still spends the JVM. {@code failure} may be null. */
    static void awaitEnd(Throwable failure) {
        // After a timeout the student's code may still be running, and waiting would add to its time and output.
        if (JvmState.isAlone() || isTimeout(failure)) {
            return;
        }
        long deadline = System.nanoTime() + PATIENCE_NANOSECONDS;
        List<Thread> threads = JvmState.otherThreads();
        for (Thread thread : threads) {
            if (!isJunits(thread)) {
                return;
            }
        }
        try {
            for (Thread thread : threads) {
                thread.join(Math.max(1, (deadline - System.nanoTime()) / 1_000_000));
            }
        } catch (InterruptedException byTheTest) {
            Thread.currentThread().interrupt();
        }
    }

    private static boolean isJunits(Thread thread) {
        for (String start : NAMES) {
            if (thread.getName().startsWith(start)) {
                return true;
            }
        }
        return false;
    }

    /** {@code assertTimeoutPreemptively} reports one as a failed assertion, with the timeout as its cause. */
    private static boolean isTimeout(Throwable failure) {
        for (int depth = 0; failure != null && depth < Check.MOST_CAUSES; depth++, failure = failure.getCause()) {
            String name = failure.getClass().getName();
            if (name.endsWith("TimeoutException") || name.endsWith("TimedOutException")) {
                return true;
            }
        }
        return false;
    }
}
