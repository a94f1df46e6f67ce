package fairmark.compiler;

import java.util.Locale;
import javax.tools.Diagnostic;

/** One of javac's errors. {@code symbol} is the name that it could not find, if that is the error. */
record Complaint(Unit unit, String code, String message, int position, int line, int column, String symbol) {
    static Complaint of(Unit unit, Diagnostic<?> error) {
        String code = error.getCode().replace("compiler.err.", "");
        int position = (int) Math.min(Math.max(0, error.getPosition()), unit.text.length());
        int column = position - unit.text.lastIndexOf('\n', position - 1) - 1;
        boolean unresolved = code.startsWith("cant.resolve") || code.equals("doesnt.exist");
        String symbol = unresolved ? nameAt(unit.text, position) : "";
        int line = (int) Math.max(1, error.getLineNumber());
        return new Complaint(unit, code, error.getMessage(Locale.ROOT), position, line, column, symbol);
    }

    private static String nameAt(String text, int position) {
        int start = text.startsWith(".", position) ? position + 1 : position;
        int end = start;
        while (end < text.length() && Character.isJavaIdentifierPart(text.charAt(end))) {
            end++;
        }
        return text.substring(start, end);
    }
}
