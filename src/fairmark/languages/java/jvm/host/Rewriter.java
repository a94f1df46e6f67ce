package fairmark.host;

import fairmark.wire.ClassFile;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Points a class that is being loaded at our stand-ins for parts of the JDK. No instruction or line moves. */
final class Rewriter {
    private static final String HERE = "fairmark/host/";
    private static final int INVOKE_VIRTUAL = 182, INVOKE_STATIC = 184, NEW = 187;
    private static final int VIRTUAL_HANDLE = 5, STATIC_HANDLE = 6;

    /** For each method, the class of ours that has a static one of that name. */
    private static final Map<String, String> STAND_INS = Map.of(
            "java/lang/System.exit(I)V", "Exit",
            "java/lang/System.console()Ljava/io/Console;", "Terminal",
            "java/lang/Math.random()D", "Chance",
            "java/lang/StrictMath.random()D", "Chance",
            "java/util/Collections.shuffle(Ljava/util/List;)V", "Chance",
            "java/util/UUID.randomUUID()Ljava/util/UUID;", "Chance",
            "java/util/random/RandomGenerator.getDefault()Ljava/util/random/RandomGenerator;", "Chance",
            "java/lang/System.currentTimeMillis()J", "Clock",
            "java/lang/System.nanoTime()J", "Clock",
            "java/lang/Thread.sleep(J)V", "Clock");
    private static final String UNIT_SLEEP = "java/util/concurrent/TimeUnit.sleep(J)V";
    private static final Map<String, String> SUBCLASSES =
            Map.of("java/util/Random", HERE + "Chance$Seeded", "java/security/SecureRandom", HERE + "Chance$Secure");
    /** These can have no subclass, so another class takes their place altogether. */
    private static final Map<String, String> REPLACED =
            Map.of("java/io/Console", HERE + "Terminal", "java/util/concurrent/ThreadLocalRandom", HERE + "Chance$Seeded");

    private final ClassFile file;
    private final Guard guard;
    private final Map<String, String> renamed = new HashMap<>(REPLACED);
    private final Set<Integer> madeStatic = new HashSet<>();
    private final Map<String, Integer> subclasses = new HashMap<>();

    /** {@code guard} is null for code that may reach anything. */
    Rewriter(byte[] original, Guard guard) {
        this.file = new ClassFile(original);
        this.guard = guard;
    }

    byte[] rewritten() {
        for (int index = 1; index < file.constants(); index++) {
            if (file.tag(index) >= ClassFile.FIELD && file.tag(index) <= ClassFile.INTERFACE_METHOD) {
                rewriteMember(index);
            }
        }
        if (!madeStatic.isEmpty() || !subclasses.isEmpty()) {
            rewriteUses();
        }
        for (Map.Entry<String, String> names : renamed.entrySet()) {
            file.rename(names.getKey(), names.getValue());
        }
        return file.toBytes();
    }

    private void rewriteMember(int index) {
        String owner = file.owner(index);
        String name = file.name(index);
        String descriptor = file.descriptor(index);
        if (guard != null && guard.bars(owner, name)) {
            renamed.put(owner, Guard.BARRED + owner);
        }
        if (!owner.startsWith("java/")) {
            return;
        }
        String method = owner + "." + name + descriptor;
        if (STAND_INS.containsKey(method)) {
            // The descriptor is written anew, so it must have Terminal's name already.
            file.redirect(index, HERE + STAND_INS.get(method), descriptor.replace("java/io/Console", HERE + "Terminal"));
        } else if (method.equals(UNIT_SLEEP) || guard != null && Guard.watches(owner, name)) {
            file.redirect(index, HERE + (name.equals("sleep") ? "Clock" : "Guard"), "(L" + owner + ";" + descriptor.substring(1));
            madeStatic.add(index);
        } else if (name.equals("<init>") && SUBCLASSES.containsKey(owner) && !owner.equals(file.parent())) {
            file.redirect(index, SUBCLASSES.get(owner), descriptor);
            subclasses.put(owner, file.addClass(SUBCLASSES.get(owner)));
        }
    }

    private void rewriteUses() {
        for (int at : file.instructions()) {
            int opcode = file.bytes[at] & 0xFF;
            if (opcode == INVOKE_VIRTUAL && madeStatic.contains(file.number(at + 1))) {
                file.bytes[at] = (byte) INVOKE_STATIC;
            } else if (opcode == NEW && subclasses.containsKey(file.className(file.number(at + 1)))) {
                file.put(at + 1, subclasses.get(file.className(file.number(at + 1))));
            }
        }
        for (int index = 1; index < file.constants(); index++) {
            int at = file.place(index);
            if (file.tag(index) == ClassFile.HANDLE && file.bytes[at + 1] == VIRTUAL_HANDLE && madeStatic.contains(file.number(at + 2))) {
                file.bytes[at + 1] = STATIC_HANDLE;
            }
        }
    }
}
