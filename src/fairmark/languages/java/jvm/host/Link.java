package fairmark.host;

import java.lang.reflect.Array;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * A container that both sides have, or a tuple. One from the judge becomes a Java container only when it is
 * passed to a parameter, since that is what says which kind it must be.
 */
final class Link {
    /** Of a tuple, or of anything else that the judge is not told about. */
    static final long NO_ID = 0;

    final long id;
    final String kind;
    Object container;
    Type type = Object.class;
    /** The container's contents when the two sides last agreed on them. */
    Object[] seen;
    /** The judge's values, while there is no container. */
    List<Object> received;

    Link(long id, String kind) {
        this.id = id;
        this.kind = kind;
    }

    static Link tuple(List<Object> items) {
        Link tuple = new Link(NO_ID, "tuple");
        tuple.received = items;
        return tuple;
    }

    /** The wire's tag for a Java container, or null for anything else. A student's own class is an object. */
    static String kindOf(Object value) {
        Class<?> type = value.getClass();
        if (Reflection.isStudents(type) && !type.isArray() && !type.isAnonymousClass()) {
            return null;
        }
        if (value instanceof Map || value instanceof Set) {
            return value instanceof Map ? "dict" : "set";
        }
        return type.isArray() || value instanceof Collection ? "list" : null;
    }

    static Object[] contents(Object container) {
        if (container instanceof Collection<?> collection) {
            return collection.toArray();
        }
        if (container instanceof Map<?, ?> map) {
            List<Object> flat = new ArrayList<>();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                flat.add(entry.getKey());
                flat.add(entry.getValue());
            }
            return flat.toArray();
        }
        Object[] items = new Object[Array.getLength(container)];
        for (int i = 0; i < items.length; i++) {
            items[i] = Array.get(container, i);
        }
        return items;
    }

    /** By identity, so that looking runs nobody's code. */
    boolean differsFrom(Object[] now) {
        for (int i = 0; i < now.length && now.length == seen.length; i++) {
            Object item = now[i];
            boolean boxed = item instanceof Character || item instanceof Boolean
                    || item instanceof Number && !Reflection.isStudents(item.getClass());
            if (item != seen[i] && !(boxed && Objects.equals(item, seen[i]))) {
                return true;
            }
        }
        return now.length != seen.length;
    }

    /** The contents, in the form in which the judge would have sent them. */
    List<Object> items() {
        if (container == null) {
            return received;
        }
        List<Object> items = new ArrayList<>();
        for (Object item : contents(container)) {
            if (item != null && kindOf(item) != null) {
                Link inner = new Link(NO_ID, kindOf(item));
                inner.container = item;
                items.add(inner);
            } else {
                items.add(Encoder.widened(item));
            }
        }
        return items;
    }
}
