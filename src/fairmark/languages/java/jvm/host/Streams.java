package fairmark.host;

import fairmark.wire.Channel;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** Keeps the wire apart from the student's System.in, System.out and System.err. */
final class Streams {
    /** Set for a submission that uses FileDescriptor, whose constants must then stop leading to the wire. */
    private static final boolean GUARD_DESCRIPTORS = Boolean.getBoolean("fairmark.descriptors");
    private static final int PROMPT_BYTES = 80;

    final Channel wire;
    LineInput input;
    /** A hash of the last words on stdout, which tells one prompt from another. */
    volatile int prompt;
    private final Host host;
    private final OutputStream stdout;
    private final OutputStream stderr = new FileOutputStream(FileDescriptor.err);

    Streams(Host host) throws IOException, ReflectiveOperationException {
        this.host = host;
        FileDescriptor incoming = takeOver(FileDescriptor.in, new FileDescriptor());
        FileDescriptor outgoing = incoming;
        String capture = System.getenv("FAIRMARK_STDOUT");
        if (capture == null) {
            stdout = new FileOutputStream(FileDescriptor.out);
        } else {
            // No sandbox: the wire is a pair of pipes, and the second one is our stdout.
            FileOutputStream file = new FileOutputStream(capture, true);
            outgoing = takeOver(FileDescriptor.out, file.getFD());
            stdout = file;
        }
        wire = new Channel(new FileInputStream(incoming), new FileOutputStream(outgoing));
    }

    /** Returns a descriptor for what {@code standard} was, and points that at {@code substitute}. */
    private static FileDescriptor takeOver(FileDescriptor standard, FileDescriptor substitute)
            throws ReflectiveOperationException {
        if (!GUARD_DESCRIPTORS) {
            return standard;
        }
        FileDescriptor taken = new FileDescriptor();
        for (String name : new String[] {"fd", "handle", "append"}) {
            Field field = FileDescriptor.class.getDeclaredField(name);
            field.setAccessible(true);
            field.set(taken, field.get(standard));
            field.set(standard, field.get(substitute));
        }
        return taken;
    }

    /** Even if System.in has been replaced. There is no host when a reference is played. */
    static InputStream standardInput() {
        return Host.instance() == null ? System.in : Host.instance().streams.input;
    }

    /** New streams, since the last check may have replaced or closed its own. */
    void connect() {
        input = new LineInput(host);
        System.setIn(input);
        System.setOut(new PrintStream(new Unclosable(stdout), true, StandardCharsets.UTF_8));
        System.setErr(new PrintStream(new Unclosable(stderr), true, StandardCharsets.UTF_8));
    }

    /** Even if System.out has been replaced. */
    PrintWriter standardOutput() {
        return new PrintWriter(new OutputStreamWriter(new Unclosable(stdout), StandardCharsets.UTF_8), true);
    }

    private final class Unclosable extends OutputStream {
        private final OutputStream file;

        Unclosable(OutputStream file) {
            this.file = file;
        }

        @Override
        public void write(int value) throws IOException {
            Exit.haltIfPending();
            file.write(value);
        }

        @Override
        public void write(byte[] data, int offset, int length) throws IOException {
            Exit.haltIfPending();
            file.write(data, offset, length);
            if (file == stdout && length > 1) {
                prompt = ByteBuffer.wrap(data, offset, Math.min(length, PROMPT_BYTES)).hashCode();
            }
        }
    }
}
