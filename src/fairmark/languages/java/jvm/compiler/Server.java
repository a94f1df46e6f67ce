package fairmark.compiler;

import fairmark.wire.Channel;
import fairmark.wire.Json;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A warm javac. It has a sandbox of its own, and only ever reads students' code, from memory. */
public final class Server {
    private static final long STACK_BYTES = 16L << 20;
    private static final long PATIENCE_MILLISECONDS = 500;

    private Server() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        // In a sandbox the wire is one socket, and otherwise a pair of pipes.
        FileDescriptor replies = System.getenv("FAIRMARK_STDOUT") == null ? FileDescriptor.in : FileDescriptor.out;
        Channel judge = new Channel(new FileInputStream(FileDescriptor.in), new FileOutputStream(replies));
        System.setOut(System.err);
        Javac javac = new Javac();
        for (Map<String, Object> request = judge.receive(); !request.isEmpty(); request = judge.receive()) {
            Map<String, Object> reply = supervise(new Compilation(javac, request), (Number) request.get("seconds"));
            judge.send(reply);
            if (reply.containsKey("stuck")) {
                Runtime.getRuntime().halt(0);
            }
        }
    }

    /** A source can hang javac or fill its heap. The reply then names it, and the judge starts over without it. */
    private static Map<String, Object> supervise(Compilation compilation, Number seconds) throws InterruptedException {
        FutureTask<Map<String, Object>> work = new FutureTask<>(compilation);
        Thread worker = new Thread(null, work, "javac", STACK_BYTES);
        worker.setDaemon(true);
        worker.start();
        for (long waited = PATIENCE_MILLISECONDS; ; waited += PATIENCE_MILLISECONDS) {
            try {
                return work.get(PATIENCE_MILLISECONDS, TimeUnit.MILLISECONDS);
            } catch (ExecutionException crash) {
                return Json.object("stuck", crash.getCause() instanceof OutOfMemoryError ? compilation.slowestPath() : null, "why", crash.getCause().toString());
            } catch (TimeoutException stillWorking) {
                // CPU time decides, so that a busy machine changes no mark.
                if (waited > seconds.doubleValue() * 1e3 && cpuSeconds(worker) > seconds.doubleValue()) {
                    return Json.object("stuck", compilation.slowestPath(), "why", null);
                }
            }
        }
    }

    private static double cpuSeconds(Thread thread) {
        return ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()) / 1e9;
    }
}
