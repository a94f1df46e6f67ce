package fairmark.host;

import java.io.File;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Turns a test's value into what a parameter declares. The lower the cost, the more natural the conversion. */
final class Conversion {
    static final int IMPOSSIBLE = 1 << 24;
    /** To Object, Number, Comparable and the like. */
    static final int VAGUE = 40;

    private static final List<Class<?>> FOR_INTEGERS = List.of(
            int.class, long.class, double.class, float.class, Integer.class, Long.class, Double.class, Float.class,
            short.class, byte.class, Short.class, Byte.class, BigInteger.class, BigDecimal.class);
    private static final List<Class<?>> FOR_FLOATS =
            List.of(double.class, Double.class, float.class, Float.class, BigDecimal.class);

    private Conversion() {}

    static int cost(Object value, Type type) {
        Class<?> raw = Generics.raw(type);
        if (value == null) {
            return raw.isPrimitive() ? IMPOSSIBLE : 0;
        }
        if (value instanceof Link link) {
            return Containers.cost(link, type);
        }
        if (value instanceof Callback callback) {
            return callback.cost(raw);
        }
        if (raw == Optional.class) {
            return Math.min(IMPOSSIBLE, VAGUE + cost(value, Generics.element(type, 0)));
        }
        int rank = scalarRank(value, raw);
        if (rank >= 0) {
            return rank;
        }
        if (!raw.isInstance(natural(value))) {
            return IMPOSSIBLE;
        }
        return raw == value.getClass() ? 0 : raw == Object.class ? VAGUE + 1 : VAGUE;
    }

    private static int scalarRank(Object value, Class<?> raw) {
        if (value instanceof Long || value instanceof BigInteger) {
            return fits((Number) value, raw) ? FOR_INTEGERS.indexOf(raw) : -1;
        }
        if (value instanceof Double) {
            return FOR_FLOATS.indexOf(raw);
        }
        if (value instanceof String text && text.length() == 1 && (raw == char.class || raw == Character.class)) {
            return raw == char.class ? 1 : 2;
        }
        if (value instanceof String && raw == char[].class) {
            return VAGUE * 2;
        }
        if (value instanceof Path && (raw == File.class || raw == String.class)) {
            return raw == File.class ? VAGUE + 1 : VAGUE + 2;
        }
        return value instanceof Boolean && raw == boolean.class ? 0 : -1;
    }

    private static boolean fits(Number whole, Class<?> raw) {
        if (whole instanceof BigInteger) {
            return raw == BigInteger.class || FOR_FLOATS.contains(raw);
        }
        return FOR_FLOATS.contains(raw) || number(whole, raw).longValue() == whole.longValue();
    }

    /** Only for a value whose cost is not IMPOSSIBLE. */
    static Object convert(Check check, Object value, Type type) {
        Class<?> raw = Generics.raw(type);
        if (raw == Optional.class) {
            return Optional.ofNullable(convert(check, value, Generics.element(type, 0)));
        }
        if (value instanceof Link link) {
            return Containers.convert(check, link, type);
        }
        if (value instanceof Callback callback) {
            return callback.as(check, type);
        }
        if (scalarRank(value, raw) < 0) {
            return natural(value);
        }
        if (value instanceof String text) {
            return raw == char[].class ? text.toCharArray() : (Object) text.charAt(0);
        }
        if (value instanceof Path path) {
            return raw == File.class ? path.toFile() : path.toString();
        }
        return value instanceof Number number ? number(number, raw) : value;
    }

    private static Object natural(Object value) {
        return value instanceof Long whole && whole == whole.intValue() ? (Object) whole.intValue() : value;
    }

    private static Number number(Number value, Class<?> raw) {
        if (raw == int.class || raw == Integer.class) {
            return value.intValue();
        } else if (raw == double.class || raw == Double.class) {
            return value.doubleValue();
        } else if (raw == float.class || raw == Float.class) {
            return value.floatValue();
        } else if (raw == short.class || raw == Short.class) {
            return value.shortValue();
        } else if (raw == byte.class || raw == Byte.class) {
            return value.byteValue();
        } else if (raw == BigInteger.class) {
            return new BigInteger(value.toString());
        }
        return raw == BigDecimal.class ? new BigDecimal(value.toString()) : value;
    }

    static String typeName(Object value) {
        if (value instanceof Link link) {
            return link.container == null ? Names.capitalised(link.kind) : link.container.getClass().getSimpleName();
        }
        if (value instanceof Long whole) {
            return whole == whole.intValue() ? "int" : "long";
        }
        if (value instanceof Double || value instanceof Boolean) {
            return value instanceof Double ? "double" : "boolean";
        }
        return value == null ? "null" : Encoder.nameOf(value.getClass());
    }
}
