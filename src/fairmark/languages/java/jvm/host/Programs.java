package fairmark.host;

import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.util.List;

/** Runs a main method as the {@code java} command would. */
final class Programs {
    /** From this release on, main need not be public or static, or take arguments. */
    private static final int RELAXED_MAIN = 25;

    private Programs() {}

    static Object run(Host host, String name, List<Object> arguments, byte[] stdin) throws Throwable {
        Check check = host.check();
        if (!check.submission.handlesDates()) {
            check.clock.makeUp();
        }
        Class<?> type = check.load(name);
        Executable main = mainOf(check, type);
        if (stdin != null) {
            host.streams.input.feed(stdin);
        }
        Object target = Reflection.isStatic(main) ? null : ((Encoder.Typed) Calls.call(check, type, List.of(), List.of())).value();
        Object strings = arguments.toArray(new String[0]);
        Calls.invoke(main, target, main.getParameterCount() == 0 ? new Object[0] : new Object[] {strings});
        for (Thread other = JvmState.otherUserThread(); other != null; other = JvmState.otherUserThread()) {
            Thread.interrupted();
            other.join();
        }
        if (host.streams.input.endedOnAPause()) {
            // The judge leaves a last "Press Enter to exit" out of the output.
            host.ask("pause", "");
        }
        if (check.loader.reachesFar) {
            // The program may have left work to a shutdown hook.
            System.exit(0);
        }
        return 0;
    }

    private static Executable mainOf(Check check, Class<?> type) {
        Executable found = null;
        boolean relaxed = Runtime.version().feature() >= RELAXED_MAIN;
        for (Executable method : Reflection.of(check, type).methods("main")) {
            boolean takesStrings = List.of(method.getParameterTypes()).equals(List.of(String[].class));
            if (takesStrings && (relaxed || Reflection.isStatic(method) && Modifier.isPublic(method.getModifiers()))) {
                return method;
            }
            found = relaxed && method.getParameterCount() == 0 ? method : found;
        }
        if (found == null) {
            check.requireNotLost(type, "main");
            throw Refusal.missing(type.getSimpleName(), "public static void main(String[])", List.of());
        }
        return found;
    }
}
