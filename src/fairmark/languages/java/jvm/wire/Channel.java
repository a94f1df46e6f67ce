package fairmark.wire;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** Length-prefixed frames of JSON. When the other side has gone, this process has no more purpose and ends. */
public final class Channel {
    private static final int HEAD = 4;

    private final InputStream in;
    private final OutputStream out;

    public Channel(InputStream in, OutputStream out) {
        // Unbuffered, so that no field keeps a copy of a request.
        this.in = in;
        this.out = out;
    }

    public Map<String, Object> receive() {
        int size = 0;
        for (byte part : read(HEAD)) {
            size = size << 8 | part & 0xFF;
        }
        return Json.asObject(Json.parse(new String(read(size), StandardCharsets.ISO_8859_1)));
    }

    public synchronized void send(Map<String, Object> message) {
        StringBuilder text = new StringBuilder(256).append("HEAD");
        Json.write(message, text);
        byte[] frame = text.toString().getBytes(StandardCharsets.ISO_8859_1);
        for (int i = 0; i < HEAD; i++) {
            frame[i] = (byte) (frame.length - HEAD >>> 8 * (HEAD - 1 - i));
        }
        try {
            out.write(frame);
        } catch (IOException closed) {
            Runtime.getRuntime().halt(0);
        }
    }

    private byte[] read(int size) {
        byte[] data = new byte[size];
        try {
            if (in.readNBytes(data, 0, size) < size) {
                Runtime.getRuntime().halt(0);
            }
        } catch (IOException closed) {
            Runtime.getRuntime().halt(0);
        }
        return data;
    }
}
