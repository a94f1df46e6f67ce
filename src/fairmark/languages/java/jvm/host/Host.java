package fairmark.host;

import fairmark.wire.Channel;
import fairmark.wire.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * Answers the judge's requests, one check after another (docs/wire.md).
 *
 * <p>This package avoids lambdas, streams and regular expressions: each would add to every start-up.
 */
public final class Host {
    private static Host instance;

    final Streams streams;
    private final Channel judge;
    private final Submission submission;
    private final Tests tests;
    private final JvmState jvm;
    private final Tracer tracer;
    /** Held by whichever thread is using the wire. */
    private final Object turn = new Object();
    private volatile Check check;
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

    private void serve() {
        judge.send(Json.object("return", null));
        Map<String, Object> request = judge.receive();
        while (true) {
            Object outcome = request.get("op").equals("reset") ? reset() : perform(request);
            synchronized (turn) {
                reply(outcome);
                check.fault = null;
                request = judge.receive();
            }
        }
    }

    /** Returns whether this JVM is as good as new. */
    private Boolean reset() {
        boolean clean = reserve != null && jvm.restore();
        begin();
        return clean;
    }

    /** A request in the other direction, from within the student's code. */
    Object ask(String op, Object... arguments) throws Throwable {
        synchronized (turn) {
            if (check.fault != null) {
                throw new Refusal(check.fault);
            }
            Map<String, Object> request = check.encoder.newMessage();
            request.put("op", op);
            request.put("args", check.encoder.encodeAll(Json.array(arguments), Object.class, false));
            request.put("frames", check.frames(new Throwable().getStackTrace()));
            judge.send(request);
            Map<String, Object> message = judge.receive();
            for (; message.containsKey("op"); message = judge.receive()) {
                reply(perform(message));
            }
            if (message.containsKey("raise")) {
                throw (Throwable) check.decoder.read(message, "raise");
            }
            return check.decoder.read(message, "return");
        }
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

    private Object act(String op, List<Object> args) throws Throwable {
        Object first = args.isEmpty() ? null : args.get(0);
        return switch (op) {
            case "import" -> Module.named(check, (String) first);
            case "getattr" -> Members.get(check, first, (String) args.get(1));
            case "setattr" -> Members.set(check, first, (String) args.get(1), args.get(2));
            case "call" -> Calls.call(check, first, ((Link) args.get(1)).items(), ((Link) args.get(2)).items());
            case "operate" -> Operators.apply(check, (String) first, args.get(1), args.subList(2, args.size()));
            case "plain" -> Operators.plain(first);
            case "run" -> Programs.run(this, (String) first, ((Link) args.get(1)).items(), (byte[]) args.get(2));
            case "list_tests" -> tests.list(check, (String) first);
            case "run_test" -> tests.run(check, (String) first, (String) args.get(1), (String) args.get(2));
            default -> throw Refusal.unsupported(op);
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
        if (outcome instanceof Tests.Report report) {
            return report.message();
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

    private record Raised(Throwable error) {}
}
