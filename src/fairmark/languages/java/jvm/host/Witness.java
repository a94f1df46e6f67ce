package fairmark.host;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The instructor's test methods are compiled to report here, since JUnit's silence does not show that one ran. */
public final class Witness {
    final Map<String, Integer> entries = new ConcurrentHashMap<>();
    final AtomicInteger throwsOut = new AtomicInteger();

    public static synchronized void entered(String method) {
        Map<String, Integer> entries = Host.instance().check().witness.entries;
        entries.put(method, entries.getOrDefault(method, 0) + 1);
    }

    public static void threw() {
        Host.instance().check().witness.throwsOut.incrementAndGet();
    }
}
