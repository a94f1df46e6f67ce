package fairmark.host;

import fairmark.host.Host.Verbatim;
import fairmark.wire.Json;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Lists and runs an instructor's JUnit tests. */
final class Tests {
    private final List<Framework> frameworks = new ArrayList<>();

    Tests(List<Object> classNames) throws ReflectiveOperationException {
        for (Object name : classNames) {
            Framework framework = (Framework) Class.forName((String) name).getConstructor().newInstance();
            framework.run(framework.probe(), "passes", new Framework.Tally());
            frameworks.add(framework);
        }
        Mocks.warmUp();
    }

    Verbatim list(Check check, String className) throws ReflectiveOperationException {
        Class<?> type = check.load(className);
        Map<String, String> titles = new TreeMap<>();
        for (Framework framework : frameworks) {
            titles.putAll(Modifier.isAbstract(type.getModifiers()) ? Map.of() : framework.list(type));
        }
        return new Verbatim(Json.object("tests", titles, "graded", gradedTests(type)));
    }

    /** The values of Gradescope's annotation on each method. Courses keep copies of it in packages of their own. */
    private static Map<String, Object> gradedTests(Class<?> type) throws ReflectiveOperationException {
        Map<String, Object> graded = Json.object();
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                for (Annotation annotation : method.getAnnotations()) {
                    if (annotation.annotationType().getSimpleName().equals("GradedTest")) {
                        graded.putIfAbsent(method.getName(), valuesOf(annotation));
                    }
                }
            }
        }
        return graded;
    }

    private static Map<String, Object> valuesOf(Annotation annotation) throws ReflectiveOperationException {
        Map<String, Object> values = Json.object();
        for (Method element : annotation.annotationType().getDeclaredMethods()) {
            element.setAccessible(true);
            values.put(element.getName(), String.valueOf(element.invoke(annotation)));
        }
        return values;
    }

    /** The judge believes a pass only with its {@code secret}, which no field holds and no failure shows. */
    Verbatim run(Check check, String className, String method, String secret) throws Throwable {
        Class<?> type = check.load(className);
        check.requireNotLost(type, method);
        Framework.Tally tally = new Framework.Tally();
        for (Framework framework : frameworks) {
            framework.run(type, method, tally);
        }
        TimeoutThreads.awaitEnd(tally.failure());
        Mocks.forgetUnfinishedStubbing();
        if (tally.failure() != null) {
            return new Verbatim(describe(check, tally.failure()));
        }
        if (tally.finished <= 0 || check.fault != null) {
            return new Verbatim(Json.object("skipped", true));
        }
        return new Verbatim(Json.object(
                "passed", secret, "skips", tally.skipped, "throws", check.witness.throwsOut.get(),
                "omissions", tally.finished - check.witness.entries.getOrDefault(method, 0),
                "reached", check.guard == null ? List.of() : new ArrayList<>(check.guard.reached)));
    }

    private Map<String, Object> describe(Check check, Throwable failure) throws Throwable {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < Check.MOST_CAUSES; depth++, cause = cause.getCause()) {
            if (cause instanceof OutOfMemoryError || cause instanceof LinkageError) {
                throw cause;
            }
        }
        List<Object> callers = new ArrayList<>();
        for (StackTraceElement frame : failure.getStackTrace()) {
            if (check.loader.isInstructors(frame.getClassName())) {
                callers.add(Json.array(frame.getClassName(), frame.getLineNumber()));
            }
        }
        List<Object> compared = null;
        for (Framework framework : frameworks) {
            String[] texts = framework.compared(failure);
            compared = texts == null ? compared : Json.array(texts[0], texts[1]);
        }
        return Json.object(
                "error", Encoder.nameOf(failure.getClass()), "message", Encoder.messageOf(failure),
                "assertion", failure instanceof AssertionError, "compared", compared,
                "frames", check.framesOf(failure), "callers", callers);
    }
}
