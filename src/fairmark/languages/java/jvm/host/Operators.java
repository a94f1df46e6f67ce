package fairmark.host;

import fairmark.wire.Json;
import java.lang.reflect.Executable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.stream.BaseStream;

/** Python's operators, as the methods that Java programmers write for them. */
final class Operators {
    /** An operator, then the names that its method may have. */
    private static final String[][] METHODS = {
        {"len", "size", "length"}, {"contains", "contains", "containsKey"}, {"getitem", "get"},
        {"setitem", "set", "put"}, {"add", "add", "plus"}, {"sub", "subtract", "minus"},
        {"mul", "multiply", "times"}, {"truediv", "divide"}, {"neg", "negate"}, {"abs", "abs"},
    };

    /** The end of an iterator. Python knows it as StopIteration. */
    static final class Exhausted extends Exception {
        private static final long serialVersionUID = 1L;
    }

    private Operators() {}

    static List<Object> of(Check check, Class<?> type) {
        List<Object> operators = new ArrayList<>();
        if (Throwable.class.isAssignableFrom(type) || type == Object.class) {
            return operators;
        }
        boolean iterable = Iterable.class.isAssignableFrom(type) || BaseStream.class.isAssignableFrom(type);
        // Python would iterate over anything that it can index, and not every `get` ever raises.
        boolean indexable = iterable || Map.class.isAssignableFrom(type);
        for (String[] row : METHODS) {
            addIf((indexable || !row[0].endsWith("item")) && !methodsFor(check, type, row[0]).isEmpty(), operators, row[0]);
        }
        addIf(indexable || Iterator.class.isAssignableFrom(type), operators, "iter");
        addIf(Iterator.class.isAssignableFrom(type), operators, "next");
        addIf(Comparable.class.isAssignableFrom(type), operators, "lt", "le", "gt", "ge");
        addIf(AutoCloseable.class.isAssignableFrom(type), operators, "enter", "exit");
        addIf(type.isHidden() || type.isAnonymousClass(), operators, "call");
        addIf(hasOwnEquals(check, type), operators, "own eq", "own ne");
        return operators;
    }

    private static boolean hasOwnEquals(Check check, Class<?> type) {
        for (Executable method : Reflection.of(check, type).methods("equals")) {
            if (Reflection.isStudents(method.getDeclaringClass())) {
                return true;
            }
        }
        return false;
    }

    private static void addIf(boolean condition, List<Object> operators, Object... more) {
        operators.addAll(condition ? Arrays.asList(more) : List.of());
    }

    private static List<Executable> methodsFor(Check check, Class<?> type, String operator) {
        List<Executable> found = new ArrayList<>();
        for (String[] row : METHODS) {
            for (int i = 1; i < row.length && row[0].equals(operator); i++) {
                found.addAll(Reflection.of(check, type).methods(row[i]));
            }
        }
        return found;
    }

    static Object apply(Check check, String operator, Object target, List<Object> operands) throws Throwable {
        if (target instanceof Class<?> type && type.isEnum() && List.of("iter", "len", "getitem").contains(operator)) {
            return onEnum(operator, type.getEnumConstants(), operands);
        }
        return switch (operator) {
            case "eq", "ne" -> target.equals(Conversion.convert(check, operands.get(0), Object.class)) == operator.equals("eq");
            case "hash" -> target.hashCode();
            case "str", "format" -> target instanceof Throwable error ? Encoder.messageOf(error) : "" + target.toString();
            case "repr" -> "" + target.toString();
            case "bool" -> !isEmpty(check, target);
            case "dir" -> new ArrayList<>(Reflection.of(check, target instanceof Class<?> type ? type : target.getClass()).names(false));
            case "iter" -> iterator(check, target);
            case "next" -> next((Iterator<?>) target);
            case "lt", "le", "gt", "ge" -> holds(operator, (Integer) call(check, target, "compareTo", operands));
            case "enter" -> target;
            case "exit" -> call(check, target, "close", List.of()) != null;
            default -> byMethod(check, operator, target, operands);
        };
    }

    /** As in Python, whatever has a size is false when that is 0. */
    private static boolean isEmpty(Check check, Object target) throws Throwable {
        for (Executable method : Reflection.of(check, target.getClass()).methods("size")) {
            if (method.getParameterCount() == 0) {
                return call(check, target, "size", List.of()) instanceof Integer size && size == 0;
            }
        }
        return false;
    }

    private static Object byMethod(Check check, String operator, Object target, List<Object> operands) throws Throwable {
        List<Executable> methods = methodsFor(check, target.getClass(), operator);
        if (methods.isEmpty() && operator.equals("contains") && target instanceof Iterable<?> items) {
            Object wanted = Conversion.convert(check, operands.get(0), Object.class);
            for (Object item : items) {
                if (item == null ? wanted == null : item.equals(wanted)) {
                    return true;
                }
            }
            return false;
        }
        if (methods.isEmpty()) {
            throw Members.absent(check, target.getClass(), operator, List.of());
        }
        Members.Function function = new Members.Function(methods.get(0).getName(), target.getClass(), target, methods);
        return Calls.call(check, function, operands, List.of());
    }

    private static Object call(Check check, Object target, String method, List<Object> arguments) throws Throwable {
        return ((Encoder.Typed) Calls.call(check, Members.get(check, target, method), arguments, List.of())).value();
    }

    private static Object onEnum(String operator, Object[] members, List<Object> operands) {
        if (!operator.equals("getitem")) {
            return operator.equals("len") ? members.length : Arrays.asList(members).iterator();
        }
        for (Object member : members) {
            if (((Enum<?>) member).name().equals(operands.get(0))) {
                return member;
            }
        }
        throw new NoSuchElementException("" + operands.get(0));
    }

    private static Object iterator(Check check, Object target) throws Throwable {
        if (target instanceof Map<?, ?> map) {
            return map.keySet().iterator();
        }
        return target instanceof Iterator ? target : call(check, target, "iterator", List.of());
    }

    private static Object next(Iterator<?> iterator) throws Exhausted {
        if (!iterator.hasNext()) {
            throw new Exhausted();
        }
        return iterator.next();
    }

    private static boolean holds(String comparison, int order) {
        return order == 0 ? comparison.endsWith("e") : comparison.startsWith("l") == order < 0;
    }

    /** The data in an object whose class is a kind of collection or text. The judge compares that itself. */
    static Link plain(Object target) {
        if (target instanceof Map<?, ?> map) {
            return Link.tuple(Json.array(new LinkedHashMap<>(map)));
        }
        if (target instanceof Collection<?> items) {
            return Link.tuple(Json.array(items instanceof Set ? new LinkedHashSet<>(items) : new ArrayList<>(items)));
        }
        return Link.tuple(target instanceof CharSequence ? Json.array(target.toString()) : List.of());
    }
}
