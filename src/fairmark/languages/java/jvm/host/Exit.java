package fairmark.host;

import fairmark.wire.Json;
import java.util.Map;

/**
 * Ends the student's code by unwinding it, which saves starting a new JVM. {@code System.exit} is rewritten as
 * {@link #exit}, and a dialogue that is left waiting ends the same way.
 *
 * <p>A real exit runs no {@code finally} or {@code catch}. So as soon as one would be noticed, by reading,
 * printing or taking long, the JVM halts after all.
 */
public final class Exit extends Error {
    private static final long serialVersionUID = 1L;
    private static final int STATUS_BITS = 0xFF;

    /** Set while the student's code unwinds. */
    private static volatile Exit pending;

    private final int status;

    private Exit(int status) {
        this.status = status & STATUS_BITS;
    }

    public static void exit(int status) {
        Host host = Host.instance();
        if (!host.isMainThread() || host.runsProgram() && !mayUnwind(host)) {
            System.exit(status);
        }
        throw begin(status);
    }

    /** Other threads would go on, shutdown hooks would not run, and a closing block could write to a file. */
    static boolean mayUnwind(Host host) {
        Check check = host.check();
        return host.isMainThread() && JvmState.isAlone() && !check.loader.reachesFar && !check.submission.opensFiles;
    }

    static Exit begin(int status) {
        haltIfPending();
        pending = new Exit(status);
        return pending;
    }

    static void haltIfPending() {
        Exit exit = pending;
        if (exit != null) {
            Host.instance().beforeExit();
            Runtime.getRuntime().halt(exit.status);
        }
    }

    /** The exit that the request which has just ended was cut short by, or null. */
    static Exit take() {
        Exit exit = pending;
        pending = null;
        return exit;
    }

    Map<String, Object> replyTo(String op, Check check) {
        if (op.equals("run")) {
            return Json.object("return", status);
        }
        if (op.equals("run_test")) {
            return Json.object("fault", "exit", "detail", status, "frames", check.framesOf(this));
        }
        check.handles.add(this);
        Object type = Json.array("type", "SystemExit");
        Object error = Json.array("exception", check.handles.size(), type, Json.array(status), "" + status);
        return Json.object("raise", error, "frames", check.framesOf(this));
    }
}
