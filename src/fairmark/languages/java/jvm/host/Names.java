package fairmark.host;

import java.util.Locale;

/** Python's spelling of names, and Java's. */
final class Names {
    private Names() {}

    /** {@code to_json} matches {@code toJson} and {@code toJSON}, but not {@code tojson}. */
    static boolean match(String wanted, String declared) {
        return wanted.equals(declared) || joins(wanted, declared) || joins(declared, wanted);
    }

    private static boolean joins(String snake, String camel) {
        if (snake.indexOf('_') < 0 || !Character.isLowerCase(snake.charAt(0)) || camel.charAt(0) != snake.charAt(0)) {
            return false;
        }
        int at = 0;
        for (int i = 0; i < snake.length(); i++) {
            if (snake.charAt(i) == '_') {
                continue;
            }
            boolean startsWord = i > 0 && snake.charAt(i - 1) == '_';
            if (!camel.regionMatches(true, at, snake, i, 1) || startsWord && Character.isLowerCase(camel.charAt(at))) {
                return false;
            }
            at++;
        }
        return at == camel.length();
    }

    static String camel(String name) {
        if (!Character.isLowerCase(name.charAt(0))) {
            return name;
        }
        StringBuilder joined = new StringBuilder();
        for (String word : name.split("_")) {
            joined.append(joined.length() == 0 ? word : capitalised(word));
        }
        return joined.toString();
    }

    static String snake(String name) {
        StringBuilder spelt = new StringBuilder();
        for (char letter : name.toCharArray()) {
            spelt.append(Character.isUpperCase(letter) ? "_" : "").append(Character.toLowerCase(letter));
        }
        return spelt.toString();
    }

    static String capitalised(String word) {
        return word.isEmpty() ? word : Character.toUpperCase(word.charAt(0)) + word.substring(1);
    }

    static String folded(String name) {
        return name.replace("_", "").toLowerCase(Locale.ROOT);
    }

    static String simple(String binaryName) {
        return binaryName.substring(Math.max(binaryName.lastIndexOf('.'), binaryName.lastIndexOf('$')) + 1);
    }

    static String parent(String dotted) {
        return dotted.substring(0, Math.max(0, dotted.lastIndexOf('.')));
    }
}
