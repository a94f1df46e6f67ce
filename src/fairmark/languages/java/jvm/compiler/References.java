package fairmark.compiler;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads from a class file's constant pool the classes that its code refers to. */
final class References {
    private static final int TEXT = 1, LONG = 5, DOUBLE = 6, CLASS = 7;
    /** The size of every other kind of entry, by its tag (JVM specification, 4.4). */
    private static final int[] SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    /** A class in a signature or an annotation, or in a text such as JUnit's {@code "pkg.Type#method"}. */
    private static final Pattern MENTION = Pattern.compile("L([\\p{L}\\d_$/]++)[;<]|^([\\p{L}\\d_$.]++)#");

    private References() {}

    /** JUnit finds classes by reflection too, so for tests {@code mentioned} adds those that are only named. */
    static List<String> of(byte[] classFile, boolean mentioned) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(classFile));
        in.skipBytes(8);
        String[] texts = new String[in.readUnsignedShort()];
        List<Integer> classes = new ArrayList<>();
        for (int index = 1; index < texts.length; index++) {
            int tag = in.readUnsignedByte();
            if (tag == TEXT) {
                texts[index] = in.readUTF();
            } else if (tag == CLASS) {
                classes.add(in.readUnsignedShort());
            } else {
                in.skipBytes(SIZES[tag]);
                index += tag == LONG || tag == DOUBLE ? 1 : 0;
            }
        }
        List<String> names = new ArrayList<>();
        for (int index : classes) {
            if (!texts[index].startsWith("[")) {
                names.add(texts[index].replace('/', '.'));
            }
        }
        if (mentioned) {
            addMentions(texts, names);
        }
        return names;
    }

    private static void addMentions(String[] texts, List<String> names) {
        for (String text : texts) {
            if (text != null && (text.indexOf(';') > 0 || text.indexOf('#') > 0)) {
                for (Matcher found = MENTION.matcher(text); found.find(); ) {
                    String name = found.group(found.group(1) == null ? 2 : 1).replace('/', '.');
                    if (!names.contains(name)) {
                        names.add(name);
                    }
                }
            }
        }
    }
}
