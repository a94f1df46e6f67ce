package fairmark.host;

import fairmark.wire.Channel;
import fairmark.wire.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * Answers the judge's requests, one check after another (docs/dev/wire.md).
 *
 * <p>This package avoids lambdas, streams and regular expressions: each would add to every start-up.
 */
public final class Host {
    private static Host instance;

    final Streams streams;
    private final Channel judge;
    private Submission submission;
    private final Tests tests;
    private final JvmState jvm;
    private final Tracer tracer;
    /** Held by whichever thread is using the wire. */
    private final Object turn = new Object();
    private final Thread main = Thread.currentThread();
    private volatile Check check;
    /** The outermost request that is being carried out. */
    private volatile String op;
    /** Freed when memory runs out, to leave room for saying so. */
    private byte[] reserve = new byte[1 << 19];

    private Host() throws IOException, ReflectiveOperationException {
        streams = new Streams(this);
        judge = streams.wire;
        submission = new Submission(judge.receive());
        tests = new Tests(submission.frameworks);
        tracer = new Tracer(this);
        jvm = new JvmState();
        begin();
    }

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        instance = new Host();
        instance.tracer.start();
        instance.serve();
    }

    static Host instance() {
        return instance;
    }

    Check check() {
        return check;
    }

    private void begin() {
        check = new Check(submission);
        streams.connect();
        Thread.currentThread().setContextClassLoader(check.loader);
    }

    boolean isMainThread() {
        return Thread.currentThread() == main;
    }

    boolean runsProgram() {
        return op.equals("run");
    }

    /** Says, before any such code can run, that this JVM must serve no other check. */
    void renounce() {
        judge.send(Json.object("spent", true));
    }

    private void serve() {
        judge.send(Json.object("return", null));
        Map<String, Object> request = judge.receive();
        while (true) {
            op = (String) request.get("op");
            Object outcome = op.equals("reset") ? null : perform(request);
            Exit exit = Exit.take();
            if (op.equals("reset")) {
                outcome = reset(Json.asObject(request.get("submission")));
            } else if (exit != null) {
                outcome = new Verbatim(exit.replyTo(op, check));
            }
            synchronized (turn) {
                reply(outcome);
                check.fault = null;
                request = judge.receive();
            }
        }
    }

    /** Returns whether this JVM is as good as new. It serves an edited copy from now on, if one is given. */
    private Boolean reset(Map<String, Object> edited) {
        if (!edited.isEmpty()) {
            submission = new Submission(edited);
        }
        boolean clean = reserve != null && jvm.restore();
        begin();
        return clean;
    }

    /** A request in the other direction, from within the student's code. */
    Object ask(String action, Object... arguments) throws Throwable {
        Exit.haltIfPending();
        synchronized (turn) {
            if (check.fault != null) {
                throw new Refusal(check.fault);
            }
            Map<String, Object> request = check.encoder.newMessage();
            request.put("op", action);
            request.put("args", check.encoder.encodeAll(Json.array(arguments), Object.class, false));
            request.put("frames", check.frames(new Throwable().getStackTrace()));
            judge.send(request);
            Map<String, Object> message = judge.receive();
            for (; message.containsKey("op"); message = judge.receive()) {
                if (message.get("op").equals("reset")) {
                    throw abandon();
                }
                reply(perform(message));
            }
            if (message.containsKey("raise")) {
                throw (Throwable) check.decoder.read(message, "raise");
            }
            return check.decoder.read(message, "return");
        }
    }

    /** The check is over, though the student's code is waiting for an answer. */
    private Exit abandon() {
        if (!Exit.mayUnwind(this)) {
            Runtime.getRuntime().halt(0);
        }
        op = "reset";
        return Exit.begin(0);
    }

    private Object perform(Map<String, Object> request) {
        tracer.beginRequest();
        try {
            check.add(Json.asObject(request.get("extra")));
            return act((String) request.get("op"), Json.asArray(check.decoder.read(request, "args")));
        } catch (OutOfMemoryError error) {
            reserve = null;
            return new Raised(error);
        } catch (Throwable error) {
            return new Raised(error);
        } finally {
            tracer.endRequest();
        }
    }

    private Object act(String action, List<Object> args) throws Throwable {
        Object first = args.isEmpty() ? null : args.get(0);
        return switch (action) {
            case "import" -> {
                Object module = Module.named(check, (String) first);
                yield args.size() == 1 ? module : Link.tuple(Json.array(module, Members.get(check, module, (String) args.get(1))));
            }
            case "invoke" -> Calls.call(check, Members.get(check, first, (String) args.get(1)), ((Link) args.get(2)).items(), ((Link) args.get(3)).items());
            case "getattr" -> Members.get(check, first, (String) args.get(1));
            case "setattr" -> Members.set(check, first, (String) args.get(1), args.get(2));
            case "call" -> Calls.call(check, first, ((Link) args.get(1)).items(), ((Link) args.get(2)).items());
            case "operate" -> Operators.apply(check, (String) first, args.get(1), args.subList(2, args.size()));
            case "plain" -> Operators.plain(first);
            case "run" -> Programs.run(this, (String) first, ((Link) args.get(1)).items(), (byte[]) args.get(2));
            case "list_tests" -> tests.list(check, (String) first);
            case "run_test" -> tests.run(check, (String) first, (String) args.get(1), (String) args.get(2));
            default -> throw Refusal.unsupported(action);
        };
    }

    private void reply(Object outcome) {
        try {
            judge.send(describe(outcome));
        } catch (OutOfMemoryError error) {
            reserve = null;
            judge.send(Json.object("fault", "memory"));
        } catch (RuntimeException | StackOverflowError error) {
            // The value is too deep to send, and the two sides no longer agree on what they share.
            judge.send(Json.object());
        }
    }

    private Map<String, Object> describe(Object outcome) {
        Throwable error = outcome instanceof Raised raised ? raised.error() : null;
        Map<String, Object> fault = check.fault == null && error != null ? check.faultFor(error) : check.fault;
        if (fault != null) {
            return fault;
        }
        if (outcome instanceof Verbatim verbatim) {
            return verbatim.message();
        }
        Map<String, Object> reply = check.encoder.newMessage();
        if (error == null) {
            reply.put("return", check.encoder.encode(outcome));
        } else {
            reply.put("raise", check.encoder.encode(error));
            reply.put("frames", check.framesOf(error));
        }
        // Describing a value runs the student's hashCode or getMessage, which may be broken too.
        return check.fault == null ? reply : check.fault;
    }

    /** The student's code is ending the JVM. If it had reached code that did not compile, that is the news. */
    void beforeExit() {
        if (check.fault != null) {
            judge.send(check.fault);
        }
    }

    /** A reply that is sent as it is. */
    record Verbatim(Map<String, Object> message) {}

    private record Raised(Throwable error) {}
}
