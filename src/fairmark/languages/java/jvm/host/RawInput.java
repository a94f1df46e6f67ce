package fairmark.host;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** What {@code new FileInputStream(FileDescriptor.in)} is compiled as, since the real one is the wire. */
public final class RawInput extends FileInputStream {
    private final InputStream input = Streams.standardInput();

    public RawInput() {
        super(new FileDescriptor());
    }

    @Override
    public int read() throws IOException {
        return input.read();
    }

    @Override
    public int read(byte[] buffer) throws IOException {
        return input.read(buffer);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        return input.read(buffer, offset, length);
    }

    @Override
    public byte[] readAllBytes() throws IOException {
        return input.readAllBytes();
    }

    @Override
    public byte[] readNBytes(int length) throws IOException {
        return input.readNBytes(length);
    }

    @Override
    public long transferTo(OutputStream out) throws IOException {
        return input.transferTo(out);
    }

    @Override
    public long skip(long count) throws IOException {
        return input.skip(count);
    }

    @Override
    public int available() throws IOException {
        return input.available();
    }
}
