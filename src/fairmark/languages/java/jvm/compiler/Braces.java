package fairmark.compiler;

/** Matches braces by reading the text, since the parser's idea of where a faulty block ends is a guess. */
final class Braces {
    private Braces() {}

    /** The position after the brace that closes the one at {@code open}, or -1. */
    static int endOfBlock(String text, int open) {
        int depth = 0;
        for (int at = open; at < text.length(); at = afterToken(text, at)) {
            depth += step(text.charAt(at));
            if (depth == 0) {
                return at + 1;
            }
        }
        return -1;
    }

    static boolean areBalanced(String text) {
        int depth = 0;
        for (int at = 0; at < text.length() && depth >= 0; at = afterToken(text, at)) {
            depth += step(text.charAt(at));
        }
        return depth == 0;
    }

    private static int step(char letter) {
        return letter == '{' ? 1 : letter == '}' ? -1 : 0;
    }

    private static int afterToken(String text, int at) {
        if (text.startsWith("//", at) || text.startsWith("/*", at)) {
            String closer = text.startsWith("//", at) ? "\n" : "*/";
            int found = text.indexOf(closer, at + 2);
            return found < 0 ? text.length() : found + closer.length();
        }
        char first = text.charAt(at);
        if (first != '"' && first != '\'') {
            return at + 1;
        }
        String quote = text.startsWith("\"\"\"", at) ? "\"\"\"" : "" + first;
        for (int end = at + quote.length(); end < text.length(); end += text.charAt(end) == '\\' ? 2 : 1) {
            if (text.startsWith(quote, end)) {
                return end + quote.length();
            }
            if (quote.length() == 1 && text.charAt(end) == '\n') {
                break;
            }
        }
        // A quote that is never closed is the error, and hides nothing.
        return at + 1;
    }
}
