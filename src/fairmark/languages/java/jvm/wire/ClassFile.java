package fairmark.wire;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** A class file that javac wrote, open to edits that move no instruction (JVM specification, chapter 4). */
public final class ClassFile {
    public static final int TEXT = 1, CLASS = 7, FIELD = 9, METHOD = 10, INTERFACE_METHOD = 11, HANDLE = 15;
    private static final int LONG = 5, DOUBLE = 6, NAME_AND_TYPE = 12, POOL = 10, PUBLIC = 1;
    /** The size of every kind of constant but a text, by its tag. */
    private static final int[] SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    private static final int TABLE_SWITCH = 170, LOOKUP_SWITCH = 171, WIDE = 196, INCREMENT = 132;
    /** The length of each instruction, by its opcode, 50 to a row. */
    private static final String LENGTHS = "11111111111111112323322222111111111111111111111111"
            + "11112222211111111111111111111111111111111111111111"
            + "11111111111111111111111111111111311111111111111111"
            + "11133333333333333332001111113333333553231133110433"
            + "55";

    public final byte[] bytes;
    /** Where each constant's tag is; 0 for an index that holds none. */
    private final int[] places;
    /** Byte for byte, whatever their encoding. */
    private final String[] texts;
    private final int afterPool;
    private final ByteArrayOutputStream added = new ByteArrayOutputStream();
    private int count;

    public ClassFile(byte[] original) {
        bytes = original.clone();
        count = number(POOL - 2);
        places = new int[count];
        texts = new String[count];
        int at = POOL;
        for (int index = 1; index < count; index++) {
            int tag = bytes[at];
            places[index] = at;
            if (tag == TEXT) {
                texts[index] = new String(bytes, at + 3, number(at + 1), StandardCharsets.ISO_8859_1);
            }
            at += tag == TEXT ? 3 + number(at + 1) : 1 + SIZES[tag];
            index += tag == LONG || tag == DOUBLE ? 1 : 0;
        }
        afterPool = at;
    }

    public static byte[] madePublic(byte[] original) {
        ClassFile file = new ClassFile(original);
        file.bytes[file.afterPool + 1] |= PUBLIC;
        return file.bytes;
    }

    /** One more than the last index of an original constant. */
    public int constants() {
        return places.length;
    }

    public int place(int index) {
        return places[index];
    }

    public int tag(int index) {
        return places[index] == 0 ? 0 : bytes[places[index]];
    }

    public String text(int index) {
        return texts[index];
    }

    public String className(int index) {
        return texts[number(places[index] + 1)];
    }

    public String parent() {
        return className(number(afterPool + 4));
    }

    public String owner(int member) {
        return className(number(places[member] + 1));
    }

    public String name(int member) {
        return texts[number(places[number(places[member] + 3)] + 1)];
    }

    public String descriptor(int member) {
        return texts[number(places[number(places[member] + 3)] + 3)];
    }

    /** Makes a constant that names a method name the one of the same name in another class. */
    public void redirect(int member, String owner, String descriptor) {
        int name = number(places[number(places[member] + 3)] + 1);
        bytes[places[member]] = METHOD;
        put(places[member] + 1, addClass(owner));
        put(places[member] + 3, add(NAME_AND_TYPE, name, addText(descriptor)));
    }

    public int addClass(String name) {
        return add(CLASS, addText(name));
    }

    /** Wherever the original constants name the class, in a signature too. */
    public void rename(String name, String other) {
        for (int index = 1; index < texts.length; index++) {
            if (texts[index] != null && texts[index].contains(name)) {
                texts[index] = texts[index].equals(name) ? other : texts[index].replace("L" + name + ";", "L" + other + ";");
            }
        }
    }

    /** Where each instruction of each method starts. */
    public List<Integer> instructions() {
        List<Integer> starts = new ArrayList<>();
        int at = afterPool + 8 + 2 * number(afterPool + 6);
        for (int fieldsThenMethods = 0; fieldsThenMethods < 2; fieldsThenMethods++) {
            int members = number(at);
            for (at += 2; members > 0; members--) {
                int attributes = number(at + 6);
                for (at += 8; attributes > 0; attributes--, at += 6 + wide(at + 2)) {
                    int code = at + 14;
                    int end = texts[number(at)].equals("Code") ? code + wide(code - 4) : code;
                    for (int next = code; next < end; next += length(next, code)) {
                        starts.add(next);
                    }
                }
            }
        }
        return starts;
    }

    private int length(int at, int code) {
        int padded = 4 - (at - code) % 4;
        return switch (bytes[at] & 0xFF) {
            case TABLE_SWITCH -> padded + 12 + 4 * (wide(at + padded + 8) - wide(at + padded + 4) + 1);
            case LOOKUP_SWITCH -> padded + 8 + 8 * wide(at + padded + 4);
            case WIDE -> (bytes[at + 1] & 0xFF) == INCREMENT ? 6 : 4;
            default -> LENGTHS.charAt(bytes[at] & 0xFF) - '0';
        };
    }

    public byte[] toBytes() {
        ByteArrayOutputStream out = new ByteArrayOutputStream(bytes.length + added.size());
        put(POOL - 2, count);
        out.write(bytes, 0, POOL);
        for (int index = 1; index < places.length; index++) {
            if (texts[index] != null) {
                write(out, texts[index]);
            } else if (places[index] != 0) {
                out.write(bytes, places[index], 1 + SIZES[tag(index)]);
            }
        }
        out.writeBytes(added.toByteArray());
        out.write(bytes, afterPool, bytes.length - afterPool);
        return out.toByteArray();
    }

    public int number(int at) {
        return (bytes[at] & 0xFF) << 8 | bytes[at + 1] & 0xFF;
    }

    public void put(int at, int number) {
        bytes[at] = (byte) (number >> 8);
        bytes[at + 1] = (byte) number;
    }

    private int wide(int at) {
        return number(at) << 16 | number(at + 2);
    }

    private int addText(String text) {
        write(added, text);
        return count++;
    }

    private int add(int tag, int... numbers) {
        write(added, tag, numbers);
        return count++;
    }

    private static void write(ByteArrayOutputStream out, String text) {
        write(out, TEXT, text.length());
        out.writeBytes(text.getBytes(StandardCharsets.ISO_8859_1));
    }

    private static void write(ByteArrayOutputStream out, int tag, int... numbers) {
        out.write(tag);
        for (int number : numbers) {
            out.write(number >> 8);
            out.write(number);
        }
    }
}
