package fairmark.host;

import fairmark.host.Members.Function;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.TreeSet;

/** Chooses among overloads as javac would for the nearest Java literals, and calls the winner. */
final class Calls {
    /** As in Java, spreading arguments over varargs is the last resort. */
    private static final int SPREAD = Conversion.IMPOSSIBLE / 2;

    private Calls() {}

    private record Fit(Executable overload, Type[] types, List<Object> arguments, boolean spread, int cost) {}

    static Object call(Check check, Object callee, List<Object> arguments, List<Object> keywords) throws Throwable {
        Function function = asFunction(check, callee);
        Fit best = null;
        for (Executable overload : function.overloads()) {
            boolean callable = function.target() != null || Reflection.isStatic(overload) || callee instanceof Class;
            List<Object> ordered = callable ? inOrder(overload, arguments, keywords) : null;
            if (ordered != null) {
                Type[] types = typesOf(overload, function.target());
                best = better(better(best, fit(overload, types, ordered, false)), fit(overload, types, ordered, true));
            }
        }
        if (best == null) {
            check.requireNotLost(function.owner(), callee instanceof Class ? "<init>" : function.name());
            throw refusal(function, arguments);
        }
        return invoke(best.overload(), function.target(), converted(check, best));
    }

    static Encoder.Typed invoke(Executable overload, Object target, Object... arguments) throws Throwable {
        try {
            return overload instanceof Method method
                    ? new Encoder.Typed(method.invoke(target, arguments), method.getGenericReturnType())
                    : new Encoder.Typed(((Constructor<?>) overload).newInstance(arguments), Object.class);
        } catch (InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }

    private static Function asFunction(Check check, Object callee) throws InstantiationException {
        if (callee instanceof Function function) {
            return function;
        }
        if (callee instanceof Class<?> type) {
            if (Modifier.isAbstract(type.getModifiers())) {
                throw new InstantiationException(type.getSimpleName() + " is abstract");
            }
            return new Function(type.getSimpleName(), type, null, Reflection.of(check, type).constructors());
        }
        for (Class<?> implemented : callee.getClass().getInterfaces()) {
            Method only = Callback.onlyMethod(implemented);
            if (only != null && only.trySetAccessible()) {
                return new Function(only.getName(), implemented, callee, List.of(only));
            }
        }
        throw Refusal.signature(Encoder.nameOf(callee.getClass()), "");
    }

    /** The arguments with the keywords in their places, or null if the parameters have other names. */
    private static List<Object> inOrder(Executable overload, List<Object> arguments, List<Object> keywords) {
        List<Object> ordered = new ArrayList<>(arguments);
        if (!keywords.isEmpty() && arguments.size() + keywords.size() == overload.getParameterCount()) {
            Parameter[] parameters = overload.getParameters();
            for (int i = arguments.size(); i < parameters.length; i++) {
                for (Object keyword : keywords) {
                    List<Object> pair = ((Link) keyword).items();
                    if (Names.match((String) pair.get(0), parameters[i].getName())) {
                        ordered.add(pair.get(1));
                    }
                }
            }
        }
        return ordered.size() == arguments.size() + keywords.size() ? ordered : null;
    }

    private static Fit fit(Executable overload, Type[] types, List<Object> arguments, boolean spread) {
        int count = overload.getParameterCount();
        if (spread ? !overload.isVarArgs() || arguments.size() < count - 1 : arguments.size() != count) {
            return null;
        }
        int cost = spread ? SPREAD : 0;
        for (int i = 0; i < arguments.size() && cost < Conversion.IMPOSSIBLE; i++) {
            Type type = spread && i >= count - 1 ? Generics.element(types[count - 1], 0) : types[i];
            cost += Conversion.cost(arguments.get(i), type);
        }
        return cost < Conversion.IMPOSSIBLE ? new Fit(overload, types, arguments, spread, cost) : null;
    }

    private static Fit better(Fit one, Fit other) {
        if (one == null || other == null) {
            return one == null ? other : one;
        }
        if (one.cost() != other.cost()) {
            return one.cost() < other.cost() ? one : other;
        }
        if (isNarrower(one, other) != isNarrower(other, one)) {
            return isNarrower(one, other) ? one : other;
        }
        // Reflection lists methods in no fixed order, and the choice must be the same in every run.
        return one.overload().toString().compareTo(other.overload().toString()) <= 0 ? one : other;
    }

    private static boolean isNarrower(Fit one, Fit other) {
        Class<?>[] ours = one.overload().getParameterTypes();
        Class<?>[] theirs = other.overload().getParameterTypes();
        for (int i = 0; i < Math.min(ours.length, theirs.length); i++) {
            if (!theirs[i].isAssignableFrom(ours[i])) {
                return false;
            }
        }
        return true;
    }

    private static Object[] converted(Check check, Fit fit) {
        Type[] types = fit.types();
        Object[] values = new Object[types.length];
        int fixed = fit.spread() ? types.length - 1 : types.length;
        for (int i = 0; i < fixed; i++) {
            values[i] = Conversion.convert(check, fit.arguments().get(i), types[i]);
        }
        if (fit.spread()) {
            Type element = Generics.element(types[fixed], 0);
            values[fixed] = Array.newInstance(Generics.raw(element), fit.arguments().size() - fixed);
            for (int i = fixed; i < fit.arguments().size(); i++) {
                Array.set(values[fixed], i - fixed, Conversion.convert(check, fit.arguments().get(i), element));
            }
        }
        return values;
    }

    /** The generic list lacks the parameters that javac adds, such as an inner class's outer object. */
    private static Type[] typesOf(Executable overload, Object target) {
        Type[] generic = overload.getGenericParameterTypes();
        for (int i = 0; target != null && i < generic.length; i++) {
            generic[i] = Generics.resolve(generic[i], target.getClass());
        }
        return generic.length == overload.getParameterCount() ? generic : overload.getParameterTypes();
    }

    private static boolean wouldFitWithVarargs(Executable overload, List<Object> arguments) {
        Class<?>[] types = overload.getParameterTypes();
        int last = types.length - 1;
        if (last < 0 || overload.isVarArgs() || !types[last].isArray() || arguments.size() < last) {
            return false;
        }
        for (int i = 0; i < arguments.size(); i++) {
            Class<?> type = i < last ? types[i] : types[last].getComponentType();
            if (Conversion.cost(arguments.get(i), type) >= Conversion.IMPOSSIBLE) {
                return false;
            }
        }
        return true;
    }

    private static String signature(Function function, Executable overload) {
        StringJoiner line = new StringJoiner(", ", function.name() + "(", ")");
        for (Class<?> parameter : overload.getParameterTypes()) {
            line.add(parameter.getSimpleName());
        }
        return overload.isVarArgs() ? line.toString().replaceFirst("\\[]\\)$", "...)") : line.toString();
    }

    /** The detail gives the types of one call, which need not be those that the handout declares. */
    private static Refusal refusal(Function function, List<Object> arguments) {
        if (function.overloads().isEmpty()) {
            return Refusal.misdeclared("private", function.name() + "(...)");
        }
        for (Executable overload : function.overloads()) {
            if (wouldFitWithVarargs(overload, arguments)) {
                return Refusal.misdeclared("array", signature(function, overload).replaceFirst("\\[]\\)$", "...)"));
            }
        }
        boolean needsStatic = false;
        boolean hasStatic = false;
        TreeSet<String> declared = new TreeSet<>();
        for (Executable overload : function.overloads()) {
            needsStatic |= function.target() == null && overload instanceof Method;
            hasStatic |= Reflection.isStatic(overload);
            declared.add((Reflection.isStatic(overload) ? "static " : "") + signature(function, overload));
        }
        StringJoiner given = new StringJoiner(", ", (needsStatic ? "static " : "") + function.name() + "(", ")");
        for (Object argument : arguments) {
            given.add(Conversion.typeName(argument));
        }
        String detail = "called:   " + given + "\ndeclared: " + String.join("\ndeclared: ", declared);
        return needsStatic && !hasStatic
                ? Refusal.misdeclared("instance", function.owner().getSimpleName() + "." + function.name())
                : Refusal.signature(function.name(), detail);
    }
}
