package fairmark.host;

import fairmark.wire.Json;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;

/** The JDK's values and exceptions that have a counterpart in Python. */
final class PlainValues {
    private static final int NANOS_PER_MICRO = 1000;

    private PlainValues() {}

    static List<String> pythonBases(Class<?> type) {
        return switch (type.getName()) {
            case "java.lang.Throwable" -> List.of("Exception");
            case "java.lang.IllegalArgumentException" -> List.of("ValueError");
            case "java.lang.NullPointerException", "java.lang.ClassCastException", "java.lang.InstantiationException" ->
                    List.of("TypeError");
            case "java.lang.IndexOutOfBoundsException", "java.util.EmptyStackException" -> List.of("IndexError");
            case "java.util.NoSuchElementException" -> List.of("KeyError", "IndexError");
            case "java.lang.ArithmeticException" -> List.of("ZeroDivisionError");
            case "java.lang.IllegalStateException" -> List.of("RuntimeError");
            case "java.lang.UnsupportedOperationException" -> List.of("NotImplementedError");
            case "java.lang.IllegalAccessException" -> List.of("AttributeError");
            case "java.lang.StackOverflowError" -> List.of("RecursionError");
            case "java.lang.AssertionError" -> List.of("AssertionError");
            case "java.io.IOException", "java.io.UncheckedIOException" -> List.of("OSError");
            case "java.io.FileNotFoundException", "java.nio.file.NoSuchFileException" -> List.of("FileNotFoundError");
            default -> type == Operators.Exhausted.class ? List.of("StopIteration") : List.of();
        };
    }

    /** For an exception that a test's callback raised. */
    static Throwable exception(String pythonName, String message) {
        return switch (pythonName) {
            case "ValueError" -> new IllegalArgumentException(message);
            case "IndexError" -> new IndexOutOfBoundsException(message);
            case "KeyError", "StopIteration" -> new NoSuchElementException(message);
            case "ZeroDivisionError" -> new ArithmeticException(message);
            case "RuntimeError" -> new IllegalStateException(message);
            case "NotImplementedError" -> new UnsupportedOperationException(message);
            case "AssertionError" -> new AssertionError(message);
            default -> new RuntimeException(message);
        };
    }

    static Object build(String type, List<Object> parts) {
        int[] n = new int[parts.size()];
        for (int i = 0; i < n.length; i++) {
            n[i] = parts.get(i) instanceof Long whole ? whole.intValue() : 0;
        }
        if (type.endsWith("time") && parts.get(n.length - 1) != null) {
            throw Refusal.unsupported("a time with a time zone");
        }
        return switch (type) {
            case "Decimal" -> new BigDecimal((String) parts.get(0));
            case "UUID" -> UUID.fromString((String) parts.get(0));
            case "PosixPath", "WindowsPath", "PurePosixPath", "PureWindowsPath" -> Path.of((String) parts.get(0));
            case "date" -> LocalDate.of(n[0], n[1], n[2]);
            case "time" -> LocalTime.of(n[0], n[1], n[2], n[3] * NANOS_PER_MICRO);
            case "datetime" -> LocalDateTime.of(n[0], n[1], n[2], n[3], n[4], n[5], n[6] * NANOS_PER_MICRO);
            case "range" -> range(n[0], n[1], n[2]);
            default -> throw Refusal.unsupported(type);
        };
    }

    private static Link range(long start, long stop, long step) {
        List<Object> items = new ArrayList<>();
        for (long item = start; step > 0 ? item < stop : item > stop; item += step) {
            items.add(item);
        }
        return Link.tuple(items);
    }

    /** Returns {@code value} itself if it has no counterpart. */
    static Object encode(Object value) {
        if (value instanceof BigDecimal || value instanceof UUID) {
            return tree(value instanceof UUID ? "UUID" : "Decimal", value.toString());
        } else if (value instanceof LocalDate date) {
            return tree("date", date.getYear(), date.getMonthValue(), date.getDayOfMonth());
        } else if (value instanceof LocalTime time) {
            return tree("time", time.getHour(), time.getMinute(), time.getSecond(), time.getNano() / NANOS_PER_MICRO);
        } else if (value instanceof LocalDateTime at) {
            return tree("datetime", at.getYear(), at.getMonthValue(), at.getDayOfMonth(),
                    at.getHour(), at.getMinute(), at.getSecond(), at.getNano() / NANOS_PER_MICRO);
        } else if (value instanceof OptionalInt optional) {
            return optional.isPresent() ? optional.getAsInt() : null;
        } else if (value instanceof OptionalLong optional) {
            return optional.isPresent() ? optional.getAsLong() : null;
        } else if (value instanceof OptionalDouble optional) {
            return optional.isPresent() ? optional.getAsDouble() : null;
        }
        return value;
    }

    private static Object tree(String type, Object... parts) {
        return Json.array("value", type, Json.array(parts));
    }
}
