package fairmark.host;

import fairmark.wire.Json;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;

/** Python's attributes: a method, else a field, else a getter or setter. */
final class Members {
    private Members() {}

    /** The overloads of one name, bound to their object. */
    record Function(String name, Class<?> owner, Object target, List<Executable> overloads) {}

    static Object get(Check check, Object target, String name) throws Throwable {
        if (target instanceof Module module) {
            return module.member(check, name);
        }
        if (target instanceof Class<?> type) {
            return ofClass(check, type, name, List.of());
        }
        Reflection reflection = Reflection.of(check, target.getClass());
        Function method = new Function(Names.camel(name), target.getClass(), target, reflection.methods(name));
        if (!method.overloads().isEmpty()) {
            return isAttribute(target, name) ? Calls.call(check, method, List.of(), List.of()) : method;
        }
        Field field = reflection.field(name);
        if (field != null) {
            return new Encoder.Typed(field.get(target), field.getGenericType());
        }
        for (String prefix : List.of("get_", "is_")) {
            List<Executable> getters = reflection.methods(prefix + Names.snake(name));
            for (Executable getter : getters) {
                if (getter.getParameterCount() == 0) {
                    return Calls.invoke(getter, target);
                }
            }
        }
        throw absent(check, target.getClass(), name, List.of());
    }

    /** What Python reads as an attribute and Java as a method: an enum's name, a record's components. */
    private static boolean isAttribute(Object target, String name) {
        if (target instanceof Record) {
            for (RecordComponent component : target.getClass().getRecordComponents()) {
                if (Names.match(name, component.getName())) {
                    return true;
                }
            }
        }
        return target instanceof Enum && name.equals("name");
    }

    static Object ofClass(Check check, Class<?> type, String name, List<String> alsoNear) throws Throwable {
        Reflection reflection = Reflection.of(check, type);
        List<Executable> methods = reflection.methods(name);
        if (!methods.isEmpty()) {
            return new Function(Names.camel(name), type, null, methods);
        }
        Field field = reflection.field(name);
        if (field != null && Reflection.isStatic(field)) {
            return new Encoder.Typed(field.get(null), field.getGenericType());
        }
        for (Class<?> owner : reflection.lineage) {
            if (check.submission.names.contains(owner.getName() + "$" + name)) {
                return check.load(owner.getName() + "$" + name);
            }
        }
        if (field != null) {
            throw Refusal.misdeclared("instance", type.getSimpleName() + "." + field.getName());
        }
        throw absent(check, type, name, alsoNear);
    }

    static Object set(Check check, Object target, String name, Object value) throws Throwable {
        Object holder = target instanceof Module module && module.type() != null ? check.load(module.type()) : target;
        Class<?> type = holder instanceof Class<?> given ? given : holder.getClass();
        Object object = holder == type ? null : holder;
        Reflection reflection = Reflection.of(check, type);
        Field field = reflection.field(name);
        if (field != null && (object != null || Reflection.isStatic(field))) {
            if (Modifier.isFinal(field.getModifiers())) {
                throw new IllegalAccessException(field.getName() + " is final");
            }
            if (Conversion.cost(value, field.getGenericType()) >= Conversion.IMPOSSIBLE) {
                throw Refusal.signature(field.getName(), field.getType().getSimpleName() + " " + field.getName());
            }
            field.set(object, Conversion.convert(check, value, field.getGenericType()));
            return null;
        }
        String setter = "set_" + Names.snake(name);
        List<Executable> setters = reflection.methods(setter);
        if (!setters.isEmpty()) {
            Calls.call(check, new Function(Names.camel(setter), type, object, setters), Json.array(value), List.of());
            return null;
        }
        if (holder instanceof Module || value instanceof Callback) {
            throw Refusal.unsupported("replacing " + name + " in Java code");
        }
        throw absent(check, type, name, List.of());
    }

    static Refusal absent(Check check, Class<?> type, String name, List<String> alsoNear) {
        check.requireNotLost(type, name);
        Reflection reflection = Reflection.of(check, type);
        String owner = Encoder.nameOf(type);
        for (String hidden : reflection.names(true)) {
            if (Names.match(name, hidden)) {
                return Refusal.misdeclared("private", owner + "." + hidden);
            }
        }
        TreeSet<String> candidates = reflection.names(false);
        candidates.addAll(alsoNear);
        return Refusal.missing(owner, Names.camel(name), new ArrayList<>(candidates));
    }
}
