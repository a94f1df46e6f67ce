package fairmark.compiler;

import com.sun.source.tree.MethodTree;
import com.sun.source.util.JavacTask;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** Writes, on one line, the code that stands in for a class's broken parts. It only throws {@code Broken}. */
final class Stubs {
    /** Becomes the number of the problem. */
    static final String NUMBER = "#number#";
    private static final String MARK = "new fairmark.host.Broken(";
    static final String BODY = "{throw " + MARK + NUMBER + ");}";
    static final String INITIALISER = "{if (true) throw " + MARK + NUMBER + ");}";
    static final String VALUE = MARK + NUMBER + ").raise()";

    private final Elements elements;
    private final Types types;
    private final TypeElement owner;

    Stubs(JavacTask task, TypeElement owner) {
        this.elements = task.getElements();
        this.types = task.getTypes();
        this.owner = owner;
    }

    /** The number of the problem, if this code is a stub already. */
    static String numberIn(String code) {
        int mark = code.indexOf(MARK);
        int close = mark < 0 ? -1 : code.indexOf(')', mark);
        return close < 0 ? null : code.substring(mark + MARK.length(), close);
    }

    /** For a class whose parent has no constructor without parameters. */
    String constructorBody() {
        StringJoiner call = new StringJoiner(", ", "{super(", ");");
        if (types.asElement(owner.getSuperclass()) instanceof TypeElement parent) {
            ElementFilter.constructorsIn(parent.getEnclosedElements()).stream()
                    .filter(constructor -> !has(constructor, Modifier.PRIVATE))
                    .findFirst()
                    .ifPresent(constructor -> typeOf(constructor).getParameterTypes()
                            .forEach(type -> call.add("(" + nameOf(type) + ") " + VALUE)));
        }
        return call + BODY.substring(1);
    }

    String unimplemented() {
        List<ExecutableElement> all = ElementFilter.methodsIn(elements.getAllMembers(owner));
        List<ExecutableElement> missing = new ArrayList<>(all);
        missing.removeIf(method -> !has(method, Modifier.ABSTRACT)
                || all.stream().anyMatch(other -> !has(other, Modifier.ABSTRACT) && replaces(other, method)));
        return overrides(missing);
    }

    /** Overrides of the inherited methods that a broken one may have been meant to override. */
    String inheritedLike(Element broken, MethodTree tree) {
        List<ExecutableElement> own = ElementFilter.methodsIn(owner.getEnclosedElements());
        List<ExecutableElement> alike = new ArrayList<>();
        for (TypeMirror parent : types.directSupertypes(owner.asType())) {
            if (types.asElement(parent) instanceof TypeElement type) {
                alike.addAll(ElementFilter.methodsIn(elements.getAllMembers(type)));
            }
        }
        alike.removeIf(method -> !method.getSimpleName().contentEquals(tree.getName())
                || method.getParameters().size() != tree.getParameters().size()
                || has(method, Modifier.STATIC) || has(method, Modifier.FINAL) || has(method, Modifier.PRIVATE)
                || own.stream().anyMatch(other -> other != broken && replaces(other, method)));
        return owner.getKind().isInterface() ? "" : overrides(alike);
    }

    private String overrides(List<ExecutableElement> methods) {
        Map<String, String> bySignature = new LinkedHashMap<>();
        for (ExecutableElement method : methods) {
            ExecutableType erased = (ExecutableType) types.erasure(typeOf(method));
            bySignature.putIfAbsent(method.getSimpleName() + "" + erased.getParameterTypes(), override(method));
        }
        return String.join(" ", bySignature.values());
    }

    private String override(ExecutableElement method) {
        ExecutableType type = typeOf(method);
        StringJoiner variables = new StringJoiner(", ", "<", "> ").setEmptyValue("");
        for (TypeVariable variable : type.getTypeVariables()) {
            variables.add(variable + " extends " + variable.getUpperBound());
        }
        StringJoiner parameters = new StringJoiner(", ", "(", ")");
        for (TypeMirror parameter : type.getParameterTypes()) {
            parameters.add(nameOf(parameter) + " p" + parameters.length());
        }
        StringJoiner thrown = new StringJoiner(", ", " throws ", "").setEmptyValue("");
        type.getThrownTypes().forEach(exception -> thrown.add(exception.toString()));
        String access = has(method, Modifier.PUBLIC) ? "public " : has(method, Modifier.PROTECTED) ? "protected " : "";
        return access + variables + type.getReturnType() + " " + method.getSimpleName() + parameters + thrown + BODY;
    }

    private boolean replaces(ExecutableElement method, ExecutableElement inherited) {
        return method.getSimpleName().equals(inherited.getSimpleName())
                && types.isSubsignature(typeOf(method), typeOf(inherited));
    }

    private ExecutableType typeOf(ExecutableElement member) {
        return (ExecutableType) types.asMemberOf((DeclaredType) owner.asType(), member);
    }

    private static String nameOf(TypeMirror type) {
        return type.toString().replace("...", "[]");
    }

    private static boolean has(Element element, Modifier modifier) {
        return element.getModifiers().contains(modifier);
    }
}
