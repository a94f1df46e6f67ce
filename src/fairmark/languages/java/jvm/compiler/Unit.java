package fairmark.compiler;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.SimpleJavaFileObject;

/** One source file. Repairs change its text but never move a line. */
final class Unit extends SimpleJavaFileObject {
    private static final Pattern PACKAGE = Pattern.compile("(?m)^[ \\t]*+package\\s++([\\w$.]++)");

    final String path;
    String text;
    boolean takesAnyName;
    int rounds;
    /** What is lost with the file. */
    List<String> classes;

    Unit(int number, String path, String text) {
        super(address(number, path), Kind.SOURCE);
        this.path = path;
        this.text = text;
        // Until it has been parsed, which may never be.
        Matcher found = PACKAGE.matcher(text);
        classes = List.of((found.find() ? found.group(1) + "." : "") + stem());
    }

    /** Its last part is the file's name in stack traces. */
    private static URI address(int number, String path) {
        String name = path.substring(path.lastIndexOf('/') + 1).replaceAll("[^\\w$.]", "_");
        return URI.create("memory:/" + number + "/" + name);
    }

    String stem() {
        return path.substring(path.lastIndexOf('/') + 1, path.length() - ".java".length());
    }

    void declare(CompilationUnitTree tree) {
        String prefix = tree.getPackageName() == null ? "" : tree.getPackageName() + ".";
        classes = new ArrayList<>(List.of(prefix + stem()));
        for (Tree declared : tree.getTypeDecls()) {
            if (declared instanceof ClassTree type) {
                classes.add(prefix + type.getSimpleName());
            }
        }
    }

    void replace(int start, int end, String replacement) {
        StringBuilder lineEnds = new StringBuilder();
        for (int i = start; i < end; i++) {
            if (text.charAt(i) == '\n') {
                lineEnds.append('\n');
            }
        }
        text = text.substring(0, start) + replacement + lineEnds + text.substring(end);
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
    }

    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
        boolean special = simpleName.equals("module-info") || simpleName.equals("package-info");
        return kind == Kind.SOURCE && (simpleName.equals(stem()) || takesAnyName && !special);
    }

    @Override
    public String getName() {
        return path;
    }
}
