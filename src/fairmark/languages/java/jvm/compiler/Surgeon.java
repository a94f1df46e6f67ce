package fairmark.compiler;

import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import fairmark.compiler.Compilation.Phase;
import fairmark.compiler.Repair.Kind;
import java.util.List;
import javax.lang.model.element.TypeElement;

/** Finds the smallest cut that removes one error: a body, else a member or an import, else the file. */
final class Surgeon {
    private final JavacTask task;
    private final Trees trees;
    private final CompilationUnitTree file;
    private final Complaint complaint;
    private final String text;
    private final boolean holdsTests;
    private Phase phase;

    Surgeon(JavacTask task, CompilationUnitTree file, Complaint complaint, boolean holdsTests) {
        this.task = task;
        this.trees = Trees.instance(task);
        this.file = file;
        this.complaint = complaint;
        this.text = complaint.unit().text;
        this.holdsTests = holdsTests;
    }

    Repair repair(Phase phase) {
        this.phase = phase;
        if (phase == Phase.SYNTAX && !Braces.areBalanced(text)) {
            return dropFile(complaint);
        }
        if (complaint.code().equals("class.public.should.be.in.file")) {
            return edit(Kind.FILE_NAME, 0, 0, "");
        }
        for (Tree imported : file.getImports()) {
            if (phase == Phase.MEANING && holdsError(imported)) {
                return edit(Kind.IMPORT, start(imported), end(imported), "");
            }
        }
        for (Tree declared : file.getTypeDecls()) {
            if (declared instanceof ClassTree type && holdsError(type)) {
                Repair repair = complaint.code().equals("duplicate.class")
                        ? removeDuplicate(type)
                        : inType(new TreePath(new TreePath(file), type), qualified(type.getSimpleName()));
                if (repair != null) {
                    return repair;
                }
            }
        }
        return dropFile(complaint);
    }

    static Repair dropFile(Complaint complaint) {
        return new Repair(Kind.FILE, complaint, 0, complaint.unit().text.length(), "", complaint.unit().classes);
    }

    private Repair removeDuplicate(ClassTree type) {
        return file.getTypeDecls().stream().filter(ClassTree.class::isInstance).count() == 1
                ? edit(Kind.SPARE_COPY, 0, text.length(), "")
                : edit(Kind.DUPLICATE, start(type), end(type), "");
    }

    /** This and the like return null when nothing inside can be cut. */
    private Repair inType(TreePath path, String name) {
        ClassTree type = (ClassTree) path.getLeaf();
        for (Tree member : type.getMembers()) {
            Repair repair = holdsError(member) ? inMember(new TreePath(path, member), name) : null;
            if (repair != null) {
                return repair;
            }
        }
        String missing = complaint.code().equals("does.not.override.abstract") ? stubs(path).unimplemented() : "";
        return missing.isEmpty() ? null : edit(Kind.MISSING_METHODS, end(type) - 1, end(type) - 1, ";" + missing);
    }

    private Repair inMember(TreePath path, String owner) {
        Tree member = path.getLeaf();
        if (member instanceof ClassTree nested) {
            return inType(path, owner + "$" + nested.getSimpleName());
        }
        if (member instanceof MethodTree method) {
            return inMethod(path, method, owner);
        }
        if (member instanceof VariableTree field) {
            return inField(path, field, owner);
        }
        return member instanceof BlockTree block ? replaceBlock(block, Stubs.INITIALISER) : null;
    }

    private Repair inMethod(TreePath path, MethodTree method, String owner) {
        BlockTree body = method.getBody();
        boolean inBody = body != null && complaint.position() >= start(body);
        if (phase == Phase.SYNTAX) {
            return inBody ? replaceBlock(body, Stubs.BODY) : null;
        }
        String number = body == null ? null : Stubs.numberIn(text.substring(start(body), end(body)));
        if (inBody && number == null) {
            return replaceBlock(body, Stubs.BODY);
        }
        Stubs stubs = stubs(path.getParentPath());
        if (inBody && method.getReturnType() == null && !text.startsWith("{super(", start(body))) {
            return edit(Kind.SECOND_TRY, start(body), end(body), stubs.constructorBody().replace(Stubs.NUMBER, number));
        }
        // Without a stand-in, a caller would quietly get the inherited method that this one meant to replace.
        String standIns = number == null ? stubs.inheritedLike(trees.getElement(path), method) : "";
        return remove(method.getModifiers(), start(method), end(method), standIns, owner + "#" + method.getName());
    }

    private Repair inField(TreePath path, VariableTree field, String owner) {
        Tree value = field.getInitializer();
        boolean assigned = value != null && start(value) > start(field)
                && text.substring(start(field), start(value)).contains("=");
        if (value instanceof NewClassTree constant && !assigned) {
            ClassTree body = constant.getClassBody();
            return body == null ? null : inType(new TreePath(new TreePath(path, constant), body), owner);
        }
        if (phase == Phase.SYNTAX) {
            return null;
        }
        if (assigned && holdsError(value) && Stubs.numberIn(text.substring(start(value), end(value))) == null) {
            return edit(Kind.BODY, start(value), end(value), Stubs.VALUE);
        }
        // In `int a, b;` both start at `int`, and go together.
        int end = end(field);
        for (Tree sibling : ((ClassTree) path.getParentPath().getLeaf()).getMembers()) {
            end = start(sibling) == start(field) ? Math.max(end, end(sibling)) : end;
        }
        return remove(field.getModifiers(), start(field), end, "", owner + "#" + field.getName());
    }

    private Repair remove(ModifiersTree modifiers, int start, int end, String standIns, String name) {
        List<? extends AnnotationTree> annotations = modifiers.getAnnotations();
        boolean isTest = annotations.stream().anyMatch(one -> one.getAnnotationType().toString().contains("Test"));
        if (holdsTests && !annotations.isEmpty() && !isTest) {
            // Tests must not run without their set-up or their rules.
            return dropFile(complaint);
        }
        return new Repair(Kind.MEMBER, complaint, start, end, standIns, List.of(name));
    }

    private Repair replaceBlock(BlockTree block, String stub) {
        int open = text.indexOf('{', start(block));
        int end = open < 0 ? -1 : Braces.endOfBlock(text, open);
        boolean helps = complaint.position() < end && Stubs.numberIn(text.substring(open, end)) == null;
        return helps ? edit(Kind.BODY, open, end, stub) : null;
    }

    private Stubs stubs(TreePath type) {
        return new Stubs(task, (TypeElement) trees.getElement(type));
    }

    private Repair edit(Kind kind, int start, int end, String replacement) {
        return new Repair(kind, complaint, start, end, replacement, List.of());
    }

    private String qualified(CharSequence name) {
        return (file.getPackageName() == null ? "" : file.getPackageName() + ".") + name;
    }

    /** After a syntax error only the starts can be trusted. What javac adds to a tree has no end. */
    private boolean holdsError(Tree tree) {
        int position = complaint.position();
        return start(tree) >= 0 && start(tree) <= position && (phase == Phase.SYNTAX || position < end(tree));
    }

    private int start(Tree tree) {
        return (int) trees.getSourcePositions().getStartPosition(file, tree);
    }

    private int end(Tree tree) {
        return (int) trees.getSourcePositions().getEndPosition(file, tree);
    }
}
