package fairmark.host;

import fairmark.wire.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** All that lives for one check: the student's classes, and what the two sides share. */
final class Check {
    static final int MOST_CAUSES = 8;

    final Submission submission;
    final Loader loader;
    final Encoder encoder = new Encoder(this);
    final Decoder decoder = new Decoder(this);
    final Links links = new Links();
    final List<Object> handles = new ArrayList<>();
    final Map<Object, Integer> handleIds = new IdentityHashMap<>();
    final Map<Class<?>, Reflection> reflections = new HashMap<>();
    /** Once set, it is the answer to the pending request, whatever the student's code caught. */
    volatile Map<String, Object> fault;
    final Clock clock = new Clock();
    final Witness witness = new Witness();
    /** Only where the instructor's tests share the JVM. */
    volatile Guard guard;
    private final Map<String, Object> lost;
    private Chance chance;
    private Terminal terminal;

    Check(Submission submission) {
        this.submission = submission;
        loader = new Loader(this);
        lost = new HashMap<>(submission.lost);
    }

    /** Takes a driver or a test class. They are sent only to the checks that run them. */
    void add(Map<String, Object> message) {
        if (!message.isEmpty()) {
            Submission instructors = new Submission(message);
            loader.add(instructors.code);
            loader.makePublic(Json.asArray(message.get("made_public")));
            lost.putAll(instructors.lost);
            guard = message.containsKey("guard") ? new Guard(this, Json.asObject(message.get("guard"))) : null;
        }
    }

    synchronized Chance chance() {
        return chance = chance == null ? new Chance() : chance;
    }

    synchronized Terminal terminal() {
        return terminal = terminal == null ? new Terminal() : terminal;
    }

    Class<?> load(String name) throws ClassNotFoundException {
        // A file that was dropped took its nested classes with it.
        Object problem = lost.get(name.split("\\$")[0]);
        if (problem != null && !loader.isInstructors(name) && !submission.code.containsKey(name)) {
            throw new Refusal(faultNumbered(problem));
        }
        return loader.loadClass(name);
    }

    /** Refuses with the compiler's message if a member of this name was removed from the class or its parents. */
    void requireNotLost(Class<?> type, String member) {
        for (Map.Entry<String, Object> entry : lost.entrySet()) {
            int mark = entry.getKey().indexOf('#');
            if (mark > 0 && Names.match(member, entry.getKey().substring(mark + 1))) {
                for (Class<?> owner : Reflection.of(this, type).lineage) {
                    if (owner.getName().equals(entry.getKey().substring(0, mark))) {
                        throw new Refusal(faultNumbered(entry.getValue()));
                    }
                }
            }
        }
    }

    /** The judge knows the compiler's message for each number. */
    static Map<String, Object> faultNumbered(Object problem) {
        return Json.object("fault", "broken", "problem", problem);
    }

    /** The fault that an error amounts to, or null if it is an ordinary exception that a test may expect. */
    Map<String, Object> faultFor(Throwable error) {
        if (error instanceof Refusal refusal) {
            return refusal.fault;
        }
        if (error instanceof OutOfMemoryError) {
            return Json.object("fault", "memory", "frames", framesOf(error));
        }
        if (error instanceof ClassNotFoundException && lost.containsKey(error.getMessage())) {
            return faultNumbered(lost.get(error.getMessage()));
        }
        if (!(error instanceof LinkageError)) {
            return null;
        }
        Throwable cause = error.getCause() == null ? error : error.getCause();
        String name = "a class";
        for (StackTraceElement frame : cause.getStackTrace()) {
            name = frame.getMethodName().equals("<clinit>") ? Names.simple(frame.getClassName()) : name;
        }
        String detail = cause.getClass().getSimpleName() + ": " + Encoder.messageOf(cause);
        return Json.object("fault", "load", "name", name, "detail", detail, "frames", framesOf(cause));
    }

    /** Those of the error, or else of the first of its causes that passed through the student's code. */
    List<Object> framesOf(Throwable error) {
        List<Object> frames = frames(error.getStackTrace());
        for (int i = 0; i < MOST_CAUSES && frames.isEmpty() && error.getCause() != null; i++) {
            error = error.getCause();
            frames = frames(error.getStackTrace());
        }
        return frames;
    }

    List<Object> frames(StackTraceElement[] stack) {
        List<Object> frames = new ArrayList<>();
        for (int i = stack.length - 1; i >= 0; i--) {
            Object path = submission.paths.get(stack[i].getClassName());
            if (path != null && stack[i].getLineNumber() > 0 && !loader.isInstructors(stack[i].getClassName())) {
                String owner = Names.simple(stack[i].getClassName());
                String method = stack[i].getMethodName();
                frames.add(Json.array(path, stack[i].getLineNumber(), method.startsWith("<") ? owner : method));
            }
        }
        return frames;
    }
}
