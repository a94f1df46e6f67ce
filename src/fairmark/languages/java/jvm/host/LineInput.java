package fairmark.host;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;

/**
 * System.in as a terminal gives it, a line for each read. A Scanner then buffers only the line that it needs, so
 * a program may open a new one on every turn.
 */
final class LineInput extends InputStream {
    private final Host host;
    private byte[] data = new byte[0];
    private int at;
    /** Whether {@code data} is all the input. If not, the judge is asked for each line. */
    private boolean complete;
    private boolean closed;
    private Boolean polls;
    private final Set<Integer> answeredPrompts = new HashSet<>();
    private Integer unansweredPrompt;

    LineInput(Host host) {
        this.host = host;
    }

    void feed(byte[] all) {
        data = all;
        at = 0;
        complete = true;
    }

    @Override
    public synchronized int read() throws IOException {
        return hasMore() ? data[at++] & 0xFF : -1;
    }

    @Override
    public synchronized int read(byte[] buffer, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, buffer.length);
        if (length == 0 || !hasMore()) {
            return length == 0 ? 0 : -1;
        }
        int size = 0;
        do {
            buffer[offset + size++] = data[at++];
        } while (size < length && at < data.length && data[at - 1] != '\n');
        return size;
    }

    /** A reader that asks in order to read ahead is told nothing. The student's own code is told the truth. */
    @Override
    public int available() {
        if (polls == null) {
            polls = host.check().submission.mentions("ready") || host.check().submission.mentions("available");
        }
        return polls && !isReadingAhead() ? data.length - at : 0;
    }

    private static boolean isReadingAhead() {
        StackTraceElement[] stack = new Throwable().getStackTrace();
        for (int i = 2; i < stack.length && "java.base".equals(stack[i].getModuleName()); i++) {
            if (stack[i].getMethodName().equals("read")) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void close() {
        closed = true;
    }

    /** Whether the program's last words were a prompt of their own, for which no input was left. */
    synchronized boolean endedOnAPause() {
        return unansweredPrompt != null && unansweredPrompt == host.streams.prompt && !answeredPrompts.contains(unansweredPrompt);
    }

    private boolean hasMore() throws IOException {
        Exit.haltIfPending();
        if (closed) {
            throw new IOException("Stream closed");
        }
        if (at == data.length && !complete) {
            try {
                long asked = System.nanoTime();
                data = (byte[]) host.ask("read");
                host.check().clock.leaveOut(System.nanoTime() - asked);
                at = 0;
            } catch (Error | RuntimeException unchecked) {
                throw unchecked;
            } catch (Throwable checked) {
                throw new IOException(checked);
            }
        }
        if (at == data.length) {
            unansweredPrompt = host.streams.prompt;
        } else if (at == 0 || data[at - 1] == '\n') {
            answeredPrompts.add(host.streams.prompt);
        }
        return at < data.length;
    }
}
