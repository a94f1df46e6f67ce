package fairmark.compiler;

import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.DiagnosticListener;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.JavaFileObject.Kind;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** The compiler and what it may keep between submissions: the open JDK and jars. */
final class Javac {
    private static final List<String> OPTIONS = List.of(
            "-proc:none", "-implicit:none", "-g", "-parameters", "-nowarn", "-Xlint:none", "-Xmaxerrs", "2000",
            // Bootstrapping invokedynamic for each `+` would cost milliseconds in every check.
            "-XDstringConcat=inline",
            // Find as many errors as possible in one round.
            "-XDshould-stop.ifError=FLOW");
    /** Repaired sources refer to these. */
    private static final List<String> SUPPORT =
            List.of("fairmark.host.Broken", "fairmark.host.RawInput", "fairmark.host.RawReader", "fairmark.host.Witness");

    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final Map<List<Object>, StandardJavaFileManager> disks = new HashMap<>();
    private final Map<String, byte[]> support = new HashMap<>();

    Javac() throws IOException {
        for (String name : SUPPORT) {
            try (InputStream stream = Javac.class.getResourceAsStream("/" + name.replace('.', '/') + ".class")) {
                support.put(name, stream.readAllBytes());
            }
        }
    }

    MemoryFiles files(List<Object> jars, Map<String, byte[]> library) throws IOException {
        Map<String, byte[]> classes = new HashMap<>(library);
        classes.putAll(support);
        return new MemoryFiles(disk(jars), classes);
    }

    /** Whether the JDK or a jar has one of these classes. */
    boolean knowsAny(List<Object> jars, List<Object> names) throws IOException {
        for (Object name : names) {
            String type = (String) name;
            if (ClassLoader.getPlatformClassLoader().getResource(type.replace('.', '/') + ".class") != null
                    || disk(jars).getJavaFileForInput(StandardLocation.CLASS_PATH, type, Kind.CLASS) != null) {
                return true;
            }
        }
        return false;
    }

    private StandardJavaFileManager disk(List<Object> jars) throws IOException {
        if (!disks.containsKey(jars)) {
            List<Path> paths = new ArrayList<>();
            jars.forEach(jar -> paths.add(Path.of((String) jar)));
            StandardJavaFileManager disk = compiler.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);
            disk.setLocationFromPaths(StandardLocation.CLASS_PATH, paths);
            disk.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of());
            disks.put(jars, disk);
        }
        return disks.get(jars);
    }

    JavacTask task(MemoryFiles files, DiagnosticListener<JavaFileObject> listener, List<Unit> units) {
        return (JavacTask) compiler.getTask(Writer.nullWriter(), files, listener, OPTIONS, null, units);
    }
}
