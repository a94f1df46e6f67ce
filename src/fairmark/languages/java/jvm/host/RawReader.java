package fairmark.host;

import java.io.FileDescriptor;
import java.io.FileReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.CharBuffer;

/** What {@code new FileReader(FileDescriptor.in)} is compiled as. */
public final class RawReader extends FileReader {
    private final Reader input = new InputStreamReader(Streams.standardInput());

    public RawReader() {
        super(new FileDescriptor());
    }

    @Override
    public int read() throws IOException {
        return input.read();
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        return input.read(buffer, offset, length);
    }

    @Override
    public int read(CharBuffer buffer) throws IOException {
        return input.read(buffer);
    }

    @Override
    public boolean ready() throws IOException {
        return input.ready();
    }
}
