package fairmark.host;

import java.io.Flushable;
import java.io.IOError;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Takes the place of java.io.Console, which the JDK gives only to a program on a real terminal. */
public final class Terminal implements Flushable {
    /** It takes a line at a time from the input, so it shares that well with a Scanner. */
    private final Reader reader = new InputStreamReader(Streams.standardInput(), StandardCharsets.UTF_8);
    private final PrintWriter writer = Host.instance().streams.standardOutput();

    /** Under a test there is none, as under any test runner. */
    public static Terminal console() {
        return Host.instance().runsProgram() ? Host.instance().check().terminal() : null;
    }

    public Reader reader() {
        return reader;
    }

    public PrintWriter writer() {
        return writer;
    }

    public Charset charset() {
        return StandardCharsets.UTF_8;
    }

    public boolean isTerminal() {
        return true;
    }

    @Override
    public void flush() {
        writer.flush();
    }

    public Terminal format(String format, Object... arguments) {
        return format(Locale.getDefault(Locale.Category.FORMAT), format, arguments);
    }

    public Terminal format(Locale locale, String format, Object... arguments) {
        writer.format(locale, format, arguments);
        return this;
    }

    public Terminal printf(String format, Object... arguments) {
        return format(format, arguments);
    }

    public Terminal printf(Locale locale, String format, Object... arguments) {
        return format(locale, format, arguments);
    }

    public String readLine() {
        StringBuilder line = new StringBuilder();
        try {
            int letter = reader.read();
            for (; letter >= 0 && letter != '\n'; letter = reader.read()) {
                line.append(letter == '\r' ? "" : (char) letter);
            }
            return letter < 0 && line.isEmpty() ? null : line.toString();
        } catch (IOException closed) {
            throw new IOError(closed);
        }
    }

    public String readLine(String format, Object... arguments) {
        return format(format, arguments).readLine();
    }

    public String readLine(Locale locale, String format, Object... arguments) {
        return format(locale, format, arguments).readLine();
    }

    public char[] readPassword() {
        String line = readLine();
        return line == null ? null : line.toCharArray();
    }

    public char[] readPassword(String format, Object... arguments) {
        return format(format, arguments).readPassword();
    }

    public char[] readPassword(Locale locale, String format, Object... arguments) {
        return format(locale, format, arguments).readPassword();
    }
}
