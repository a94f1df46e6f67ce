package fairmark.host;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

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
        return at < data.length;
    }
}
