package fairmark.host;

import java.util.Map;

/** A version of JUnit. Each is compiled apart from the host, since its jars may be absent. */
public interface Framework {
    /** The title of each test method of a class, by name; empty if the class holds no tests of this kind. */
    Map<String, String> list(Class<?> type);

    /** Runs every case of one test method. */
    void run(Class<?> type, String method, Tally tally);

    /** The expected and the actual text of a failed comparison, or null. */
    String[] compared(Throwable failure);

    /** A class with one test, {@code passes}. It is run at start-up, which costs the student no time. */
    Class<?> probe();

    final class Tally {
        /** Counts of the test's cases. */
        public int finished;
        public int skipped;
        private Throwable failure;

        /** The first, if there was one. */
        public Throwable failure() {
            return failure;
        }

        public void fail(Throwable error) {
            failure = failure == null ? error : failure;
        }
    }
}
