package fairmark.host;

import java.lang.reflect.Array;
import java.lang.reflect.Type;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;

/** Builds the array or collection that a parameter declares, and applies a test's changes to one. */
final class Containers {
    private Containers() {}

    static int cost(Link link, Type type) {
        Class<?> raw = Generics.raw(type);
        if (isReusable(link, type)) {
            return raw == Object.class ? Conversion.VAGUE : 0;
        }
        List<Object> items = link.items();
        boolean sequence = link.kind.equals("list") || link.kind.equals("tuple");
        int cost = raw == Object.class ? Conversion.VAGUE * 2 : raw.isArray() ? 2 : 1;
        if (raw == Map.Entry.class ? !sequence || items.size() != 2 : raw.isArray() ? !sequence : empty(link, raw) == null) {
            return Conversion.IMPOSSIBLE;
        }
        int worst = 0;
        for (int i = 0; i < items.size() && worst < Conversion.IMPOSSIBLE; i++) {
            // A list may hold itself, so what goes into an Object is not looked at.
            Type element = Generics.element(type, i);
            worst = Math.max(worst, element == Object.class ? Conversion.VAGUE : Conversion.cost(items.get(i), element));
        }
        return Math.min(Conversion.IMPOSSIBLE, cost + worst);
    }

    static Object convert(Check check, Link link, Type type) {
        if (isReusable(link, type)) {
            return link.container;
        }
        Class<?> raw = Generics.raw(type);
        List<Object> items = link.items();
        if (raw == Map.Entry.class) {
            Object[] pair = converted(check, items, type);
            return new AbstractMap.SimpleEntry<>(pair[0], pair[1]);
        }
        Object container = raw.isArray() ? Array.newInstance(raw.getComponentType(), items.size()) : empty(link, raw);
        // One that the student made stays theirs; they get a copy of it.
        Link target = link.id < 0 ? link : new Link(Link.NO_ID, link.kind);
        check.links.attach(target, container, type);
        fill(container, converted(check, items, type));
        target.seen = Link.contents(container);
        return container;
    }

    /** The test changed its side. A container that refuses the change has defended itself, as a copy would. */
    static void update(Check check, Link link, List<Object> items) {
        link.received = items;
        if (link.container == null) {
            return;
        }
        try {
            for (int i = 0; i < items.size(); i++) {
                if (Conversion.cost(items.get(i), Generics.element(link.type, i)) >= Conversion.IMPOSSIBLE) {
                    throw new IllegalArgumentException("an item of another type");
                }
            }
            fill(link.container, converted(check, items, link.type));
            link.seen = Link.contents(link.container);
        } catch (RuntimeException refused) {
            check.links.detach(link);
        }
    }

    private static boolean isReusable(Link link, Type type) {
        if (!Generics.raw(type).isInstance(link.container)) {
            return false;
        }
        for (int i = 0; i < 2 && link.id < 0; i++) {
            if (!Generics.raw(Generics.element(type, i)).isAssignableFrom(Generics.raw(Generics.element(link.type, i)))) {
                return Generics.raw(type) == Object.class;
            }
        }
        return true;
    }

    private static Object empty(Link link, Class<?> raw) {
        List<Object> choices = switch (link.kind) {
            case "dict" -> List.of(new LinkedHashMap<>(), new TreeMap<>());
            case "set" -> List.of(new LinkedHashSet<>(), new TreeSet<>());
            default -> List.of(new ArrayList<>(), new LinkedList<>(), new ArrayDeque<>(), new Stack<>(), new PriorityQueue<>());
        };
        for (Object choice : choices) {
            if (raw.isInstance(choice)) {
                return choice;
            }
        }
        return null;
    }

    private static Object[] converted(Check check, List<Object> items, Type type) {
        Object[] values = new Object[items.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = Conversion.convert(check, items.get(i), Generics.element(type, i));
        }
        return values;
    }

    @SuppressWarnings("unchecked")
    private static void fill(Object container, Object[] values) {
        if (container instanceof Map<?, ?> map) {
            map.clear();
            for (int i = 0; i < values.length; i += 2) {
                ((Map<Object, Object>) map).put(values[i], values[i + 1]);
            }
        } else if (container instanceof List<?> list && list.size() == values.length && !(list instanceof LinkedList)) {
            // Arrays.asList allows this much.
            for (int i = 0; i < values.length; i++) {
                ((List<Object>) list).set(i, values[i]);
            }
        } else if (container instanceof Collection<?> collection) {
            collection.clear();
            for (Object value : values) {
                ((Collection<Object>) collection).add(value);
            }
        } else if (Array.getLength(container) == values.length) {
            for (int i = 0; i < values.length; i++) {
                Array.set(container, i, values[i]);
            }
        } else {
            throw new UnsupportedOperationException("an array keeps its length");
        }
    }
}
