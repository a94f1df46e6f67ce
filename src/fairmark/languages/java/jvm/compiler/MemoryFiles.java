package fairmark.compiler;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.JavaFileObject.Kind;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardLocation;

/** Adds classes held in memory to the end of the class path, and keeps what javac writes. */
final class MemoryFiles extends ForwardingJavaFileManager<JavaFileManager> {
    final List<ClassFile> written = new ArrayList<>();
    private final Map<String, List<ClassFile>> packages = new HashMap<>();

    MemoryFiles(JavaFileManager disk, Map<String, byte[]> library) {
        super(disk);
        library.forEach((name, bytes) -> {
            ClassFile file = new ClassFile(name, null);
            file.bytes.writeBytes(bytes);
            String parent = name.substring(0, Math.max(0, name.lastIndexOf('.')));
            packages.computeIfAbsent(parent, absent -> new ArrayList<>()).add(file);
        });
    }

    @Override
    public Iterable<JavaFileObject> list(Location location, String parent, Set<Kind> kinds, boolean recurse)
            throws IOException {
        Iterable<JavaFileObject> onDisk = super.list(location, parent, kinds, recurse);
        if (location != StandardLocation.CLASS_PATH || !packages.containsKey(parent)) {
            return onDisk;
        }
        List<JavaFileObject> all = new ArrayList<>();
        onDisk.forEach(all::add);
        all.addAll(packages.get(parent));
        return all;
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        return file instanceof ClassFile ours ? ours.binaryName : super.inferBinaryName(location, file);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(Location location, String name, Kind kind, FileObject source) {
        ClassFile file = new ClassFile(name, (Unit) source);
        written.add(file);
        return file;
    }

    static final class ClassFile extends SimpleJavaFileObject {
        private static final URI PLACE = URI.create("memory:/Compiled.class");

        final String binaryName;
        final Unit source;
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        ClassFile(String binaryName, Unit source) {
            super(PLACE, Kind.CLASS);
            this.binaryName = binaryName;
            this.source = source;
        }

        @Override
        public InputStream openInputStream() {
            return new ByteArrayInputStream(bytes.toByteArray());
        }

        @Override
        public OutputStream openOutputStream() {
            return bytes;
        }
    }
}
