package fairmark.host;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;

/**
 * What a check can change outside its own classes, with the common parts of the JDK. The judge gives a submission
 * that uses other parts a new JVM for every check.
 */
final class JvmState {
    private static final File DESCRIPTORS = new File("/proc/self/fd");
    private static final ThreadGroup GROUP = Thread.currentThread().getThreadGroup();

    private final Properties properties = (Properties) System.getProperties().clone();
    private final Locale locale = Locale.getDefault();
    private final String folder = new File("").getAbsoluteFile().getParent();
    private int descriptors = openDescriptors().length;

    /** Undoes what can be undone. Returns false if something is left: a thread, or an open file. */
    boolean restore() {
        System.setProperties((Properties) properties.clone());
        Locale.setDefault(locale);
        TimeZone.setDefault(null);
        Thread.setDefaultUncaughtExceptionHandler(null);
        Thread main = Thread.currentThread();
        main.setUncaughtExceptionHandler(null);
        main.setPriority(Thread.NORM_PRIORITY);
        main.setName("main");
        Thread.interrupted();
        return isAlone() && !holdsScratchFile();
    }

    static boolean isAlone() {
        return GROUP.activeCount() == 1;
    }

    /** A thread that would keep a JVM alive after main has returned, or null. */
    static Thread otherUserThread() {
        for (Thread thread : otherThreads()) {
            if (!thread.isDaemon()) {
                return thread;
            }
        }
        return null;
    }

    static List<Thread> otherThreads() {
        Thread[] threads = new Thread[GROUP.activeCount() + 1];
        List<Thread> others = new ArrayList<>();
        for (int i = GROUP.enumerate(threads) - 1; i >= 0; i--) {
            if (threads[i] != Thread.currentThread()) {
                others.add(threads[i]);
            }
        }
        return others;
    }

    private boolean holdsScratchFile() {
        String[] open = openDescriptors();
        if (open.length == descriptors) {
            return false;
        }
        descriptors = open.length;
        for (String number : open) {
            try {
                if (Files.readSymbolicLink(Path.of(DESCRIPTORS.getPath(), number)).startsWith(folder)) {
                    return true;
                }
            } catch (IOException closedSince) {
                continue;
            }
        }
        return false;
    }

    private static String[] openDescriptors() {
        String[] open = DESCRIPTORS.list();
        return open == null ? new String[0] : open;
    }
}
