package fairmark.host;

import fairmark.wire.ClassFile;
import fairmark.wire.Json;
import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Defines the student's classes afresh for one check, so that every static field starts anew. */
final class Loader extends ClassLoader {
    /** Asking the parent in vain is slow, and its answer never changes. */
    private static final Set<String> UNKNOWN_TO_PARENT = ConcurrentHashMap.newKeySet();

    volatile boolean reachesFar;
    private final Map<String, byte[]> code;
    private final Check check;
    private final Submission submission;
    private final Set<String> instructorsNames = new HashSet<>();

    Loader(Check check) {
        super(Loader.class.getClassLoader());
        this.check = check;
        submission = check.submission;
        code = new HashMap<>(submission.code);
    }

    /** The instructor's classes share this loader, so that they can reach package-private members. */
    void add(Map<String, byte[]> instructors) {
        code.putAll(instructors);
        instructorsNames.addAll(instructors.keySet());
        for (String name : instructors.keySet()) {
            setClassAssertionStatus(name, true);
        }
    }

    /** The instructor's code was compiled as if these classes were. */
    void makePublic(List<Object> names) {
        for (Object name : names) {
            code.put((String) name, ClassFile.madePublic(code.get(name)));
        }
    }

    boolean isInstructors(String className) {
        return instructorsNames.contains(className);
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!UNKNOWN_TO_PARENT.contains(name)) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded == null ? findClass(name) : loaded;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (check.guard != null && name.replace('.', '/').startsWith(Guard.BARRED)) {
            throw check.guard.refuse(name.substring(Guard.BARRED.length()));
        }
        if (!code.containsKey(name)) {
            throw new ClassNotFoundException(name);
        }
        UNKNOWN_TO_PARENT.add(name);
        if (!reachesFar && submission.farReaching.contains(name)) {
            reachesFar = true;
            Host.instance().renounce();
        }
        byte[] bytes = isInstructors(name) ? new Rewriter(code.get(name), null).rewritten() : studentsClass(name);
        return defineClass(name, bytes, 0, bytes.length);
    }

    /** It is rewritten once for each set of rules. A guard that refuses nothing must see it to note what it reaches. */
    private byte[] studentsClass(String name) {
        Guard guard = check.guard;
        byte[] original = code.get(name);
        if (guard != null && guard.isFree) {
            return new Rewriter(original, guard).rewritten();
        }
        List<Object> key = Json.array(name, original == submission.code.get(name), guard == null ? null : Set.copyOf(guard.reached));
        byte[] bytes = submission.rewritten.get(key);
        if (bytes == null) {
            submission.rewritten.put(key, bytes = new Rewriter(original, guard).rewritten());
        }
        return bytes;
    }

    @Override
    protected URL findResource(String name) {
        // A student's file must not configure JUnit.
        if (name.equals("junit-platform.properties")) {
            return null;
        }
        for (Object folder : submission.resourceFolders) {
            File file = new File(folder + name);
            try {
                if (file.exists()) {
                    return file.toURI().toURL();
                }
            } catch (MalformedURLException impossible) {
                throw new IllegalStateException(impossible);
            }
        }
        return null;
    }
}
