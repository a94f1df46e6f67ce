package fairmark.host;

import fairmark.wire.Json;
import java.lang.reflect.Type;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The student's values, as the wire's. */
final class Encoder {
    /** What stands here for an object of the test's, and that object's id. */
    final Map<Object, Object> borrowed = new IdentityHashMap<>();
    private final Check check;
    private long lastLinkId;

    /** A value with its declared type, which later says how to apply the test's changes to it. */
    record Typed(Object value, Type type) {}

    Encoder(Check check) {
        this.check = check;
    }

    /** Starts a message with the news about linked containers. */
    Map<String, Object> newMessage() {
        List<Object> changed = new ArrayList<>();
        for (Link link : new ArrayList<>(check.links.byId.values())) {
            Object[] now = currentContents(link);
            if (now != null && link.differsFrom(now)) {
                link.seen = now;
                changed.add(Json.array(link.id, items(link)));
            }
        }
        return changed.isEmpty() ? Json.object() : Json.object("changed", changed);
    }

    private Object[] currentContents(Link link) {
        try {
            return link.container == null ? null : Link.contents(link.container);
        } catch (RuntimeException stale) {
            // A view, such as a sub-list, whose backing list has changed.
            link.received = Arrays.asList(link.seen);
            check.links.detach(link);
            return null;
        }
    }

    Object encode(Object value) {
        return value instanceof Typed typed ? encode(typed.value(), typed.type(), false) : encode(value, Object.class, false);
    }

    List<Object> encodeAll(List<Object> values, Type container, boolean hashed) {
        List<Object> trees = new ArrayList<>(values.size());
        for (Object value : values) {
            trees.add(encode(value, Generics.element(container, trees.size()), hashed));
        }
        return trees;
    }

    private Object encode(Object given, Type type, boolean hashed) {
        Object value = widened(given);
        if (value == null || value instanceof String || value instanceof Long || value instanceof Boolean
                || value instanceof Double) {
            return value;
        }
        if (borrowed.containsKey(value)) {
            return Json.array("yours", borrowed.get(value));
        }
        if (value instanceof BigInteger whole) {
            return Json.array("int", whole.toString(16));
        }
        if (value instanceof byte[] bytes) {
            return Json.array("bytes", HexFormat.of().formatHex(bytes));
        }
        if (value instanceof Link tuple) {
            return Json.array("tuple", encodeAll(tuple.items(), Object.class, hashed));
        }
        String kind = Link.kindOf(value);
        if (kind != null && !(hashed && kind.equals("dict"))) {
            return hashed ? frozen(value, kind, type) : container(value, kind, type);
        }
        Object plain = value.getClass().getClassLoader() == null ? library(value, type, hashed) : value;
        return plain == value ? handle(value, hashed) : plain;
    }

    /** Returns {@code value} itself if it is none of the JDK's types that cross as data. */
    private Object library(Object value, Type type, boolean hashed) {
        if (value instanceof Optional<?> optional) {
            return encode(optional.orElse(null), Generics.element(type, 0), hashed);
        }
        if (value instanceof Map.Entry<?, ?> entry) {
            return Json.array("tuple", encodeAll(Json.array(entry.getKey(), entry.getValue()), Object.class, hashed));
        }
        return value instanceof Class || value instanceof Throwable ? value : PlainValues.encode(value);
    }

    /** Python has one integer type, one float type and no characters. */
    static Object widened(Object value) {
        if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
            return ((Number) value).longValue();
        }
        if (value instanceof Float) {
            // 0.1f is meant as 0.1, not as 0.10000000149.
            return Double.valueOf(value.toString());
        }
        return value instanceof Character ? value.toString() : value;
    }

    private Object frozen(Object value, String kind, Type type) {
        List<Object> items = encodeAll(Arrays.asList(Link.contents(value)), type, true);
        return Json.array(kind.equals("set") ? "frozenset" : "tuple", items);
    }

    private Object container(Object value, String kind, Type type) {
        Link link = check.links.byContainer.get(value);
        if (link != null) {
            return Json.array("link", link.id);
        }
        link = new Link(++lastLinkId, kind);
        check.links.attach(link, value, value.getClass().isArray() && type instanceof Class ? value.getClass() : type);
        return Json.array(kind, link.id, items(link));
    }

    private List<Object> items(Link link) {
        List<Object> trees = new ArrayList<>(link.seen.length);
        for (Object item : link.seen) {
            boolean hashed = link.kind.equals("set") || link.kind.equals("dict") && trees.size() % 2 == 0;
            trees.add(encode(item, Generics.element(link.type, trees.size()), hashed));
        }
        return trees;
    }

    private Object handle(Object value, boolean hashed) {
        Integer id = check.handleIds.get(value);
        if (id != null && value instanceof Class) {
            return Json.array("class", id);
        }
        if (id == null) {
            check.handles.add(value);
            id = check.handles.size();
            check.handleIds.put(value, id);
        }
        if (value instanceof Class<?> type) {
            List<Object> own = type.isEnum() ? Json.array("getitem", "iter", "len") : Json.array();
            return Json.array(
                    "class", id, type.getPackageName(), nameOf(type), bases(type), Operators.of(check, type), own);
        }
        if (value instanceof Module module) {
            return Json.array("module", id, module.name());
        }
        if (value instanceof Members.Function function) {
            return Json.array("function", id, function.name());
        }
        if (value instanceof Throwable error) {
            String message = messageOf(error);
            return Json.array("exception", id, encode(value.getClass()), message.isEmpty() ? List.of() : List.of(message), message);
        }
        if (value instanceof Enum<?> member) {
            return Json.array("object", id, encode(member.getDeclaringClass()), member.name(), hashed ? member.hashCode() : null);
        }
        return Json.array("object", id, encode(value.getClass()), null, hashed ? hashOf(value) : null);
    }

    private List<Object> bases(Class<?> type) {
        List<Object> bases = new ArrayList<>();
        Class<?> parent = type.getSuperclass();
        if (parent != null && (Reflection.isStudents(parent) || Throwable.class.isAssignableFrom(parent))) {
            bases.add(encode(parent));
        }
        // Python refuses a base that another implies, and bases that come in two orders.
        TreeMap<String, Class<?>> interfaces = new TreeMap<>();
        for (Class<?> implemented : type.getInterfaces()) {
            boolean implied = parent != null && implemented.isAssignableFrom(parent);
            for (Class<?> other : type.getInterfaces()) {
                implied |= other != implemented && implemented.isAssignableFrom(other);
            }
            if (!implied && Reflection.isStudents(implemented)) {
                interfaces.put(implemented.getName(), implemented);
            }
        }
        for (Class<?> implemented : interfaces.values()) {
            bases.add(encode(implemented));
        }
        for (String builtIn : PlainValues.pythonBases(type)) {
            bases.add(Json.array("type", builtIn));
        }
        return bases.isEmpty() ? Json.array(Json.array("type", "object")) : bases;
    }

    static String nameOf(Class<?> type) {
        if (type.isHidden() || type.isAnonymousClass()) {
            return nameOf(type.getInterfaces().length > 0 ? type.getInterfaces()[0] : type.getSuperclass());
        }
        return type.getSimpleName();
    }

    static String messageOf(Throwable error) {
        try {
            String message = error.getMessage();
            return message == null ? "" : message;
        } catch (RuntimeException | StackOverflowError | Broken faulty) {
            return "";
        }
    }

    private static int hashOf(Object value) {
        try {
            return value.hashCode();
        } catch (RuntimeException | StackOverflowError | Broken faulty) {
            return 0;
        }
    }
}
