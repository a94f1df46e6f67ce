package fairmark.host;

import fairmark.wire.Json;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Notes where the student's code is, in the file that the judge reads after a limit or an exit. A line holds the
 * frames of a slow request, or of a call to System.exit; only the last line counts.
 */
final class Tracer extends Thread {
    private static final long PERIOD_MILLISECONDS = 100;
    /** Thread.getStackTrace has no such bound, and takes 5 KB a frame: enough to fail a deep recursion on memory. */
    private static final int DEEPEST = 200;

    private final Host host;
    private final Thread main = Thread.currentThread();
    private final String file = System.getenv("FAIRMARK_TRACE");
    private volatile long requests;
    private volatile boolean busy;
    private volatile boolean written;

    Tracer(Host host) {
        super(Thread.currentThread().getThreadGroup().getParent(), "tracer");
        this.host = host;
        setDaemon(true);
        Runtime.getRuntime().addShutdownHook(new Thread(getThreadGroup(), "exit") {
            @Override
            public void run() {
                noteExit();
            }
        });
    }

    void beginRequest() {
        requests++;
        busy = true;
    }

    synchronized void endRequest() {
        busy = false;
        if (written) {
            note("running", List.of());
            written = false;
        }
    }

    @Override
    public void run() {
        for (long seen = -1; ; seen = seen == requests ? sample() : requests) {
            try {
                sleep(PERIOD_MILLISECONDS);
            } catch (InterruptedException | OutOfMemoryError notOurs) {
                continue;
            }
        }
    }

    private long sample() {
        long request = requests;
        try {
            if (busy) {
                haltIfExiting();
                ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(main.getId(), DEEPEST);
                noteRunning(request, info == null ? new StackTraceElement[0] : info.getStackTrace());
            }
        } catch (OutOfMemoryError | LinkageError studentsDoing) {
            written = true;
        }
        return requests;
    }

    private synchronized void haltIfExiting() {
        if (busy) {
            Exit.haltIfPending();
        }
    }

    private synchronized void noteRunning(long request, StackTraceElement[] stack) {
        if (busy && request == requests) {
            note("running", host.check().frames(stack));
        }
    }

    private synchronized void noteExit() {
        busy = false;
        for (ThreadInfo thread : ManagementFactory.getThreadMXBean().dumpAllThreads(false, false, DEEPEST)) {
            StackTraceElement[] stack = thread.getStackTrace();
            for (StackTraceElement frame : stack) {
                if (frame.getClassName().equals("java.lang.Runtime") && frame.getMethodName().equals("exit")) {
                    note("exit", host.check().frames(stack));
                }
            }
        }
        host.beforeExit();
    }

    /** Only a sandbox gives us descriptor 3. Anywhere else the JVM has opened one of the JDK's own files there. */
    private static String sandboxFile() throws IOException {
        Path descriptor = Path.of("/proc/self/fd/3");
        if (!Files.readSymbolicLink(descriptor).toString().startsWith("/memfd:")) {
            throw new IOException("there is no trace file");
        }
        return descriptor.toString();
    }

    private void note(String event, List<Object> frames) {
        StringBuilder line = new StringBuilder();
        Json.write(Json.object("event", event, "frames", frames), line);
        try (OutputStream trace = new FileOutputStream(file == null ? sandboxFile() : file, true)) {
            trace.write(line.append('\n').toString().getBytes(StandardCharsets.ISO_8859_1));
            written = true;
        } catch (IOException unreachable) {
            // The report will lack a line number, and nothing else.
            written = false;
        }
    }
}
