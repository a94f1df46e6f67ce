package fairmark.wire;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The wire's ASCII JSON, as null, Boolean, Long, Double, String, List and Map. It reads only the judge's. */
public final class Json {
    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    public static Object parse(String text) {
        return new Json(text).value();
    }

    /** A list that, unlike {@code List.of}, may hold null and may grow. */
    public static List<Object> array(Object... items) {
        List<Object> array = new ArrayList<>(items.length);
        for (Object item : items) {
            array.add(item);
        }
        return array;
    }

    public static Map<String, Object> object(Object... keysAndValues) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            object.put((String) keysAndValues[i], keysAndValues[i + 1]);
        }
        return object;
    }

    @SuppressWarnings("unchecked")
    public static List<Object> asArray(Object value) {
        return value == null ? array() : (List<Object>) value;
    }

    @SuppressWarnings("unchecked")
    public static Map<String, Object> asObject(Object value) {
        return value == null ? object() : (Map<String, Object>) value;
    }

    public static int asInt(Object value) {
        return ((Number) value).intValue();
    }

    public static void write(Object value, StringBuilder out) {
        if (value instanceof String string) {
            quote(string, out);
        } else if (value instanceof List<?> items) {
            out.append('[');
            for (int i = 0; i < items.size(); i++) {
                write(items.get(i), i == 0 ? out : out.append(','));
            }
            out.append(']');
        } else if (value instanceof Map<?, ?> fields) {
            int start = out.append('{').length();
            for (Map.Entry<?, ?> field : fields.entrySet()) {
                quote(field.getKey().toString(), out.length() == start ? out : out.append(','));
                write(field.getValue(), out.append(':'));
            }
            out.append('}');
        } else {
            out.append(value);
        }
    }

    private static void quote(String string, StringBuilder out) {
        out.append('"');
        int copied = 0;
        for (int i = 0; i < string.length(); i++) {
            char letter = string.charAt(i);
            if (letter < ' ' || letter > '~' || letter == '"' || letter == '\\') {
                out.append(string, copied, i).append("\\u").append(Integer.toHexString(0x10000 | letter), 1, 5);
                copied = i + 1;
            }
        }
        out.append(copied == 0 ? string : string.substring(copied)).append('"');
    }

    private Object value() {
        char first = nextToken();
        if (first == '"') {
            return string();
        }
        if (first == '[') {
            List<Object> items = new ArrayList<>();
            for (at++; nextToken() != ']'; ) {
                items.add(value());
            }
            at++;
            return items;
        }
        if (first == '{') {
            Map<String, Object> fields = new LinkedHashMap<>();
            for (at++; nextToken() != '}'; ) {
                fields.put(string(), value());
            }
            at++;
            return fields;
        }
        return word();
    }

    private char nextToken() {
        while (" ,:".indexOf(text.charAt(at)) >= 0) {
            at++;
        }
        return text.charAt(at);
    }

    private Object word() {
        int start = at;
        while (at < text.length() && " ,]}".indexOf(text.charAt(at)) < 0) {
            at++;
        }
        String word = text.substring(start, at);
        if (word.equals("null")) {
            return null;
        }
        if (word.equals("true") || word.equals("false")) {
            return Boolean.valueOf(word);
        }
        for (int i = 0; i < word.length(); i++) {
            if (".eENI".indexOf(word.charAt(i)) >= 0) {
                return Double.valueOf(word);
            }
        }
        return Long.valueOf(word);
    }

    private String string() {
        int end = text.indexOf('"', ++at);
        String plain = text.substring(at, end);
        if (plain.indexOf('\\') < 0) {
            at = end + 1;
            return plain;
        }
        StringBuilder out = new StringBuilder();
        for (char letter = text.charAt(at++); letter != '"'; letter = text.charAt(at++)) {
            out.append(letter == '\\' ? escaped() : letter);
        }
        return out.toString();
    }

    private char escaped() {
        char code = text.charAt(at++);
        if (code == 'u') {
            at += 4;
            return (char) Integer.parseInt(text, at - 4, at, 16);
        }
        int known = "bfnrt".indexOf(code);
        return known < 0 ? code : "\b\f\n\r\t".charAt(known);
    }
}
